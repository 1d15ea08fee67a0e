"""The extra checks on a thread that is a task: whether it is paused, and whether a call repeats an effect."""

from dataclasses import replace

from agui_server.core.base.call_records import Call, Requirement
from agui_server.core.base.text import digest
from agui_server.core.calls.approval import Reviewed
from agui_server.core.tasks.task import AT_WORK
from agui_server.runtime.base.journal import Journal
from agui_server.store import calls, tasks

_REPEAT = "This was done before the task was retried or redirected. Do it again?"


def is_paused(j: Journal) -> bool:
    """Whether this thread's task is paused. If the task has ended, this also stops the run.

    A repeated answer can start a run in a cancelled task.
    """
    if j.thread.root is None or j.run.stop:
        return False
    status = tasks.without_goal(j.tx, j.thread.id).status
    if status not in (*AT_WORK, "paused"):
        j.update_run(stop=True)
    return status == "paused"


def is_withdrawn(j: Journal, call: Call) -> bool:
    """Whether a directive paused the task or ended the call while the call was being reviewed."""
    if j.thread.root is None:
        return False
    stored = calls.get(j.tx, call.id)
    return is_paused(j) or stored is None or not stored.open


def review_repeat(j: Journal, call: Call, reviewed: Reviewed) -> Reviewed | None:
    """A review that asks a person, if this call would repeat an effect in a retried task. Otherwise None."""
    if j.thread.root is None or call.state != "proposed" or reviewed.tool.read_only:
        return None
    if reviewed.tool.starts_tasks or not tasks.without_goal(j.tx, j.thread.id).guarded:
        return None
    earlier = tasks.effects(j.tx, j.thread.root, call.name)
    if digest(call.args) not in {digest(each.args) for each in earlier}:
        return None
    needed = reviewed.requirement or Requirement()
    return replace(reviewed, requirement=replace(needed, reason=f"{needed.reason} {_REPEAT}".strip()))
