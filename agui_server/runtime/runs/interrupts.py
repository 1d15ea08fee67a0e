"""The interrupts that a thread's clients are shown."""

from agui_server.core.base.records import Interrupt, Thread
from agui_server.core.tasks.task import pause_interrupt
from agui_server.store import interrupts, tasks
from agui_server.store.database import Tx


def open_interrupts(tx: Tx, thread: Thread) -> list[Interrupt]:
    """The thread's own, those of all its tasks, and one for each task that a person has paused."""
    own = interrupts.unanswered(tx, thread.id)
    if thread.tally is None:
        return own
    paused = {task.id: task for task in tasks.paused(tx, thread.id)}
    pauses = [
        pause_interrupt(task, thread.owner) for task in paused.values() if task.supervisor not in paused
    ]
    return [*own, *interrupts.below(tx, thread.id), *pauses]
