"""The audit trail. Rows are only ever added: triggers in the database refuse anything else."""

from collections.abc import Mapping

from sqlalchemy import bindparam, select

from agui_server.core.base.records import AuditEntry
from agui_server.core.base.scope import Scope
from agui_server.store.database import Query, Tx
from agui_server.store.rows import Rows
from agui_server.store.tables import audit

rows = Rows(AuditEntry, audit)

_USERS = Query(
    select(audit.c.user)
    .where(audit.c.thread_id == bindparam("thread_id"), audit.c.action == bindparam("action"))
    .where(audit.c.at >= bindparam("since"))
    .distinct()
)


def users(tx: Tx, thread_id: str, action: str, *, since: int) -> tuple[str, ...]:
    """Everyone who has done this in a thread."""
    return tuple(sorted(row[0] for row in tx.all(_USERS, thread_id=thread_id, action=action, since=since)))


def page(
    tx: Tx,
    scope: Scope,
    equal: Mapping[str, str],
    *,
    since: int | None,
    until: int | None,
    past: int | None,
    newest_first: bool,
    limit: int,
) -> list[tuple[int, AuditEntry]]:
    """Entries with their numbers, of those whose columns have the values in `equal`."""
    equal = {**equal, **scope.audit_columns}
    query = rows.select(*equal).add_columns(audit.c.id)
    if since is not None:
        query = query.where(audit.c.at >= since)
    if until is not None:
        query = query.where(audit.c.at < until)
    if past is not None:
        query = query.where(audit.c.id < past if newest_first else audit.c.id > past)
    query = query.order_by(audit.c.id.desc() if newest_first else audit.c.id).limit(limit)
    return [(row[-1], rows.load(row[:-1])) for row in tx.all(Query(query), **equal)]
