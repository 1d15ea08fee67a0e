"""The next step of a run, for each state of what is stored."""

from agui_server.core.base.limits import Limits
from agui_server.core.base.records import Node, Run
from agui_server.core.calls.results import STOPPED, UNANSWERED, result_of
from agui_server.core.runs.decide import (
    Cancel,
    Close,
    Park,
    Release,
    Respond,
    Review,
    Snapshot,
    Succeed,
    Suspend,
    Wait,
    decide,
)
from tests.core.tables import ANA, a_call, an_interrupt, table

LIMITS = Limits(turns=3, tokens=100, cost=1.0)
MESSAGE, NEWS = (Node(thread_id="t", key=2, id=role, role=role, data={}) for role in ("user", "external"))

# Each call's id is its state. A delegated call is one that the front end runs.
PROPOSED, AWAITING, STARTED, UNKNOWN, DELEGATED, SUPERVISING = (
    a_call(state, id=state)
    for state in ("proposed", "awaiting", "started", "unknown", "delegated", "supervising")
)
OPEN, APPROVED, DECLINED = map(an_interrupt, ("open", "approved", "declined"))


def given(*calls, held=(), paused=False, limits=LIMITS, **run):
    """A call that waits for an interrupt is given as a pair. `run` holds fields of the run."""
    pairs = [call if isinstance(call, tuple) else (call, None) for call in calls]
    return Snapshot(
        run=Run(
            key="k",
            thread_id="t",
            id="r",
            position=1,
            via="direct",
            user=ANA,
            fingerprint="",
            created_at=0,
            **run,
        ),
        limits=limits,
        calls=[call for call, _ in pairs],
        interrupts={call.id: interrupt for call, interrupt in pairs if interrupt} or None,
        held=held,
        paused=paused,
    )


@table(
    ("snapshot", "step"),
    {
        "nothing is left to answer": (given(), Succeed()),
        "something is left to answer": (given(reply=True), Respond()),
        "held messages come first": (given(reply=True, held=[NEWS]), Release([NEWS])),
        "held messages keep the run going": (given(held=[MESSAGE]), Release([MESSAGE])),
        "a pause outranks all work": (given(reply=True, held=[NEWS], paused=True), Park()),
        "a stop outranks a pause": (given(reply=True, stop=True, paused=True), Cancel("stopped")),
    },
)
def test_without_open_calls(snapshot, step):
    assert decide(snapshot) == step


@table(
    ("snapshot", "step"),
    {
        "just under each": (given(reply=True, turns=2, tokens=99, cost=0.99), Respond()),
        "turns": (given(reply=True, turns=3), Cancel("turn_limit")),
        "tokens": (given(reply=True, tokens=100), Cancel("token_limit")),
        "cost": (given(reply=True, cost=1.0), Cancel("cost_limit")),
        "none is set": (given(reply=True, tokens=10**9, cost=1e9, limits=Limits()), Respond()),
        "the last turn finished the answer": (given(turns=3), Succeed()),
        "held messages stay for the next run": (given(turns=3, held=[MESSAGE]), Succeed()),
        "the last turn's calls still run": (given(PROPOSED, turns=3), Review([(PROPOSED, None)])),
    },
)
def test_a_limit_ends_the_run_before_the_next_answer(snapshot, step):
    assert decide(snapshot) == step


@table(
    ("snapshot", "step"),
    {
        "proposed": (given(PROPOSED), Review([(PROPOSED, None)])),
        "cut off by a crash": (given(UNKNOWN), Review([(UNKNOWN, None)])),
        "cut off, and a person is asked": (given((UNKNOWN, OPEN)), Suspend([OPEN])),
        "waiting for a person": (given((AWAITING, OPEN)), Suspend([OPEN])),
        "approved": (given((AWAITING, APPROVED)), Review([(AWAITING, APPROVED)])),
        "declined": (given((AWAITING, DECLINED)), Close([(AWAITING, result_of(DECLINED))])),
        "running": (given(STARTED), Wait()),
        "waiting for its tasks": (given(SUPERVISING), Park()),
        "with the front end": (given(DELEGATED), Succeed(["delegated"])),
        "with the front end as news comes": (given(DELEGATED, held=[NEWS]), Succeed(["delegated"])),
        "with the front end as the user writes": (
            given(DELEGATED, held=[NEWS, MESSAGE]),
            Close([(DELEGATED, UNANSWERED)]),
        ),
    },
)
def test_one_open_call(snapshot, step):
    assert decide(snapshot) == step


@table(
    ("snapshot", "step"),
    {
        "closing, then reviewing": (
            given(PROPOSED, (AWAITING, DECLINED)),
            Close([(AWAITING, result_of(DECLINED))]),
        ),
        "all that are due, in order": (given(UNKNOWN, PROPOSED), Review([(UNKNOWN, None), (PROPOSED, None)])),
        "reviewing, then waiting": (given(STARTED, PROPOSED), Review([(PROPOSED, None)])),
        "tools, then tasks": (given(SUPERVISING, STARTED), Wait()),
        "tasks, then people": (given((AWAITING, OPEN), SUPERVISING), Park()),
        "people, then the front end": (given(DELEGATED, (AWAITING, OPEN), held=[MESSAGE]), Suspend([OPEN])),
    },
)
def test_the_order_among_several_open_calls(snapshot, step):
    assert decide(snapshot) == step


@table(
    ("snapshot", "step"),
    {
        "a proposed call does not run": (given(PROPOSED, stop=True), Close([(PROPOSED, STOPPED)])),
        "a call that was cut off is not repeated": (given(UNKNOWN, stop=True), Close([(UNKNOWN, STOPPED)])),
        "the front end is not waited for": (given(DELEGATED, stop=True), Close([(DELEGATED, UNANSWERED)])),
        "a running tool is waited for": (given(STARTED, stop=True), Wait()),
        "tasks are waited for": (given(SUPERVISING, stop=True), Park()),
        "an approval stands": (given((AWAITING, APPROVED), stop=True), Review([(AWAITING, APPROVED)])),
    },
)
def test_after_a_stop(snapshot, step):
    assert decide(snapshot) == step


@table(
    ("snapshot", "step"),
    {
        "a proposed call does not start": (given(PROPOSED, paused=True), Park()),
        "an approved call does not start": (given((AWAITING, APPROVED), paused=True), Park()),
        "a running tool finishes": (given(PROPOSED, STARTED, paused=True), Wait()),
        "a person may still answer": (given((AWAITING, OPEN), paused=True), Suspend([OPEN])),
    },
)
def test_in_a_paused_task(snapshot, step):
    assert decide(snapshot) == step
