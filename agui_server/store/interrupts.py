"""Queries for interrupts: the approvals and questions that wait for a person."""

from agui_server.core.base.records import Interrupt
from agui_server.store.database import Query, Tx
from agui_server.store.rows import Rows
from agui_server.store.tables import calls, interrupts

rows = Rows(Interrupt, interrupts)

_BELOW = Query(rows.select("root", "status").order_by(interrupts.c.created_at, interrupts.c.id))
_GET = Query(rows.select("id"))
_OPEN = Query(
    rows.select("thread_id", "status")
    .join(calls, calls.c.id == interrupts.c.call_id)
    .order_by(calls.c.position)
)


def get(tx: Tx, interrupt_id: str) -> Interrupt | None:
    return rows.first(tx, _GET, id=interrupt_id)


def below(tx: Tx, root: str) -> list[Interrupt]:
    """The open interrupts of all tasks under the thread `root`."""
    return rows.all(tx, _BELOW, root=root, status="open")


def unanswered(tx: Tx, thread_id: str) -> list[Interrupt]:
    """The thread's open interrupts, in the order of their calls."""
    return rows.all(tx, _OPEN, thread_id=thread_id, status="open")
