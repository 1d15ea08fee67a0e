"""Threads. Locking one's row is what puts all changes to a thread in order."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import Any

from sqlalchemy import ColumnElement, bindparam, delete, exists, func, or_, select, tuple_, update
from sqlalchemy.dialects.postgresql import insert

from agui_server.core.base import tenants
from agui_server.core.base.call_records import Interrupt
from agui_server.core.base.ids import TASK
from agui_server.core.base.records import Thread
from agui_server.core.base.scope import Scope
from agui_server.store import storage
from agui_server.store.database import Query, Tx
from agui_server.store.messages import Content
from agui_server.store.rows import Rows
from agui_server.store.scoping import of_agents
from agui_server.store.tables import HIDDEN, LISTED, calls, messages, threads

rows = Rows(Thread, threads)

_GET = Query(rows.select("id"))
_AGENT = Query(select(threads.c.agent).where(threads.c.id == bindparam("id")))
_LOCK = Query(rows.select("id").with_for_update(key_share=True))
_task = threads.alias("task")
_ITS_ROOT = select(_task.c.root).where(_task.c.id == bindparam("id")).scalar_subquery()
_LOCK_ROOT = Query(select(threads.c.id).where(threads.c.id == _ITS_ROOT).with_for_update(key_share=True))
_DELETE = Query(delete(threads).where(threads.c.id == bindparam("id")))
_SIZES = Query(
    select(threads.c.id, threads.c.owner, threads.c.stored).where(
        or_(threads.c.id == bindparam("id"), threads.c.root == bindparam("id"))
    )
)
_STALE = Query(
    select(threads.c.id)
    .where(threads.c.tenant == bindparam("tenant"))
    .where(threads.c.archived == bindparam("archived"), threads.c.updated_at < bindparam("before"))
    .where(threads.c.status != "running", LISTED)
    .limit(bindparam("limit"))
)
_NEXT_TENANT = Query(
    select(threads.c.tenant)
    .where(threads.c.tenant > bindparam("after"), LISTED)
    .order_by(threads.c.tenant)
    .limit(1)
)
_OLD_HIDDEN = (
    select(threads.c.id).where(HIDDEN, threads.c.updated_at < bindparam("before")).limit(bindparam("limit"))
)
_STALE_HIDDEN = Query(_OLD_HIDDEN.where(threads.c.status != "running"))
_ENDED_HIDDEN = Query(_OLD_HIDDEN.where(~exists().where(calls.c.thread_id == threads.c.id, calls.c.open)))
_CREATE = Query(
    insert(threads)
    .values({name: bindparam(name) for name in (*rows.inserted, "stored")})
    .on_conflict_do_nothing()
    .returning(threads.c.id)
)


def get(tx: Tx, thread_id: str) -> Thread | None:
    return rows.first(tx, _GET, id=thread_id)


def root_of(tx: Tx, thread: Thread) -> Thread:
    """The user's thread to which a task belongs. Any other thread is its own root."""
    return (thread.root and get(tx, thread.root)) or thread


def root_agent(tx: Tx, record: Thread | Interrupt) -> str:
    """The agent of the user's thread to which a thread, a task or an interrupt belongs."""
    row = tx.first(_AGENT, id=record.root) if record.root else None
    return row[0] if row else record.agent


def lock(tx: Tx, thread_id: str) -> Thread | None:
    """Lock a thread for this transaction. A task's root is locked first, so one tree's threads cannot deadlock."""
    if thread_id.startswith(TASK):
        tx.all(_LOCK_ROOT, id=thread_id)
    if thread := rows.first(tx, _LOCK, id=thread_id):
        tx.holds(thread_id, created=False)
    return thread


def create(tx: Tx, thread: Thread) -> bool:
    """Add a thread. False if its id is taken."""
    values = rows.values(thread)
    stored = storage.ROW_BYTES + storage.size(values.values())
    if created := bool(tx.all(_CREATE, **values, stored=stored)):
        tx.holds(thread.id, created=True)
        storage.add(tx, thread.owner, thread.id, storage.in_blocks(stored))
    return created


def save(tx: Tx, old: Thread, new: Thread) -> None:
    """Write the fields that changed, and count toward this thread what the transaction has written so far."""
    values = rows.changes(tx, old, new)
    grown, tx.written = tx.written, 0
    if values or grown:
        ((stored,),) = tx.all(_save(*values), **values, thread=old.id, grown=grown)
        storage.add(tx, old.owner, old.id, storage.in_blocks(stored) - storage.in_blocks(stored - grown))


@cache
def _save(*names: str) -> Query:
    values: dict[str, Any] = {name: bindparam(name) for name in names}
    values["stored"] = threads.c.stored + bindparam("grown")
    changed = update(threads).where(threads.c.id == bindparam("thread")).values(values)
    return Query(changed.returning(threads.c.stored))


def remove(tx: Tx, thread_id: str) -> None:
    """Delete a thread with its tasks, and give their owner the room back."""
    for each, owner, stored in tx.all(_SIZES, id=thread_id):
        storage.add(tx, owner, each, -storage.in_blocks(stored))
    tx.all(_DELETE, id=thread_id)


def stale(tx: Tx, before: int, limit: int) -> list[str]:
    """Threads that are not running, and to which nothing was added since `before`."""
    found = (
        row[0]
        for tenant in chain([tenants.DEFAULT], tenants_after(tx, tenants.DEFAULT))
        for flag in (False, True)
        for row in tx.all(_STALE, tenant=tenant, archived=flag, before=before, limit=limit)
    )
    return list(islice(found, limit))


def stale_hidden(tx: Tx, before: int, limit: int) -> list[str]:
    """The same, among the threads of direct calls."""
    return [row[0] for row in tx.all(_STALE_HIDDEN, before=before, limit=limit)]


def ended_hidden(tx: Tx, before: int, limit: int) -> list[str]:
    """The threads of the direct calls that ended before this moment."""
    return [row[0] for row in tx.all(_ENDED_HIDDEN, before=before, limit=limit)]


def tenants_after(tx: Tx, tenant: str) -> Iterator[str]:
    """The tenants that have a thread, in order. Each takes one step in an index, however many threads it has."""
    while row := tx.first(_NEXT_TENANT, after=tenant):
        yield (tenant := row[0])


def page(
    tx: Tx,
    scope: Scope,
    *,
    agent: str | None,
    archived: bool | None,
    words: Sequence[str],
    before: tuple[int, str] | None,
    limit: int,
) -> list[Thread]:
    """Newest first. A filter that is None lets everything through."""
    if archived is None:
        # Two walks of the index, where one query would sort every thread.
        both = [
            page(tx, scope, agent=agent, archived=flag, words=words, before=before, limit=limit)
            for flag in (False, True)
        ]
        return sorted(both[0] + both[1], key=lambda thread: (thread.updated_at, thread.id), reverse=True)[
            :limit
        ]
    equal = {"agent": agent, "archived": archived, **scope.columns}
    given = {name: value for name, value in equal.items() if value is not None}
    query = rows.select(*given).where(LISTED, *map(_mentions, words))
    query = query.where(of_agents(threads.c.agent, scope))
    if before is not None:
        query = query.where(tuple_(threads.c.updated_at, threads.c.id) < before)
    return rows.all(
        tx, Query(query.order_by(threads.c.updated_at.desc(), threads.c.id.desc()).limit(limit)), **given
    )


def _mentions(word: str) -> ColumnElement[bool]:
    said = select(messages.c.key).where(
        messages.c.thread_id == threads.c.id,
        or_(messages.c.role == "user", messages.c.role == "assistant"),
        func.lower(Content(messages.c.data)).contains(word.lower(), autoescape=True),
    )
    # With EXISTS, PostgreSQL may search every tenant's messages first, and then look the thread up among those.
    found = said.limit(1).scalar_subquery().is_not(None)
    return or_(func.lower(threads.c.title).contains(word.lower(), autoescape=True), found)
