"""A pool of PostgreSQL connections that retries work while the database restarts."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Any, TypeAlias, TypeVar

import asyncpg

from agui_server.core.base.errors import Unavailable
from agui_server.store.postgres.url import parse

T = TypeVar("T")
Connection: TypeAlias = "asyncpg.Connection[Any] | asyncpg.pool.PoolConnectionProxy[Any]"
log = logging.getLogger(__name__)

RETRY_SECONDS = 15.0
"""How long work is retried while the database cannot be reached."""
STALL_SECONDS = 5.0
"""A process that stalls this long inside a transaction loses it, and with it the locks that others wait for."""
STATEMENT_SECONDS = 60.0

LOST = (
    OSError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.PostgresSystemError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    # After a failover the old address may answer as a standby.
    asyncpg.ReadOnlySQLTransactionError,
    asyncpg.TargetServerAttributeNotMatched,
)
"""The errors after which a connection is of no more use, and a new one may work."""

BY_INDEX = {
    "plan_cache_mode": "force_generic_plan",
    "enable_seqscan": "off",
    "enable_bitmapscan": "off",
    "enable_hashjoin": "off",
    "enable_mergejoin": "off",
    "enable_material": "off",
}
"""Settings for statements that look up a list of keys. PostgreSQL would plan them anew each time, which costs more
than running them. With these it plans them once, in the way that stays right as the tables grow."""

_EVICT = """
SELECT pg_terminate_backend(pid) FROM pg_stat_activity
WHERE datname = current_database() AND usename = current_user AND application_name = 'agui-server pool'
AND backend_xid IS NOT NULL AND state = 'active' AND wait_event_type = 'Client'
AND state_change < now() - make_interval(secs => $1)
"""


async def connect(url: str, name: str, **options: Any) -> "asyncpg.Connection[Any]":
    """Open one connection. It appears in pg_stat_activity as `agui-server NAME`."""
    address, named = parse(url), {"application_name": f"agui-server {name}"}
    connection: asyncpg.Connection[Any] = await asyncpg.connect(
        address.dsn, timeout=address.timeout, server_settings=named, **options
    )
    if address.schema:
        # Poolers refuse this setting as a part of connecting.
        try:
            await connection.execute(f'SET search_path = "{address.schema}"')
        except BaseException:
            connection.terminate()
            raise
    return connection


def unavailable(effect: str) -> Unavailable:
    return Unavailable(
        f"The database cannot be used now, and {effect}. Try again later.",
        code="storage_unavailable",
        retry_after=2,
    )


class Pool:
    def __init__(
        self,
        url: str,
        name: str,
        size: int,
        settings: Mapping[str, str] | None = None,
        *,
        check: Callable[[Connection], Awaitable[None]] | None = None,
    ) -> None:
        """`check` is given each new connection before anything else uses it."""
        self._check = check
        self._url = url
        self.name = name
        self._size = size
        # This serves callers in order. asyncpg's pool does not, so under load one caller could wait for ever.
        self._free = asyncio.Semaphore(size)
        self._settings = {
            "idle_in_transaction_session_timeout": f"{STALL_SECONDS}s",
            # This ends the session of a process that stalls while PostgreSQL is sending to it.
            "tcp_user_timeout": "10s",
            "default_transaction_isolation": "read committed",
            "jit": "off",
            **(settings or {}),
        }
        self._closing = False
        self._failing = False
        self.ran_out = False
        """A statement has found the disk full."""

    async def open(self) -> None:
        self._pool = await asyncpg.create_pool(
            min_size=0, max_size=self._size, connect=self._connect, reset=_skip_reset
        )

    def give_up(self) -> None:
        """Stop retrying, so that a database that cannot be reached does not hold up a shutdown."""
        self._closing = True

    async def close(self) -> None:
        self.give_up()
        try:
            await asyncio.wait_for(self._pool.close(), 2)
        except LOST:
            self._pool.terminate()

    async def run(self, work: Callable[[Connection], Awaitable[T]], *, retry: bool = True) -> T:
        """Run `work` on a connection. It is run again after a deadlock and, with `retry`, after a lost connection."""
        clock = asyncio.get_running_loop().time
        deadline, pause = clock() + RETRY_SECONDS, 0.02
        while True:
            try:
                return await self._attempt(work)
            except (asyncpg.DeadlockDetectedError, *LOST) as error:
                if isinstance(error, ValueError):
                    raise
                deadlock = isinstance(error, asyncpg.DeadlockDetectedError)
                if not self._failing:
                    log.warning("The database failed: %s: %s", type(error).__name__, error)
                self._failing = True
                self.ran_out |= isinstance(error, asyncpg.DiskFullError)
                if self._closing or clock() > deadline or not (retry or deadlock):
                    raise unavailable("nothing was changed") from error
            await asyncio.sleep(pause * random.uniform(0.5, 1.5))
            pause = min(pause * 2, 0.5)

    async def _attempt(self, work: Callable[[Connection], Awaitable[T]]) -> T:
        try:
            async with asyncio.timeout(RETRY_SECONDS):
                await self._free.acquire()
        except TimeoutError:
            raise TimeoutError(f"no connection of {self.name!r} became free") from None
        try:
            return await self._use(await self._pool.acquire(), work)
        finally:
            self._free.release()

    async def _use(self, connection: Any, work: Callable[[Connection], Awaitable[T]]) -> T:
        try:
            result = await work(connection)
        except LOST:
            discard(connection)
            raise
        finally:
            # A failed release must not cause a retry, since the work may have committed.
            with suppress(*LOST):
                await self._pool.release(connection, timeout=RETRY_SECONDS)
        self._failing = False
        return result

    async def _connect(self, *_: Any, **options: Any) -> "asyncpg.Connection[Any]":
        connection = await connect(
            self._url,
            self.name,
            command_timeout=STATEMENT_SECONDS,
            statement_cache_size=512,
            max_cached_statement_lifetime=0,
            **options,
        )
        try:
            await connection.execute(";".join(f"SET {key} = '{to}'" for key, to in self._settings.items()))
            if self._check:
                await self._check(connection)
        except BaseException:
            connection.terminate()
            raise
        return connection


async def evict_stalled(connection: Connection) -> None:
    """End the transactions of processes that stalled in the middle of a statement.

    A session that has prepared a statement, or has been sent half of one, counts as active. No timeout of
    PostgreSQL's ends it, so its locks would last for as long as its process is frozen or its machine is gone.
    """
    await connection.execute(_EVICT, STALL_SECONDS)


def discard(connection: Connection) -> None:
    # asyncpg raises this for a connection that has closed and gone back to the pool already.
    with suppress(asyncpg.InterfaceError):
        connection.terminate()


async def _skip_reset(connection: object) -> None:
    """Replaces asyncpg's reset of a released connection, which costs a round trip and undoes our settings."""
