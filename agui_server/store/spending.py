"""What each run has used, and the sums of that by tenant, user, agent or day."""

from typing import Any, Literal, NamedTuple

from sqlalchemy import BigInteger, ColumnElement, cast, func, literal_column, null, select

from agui_server.core.base.ids import DAY_MS
from agui_server.core.base.scope import Scope
from agui_server.core.base.usage import Spending
from agui_server.store.database import Query, Tx
from agui_server.store.rows import Rows
from agui_server.store.scoping import matching, of_agents
from agui_server.store.tables import spending

rows = Rows(Spending, spending, counted=False)

Grouping = Literal["tenant", "user", "agent", "day"]
_KEYS: dict[Grouping, ColumnElement[Any]] = {
    "tenant": spending.c.tenant,
    "user": spending.c.owner,
    "agent": spending.c.agent,
    # Written out, since PostgreSQL would not see that two parameters make the same expression.
    "day": literal_column(f"at / {DAY_MS} * {DAY_MS}", BigInteger),
}


class Sum(NamedTuple):
    key: Any
    """A tenant's name, a user's key, an agent's name, or the time at which a day begins in UTC."""
    runs: int
    input_tokens: int
    output_tokens: int
    unpriced: int
    dollars: float


_SUMS = [
    *(cast(func.coalesce(func.sum(spending.c[name]), 0), BigInteger) for name in Sum._fields[1:-1]),
    func.coalesce(func.sum(spending.c.dollars), 0.0),
]


def sums(
    tx: Tx, scope: Scope, by: Grouping, *, since: int | None, until: int | None, skip: int, limit: int
) -> tuple[list[Sum], Sum]:
    """A page of the groups, and the total of all. Days are in order, and of the others the dearest comes first."""
    equal = {} if by == "tenant" and scope.compares_tenants else scope.columns
    where = [*matching(spending, equal), of_agents(spending.c.agent, scope)]
    if since is not None:
        where.append(spending.c.at >= since)
    if until is not None:
        where.append(spending.c.at < until)
    key = _KEYS[by]
    order = [] if by == "day" else [func.sum(spending.c[name]).desc() for name in ("dollars", "input_tokens")]
    groups = select(key, *_SUMS).where(*where).group_by(key).order_by(*order, key).offset(skip).limit(limit)
    (total,) = tx.all(Query(select(null(), *_SUMS).where(*where)), **equal)
    return [Sum(*row) for row in tx.all(Query(groups), **equal)], Sum(*total)
