"""A task: one specialist's share of a plan. Its work is done in a thread with the same id."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal

from agui_server.core.base.activities import Activity
from agui_server.core.base.call_records import Call, FinalState, Interrupt, Requirement
from agui_server.core.base.limits import Limits
from agui_server.core.base.records import Run, Tally
from agui_server.core.base.text import Json, shorten
from agui_server.core.base.wire import Wire

TaskStatus = Literal["pending", "running", "waiting", "paused", "succeeded", "failed", "blocked", "cancelled"]
Command = Literal["pause", "resume", "cancel", "redirect", "complete", "retry", "prune", "add_dependency"]

AT_WORK: tuple[TaskStatus, ...] = ("running", "waiting")
"""The statuses in which a task ends as its thread's run does. In any other, a late result changes nothing."""
UNFINISHED: tuple[TaskStatus, ...] = ("pending", *AT_WORK, "paused")
BLOCKING: tuple[TaskStatus, ...] = ("failed", "cancelled", "blocked")

SHOWN_LENGTH = 500


@dataclass(frozen=True, slots=True, kw_only=True)
class Directive:
    command: Command
    text: str | None
    user: str
    at: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Task:
    id: str
    root: str
    supervisor: str
    """The thread that delegated it: the root, or another task."""
    call_id: str
    position: int
    """Its place in the plan of its `delegate` call."""
    number: int
    """Its place among all the tasks of its root."""
    depth: int
    name: str
    agent: str
    goal: str
    created_at: int
    updated_at: int
    after: tuple[str, ...] = ()
    dependants: tuple[str, ...] = ()
    unmet: int = 0
    """How many of the tasks in `after` have not succeeded yet."""
    status: TaskStatus = "pending"
    busy: bool = False
    """Its thread has a run or an open call. That can be so after the task has ended, while a tool finishes."""
    active: bool = False
    """Its thread needs a worker."""
    answered: bool = False
    """It was given an answer together with many other tasks, and waits for its turn to act on it."""
    settled: bool = False
    """It has ended, and its thread has nothing left running."""
    told: bool = False
    """Its supervisor knows how it ended."""
    guarded: bool = False
    """It is a retry, or is below one. A call that would repeat an earlier effect then needs approval."""
    attempt: int = 0
    invoked: bool = False
    """Clients know it as a subagent that has started and not finished."""
    announced: str | None = None
    """The key of the root's run in which SUBAGENT_STARTED was last sent for it."""
    result: str | None = None
    typed: bool = False
    """`result` is JSON that fits its specialist's `output_schema`."""
    uncertain: bool = False
    """One of its calls may or may not have taken effect."""
    carried_out: tuple[str, ...] = ()
    """The tools that have had an effect in it, or in a task below it."""
    undone: dict[str, FinalState] = field(default_factory=dict)
    """The tools that were meant to act in this attempt and did not, each with how its call ended."""
    error: str | None = None
    unsaid: tuple[str, ...] = ()
    """Messages that the specialist gets when it next starts."""
    directives: tuple[Directive, ...] = ()
    interrupts: list[Json] = field(default_factory=list)

    @property
    def parent(self) -> str | None:
        return None if self.supervisor == self.root else self.supervisor

    @property
    def invocation(self) -> str:
        """Its `subagentRunId`. Each attempt has its own, since AG-UI forbids reusing one within a run."""
        return self.id if self.attempt < 2 else f"{self.id}.{self.attempt}"

    @property
    def output(self) -> Any:
        """The result, as data if it is typed."""
        return json.loads(self.result) if self.typed and self.result else self.result

    @property
    def delivered(self) -> bool:
        return self.settled and self.status == "succeeded"


class TaskEntry(Wire):
    id: str
    name: str
    agent: str
    goal: str
    status: TaskStatus
    after: list[str]
    parent: str | None = None
    result: str | None = None
    error: str | None = None
    uncertain: bool | None = None
    """One of its calls may or may not have taken effect."""
    stopping: bool | None = None
    """It has been ended, but its thread still finishes a step, such as a tool that had started."""
    carried_out: list[str] | None = None
    """The tools that have had an effect in it, or in a task below it."""
    undone: dict[str, FinalState] | None = None
    """The tools that were meant to act and did not, each with how its call ended."""
    interrupts: list[Json] | None = None


class Tasks(Activity):
    """The tasks of one `delegate` call. Each change replaces one entry."""

    activity_type = "tasks"
    tool_call_id: str
    tasks: list[TaskEntry]


def activity_id(call_id: str) -> str:
    return f"{call_id}_tasks"


def entry(task: Task) -> TaskEntry:
    return TaskEntry(
        id=task.id,
        name=task.name,
        agent=task.agent,
        goal=shorten(task.goal, SHOWN_LENGTH),
        status=task.status,
        after=list(task.after),
        parent=task.parent,
        result=task.result and shorten(task.result, SHOWN_LENGTH),
        error=task.error and shorten(task.error, SHOWN_LENGTH),
        uncertain=task.uncertain or None,
        stopping=(task.status == "cancelled" and task.busy) or None,
        carried_out=list(task.carried_out) or None,
        undone=task.undone or None,
        interrupts=task.interrupts or None,
    )


def undone_after(undone: dict[str, FinalState], call: Call) -> dict[str, FinalState]:
    """A task's `undone`, once this call of its own has ended.

    A later success makes up for a call that was denied or failed, since the model may have corrected it. It does not
    make up for one that a person declined or let expire.
    """
    if undone.get(call.name) in ("declined", "expired"):
        return undone
    if call.state == "succeeded":
        return {name: state for name, state in undone.items() if name != call.name}
    if call.state == "declined" or call.state == "expired" or call.state == "denied":
        return undone | {call.name: call.state}
    failed_after_approval = call.state == "failed" and call.effect == "none" and call.requirement is not None
    return undone | {call.name: "failed"} if failed_after_approval else undone


def pause_interrupt(task: Task, owner: str) -> Interrupt:
    """The interrupt that asks whether to resume a paused task. It is not stored, and each pause has a new id."""
    pauses = [each for each in task.directives if each.command == "pause"]
    return Interrupt(
        id=f"{task.id}:paused:{len(pauses)}",
        thread_id=task.id,
        root=task.root,
        subagent=task.invocation,
        call_id="",
        agent=task.agent,
        owner=owner,
        requester=owner,
        tool="",
        kind="paused",
        created_at=task.updated_at,
        requirement=Requirement(reason=f"The task {task.name} is paused. Resume it? Declining cancels it."),
        args={},
        parameters={},
    )


def spent_limit(tally: Tally, run: Run, limits: Limits) -> str | None:
    """The limit of the whole tree that has been reached, if any."""
    if tally.turns >= limits.task_turns:
        return "task_turns"
    if limits.tokens is not None and max(tally.tokens, run.tokens) >= limits.tokens:
        return "tokens"
    if limits.cost is not None and max(tally.cost, run.cost) >= limits.cost:
        return "cost"
    return None
