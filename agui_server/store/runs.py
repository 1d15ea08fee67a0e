"""Runs: the live one, those that wait their turn, and those that have ended."""

from collections.abc import Collection
from operator import attrgetter
from typing import Any

from sqlalchemy import Text, bindparam, func, select, text
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from agui_server.core.base.records import Run, Ticket
from agui_server.core.runs.timeline import Standing
from agui_server.store.database import Query, Tx
from agui_server.store.rows import Rows
from agui_server.store.scoping import one_of
from agui_server.store.tables import runs, threads

rows = Rows(Run, runs)


class _Outcome(FunctionElement[str]):
    """A terminal event without its result, its usage and its interrupts."""

    type = Text()
    inherit_cache = True


@compiles(_Outcome)
def _outcome(element: _Outcome, compiler: SQLCompiler, **options: Any) -> str:
    column = compiler.process(element.clauses, **options)
    if compiler.dialect.name == "sqlite":
        return f"json_remove({column}, '$.result', '$.usage', '$.open')"
    return f"({column}::jsonb - 'result' - 'usage' - 'open')::text"


_BY_KEY = Query(rows.select("key"))
_BY_ID = Query(rows.select("thread_id", "id"))
# Each status is written out. With a parameter, SQLite would plan the query anew every time that it runs, to see
# whether the partial index applies, and PostgreSQL would not use that index.
_IS_QUEUED = (runs.c.thread_id == bindparam("thread_id"), text("status = 'queued'"))
_QUEUED = Query(rows.select().where(*_IS_QUEUED).order_by(runs.c.position).limit(bindparam("limit")))
_QUEUE_LENGTH = Query(select(func.count()).where(*_IS_QUEUED))
_NEWEST = [
    Query(
        rows.select("thread_id")
        .where(text(condition), runs.c.position < bindparam("before"))
        .order_by(runs.c.position.desc())
        .limit(bindparam("limit"))
    )
    for condition in ("status = 'ended'", "status IN ('queued', 'live', 'parked')")
]
_THAT_STORED = Query(
    rows.select("thread_id")
    .where(runs.c.first_key.between(1, bindparam("key")))
    .order_by(runs.c.first_key.desc(), runs.c.position.desc())
    .limit(1)
)
_LIVE_TICKETS = Query(
    select(threads.c.id, runs.c.key, threads.c.epoch)
    .join_from(runs, threads)
    .where(text("runs.status = 'live'"))
)


def get(tx: Tx, key: str) -> Run | None:
    return rows.first(tx, _BY_KEY, key=key)


def named(tx: Tx, thread_id: str, run_id: str) -> Run | None:
    return rows.first(tx, _BY_ID, thread_id=thread_id, id=run_id)


def standings(tx: Tx, keys: Collection[str]) -> dict[str, Standing]:
    """How these runs stand, by key. It reads nothing that can be large, since a list has hundreds of threads."""
    query = select(runs.c.key, runs.c.id, runs.c.status, runs.c.created_at, _Outcome(runs.c.terminal))
    found = tx.all(Query(query.where(one_of(runs.c.key, keys)))) if keys else []
    return {key: Standing(*standing) for key, *standing in found}


def newest(tx: Tx, thread_id: str, *, before: int, limit: int) -> list[Run]:
    found = [rows.all(tx, query, thread_id=thread_id, before=before, limit=limit) for query in _NEWEST]
    return sorted([*found[0], *found[1]], key=attrgetter("position"), reverse=True)[:limit]


def that_stored(tx: Tx, thread_id: str, key: int) -> Run | None:
    """The run that added the message with this key to the history."""
    return rows.first(tx, _THAT_STORED, thread_id=thread_id, key=key)


def queued(tx: Tx, thread_id: str, limit: int = 10_000) -> list[Run]:
    return rows.all(tx, _QUEUED, thread_id=thread_id, limit=limit)


def queue_length(tx: Tx, thread_id: str) -> int:
    return int(tx.all(_QUEUE_LENGTH, thread_id=thread_id)[0][0])


def live_tickets(tx: Tx) -> list[Ticket]:
    return [Ticket(*row) for row in tx.all(_LIVE_TICKETS)]
