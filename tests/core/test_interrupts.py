"""What an answer does to an interrupt, and what clients see of one."""

from dataclasses import replace

import pytest

from agui_server.core.base.call_records import Requirement
from agui_server.core.base.errors import BadRequest, Conflict, Forbidden
from agui_server.core.base.request import Answer
from agui_server.core.calls.interrupts import answered, read, to_agui
from tests.core.tables import ANA, BEN, FAY, GUS, OPERATOR, an_interrupt, table

YES, NO = {"approved": True}, {"approved": False}
EDIT = YES | {"editedArgs": {"cents": 3}}
CANCEL = object()

APPROVAL, RETRY = an_interrupt(), an_interrupt(kind="unknown_outcome")
QUESTION = an_interrupt(kind="question", args={"question": "Which?", "options": ["A", "B"]})
PAUSED = an_interrupt(kind="paused", call_id="", tool="", requirement=Requirement(reason="Go on?"))
NEEDS_TWO = an_interrupt(requirement=Requirement(roles=("finance",), quorum=2))
HAS_ONE_OF_TWO = replace(NEEDS_TWO, votes=(FAY,))
ASKED_BY_OPERATOR = an_interrupt(requester="olga")


def answer(payload):
    return Answer("i", "cancelled", YES) if payload is CANCEL else Answer("i", "resolved", payload)


@table(
    ("interrupt", "payload", "status", "kept"),
    {
        "yes": (APPROVAL, YES, "approved", YES),
        "no, with a reason": (APPROVAL, NO | {"reason": "Much"}, "declined", NO | {"reason": "Much"}),
        "yes, from now on": (
            APPROVAL,
            YES | {"remember": "thread"},
            "approved",
            YES | {"remember": "thread"},
        ),
        "an edit": (APPROVAL, EDIT, "approved", EDIT),
        "an edit to no arguments": (APPROVAL, YES | {"editedArgs": {}}, "approved", YES | {"editedArgs": {}}),
        "an edit that changes nothing": (APPROVAL, YES | {"editedArgs": {"cents": 5}}, "approved", YES),
        "an edit beside a no": (APPROVAL, EDIT | NO, "declined", NO),
        "a cancellation, whatever it holds": (APPROVAL, CANCEL, "cancelled", {}),
        "run it again": (RETRY, YES, "approved", YES),
        "do not go on": (PAUSED, NO, "declined", NO),
        "an answer in words": (QUESTION, {"answer": "A"}, "answered", {"answer": "A"}),
    },
)
def test_what_an_answer_stands_for(interrupt, payload, status, kept):
    assert read(interrupt, answer(payload)) == (status, kept)


@table(
    ("interrupt", "payload"),
    {
        "no payload": (APPROVAL, None),
        "a bare true": (APPROVAL, True),
        "true as text": (APPROVAL, {"approved": "true"}),
        "true as a number": (APPROVAL, {"approved": 1}),
        "a misspelt edit": (APPROVAL, YES | {"editedArg": {"cents": 3}}),
        "remembering for ever": (APPROVAL, YES | {"remember": "always"}),
        "an edit of a call that may have run": (RETRY, EDIT),
        "an edit of a pause": (PAUSED, EDIT),
        "yes as a number, to a repeat": (RETRY, {"approved": 1}),
        "an approval of a question": (QUESTION, YES),
        "a blank answer": (QUESTION, {"answer": " \n"}),
    },
)
def test_an_answer_of_the_wrong_shape_is_refused(interrupt, payload):
    with pytest.raises(BadRequest) as refusal:
        read(interrupt, answer(payload))
    assert refusal.value.code == "invalid_answer"


@table(
    ("interrupt", "user", "payload", "status", "votes"),
    {
        "an approval": (APPROVAL, ANA, YES, "approved", [ANA]),
        "a refusal": (APPROVAL, ANA, NO, "declined", []),
        "an answer in words": (QUESTION, ANA, {"answer": "A"}, "answered", []),
        "the first of two votes": (NEEDS_TWO, FAY, YES, "open", [FAY]),
        "the second of two votes": (HAS_ONE_OF_TWO, GUS, YES, "approved", [FAY, GUS]),
        "one refusal is enough": (HAS_ONE_OF_TWO, GUS, NO, "declined", [FAY]),
        "an edit drops earlier votes": (HAS_ONE_OF_TWO, GUS, EDIT, "approved", [GUS]),
        "the owner edits her own call": (APPROVAL, ANA, EDIT, "approved", [ANA]),
        "the owner approves another's call": (ASKED_BY_OPERATOR, ANA, YES, "approved", [ANA]),
        "the requester edits in another's thread": (
            ASKED_BY_OPERATOR,
            OPERATOR,
            EDIT,
            "approved",
            [OPERATOR],
        ),
    },
)
def test_an_answer_that_counts(interrupt, user, payload, status, votes):
    kept = None if status == "open" else payload
    expected = replace(interrupt, status=status, votes=tuple(votes), answer=kept)
    assert answered(interrupt, answer(payload), user) == expected


@table(
    ("interrupt", "user", "payload"),
    {
        "a second vote by one person": (HAS_ONE_OF_TWO, replace(FAY, roles=("finance", "new")), YES),
        "the same approval": (an_interrupt("approved", answer=YES), ANA, YES),
        "the same edit": (an_interrupt("approved", answer=EDIT), ANA, EDIT),
        "a refusal with another reason": (an_interrupt("declined", answer=NO), ANA, NO | {"reason": "Much"}),
        "the same cancellation": (an_interrupt("cancelled"), ANA, CANCEL),
    },
)
def test_an_answer_that_is_repeated_changes_nothing(interrupt, user, payload):
    assert answered(interrupt, answer(payload), user) is interrupt


@table(
    ("interrupt", "payload"),
    {
        "yes after no": (an_interrupt("declined", answer=NO), YES),
        "no after yes": (an_interrupt("approved", answer=YES), NO),
        "yes after the deadline": (an_interrupt("expired"), YES),
        "an edit after yes": (an_interrupt("approved", answer=YES), EDIT),
        "yes after an edit": (an_interrupt("approved", answer=EDIT), YES),
        "other words": (replace(QUESTION, status="answered", answer={"answer": "A"}), {"answer": "B"}),
    },
)
def test_the_first_decision_stands(interrupt, payload):
    with pytest.raises(Conflict, match=f"already {interrupt.status}") as refusal:
        answered(interrupt, answer(payload), ANA)
    assert refusal.value.code == "already_settled"


@table(
    ("interrupt", "user", "payload", "code"),
    {
        "a stranger approves": (APPROVAL, BEN, YES, "may_not_answer"),
        "a stranger cancels": (APPROVAL, BEN, CANCEL, "may_not_answer"),
        "a stranger repeats the decision": (an_interrupt("approved", answer=YES), BEN, YES, "may_not_answer"),
        "the owner edits another's call": (ASKED_BY_OPERATOR, ANA, EDIT, "may_not_edit"),
    },
)
def test_an_answer_without_the_right_is_refused(interrupt, user, payload, code):
    with pytest.raises(Forbidden) as refusal:
        answered(interrupt, answer(payload), user)
    assert refusal.value.code == code


@table(
    ("interrupt", "reason", "call_id", "message", "fields"),
    {
        "an approval": (APPROVAL, "tool_call", "c", "Allow pay?", "approved reason editedArgs remember"),
        "a question": (QUESTION, "input_required", "c", "Which?", "answer"),
        "a pause": (PAUSED, "confirmation", None, "Go on?", "approved reason"),
        "a call that may have run": (
            RETRY,
            "tool_call",
            "c",
            "The server stopped while pay ran. It may have taken effect. Run it again?",
            "approved reason",
        ),
    },
)
def test_what_a_client_is_asked(interrupt, reason, call_id, message, fields):
    shown = to_agui(interrupt)
    assert (shown.id, shown.reason, shown.tool_call_id, shown.message) == ("i", reason, call_id, message)
    assert list(shown.response_schema["properties"]) == fields.split()
    assert shown.response_schema["required"] == fields.split()[:1]


PLAIN = {
    "kind": "approval",
    "tool": "pay",
    "args": {"cents": 5},
    "parameters": {"type": "object"},
    "title": "Pay",
    "fate": "waiting",
    "fields": [{"name": "cents", "label": "Cents", "text": "5", "kind": "number"}],
    "roles": [],
    "quorum": 1,
    "allowRequester": True,
    "requester": "ana",
    "approvedBy": [],
    "canRemember": True,
}


@table(
    ("interrupt", "differences"),
    {
        "a plain approval": (APPROVAL, {}),
        "votes so far": (
            HAS_ONE_OF_TWO,
            {"roles": ["finance"], "quorum": 2, "approvedBy": ["fay"], "canRemember": False},
        ),
        "a second person": (
            an_interrupt(requirement=Requirement(allow_requester=False)),
            {"allowRequester": False, "canRemember": False},
        ),
        "details, less the private ones": (
            an_interrupt(requirement=Requirement(details={"diff": "+", "_hash": "x"})),
            {"details": {"diff": "+"}},
        ),
        "a deadline": (an_interrupt(deadline=1500), {"deadline": "1970-01-01T00:00:01.500Z"}),
        "in a task": (an_interrupt(root="top"), {"taskId": "t", "rootThreadId": "top"}),
        "a tool's own `options`": (
            an_interrupt(args={"options": ["A"]}),
            {
                "args": {"options": ["A"]},
                "fields": [{"name": "options", "label": "Options › 1", "text": "A", "kind": "text"}],
            },
        ),
        "a question's options": (
            QUESTION,
            {
                "kind": "question",
                "args": QUESTION.args,
                "options": ["A", "B"],
                "canRemember": False,
                "fields": None,
            },
        ),
    },
)
def test_what_a_client_is_told_beside(interrupt, differences):
    assert to_agui(interrupt).metadata == {
        key: value for key, value in (PLAIN | differences).items() if value is not None
    }


def test_a_client_is_told_why_its_last_answer_was_not_taken():
    shown = to_agui(APPROVAL, "Too much")
    assert (shown.message, shown.metadata["problem"]) == ("Allow pay? (Too much)", "Too much")


def test_a_tasks_interrupt_names_its_subagent():
    assert to_agui(an_interrupt(root="top", subagent="s")).subagent_run_id == "s"
