"""A SQLite connection that runs a whole transaction in one hop to its thread.

This is the one use of aiosqlite's protected names, for which pyproject.toml pins its minor version. Its public
methods take a hop for each statement, which costs 28% more CPU for a short run.
"""

import logging
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import aiosqlite

from agui_server.core.base.errors import Unavailable

T = TypeVar("T")
log = logging.getLogger(__name__)

# SQLite reports a disk quota or a limit on file size as a failed write.
_FULL = ("SQLITE_FULL", "SQLITE_IOERR_WRITE")
_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "foreign_keys=ON",
    "secure_delete=ON",
    "temp_store=MEMORY",
)


class Connection(aiosqlite.Connection):
    async def transact(self, begin: str, work: Callable[[sqlite3.Connection], T]) -> T:
        """Run the statement `begin` and then `work` on the connection's thread. Commit, unless `work` raises."""

        def run() -> T:
            try:
                self._conn.execute(begin)
                with self._conn:
                    return work(self._conn)
            except sqlite3.OperationalError as error:
                log.error("The database failed: %s", error)
                raise Unavailable(
                    f"The database failed ({error}), and nothing was changed. Try again later.",
                    code="storage_full" if error.sqlite_errorname in _FULL else "storage_unavailable",
                    retry_after=5,
                ) from error

        result: T = await self._execute(run)  # type: ignore[no-untyped-call]
        return result


def connect(path: Path, *pragmas: str) -> Connection:
    """A connection with our usual settings and `pragmas`. Open it with `async with`."""

    def open_file() -> sqlite3.Connection:
        connection = sqlite3.connect(path, isolation_level=None, cached_statements=512)
        for pragma in (*_PRAGMAS, *pragmas):
            connection.execute(f"PRAGMA {pragma}")
        # SQLite's own lower() knows only ASCII.
        connection.create_function("lower", 1, lambda text: text and str(text).lower(), deterministic=True)
        return connection

    return Connection(open_file, iter_chunk_size=64)
