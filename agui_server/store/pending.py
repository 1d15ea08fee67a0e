"""Open interrupts across all threads. Each query walks an index of open ones, so settled ones cost nothing."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from sqlalchemy import BigInteger, Select, Text, bindparam, func, select, text, tuple_

from agui_server.core.base.records import Interrupt
from agui_server.core.base.scope import Scope
from agui_server.store.database import Query, Tx
from agui_server.store.interrupts import rows
from agui_server.store.scoping import matching, of_agents
from agui_server.store.tables import interrupts, threads

# The literal lets the planner use the partial indexes.
_OPEN = text("status = 'open'")
_DEADLINES = Query(
    select(interrupts.c.thread_id, interrupts.c.deadline)
    .where(_OPEN, interrupts.c.deadline.is_not(None))
    .order_by(interrupts.c.deadline)
    .limit(bindparam("limit"))
)
_ROOT_AGENT = func.coalesce(
    select(threads.c.agent).where(threads.c.id == interrupts.c.root).scalar_subquery(), interrupts.c.agent
)
_BACKLOG = Query(select(func.count(), func.min(interrupts.c.created_at)).where(_OPEN))


def page(
    tx: Tx, scope: Scope, equal: Mapping[str, str], after: tuple[int, str], limit: int
) -> list[Interrupt]:
    """The open interrupts of the user's tenant and agents whose columns have these values, oldest first."""
    equal = {**equal, "tenant": scope.tenant}
    query = (
        _page(*equal) if scope.agents is None else Query(_select(*equal).where(of_agents(_ROOT_AGENT, scope)))
    )
    return rows.all(tx, query, **equal, moment=after[0], last=after[1], limit=limit)


@cache
def _page(*names: str) -> Query:
    return Query(_select(*names))


def _select(*names: str) -> Select[Any]:
    order = (interrupts.c.created_at, interrupts.c.id)
    after = tuple_(bindparam("moment", type_=BigInteger), bindparam("last", type_=Text))
    query = rows.select().where(*matching(interrupts, names), _OPEN, tuple_(*order) > after)
    return query.order_by(*order).limit(bindparam("limit"))


def deadlines(tx: Tx, limit: int) -> list[tuple[str, int]]:
    """The nearest deadlines, each with its thread's id."""
    return [(row[0], row[1]) for row in tx.all(_DEADLINES, limit=limit)]


def backlog(tx: Tx) -> tuple[int, int | None]:
    """How many are open, and when the oldest was raised."""
    ((count, oldest),) = tx.all(_BACKLOG)
    return count, oldest
