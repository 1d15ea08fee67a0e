"""The audit trail. Rows are only ever added: triggers in the database refuse anything else."""

import asyncio
from collections.abc import Mapping, Sequence

from sqlalchemy import ColumnElement, bindparam, func, or_, select, text

from agui_server.core.base import tenants
from agui_server.core.base.errors import Unavailable
from agui_server.core.base.records import AuditEntry
from agui_server.core.base.scope import Scope
from agui_server.core.base.text import dump_json
from agui_server.store.database import Database, Query, Tx
from agui_server.store.per_dialect import PerDialect
from agui_server.store.rows import Rows
from agui_server.store.scoping import matching, of_agents
from agui_server.store.tables import NAMED_TENANT, audit

rows = Rows(AuditEntry, audit)

_USERS = Query(
    select(audit.c.user)
    .where(audit.c.thread_id == bindparam("thread_id"), audit.c.action == bindparam("action"))
    .where(audit.c.at >= bindparam("since"))
    .distinct()
)
# The literal lets the planner use the partial indexes.
_IS_DECISION = text("action = 'decision'")
_DECISIONS_ON = Query(rows.select("call_id").where(_IS_DECISION).order_by(audit.c.id))
_DECISIONS_BY = Query(
    rows.select("user")
    .add_columns(audit.c.id)
    .where(_IS_DECISION, audit.c.id < bindparam("before"))
    .order_by(audit.c.id.desc())
    .limit(bindparam("limit"))
)
_SEARCHED = (audit.c.tool, audit.c.user, audit.c.owner, audit.c.call_id, audit.c.args, audit.c.detail)
_ROOT_AGENT = func.coalesce(audit.c.root_agent, audit.c.agent)
_LAST_OWNER = Query(
    select(audit.c.owner, _ROOT_AGENT)
    .where(audit.c.thread_id == bindparam("thread_id"))
    .order_by(audit.c.id.desc())
    .limit(1)
)
_LAST_NUMBER = Query(
    PerDialect(
        sqlite="SELECT coalesce(max(id), 0) FROM audit", postgresql="SELECT last_value FROM audit_id_seq"
    )
)
# An INSERT takes this lock before it draws its number, and keeps it until its transaction has ended.
_WRITERS = Query(
    PerDialect(
        sqlite="SELECT NULL WHERE false",
        postgresql="""
            SELECT virtualtransaction FROM pg_locks
            WHERE relation = CAST('audit' AS regclass) AND mode = 'RowExclusiveLock'
            AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
        """,
    )
)
SETTLE_SECONDS = 30


async def settled_end(db: Database) -> int:
    """The number of the newest entry, once no entry up to it can still appear.

    On PostgreSQL entries commit out of order. A reader who went past one that was still to commit would never see
    it, so this waits for the transactions that are adding entries now. It holds up no writer.
    """
    end, writers = await db.read(lambda tx: (tx.all(_LAST_NUMBER)[0][0], set(tx.all(_WRITERS))))
    try:
        async with asyncio.timeout(SETTLE_SECONDS):
            while writers:
                await asyncio.sleep(0.02)
                writers &= set(await db.read(lambda tx: tx.all(_WRITERS)))
    except TimeoutError:
        raise Unavailable(
            "An audit entry is still being written. Try again shortly.", retry_after=5
        ) from None
    return int(end)


def last_owner(tx: Tx, thread_id: str) -> tuple[str, str] | None:
    """A thread's owner and agent when its last entry was written. Deleting a thread always writes one."""
    row = tx.first(_LAST_OWNER, thread_id=thread_id)
    return (row[0], row[1]) if row else None


def users(tx: Tx, thread_id: str, action: str, *, since: int) -> tuple[str, ...]:
    """Everyone who has done this in a thread."""
    return tuple(sorted(row[0] for row in tx.all(_USERS, thread_id=thread_id, action=action, since=since)))


def decisions_on(tx: Tx, call_id: str) -> list[AuditEntry]:
    """Every vote, answer, expiry and abandonment of a call's interrupts, oldest first."""
    return rows.all(tx, _DECISIONS_ON, call_id=call_id)


def decisions_by(tx: Tx, user_id: str, before: int, limit: int) -> list[tuple[int, AuditEntry]]:
    """One person's decisions with their numbers, newest first."""
    found = tx.all(_DECISIONS_BY, user=user_id, before=before, limit=limit)
    return [(row[-1], rows.load(row[:-1])) for row in found]


def page(
    tx: Tx,
    scope: Scope,
    equal: Mapping[str, str],
    *,
    alike: Mapping[str, str],
    words: Sequence[str],
    decision: str | None,
    since: int | None,
    until: int | None,
    past: int | None,
    end: int,
    newest_first: bool,
    limit: int,
) -> list[tuple[int, AuditEntry]]:
    """Entries with their numbers. `end` is from `settled_end`.

    Their columns have the values in `equal`, and those in `alike` apart from case. Each of `words` occurs in them.
    `user` is an id in `alike`, and also finds the member of staff who has it.
    """
    equal = {**equal, **scope.audit_columns}
    query = rows.select().add_columns(audit.c.id).where(*matching(audit, equal), audit.c.id <= end)
    if equal.get("tenant") and "thread_id" not in equal:
        query = query.where(NAMED_TENANT)
    if (user := alike.get("user")) is not None:
        keys = (tenants.key(scope.tenant, user), tenants.staff_key(scope.tenant, user))
        query = query.where(or_(*(func.lower(audit.c.user) == key.lower() for key in keys)))
    query = query.where(of_agents(_ROOT_AGENT, scope))
    for name in alike.keys() - {"user"}:
        query = query.where(func.lower(audit.c[name]) == alike[name].lower())
    query = query.where(*map(_mentions, words))
    if decision is not None:
        # `decision` is the first key. The same text further on could be part of an edit.
        query = query.where(_IS_DECISION, audit.c.detail.startswith(dump_json({"decision": decision})[:-1]))
    if since is not None:
        query = query.where(audit.c.at >= since)
    if until is not None:
        query = query.where(audit.c.at < until)
    if past is not None:
        query = query.where(audit.c.id < past if newest_first else audit.c.id > past)
    query = query.order_by(audit.c.id.desc() if newest_first else audit.c.id).limit(limit)
    return [(row[-1], rows.load(row[:-1])) for row in tx.all(Query(query), **equal)]


def _mentions(word: str) -> ColumnElement[bool]:
    as_json = dump_json(word.lower())[1:-1]
    return or_(*(func.lower(column).contains(as_json, autoescape=True) for column in _SEARCHED))
