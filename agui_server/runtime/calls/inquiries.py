"""Puts a tool's questions to its user, one at a time. After the last answer, the call is reviewed like a new one."""

from agui_server.core.base.call_records import Call, Inquiry, Interrupt, Requirement
from agui_server.core.base.ids import new_id, now
from agui_server.core.calls.inquiries import with_answer
from agui_server.core.calls.results import Result
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls import gate, ledger, repeats, requesters


def begin(j: Journal, call: Call, inquiry: Inquiry) -> None:
    """A started call has come back with questions, and no result."""
    repeats.remember(j, _go_on(j, ledger.update(j, call, effect="none"), inquiry))


def settle(j: Journal, call: Call, result: Result) -> None:
    """End a call with the result that its interrupt gave. The answer to a tool's own question does not end it."""
    if call.inquiry is None or result.state != "succeeded":
        ledger.close(j, call, result)
    else:
        _go_on(j, call, with_answer(call.inquiry, result.text))


def _go_on(j: Journal, call: Call, inquiry: Inquiry) -> Call:
    call = ledger.update(j, call, inquiry=inquiry)
    if len(inquiry.answers) == len(inquiry.questions):
        return ledger.move(j, call, "proposed", interrupt_id=None, requirement=None)
    question = inquiry.questions[len(inquiry.answers)]
    shown = {"question": question.text, "options": list(question.options), "url": question.url}
    interrupt = Interrupt(
        **gate.place_of(j, call),
        id=new_id("int"),
        role="",
        kind="question",
        created_at=now(),
        requirement=requesters.without_caller(j, Requirement()),
        args={name: value for name, value in shown.items() if value},
        parameters={},
    )
    return gate.raise_interrupt(j, call, interrupt)
