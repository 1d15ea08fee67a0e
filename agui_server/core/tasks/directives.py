"""Which directives apply to a task."""

from collections.abc import Mapping

from agui_server.core.tasks.task import AT_WORK, BLOCKING, UNFINISHED, Command, Task, TaskStatus

APPLIES: Mapping[Command, tuple[TaskStatus, ...]] = {
    "pause": ("pending", *AT_WORK),
    "resume": ("paused",),
    "cancel": (*UNFINISHED, "blocked"),
    "redirect": (*UNFINISHED, "failed", "cancelled"),
    "complete": (*UNFINISHED, *BLOCKING),
    "retry": ("failed", "cancelled"),
    "prune": (*UNFINISHED, *BLOCKING),
    "add_dependency": ("pending", "blocked", "paused"),
}
REOPENS: tuple[Command, ...] = ("redirect", "complete", "retry")
"""The directives after which a finished task has a new outcome to report to its supervisor."""
TEXT_NEEDED: Mapping[Command, str] = {
    "redirect": "the new instruction",
    "complete": "the task's result",
    "add_dependency": "the id of the task to wait for",
}


def refusal(task: Task, command: Command) -> str | None:
    # A specialist that only reports that its call was declined has succeeded, but its work is still to do.
    unfulfilled = task.status == "succeeded" and task.undone and command in ("retry", "redirect")
    if task.status not in APPLIES[command] and not unfulfilled:
        statuses = ", ".join(APPLIES[command])
        return f"The task's status is {task.status}, and {command} applies only to: {statuses}."
    if task.told and command not in REOPENS:
        return f"The supervisor knows how this task ended. Only these apply now: {', '.join(REOPENS)}."
    if command == "add_dependency" and task.attempt:
        return "The task has begun, so it can take no new dependency. Redirect it instead."
    return None


def commands(task: Task) -> list[Command]:
    return [command for command in APPLIES if refusal(task, command) is None]
