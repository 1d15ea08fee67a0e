"""A tool that cannot go on until its user has answered some questions. An MCP server may ask them."""

from dataclasses import replace

from agui_server.core.base.call_records import Inquiry
from agui_server.core.base.errors import ToolError
from agui_server.core.base.text import dump_json, sentences
from agui_server.core.calls.middleware import Ask


class NeedsAnswers(ToolError):
    """The tool has done nothing yet. Once the questions are answered, it runs again with them in `ctx.inquiry`."""

    def __init__(self, inquiry: Inquiry) -> None:
        super().__init__(sentences("It asked the user something", *(each.text for each in inquiry.questions)))
        self.inquiry = inquiry


def with_answer(inquiry: Inquiry, answer: str) -> Inquiry:
    return replace(inquiry, answers=(*inquiry.answers, answer))


def approval(inquiry: Inquiry, *, private: bool) -> Ask:
    """What an approver is told of the answers, since they change what the call does as much as its arguments."""
    pairs = [
        f"{dump_json(question.text)}: {dump_json(answer)}"
        for question, answer in zip(inquiry.questions, inquiry.answers, strict=True)
    ]
    told = f"The user has answered the tool's questions. {'; '.join(pairs)}" if pairs else ""
    if inquiry.stopped_with is None:
        return Ask(reason=sentences(told, "Go on?"))
    said = "" if private else f", and said {dump_json(inquiry.stopped_with)}"
    if inquiry.refused:
        how = "It may have done some or all of its work: it refused to go on from where it had stopped"
    elif inquiry.went_on:
        how = "It may have taken effect already: it went on without them"
    else:
        how = "It had stopped to ask"
    return Ask(reason=sentences(told, f"{how}{said}", "Run it again from its start?"), remember=False)
