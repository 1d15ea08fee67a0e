"""The erasures that are under way, and the queries that find and delete what a user has stored."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Table, bindparam, delete, select, text, tuple_
from sqlalchemy.dialects.postgresql import insert

from agui_server.core.base.records import OfOwner
from agui_server.core.base.user import User
from agui_server.store import tables
from agui_server.store.database import Query, Tx
from agui_server.store.rows import Rows
from agui_server.store.tables import HIDDEN, LISTED, erasures, runs, threads


@dataclass(frozen=True, slots=True, kw_only=True)
class Erasure(OfOwner):
    owner: str
    at: int
    operator: User


rows = Rows(Erasure, erasures, counted=False)

KEPT = frozenset({"audit", "spending", "erasures"})
"""The tables that name a user after their erasure. They hold none of their words by then."""
_WITH_OWN_STEP = frozenset({"threads", "attachments"})
OWNED = [
    table
    for table in tables.metadata.sorted_tables
    if "owner" in table.c and not table.foreign_keys and table.name not in KEPT | _WITH_OWN_STEP
]
"""Every other table with an `owner` whose rows do not go with a thread. A new one is erased with no change here."""

_BEGIN = Query(
    insert(erasures).values({name: bindparam(name) for name in rows.inserted}).on_conflict_do_nothing()
)
_UNFINISHED = Query(rows.select().order_by(erasures.c.at))
_END = Query(delete(erasures).where(erasures.c.owner == bindparam("owner")).returning(*rows.columns))
_THREADS = [
    Query(select(threads.c.id).where(threads.c.owner == bindparam("owner"), kind))
    for kind in (LISTED, HIDDEN)
]
# Only a running thread has a queue. `+ ""` keeps the planner to the small index of running threads.
_BUSY = select(threads.c.id).where(
    text("threads.status = 'running' AND root IS NULL"),
    threads.c.tenant + "" == bindparam("tenant"),
    threads.c.owner != bindparam("owner"),
)
_QUEUED = Query(
    select(runs.c.thread_id, runs.c.user).where(runs.c.thread_id.in_(_BUSY), text("runs.status = 'queued'"))
)
_DOCUMENTS = [
    Query(select(tables.documents.c.id, tables.documents.c.thread_id).where(whose == bindparam("user")))
    for whose in (tables.documents.c.owner, tables.documents.c.author)
]
_FILES = Query(select(tables.attachments.c.id).where(tables.attachments.c.owner == bindparam("owner")))


def begin(tx: Tx, erasure: Erasure) -> None:
    tx.all(_BEGIN, **rows.values(erasure))


def unfinished(tx: Tx) -> list[Erasure]:
    return rows.all(tx, _UNFINISHED)


def end(tx: Tx, owner: str) -> Erasure | None:
    """Remove the record of an erasure, and return it. None if another process has ended it."""
    return rows.first(tx, _END, owner=owner)


def threads_of(tx: Tx, owner: str) -> list[str]:
    """A user's threads, with those of their direct calls. Tasks go with their root."""
    return [row[0] for query in _THREADS for row in tx.all(query, owner=owner)]


def queued_elsewhere(tx: Tx, erasure: Erasure) -> list[tuple[str, str]]:
    """Each request that waits in the queue of another user's thread: that thread, and its sender as JSON."""
    return [(row[0], row[1]) for row in tx.all(_QUEUED, tenant=erasure.tenant, owner=erasure.owner)]


def documents_of(tx: Tx, owner: str) -> list[tuple[str, str]]:
    """The documents in a user's threads, and those that they added to others', each with its thread."""
    return [(row[0], row[1]) for query in _DOCUMENTS for row in tx.all(query, user=owner)]


def files_of(tx: Tx, owner: str) -> list[str]:
    return [row[0] for row in tx.all(_FILES, owner=owner)]


def delete_some(tx: Tx, table: Table, owner: str, limit: int) -> bool:
    """Delete rows of one of the `OWNED` tables. True if there may be more."""
    key: list[Any] = list(table.primary_key)
    some = select(*key).where(table.c.owner == owner).limit(limit).correlate(None)
    return len(tx.all(Query(delete(table).where(tuple_(*key).in_(some)).returning(*key)))) == limit
