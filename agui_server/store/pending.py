"""Open interrupts across all threads. Each query walks an index of open ones, so settled ones cost nothing."""

from collections.abc import Mapping
from functools import cache

from sqlalchemy import BigInteger, Text, bindparam, func, select, text, tuple_

from agui_server.core.base.records import Interrupt
from agui_server.store.database import Query, Tx
from agui_server.store.interrupts import rows
from agui_server.store.tables import interrupts

# The literal lets the planner use the partial indexes.
_OPEN = text("status = 'open'")
_DEADLINES = Query(
    select(interrupts.c.thread_id, interrupts.c.deadline)
    .where(_OPEN, interrupts.c.deadline.is_not(None))
    .order_by(interrupts.c.deadline)
    .limit(bindparam("limit"))
)
_BACKLOG = Query(select(func.count(), func.min(interrupts.c.created_at)).where(_OPEN))


def page(tx: Tx, equal: Mapping[str, str], after: tuple[int, str], limit: int) -> list[Interrupt]:
    """The open interrupts whose columns have these values, oldest first."""
    return rows.all(tx, _page(*equal), **equal, moment=after[0], last=after[1], limit=limit)


@cache
def _page(*names: str) -> Query:
    order = (interrupts.c.created_at, interrupts.c.id)
    after = tuple_(bindparam("moment", type_=BigInteger), bindparam("last", type_=Text))
    query = rows.select(*names).where(_OPEN, tuple_(*order) > after)
    return Query(query.order_by(*order).limit(bindparam("limit")))


def deadlines(tx: Tx, limit: int) -> list[tuple[str, int]]:
    """The nearest deadlines, each with its thread's id."""
    return [(row[0], row[1]) for row in tx.all(_DEADLINES, limit=limit)]


def backlog(tx: Tx) -> tuple[int, int | None]:
    """How many are open, and when the oldest was raised."""
    ((count, oldest),) = tx.all(_BACKLOG)
    return count, oldest
