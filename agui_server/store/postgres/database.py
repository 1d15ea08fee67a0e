"""PostgreSQL for many processes. A transaction runs in a greenlet, which waits for each statement's answer."""

import asyncio
import logging
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress
from functools import partial
from operator import itemgetter
from typing import Any, TypeVar

import asyncpg
from greenback import await_, with_portal_run_sync
from sqlalchemy import NullPool, Table
from sqlalchemy.dialects.postgresql.asyncpg import PGDialect_asyncpg
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import create_async_engine

from agui_server.core.base.errors import BadRequest, ConfigError, Unavailable
from agui_server.core.base.text import clean_text
from agui_server.store import migrations, probes, restores
from agui_server.store.database import Database, Query, Row, Tx, run_callbacks
from agui_server.store.outside import WorkFirst
from agui_server.store.postgres import location, pooler
from agui_server.store.postgres.held_inserts import HeldInserts
from agui_server.store.postgres.known_rows import KnownRows
from agui_server.store.postgres.pool import BY_INDEX, LOST, Connection, Pool, connect, discard, unavailable
from agui_server.store.postgres.url import parse

T = TypeVar("T")
log = logging.getLogger(__name__)

DIALECT = PGDialect_asyncpg(paramstyle="numeric_dollar")  # type: ignore[no-untyped-call]
LOCK_SCHEMA = "SELECT pg_advisory_xact_lock(hashtext('agui-server schema'))"
"""Lets only one process at a time migrate the schema."""
_SUFFIX = "SELECT CASE current_schema() WHEN 'public' THEN '' ELSE '_' || left(md5(current_schema()), 12) END"
_UNUSABLE = (*LOST, ValueError, asyncpg.PostgresError, DBAPIError)


class _FollowUpFailed(Exception):
    """Running the transaction again is cheaper than a savepoint in each, since this is rare."""


class PostgresTx(Tx):
    def __init__(self, connection: Connection, *, follows_up: bool = False) -> None:
        super().__init__()
        self.follows_up = follows_up
        """Whether what is offered to `then` will be run. If that fails, the transaction is run again without it."""
        self.before_commit: list[Callable[[], object]] = []
        self.at_end = ExitStack()
        """Closed once the transaction has been committed or undone."""
        self.connection = connection
        self._known = KnownRows()
        self._held = HeldInserts()
        self._deferred: list[tuple[tuple[str, int], Callable[[], object]]] = []

    def all(self, query: Query, /, **params: Any) -> Sequence[Row]:
        sql, values = query.bind_one(DIALECT, params)
        return self._known.run(
            query, sql, values, params.get("thread_id", ""), partial(self._fetch, sql, values)
        )

    def _fetch(self, sql: str, values: list[Any]) -> Sequence[Row]:
        if self._held.are_needed_by(sql):
            self._send_held()
        sql, values = self._held.join(sql, values)
        rows: Any = await_(self.connection.fetch(sql, *_without_nul(values)))
        return list(map(tuple, rows))

    def _send_held(self) -> None:
        if statement := self._held.alone():
            await_(self.connection.execute(statement[0], *_without_nul(statement[1])))

    def holds(self, thread_id: str, *, created: bool) -> None:
        self._known.threads.setdefault(thread_id, created)

    def many(self, query: Query, rows: Iterable[Mapping[str, Any]]) -> None:
        sql, values = query.bind(DIALECT, rows)
        if values:
            self._known.note_write(sql)
            if not (self._known.threads and self._held.add(sql, values)):
                self._send_held()
                await_(self.connection.executemany(sql, map(_without_nul, values)))

    def lock(self, name: str) -> None:
        await_(self.connection.execute("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", name))

    def continue_ids(self, table: Table) -> None:
        statement = f"SELECT setval(pg_get_serial_sequence($1, 'id'), max(id)) FROM {table.name}"
        await_(self.connection.execute(statement, table.name))

    def defer(self, row: tuple[str, int], statement: Callable[[], object]) -> None:
        self._deferred.append((row, statement))

    def run_deferred(self) -> None:
        deferred, self._deferred = self._deferred, []
        for _, statement in sorted(deferred, key=itemgetter(0)):
            statement()

    def run(self, transaction: Callable[[Tx], T]) -> T:
        result = transaction(self)
        try:
            for follow_up in self.follow_ups if self.follows_up else ():
                follow_up(self)
        except (*LOST, asyncpg.DeadlockDetectedError):
            raise
        except Exception as error:
            raise _FollowUpFailed from error
        self._send_held()
        self.run_deferred()
        for last in self.before_commit:
            last()
        return result

    def wait(self, statement: Awaitable[T]) -> T:
        """Run a library's statement, made on `connection`, as a part of this transaction."""
        assert self.connection.is_in_transaction()
        return await_(statement)


class Postgres(Database):
    def __init__(self, url: str, connections: int) -> None:
        self.url = url
        self.suffix = ""
        """Ends the names that a whole database shares, such as channels. It tells our schema from other servers'."""
        self.pool = Pool(url, "pool", connections, check=self._check_location)
        self.streams = Pool(url, "streams", 2, BY_INDEX, check=self._check_location)
        """A separate pool for statements that never wait for a lock, so that blocked transactions stall no stream."""
        self._open = False
        self._running: set[asyncio.Task[Any]] = set()

    async def open(self) -> None:
        try:
            await pooler.require_sessions(self.url)
            await _migrate(self.url)
            here = await self._record_location()
        except _UNUSABLE as error:
            raise ConfigError(f"Cannot open the PostgreSQL database: {_cause(error)}") from None
        if refused := [name for name in location.IDENTIFIERS if name not in here]:
            log.warning(
                "PostgreSQL does not tell its %s, so a restore or a failover may go unnoticed. "
                "After one, run `agui-server restored` before the server starts.",
                " or its ".join(refused),
            )
        await self.pool.open()
        await self.streams.open()
        self.suffix = await self.pool.run(lambda connection: connection.fetchval(_SUFFIX))
        self._open = True

    async def _check_location(self, connection: Connection) -> None:
        """A failover restarts no process of ours, but it does break every connection. So each new one is checked."""
        if not (await location.current(connection)).items() <= (await location.stored(connection)).items():
            await self._record_location()
            if self.on_restore:
                self.on_restore()

    async def _record_location(self) -> location.Location:
        """Store where the data is now, and record a restore if it was elsewhere before."""
        async with self._unhurried() as connection:
            here = await location.current(connection)
            async with connection.transaction(isolation="read_committed"):
                if changed := await location.store(connection, here):
                    cause = f"PostgreSQL has another {' and '.join(changed)}"
                    await with_portal_run_sync(restores.record, PostgresTx(connection), cause)
        return here

    async def mark_restored(self) -> int:
        try:
            async with self._unhurried() as connection:
                if not await connection.fetchval("SELECT to_regclass($1)::text", migrations.VERSION_TABLE):
                    raise ConfigError("This database has none of the server's tables. Restore it first.")
                await _migrate(self.url)
                here = await location.current(connection)
                async with connection.transaction(isolation="read_committed"):
                    await location.store(connection, here)
                    return await with_portal_run_sync(restores.declare, PostgresTx(connection))
        except _UNUSABLE as error:
            raise ConfigError(f"Cannot mark the PostgreSQL database: {_cause(error)}") from None

    @asynccontextmanager
    async def _unhurried(self) -> AsyncIterator[Connection]:
        """A connection without the pools' time limits, since a restore changes every thread."""
        connection = await connect(self.url, "restore")
        try:
            yield connection
        finally:
            await connection.close()

    async def close(self) -> None:
        self._open = False
        self.give_up()
        if self._running:
            await asyncio.wait(self._running, timeout=5)
        await asyncio.gather(self.pool.close(), self.streams.close())

    @property
    def quiet(self) -> bool:
        """Whether this process has at most one transaction under way."""
        return len(self._running) <= 1

    def give_up(self) -> None:
        """Stop retrying, so that a database that cannot be reached does not hold up a shutdown."""
        self.pool.give_up()
        self.streams.give_up()

    async def check_space(self) -> None:
        """Each table has files of its own, so one can take a write while the others cannot grow."""
        if self.pool.ran_out or self.streams.ran_out:
            await self.detach(lambda: self.pool.run(partial(_write, probes.grow), retry=False))
            self.pool.ran_out = self.streams.ran_out = False

    def write(self, transaction: Callable[[Tx], T]) -> asyncio.Future[T]:
        return self.detach(partial(self._write_when_prepared, transaction))

    async def _write_when_prepared(self, transaction: Callable[[Tx], T]) -> T:
        while True:
            try:
                return await self.pool.run(partial(_write, transaction))
            except WorkFirst as first:
                transaction = await first.prepare(transaction)

    async def read(self, transaction: Callable[[Tx], T]) -> T:
        return await self.detach(lambda: self.pool.run(partial(_read, transaction)))

    def detach(self, work: Callable[[], Coroutine[Any, Any, T]]) -> asyncio.Future[T]:
        """Run `work` in a task of its own, which finishes even if the caller is cancelled."""
        if not self._open:
            raise Unavailable("The server is shutting down. Try again shortly.", retry_after=1)
        task = asyncio.create_task(work())
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        task.add_done_callback(partial(_copy_outcome, outcome))
        return outcome


def _copy_outcome(outcome: asyncio.Future[T], task: asyncio.Task[T]) -> None:
    """Like `asyncio.shield`, except that an error is not logged when the caller has gone."""
    if task.cancelled():
        outcome.cancel()
    elif (error := task.exception()) is not None:
        if not outcome.done():
            outcome.set_exception(error)
    elif not outcome.done():
        outcome.set_result(task.result())


async def _write(transaction: Callable[[Tx], T], connection: Connection) -> T:
    try:
        with (tx := PostgresTx(connection, follows_up=True)).at_end:
            return await _commit(transaction, tx)
    except _FollowUpFailed:
        with (tx := PostgresTx(connection)).at_end:
            return await _commit(transaction, tx)


async def _commit(transaction: Callable[[Tx], T], tx: PostgresTx) -> T:
    result = await _begin_and_run("BEGIN", transaction, tx)
    try:
        await tx.connection.execute("COMMIT")
    except LOST as error:
        discard(tx.connection)
        # The commit may have succeeded, so a retry could apply the transaction twice.
        raise unavailable("the change may or may not have been stored") from error
    run_callbacks(tx.callbacks)
    return result


async def _read(transaction: Callable[[Tx], T], connection: Connection) -> T:
    begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
    result = await _begin_and_run(begin, transaction, PostgresTx(connection))
    await connection.execute("COMMIT")
    return result


async def _begin_and_run(begin: str, transaction: Callable[[Tx], T], tx: PostgresTx) -> T:
    await tx.connection.execute(begin)
    try:
        return await with_portal_run_sync(tx.run, transaction)
    except LOST:
        raise
    except Exception as error:
        with suppress(*LOST):
            await tx.connection.execute("ROLLBACK")
        if isinstance(error, asyncpg.ProgramLimitExceededError):
            raise BadRequest("An id or a name is too long for the database. Use a shorter one.") from error
        raise


def _without_nul(values: list[Any]) -> list[Any]:
    """PostgreSQL refuses NUL in any parameter. Stored text has none, but an id to look up may."""
    return [clean_text(value) if isinstance(value, str) and "\0" in value else value for value in values]


async def _migrate(url: str) -> None:
    engine = create_async_engine(
        "postgresql+asyncpg://", async_creator=partial(connect, url, "migration"), poolclass=NullPool
    )
    async with engine.begin() as connection:
        if (encoding := (await connection.exec_driver_sql("SHOW server_encoding")).scalar()) != "UTF8":
            raise ConfigError(f"The database's encoding is {encoding}. Create one with ENCODING 'UTF8'.")
        await connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
        await connection.exec_driver_sql(LOCK_SCHEMA)
        # Even with IF NOT EXISTS, creating a schema takes a right that a role given its own schema may lack.
        schema = parse(url).schema
        if schema and not (await connection.exec_driver_sql("SELECT current_schema()")).scalar():
            await connection.exec_driver_sql(f'CREATE SCHEMA "{schema}"')
        await connection.run_sync(migrations.upgrade)


def _cause(error: BaseException) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"its certificate was refused ({error.verify_message}). It is checked when the URL has sslrootcert, "
            "sslmode=verify-full or channel_binding=require. Name its authority's file with sslrootcert."
        )
    if isinstance(error, ValueError):
        # The parser's own words could quote a part of the password.
        return "its URL must look like postgresql://user:password@host:5432/name, with special characters %-encoded."
    if isinstance(error, DBAPIError) and error.orig is not None:
        error = error.orig.__cause__ or error.orig
    if isinstance(error, asyncpg.DuplicateTableError):
        return f"{error}, and is not the server's. Add ?schema=agui to the URL to give the server a schema of its own."
    return f"{str(error) or type(error).__name__}. Check that it runs, and check the URL."
