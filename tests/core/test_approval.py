"""What verdicts demand together, who may answer, and whether a call then runs."""

from dataclasses import replace
from datetime import timedelta

from agui_server import Allow, Ask, Deny
from agui_server.core.base.call_records import Requirement
from agui_server.core.base.user import LOCAL
from agui_server.core.calls.approval import Go, Pause, Reviewed, may_answer, rule, strictest, why_not
from agui_server.core.calls.results import STOPPED
from agui_server.core.calls.tool import Tool
from tests.core.tables import ANA, BEN, FAY, GUS, OPERATOR, a_call, an_interrupt, table

PAY = Tool(name="pay", description="Pay.", parameters={}, validate=None, run=None)
ANYONE = Requirement()
FINANCE = Requirement(roles=("finance",))
TWO_OF_FINANCE = Requirement(roles=("finance",), quorum=2)
ANOTHER = Requirement(allow_requester=False)


@table(
    ("verdicts", "demand"),
    {
        "no verdict": ([], None),
        "all allow": ([Allow(), Allow()], None),
        "one asks": ([Allow(), Ask()], ANYONE),
        "the first denial": ([Ask(), Deny("No"), Allow(), Deny("Never")], Deny("No")),
        "each reason once": ([Ask("Big"), Ask(), Ask("New"), Ask("Big")], Requirement(reason="Big; New")),
        "a reason that can be stored": ([Ask("a\0")], Requirement(reason="a\ufffd")),
        "every role": ([Ask(role="b"), Ask(), Ask(role="a"), Ask(role="b")], Requirement(roles=("a", "b"))),
        "the largest quorum": ([Ask(quorum=2), Ask(quorum=3), Ask()], Requirement(quorum=3)),
        "one bars the requester": ([Ask(), Ask(allow_requester=False)], ANOTHER),
        "the earliest expiry": (
            [Ask(expires=timedelta(hours=1)), Ask(), Ask(expires=timedelta(seconds=2))],
            Requirement(expires_ms=2000),
        ),
        "an expiry of zero": ([Ask(expires=timedelta(0))], Requirement(expires_ms=0)),
        "all details, as JSON": (
            [Ask(details={"a": {1}}), Ask(details={"b": 2})],
            Requirement(details={"a": [1], "b": 2}),
        ),
    },
)
def test_the_strictest_verdict_holds(verdicts, demand):
    assert strictest(verdicts) == demand


@table(
    ("user", "requirement", "requester"),
    {
        "the owner": (ANA, ANYONE, "ana"),
        "an operator": (OPERATOR, ANYONE, "ana"),
        "an operator, where it must be another": (OPERATOR, ANOTHER, "ana"),
        "a stranger with the role": (FAY, FINANCE, "ana"),
        "the requester with the role": (FAY, FINANCE, "fay"),
        "the local user, who has every role": (LOCAL, FINANCE, "ana"),
    },
)
def test_who_may_answer(user, requirement, requester):
    assert why_not(user, requirement, owner="ana", requester=requester) is None
    assert may_answer(user, an_interrupt(requirement=requirement, requester=requester))


@table(
    ("user", "requirement", "requester", "reason"),
    {
        "a stranger": (BEN, ANYONE, "ana", "Only the thread's owner or an operator"),
        "a stranger who made the request": (BEN, ANYONE, "ben", "Only the thread's owner or an operator"),
        "the owner without the role": (ANA, FINANCE, "ana", "the role finance."),
        "an operator without the role": (OPERATOR, FINANCE, "ana", "the role finance."),
        "one role of three": (FAY, Requirement(roles=("a", "b", "finance")), "ana", "the role a and b."),
        "the requester, where it must be another": (OPERATOR, ANOTHER, "olga", "other than the requester"),
        "the owner, where it must be another": (ANA, ANOTHER, "olga", "other than the requester"),
        "one who wrote in the thread": (
            OPERATOR,
            replace(ANOTHER, authors=("olga",)),
            "ana",
            "You have written",
        ),
    },
)
def test_who_may_not_answer_is_told_why(user, requirement, requester, reason):
    assert reason in why_not(user, requirement, owner="ana", requester=requester)
    assert not may_answer(user, an_interrupt(requirement=requirement, requester=requester))


def ruling(needed, *, call=None, votes=None, kind="approval", grants=(), stopping=False, **tool):
    """The review demands `needed`. With `votes`, these people have approved. `tool` holds fields of the tool."""
    approved = None if votes is None else an_interrupt("approved", kind=kind, votes=tuple(votes))
    reviewed = Reviewed(replace(PAY, **tool), {"cents": 5}, needed)
    return rule(call or a_call(), reviewed, approved, grants=grants, stopping=stopping)


@table(
    ("needed", "facts", "expected"),
    {
        "nothing is demanded": (None, {}, Go("allowed")),
        "an approval is demanded": (FINANCE, {}, Pause("approval", FINANCE)),
        "being read-only lifts no demand": (ANYONE, {"read_only": True}, Pause("approval", ANYONE)),
        "it was allowed for the thread": (ANYONE, {"grants": ["pay"]}, Go("allowed for this thread")),
        "another tool was allowed": (ANYONE, {"grants": ["look"]}, Pause("approval", ANYONE)),
        "a grant lifts no role": (FINANCE, {"grants": ["pay"]}, Pause("approval", FINANCE)),
        "a grant lifts no second person": (ANOTHER, {"grants": ["pay"]}, Pause("approval", ANOTHER)),
        "a grant lifts no quorum": (
            Requirement(quorum=2),
            {"grants": ["pay"]},
            Pause("approval", Requirement(quorum=2)),
        ),
        "a question": (None, {"question": True}, Pause("question", ANYONE)),
        "a question takes one answer": (TWO_OF_FINANCE, {"question": True}, Pause("question", FINANCE)),
    },
)
def test_a_new_call(needed, facts, expected):
    assert ruling(needed, **facts) == expected


@table(
    ("needed", "votes", "expected"),
    {
        "one vote is enough": (ANYONE, [ANA], Go("approved")),
        "the demand is gone": (None, [ANA], Go("approved")),
        "the quorum is met": (TWO_OF_FINANCE, [FAY, GUS], Go("approved")),
        "the quorum has risen": (TWO_OF_FINANCE, [FAY], Pause("approval", TWO_OF_FINANCE, (FAY,))),
        "one voter lacks the role": (TWO_OF_FINANCE, [ANA, FAY], Pause("approval", TWO_OF_FINANCE, (FAY,))),
        "the requester is now barred": (ANOTHER, [ANA], Pause("approval", ANOTHER)),
    },
)
def test_an_approval_counts_against_what_is_demanded_now(needed, votes, expected):
    assert ruling(needed, call=a_call("awaiting"), votes=votes) == expected


@table(
    ("needed", "facts", "expected"),
    {
        "read-only": (ANYONE, {"read_only": True}, Go("safe to repeat")),
        "idempotent": (ANYONE, {"idempotent": True}, Go("safe to repeat")),
        "it needed no approval": (None, {}, Pause("unknown_outcome", ANYONE)),
        "it was allowed for the thread": (ANYONE, {"grants": ["pay"]}, Pause("unknown_outcome", ANYONE)),
        "a role is demanded now": (FINANCE, {}, Pause("unknown_outcome", FINANCE)),
        "a role was demanded then": (
            ANYONE,
            {"call": a_call("unknown", requirement=FINANCE)},
            Pause("unknown_outcome", FINANCE),
        ),
        "a person says to repeat it": (ANYONE, {"votes": [ANA]}, Go("approved")),
        "too few say to repeat it": (
            TWO_OF_FINANCE,
            {"votes": [FAY], "kind": "unknown_outcome"},
            Pause("unknown_outcome", TWO_OF_FINANCE, (FAY,)),
        ),
    },
)
def test_a_call_that_a_crash_cut_off_runs_again_only_if_that_is_safe_or_approved(needed, facts, expected):
    assert ruling(needed, **{"call": a_call("unknown")} | facts) == expected


@table(
    ("needed", "votes", "expected"),
    {
        "allowed": (None, None, STOPPED),
        "not yet asked about": (ANYONE, None, STOPPED),
        "approved by too few": (TWO_OF_FINANCE, [FAY], STOPPED),
        "approved": (ANYONE, [ANA], Go("approved")),
    },
)
def test_after_a_stop_only_an_approved_call_runs(needed, votes, expected):
    assert ruling(needed, votes=votes, stopping=True) == expected
