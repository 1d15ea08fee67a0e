"""SQLite for one process: one writer that commits waiting transactions together, and a few readers."""

import asyncio
import contextvars
import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TypeVar

import filelock
from sqlalchemy import Table
from sqlalchemy.dialects import sqlite

from agui_server.core.base.errors import ConfigError, Unavailable
from agui_server.store import restores
from agui_server.store.database import Database, Query, Row, Tx, run_callbacks
from agui_server.store.outside import WorkFirst
from agui_server.store.sqlite import copies, schema, wiping
from agui_server.store.sqlite.connection import Connection, connect

T = TypeVar("T")

_Batch = list[tuple[Callable[[Tx], Any], asyncio.Future[Any]]]

READERS = 3
_DIALECT = sqlite.dialect()


class _Tx(Tx):
    def __init__(self, connection: sqlite3.Connection) -> None:
        super().__init__()
        self._connection = connection

    def all(self, query: Query, /, **params: Any) -> Sequence[Row]:
        return self._connection.execute(*query.bind_one(_DIALECT, params)).fetchall()

    def many(self, query: Query, rows: Iterable[Mapping[str, Any]]) -> None:
        self._connection.executemany(*query.bind(_DIALECT, rows))

    def lock(self, name: str) -> None:
        """SQLite has one writer, so there is nobody to wait for."""

    def continue_ids(self, table: Table) -> None:
        """SQLite does this by itself."""


class _Outcome(NamedTuple):
    result: Any = None
    error: Exception | None = None
    callbacks: Sequence[Callable[[], object]] = ()


class SQLite(Database):
    def __init__(self, path: Path | None) -> None:
        """Without a path, the data lasts only while the database is open."""
        self._path = path
        self._resources = AsyncExitStack()
        self._waiting: _Batch = []
        self._writer: Connection | None = None
        self._committer: asyncio.Task[None] | None = None
        self._postponed: set[asyncio.Task[None]] = set()

    async def open(self) -> None:
        async with AsyncExitStack() as stack:
            path = self._path or Path(stack.enter_context(TemporaryDirectory())) / "agui.db"
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                stack.enter_context(
                    filelock.FileLock(f"{path.resolve()}.lock", timeout=0, thread_local=False)
                )
                path.touch(mode=0o600)
                await asyncio.to_thread(copies.mark_if_backup, path)
                await asyncio.to_thread(schema.bring_up_to_date, path)
                await stack.enter_async_context(writer := connect(path))
                await writer.transact("BEGIN IMMEDIATE", lambda db: copies.record_if_marked(_Tx(db)))
                self._readers: asyncio.LifoQueue[Connection] = asyncio.LifoQueue()
                for _ in range(READERS):
                    await stack.enter_async_context(reader := connect(path, "query_only=ON"))
                    self._readers.put_nowait(reader)
            except filelock.Timeout:
                raise ConfigError(
                    f"Another process is serving {path}. SQLite allows one: stop it, choose another file, "
                    "or use PostgreSQL to run several."
                ) from None
            except (OSError, sqlite3.Error) as error:
                raise ConfigError(f"Cannot open the database {path}: {error}.") from error
            self._writer = writer
            self._resources = stack.pop_all()

    async def mark_restored(self) -> int:
        if self._path is None or not self._path.is_file():
            raise ConfigError(f"There is no database at {self._path or ':memory:'}. Name it with --database.")
        await self.open()
        try:
            return await self.write(restores.declare)
        finally:
            await self.close()

    async def close(self) -> None:
        self._writer = None
        if self._committer is not None:
            await self._committer
        await asyncio.gather(*self._postponed)
        await self._resources.aclose()

    def write(self, transaction: Callable[[Tx], T]) -> asyncio.Future[T]:
        writer = self._require_open()
        future = asyncio.get_running_loop().create_future()
        self._waiting.append((transaction, future))
        if self._committer is None:
            # The task commits for all callers. With empty context variables, its log lines name no caller's run.
            self._committer = asyncio.create_task(self._commit_waiting(writer), context=contextvars.Context())
        return future

    async def read(self, transaction: Callable[[Tx], T]) -> T:
        self._require_open()
        reader = await self._readers.get()
        try:
            return await reader.transact("BEGIN", lambda connection: transaction(_Tx(connection)))
        finally:
            self._readers.put_nowait(reader)

    async def wipe_deleted(self) -> bool:
        more = await self.write(partial(wiping.merge_index, first=True))
        while more:
            more = await self.write(partial(wiping.merge_index, first=False))
        # A checkpoint cannot run inside a transaction, so the empty statement begins none.
        return await self._require_open().transact("", wiping.empty_log)

    def _require_open(self) -> Connection:
        if self._writer is None:
            raise Unavailable("The server is shutting down. Try again shortly.", retry_after=1)
        return self._writer

    async def _commit_waiting(self, writer: Connection) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            try:
                outcomes = await writer.transact("BEGIN IMMEDIATE", partial(_attempt_all, batch))
            except Exception as error:
                outcomes = [_Outcome(error=error)] * len(batch)
            for (transaction, future), done in zip(batch, outcomes, strict=True):
                if isinstance(done.error, WorkFirst):
                    self._postponed.add(
                        task := asyncio.create_task(self._write_later(done.error, transaction, future))
                    )
                    task.add_done_callback(self._postponed.discard)
                else:
                    _deliver(done, future)
        self._committer = None

    async def _write_later(
        self, first: WorkFirst, transaction: Callable[[Tx], T], future: asyncio.Future[T]
    ) -> None:
        try:
            done = _Outcome(await self.write(await first.prepare(transaction)))
        except Exception as error:
            done = _Outcome(error=error)
        _deliver(done, future)


def _attempt_all(batch: _Batch, connection: sqlite3.Connection) -> list[_Outcome]:
    return [_attempt(connection, transaction, first=at == 0) for at, (transaction, _) in enumerate(batch)]


def _attempt(
    connection: sqlite3.Connection, transaction: Callable[[Tx], Any], *, first: bool = False
) -> _Outcome:
    """Run one transaction and its follow-ups, so that an error undoes no other in the batch.

    A savepoint copies every page that is changed after it. The `first` has nothing before it to keep, and needs none.
    """
    tx = _Tx(connection)
    if not first:
        connection.execute("SAVEPOINT one")
    try:
        done = _Outcome(transaction(tx), None, tx.callbacks)
    except sqlite3.OperationalError:
        raise
    except Exception as error:
        for statement in ("ROLLBACK", "BEGIN IMMEDIATE") if first else ("ROLLBACK TO one",):
            connection.execute(statement)
        done = _Outcome(error=error)
    if not first:
        connection.execute("RELEASE one")
    for follow_up in tx.follow_ups if done.error is None else ():
        tx.callbacks += _attempt(connection, follow_up).callbacks
    return done


def _deliver(done: _Outcome, future: asyncio.Future[Any]) -> None:
    run_callbacks(done.callbacks)
    if future.cancelled():
        return
    if done.error is not None:
        future.set_exception(done.error)
    else:
        future.set_result(done.result)
