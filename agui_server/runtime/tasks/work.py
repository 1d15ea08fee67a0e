"""What a transaction has still to do for a tree of tasks. The scheduler does it when the root's journal closes."""

from collections import deque
from collections.abc import Callable
from typing import cast

from agui_server.core.base.call_records import Call
from agui_server.core.base.records import Node, Run
from agui_server.core.base.state import Change
from agui_server.core.base.user import User
from agui_server.runtime.base.journal import Journal
from agui_server.store import threads


class TaskWork:
    """One journal's share of that work."""

    def __init__(self) -> None:
        self.root: Journal | None = None
        """The root's journal, if this one was opened from it."""
        self.state_change: Change | None = None
        self.added: list[Node] = []
        self.runs: list[tuple[Run | None, Run]] = []
        """Each run that was written, before and after."""
        self.plans: list[Call] = []
        """The `delegate` calls whose tasks have yet to be made."""
        self.stopped_by: User | None = None
        self.later: deque[Callable[[Journal], None]] = deque()
        """Steps to take on the root's journal."""
        self.due: dict[str, None] = {}
        """The tasks whose parked runs may now be able to go on."""


def work(j: Journal) -> TaskWork:
    return cast(TaskWork, j.tasks)


def open_task(root: Journal, task_id: str) -> Journal:
    """A journal for one of this root's tasks. Never have two journals of one thread open at once."""
    thread = threads.lock(root.tx, task_id)
    assert thread is not None
    j = Journal(root.rt, root.tx, thread)
    work(j).root = root
    return j
