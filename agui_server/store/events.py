"""The event log, numbered within each thread."""

from collections.abc import Sequence

from sqlalchemy import bindparam, delete, insert, select, update

from agui_server.core.base.events import Encoded, Logged
from agui_server.core.base.records import Ticket
from agui_server.store.database import Query, Tx
from agui_server.store.storage import ROW_BYTES, Size, free, size
from agui_server.store.tables import events, threads

_MINE = events.c.thread_id == bindparam("thread_id")
_INSERT = Query(insert(events).values({column.name: bindparam(column.name) for column in events.c}).inline())
_AFTER = Query(
    select(*(events.c[name] for name in Logged._fields))
    .where(_MINE, events.c.seq > bindparam("after"))
    .order_by(events.c.seq)
    .limit(bindparam("limit"))
)
_TRIM = Query(delete(events).where(_MINE, events.c.seq <= bindparam("floor")).returning(Size(events.c.data)))
_RESERVE = Query(
    update(threads)
    .where(*(threads.c[name] == bindparam(f"my_{name}") for name in ("id", "run", "epoch")))
    .values(seq=threads.c.seq + bindparam("count"), uncounted=threads.c.uncounted + bindparam("bytes"))
    .returning(threads.c.seq)
)


def bytes_of(given: Sequence[Encoded | Logged]) -> int:
    """What these events count as toward a quota."""
    return ROW_BYTES * len(given) + size(event.data for event in given)


def add(tx: Tx, thread_id: str, logged: Sequence[Logged]) -> None:
    tx.written += bytes_of(logged)
    _insert(tx, thread_id, logged)


def _insert(tx: Tx, thread_id: str, logged: Sequence[Logged]) -> None:
    tx.many(_INSERT, ({"thread_id": thread_id, **event._asdict()} for event in logged))


def add_fenced(tx: Tx, ticket: Ticket, encoded: Sequence[Encoded]) -> list[Logged] | None:
    """Add events only if the ticket is current, and return them numbered. None if it is stale.

    One statement locks the thread, checks the ticket and reserves the numbers, since every stream comes through here.
    """
    row = tx.first(
        _RESERVE,
        my_id=ticket.thread_id,
        my_run=ticket.run,
        my_epoch=ticket.epoch,
        count=len(encoded),
        bytes=bytes_of(encoded),
    )
    if row is None:
        return None
    logged = [Logged(seq, ticket.run, *event) for seq, event in enumerate(encoded, row[0] - len(encoded) + 1)]
    _insert(tx, ticket.thread_id, logged)
    return logged


def after(tx: Tx, thread_id: str, seq: int, limit: int = 2**31 - 1) -> list[Logged]:
    return [Logged(*row) for row in tx.all(_AFTER, thread_id=thread_id, after=seq, limit=limit)]


def trim(tx: Tx, thread_id: str, floor: int) -> None:
    free(tx, tx.all(_TRIM, thread_id=thread_id, floor=floor))
