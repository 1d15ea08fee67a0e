"""Decides a run's next step from what is stored. It is a pure function, so any process reaches the same step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from agui_server.core.base.call_records import Call, Interrupt
from agui_server.core.base.limits import Limits
from agui_server.core.base.records import Node, Run
from agui_server.core.calls import remote, results
from agui_server.core.calls.results import Result


@dataclass(frozen=True, slots=True)
class Snapshot:
    run: Run
    limits: Limits
    calls: Sequence[Call] = ()
    """The calls that have not ended, in the order in which they were proposed."""
    interrupts: Mapping[str, Interrupt] | None = None
    """What those calls wait for, by call id."""
    held: Sequence[Node] = ()
    paused: bool = False
    """The thread is a paused task, in which nothing new may start."""
    direct: bool = False
    """The thread holds a direct call, whose caller asks for the result. So no run waits for a report."""
    written: bool = False
    """A person's message waits. It is known only while a call's work goes on elsewhere."""

    def interrupt(self, call: Call) -> Interrupt | None:
        return (self.interrupts or {}).get(call.id)


@dataclass(frozen=True, slots=True)
class Close:
    """End calls that will not run."""

    results: Sequence[tuple[Call, Result]]


@dataclass(frozen=True, slots=True)
class Detach:
    """Stop waiting for calls whose work goes on elsewhere."""

    calls: Sequence[Call]


@dataclass(frozen=True, slots=True)
class Review:
    """Judge calls, each with the approval that it has been given, and start those that pass."""

    calls: Sequence[tuple[Call, Interrupt | None]]


@dataclass(frozen=True, slots=True)
class Wait:
    """Wait for the tools that are running."""


@dataclass(frozen=True, slots=True)
class Park:
    """Free the worker. Tasks, a directive or a callback will wake the run later."""


@dataclass(frozen=True, slots=True)
class Release:
    """Move the held messages into the history."""

    nodes: Sequence[Node]


@dataclass(frozen=True, slots=True)
class Respond:
    """Have the agent's responder write its next answer."""


@dataclass(frozen=True, slots=True)
class Succeed:
    pending: Sequence[str] = ()
    """Front-end calls that the client has yet to answer."""
    result: Any = None
    """The validated answer of an agent with an `output_schema`."""


@dataclass(frozen=True, slots=True)
class Suspend:
    """The run ends because people have to answer. Its last event lists all open interrupts, not only these."""

    interrupts: Sequence[Interrupt] = ()


@dataclass(frozen=True, slots=True)
class Cancel:
    reason: str


@dataclass(frozen=True, slots=True)
class Fail:
    code: str
    message: str
    final: bool = False
    """Trying again would be refused, so a client should not offer it."""


Outcome = Succeed | Suspend | Cancel | Fail
Work = Review | Wait | Respond
"""The steps that need a worker. All others need only the database."""


def decide(snapshot: Snapshot) -> Close | Detach | Release | Park | Work | Outcome:
    run = snapshot.run
    if snapshot.calls:
        return _with_open_calls(snapshot)
    if run.stop:
        return Cancel("stopped")
    if snapshot.paused:
        return Park()
    spent = limit_reached(run, snapshot.limits)
    if snapshot.held and not spent:
        return Release(snapshot.held)
    if not run.reply:
        return Succeed()
    return Cancel(spent) if spent else Respond()


def limit_reached(run: Run, limits: Limits) -> str | None:
    if run.turns >= limits.turns:
        return "turn_limit"
    if limits.tokens is not None and run.tokens >= limits.tokens:
        return "token_limit"
    if limits.cost is not None and run.cost >= limits.cost:
        return "cost_limit"
    return None


def _with_open_calls(snapshot: Snapshot) -> Close | Detach | Park | Work | Outcome:
    calls = [(call, snapshot.interrupt(call)) for call in snapshot.calls]
    if ended := [(call, result) for call, asked in calls if (result := _ends(call, asked, snapshot.run))]:
        return Close(ended)
    if others := [each for each in calls if not remote.is_approved(*each)]:
        # A remote agent takes all its answers in one request, so its approved calls wait for every other.
        calls = others
    elif all(call.state == "ready" for call, _ in calls):
        if limit_reached(snapshot.run, snapshot.limits):
            return Close([(call, remote.OVER_LIMIT) for call, _ in calls])
        return Park() if snapshot.paused else Respond()
    due = [(call, asked) for call, asked in calls if _needs_review(call, asked)]
    if due and not snapshot.paused:
        return Review(due)
    if any(call.state == "started" and call.due is None for call, _ in calls):
        return Wait()
    elsewhere = [] if snapshot.direct else [call for call, _ in calls if call.due is not None]
    if elsewhere and (snapshot.run.stop or snapshot.written):
        return Detach(elsewhere)
    if due or any(call.state == "supervising" for call, _ in calls):
        return Park()
    if interrupts := [asked for _, asked in calls if asked is not None]:
        return Suspend(interrupts)
    front_end = [call for call, _ in calls if call.due is None]
    if elsewhere and not front_end:
        return Park()
    if front_end and any(node.role == "user" for node in snapshot.held):
        return Close([(call, results.UNANSWERED) for call in front_end])
    return Succeed([call.id for call in front_end])


def _ends(call: Call, interrupt: Interrupt | None, run: Run) -> Result | None:
    if interrupt is not None:
        return results.result_of(interrupt)
    if call.restored_at and call.remote and call.state == "ready":
        return remote.RESTORED
    if call.restored_at and call.state == "delegated":
        return results.FRONT_END_RESTORED
    if run.stop and call.state == "delegated":
        return results.UNANSWERED
    return results.STOPPED if run.stop and call.state not in ("started", "supervising") else None


def _needs_review(call: Call, interrupt: Interrupt | None) -> bool:
    if interrupt is not None:
        return interrupt.status == "approved"
    return call.state in ("proposed", "unknown")
