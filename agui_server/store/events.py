"""The event log, numbered within each thread."""

from collections.abc import Sequence

from sqlalchemy import bindparam, delete, insert, select, update

from agui_server.core.base.events import Encoded, Logged
from agui_server.core.base.records import Ticket
from agui_server.store.database import Query, Tx
from agui_server.store.storage import ROW_BYTES, size
from agui_server.store.tables import events, threads

_MINE = events.c.thread_id == bindparam("thread_id")
_INSERT = Query(insert(events).values({column.name: bindparam(column.name) for column in events.c}).inline())
_AFTER = Query(
    select(*(events.c[name] for name in Logged._fields))
    .where(_MINE, events.c.seq > bindparam("after"))
    .order_by(events.c.seq)
    .limit(bindparam("limit"))
)
_TRIM = Query(delete(events).where(_MINE, events.c.seq <= bindparam("floor")))
_RESERVE = Query(
    update(threads)
    .where(*(threads.c[name] == bindparam(f"my_{name}") for name in ("id", "run", "epoch")))
    .values(seq=threads.c.seq + bindparam("count"))
    .returning(threads.c.seq)
)


def add(tx: Tx, thread_id: str, logged: Sequence[Logged]) -> None:
    tx.written += ROW_BYTES * len(logged) + size(event.data for event in logged)
    tx.many(_INSERT, ({"thread_id": thread_id, **event._asdict()} for event in logged))


def add_fenced(tx: Tx, ticket: Ticket, encoded: Sequence[Encoded]) -> list[Logged] | None:
    """Add events only if the ticket is current, and return them numbered. None if it is stale.

    One statement locks the thread, checks the ticket and reserves the numbers, since every stream comes through here.
    """
    row = tx.first(
        _RESERVE, my_id=ticket.thread_id, my_run=ticket.run, my_epoch=ticket.epoch, count=len(encoded)
    )
    if row is None:
        return None
    logged = [Logged(seq, ticket.run, *event) for seq, event in enumerate(encoded, row[0] - len(encoded) + 1)]
    add(tx, ticket.thread_id, logged)
    return logged


def after(tx: Tx, thread_id: str, seq: int, limit: int = 2**31 - 1) -> list[Logged]:
    return [Logged(*row) for row in tx.all(_AFTER, thread_id=thread_id, after=seq, limit=limit)]


def trim(tx: Tx, thread_id: str, floor: int) -> None:
    tx.all(_TRIM, thread_id=thread_id, floor=floor)
