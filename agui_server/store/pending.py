"""Open interrupts across all threads. Each query walks an index of open ones, so settled ones cost nothing."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from sqlalchemy import BigInteger, Select, Text, bindparam, func, select, text, tuple_

from agui_server.core.base.call_records import Interrupt
from agui_server.core.base.scope import Scope
from agui_server.store.database import Query, Tx
from agui_server.store.interrupts import rows
from agui_server.store.scoping import matching, of_agents
from agui_server.store.tables import FOR_SEVERAL, interrupts, threads

# The literal lets the planner use the partial indexes.
_OPEN = text("status = 'open'")
_ROOT_AGENT = func.coalesce(
    select(threads.c.agent).where(threads.c.id == interrupts.c.root).scalar_subquery(), interrupts.c.agent
)
_NEXT_LIST = Query(
    select(interrupts.c.role)
    .where(FOR_SEVERAL, interrupts.c.tenant == bindparam("tenant"), interrupts.c.role > bindparam("after"))
    .order_by(interrupts.c.role)
    .limit(1)
)
_PLACE = (interrupts.c.tenant, interrupts.c.created_at, interrupts.c.id)
_AFTER = tuple_(
    bindparam("tenant", type_=Text), bindparam("moment", type_=BigInteger), bindparam("last", type_=Text)
)
_OF_ALL_TENANTS = Query(
    rows.select()
    .where(_OPEN, tuple_(*_PLACE) > _AFTER, interrupts.c.created_at >= bindparam("since"))
    .order_by(*_PLACE)
    .limit(bindparam("limit"))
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


def role_lists(tx: Tx, tenant: str) -> Iterator[str]:
    """Each `role` of the tenant's open interrupts that lists several roles. It costs one look-up for each list."""
    after = ""
    while row := tx.first(_NEXT_LIST, tenant=tenant, after=after):
        yield (after := row[0])


def of_all_tenants(tx: Tx, after: Sequence[Any] | None, *, since: int, limit: int) -> list[Interrupt]:
    """Those raised since a moment. `after` is the tenant, time and id of the last one of the page before."""
    tenant, moment, last = after or ("", 0, "")
    return rows.all(tx, _OF_ALL_TENANTS, tenant=tenant, moment=moment, last=last, since=since, limit=limit)


def backlog(tx: Tx) -> tuple[int, int | None]:
    """How many are open, and when the oldest was raised."""
    ((count, oldest),) = tx.all(_BACKLOG)
    return count, oldest
