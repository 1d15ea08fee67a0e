"""The interrupts that a thread's clients are shown.

A run that ends in interrupts lists every open one. The log stores a pointer in place of that list, since each answer
ends another run, and copies would grow with the square of their number.
"""

from agui_server.core.base import tenants
from agui_server.core.base.call_records import Interrupt
from agui_server.core.base.events import Encoded, one_line
from agui_server.core.base.ids import now
from agui_server.core.base.records import Run, Thread
from agui_server.core.base.text import Json, dump_json
from agui_server.core.base.usage import cost_fields
from agui_server.core.calls.interrupts import to_agui
from agui_server.core.tasks.task import pause_interrupt
from agui_server.store import interrupts, tasks
from agui_server.store.database import Tx


def open_interrupts(tx: Tx, thread: Thread) -> list[Interrupt]:
    """The thread's own, those of all its tasks, and one for each task that a person has paused."""
    own = interrupts.unanswered(tx, thread.id)
    if thread.tally is None:
        return own
    return [*own, *interrupts.below(tx, thread.id), *_pauses(tx, thread)]


def _pauses(tx: Tx, thread: Thread) -> list[Interrupt]:
    paused = {task.id: task for task in tasks.paused(tx, thread.id)}
    return [pause_interrupt(task, thread.owner) for task in paused.values() if task.supervisor not in paused]


def pointer_to_open(tx: Tx, thread: Thread, run: Run) -> Encoded:
    """What the log stores as the RUN_FINISHED of an interrupted run. Pauses have no rows, so they are copied."""
    pauses = _pauses(tx, thread) if thread.tally else []
    pointer = {
        "clock": interrupts.clock(tx, thread),
        "withTasks": thread.tally is not None,
        "problems": run.problems,
        "pauses": [_shown(each, run.problems) for each in pauses],
    }
    event = {"type": "RUN_FINISHED", "timestamp": now(), "threadId": tenants.bare(thread.id), "runId": run.id}
    usage: Json = {"usage": run.usage} if run.usage else {}
    if run.dollars:
        usage["metadata"] = cost_fields(run.dollars, run.unpriced)
    return Encoded(
        "RUN_FINISHED", dump_json({"open": pointer, **event, **usage, "outcome": {"type": "interrupt"}})
    )


def expand(tx: Tx, thread_id: str, stored: Json) -> str | None:
    """The event for a pointer. None if its thread has been deleted."""
    pointer = stored.pop("open")
    asked = interrupts.open_at(tx, thread_id, pointer["clock"], with_tasks=pointer["withTasks"])
    shown = [_shown(each, pointer["problems"]) for each in asked] + pointer["pauses"]
    stored["outcome"]["interrupts"] = shown
    return one_line(dump_json(stored)) if shown else None


def _shown(interrupt: Interrupt, problems: dict[str, str]) -> Json:
    return to_agui(interrupt, problems.get(interrupt.id)).model_dump(by_alias=True)
