"""A SQLite file, opened read-only for each query."""

import re
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from agui_server.core.base.errors import ConfigError, ToolError
from agui_server.tools.invoke import in_thread
from agui_server.tools.sql.source import ONLY_SELECT, Rows, cell, too_slow

_LARGEST_VALUE = 50_000_000
_HARMLESS_PRAGMAS = {
    *("table_info", "table_xinfo", "table_list", "index_list", "index_info", "foreign_key_list"),
    # Full-text tables ask for these themselves.
    *("data_version", "page_size"),
}
_SCHEMA = (
    "SELECT name, sql || ';' FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'"
)
_TOKEN = re.compile(r"""'[^']*'|`[^`]*`|\[[^]]*]|--[^\n]*|/\*.*?\*/|"((?:[^"]|"")*+)\"""", re.DOTALL)


class SQLiteSource:
    dialect = "SQLite"

    def __init__(self, path: Path, seconds: float) -> None:
        self._path, self._seconds = path.absolute(), seconds

    async def check(self, own_files: Sequence[Path]) -> None:
        if not self._path.is_file():
            raise ConfigError(f"there is no database {self._path}.")
        # Checked before opening: closing the server's own file again would release the server's locks on it.
        if any(file.exists() and file.samefile(self._path) for file in own_files):
            raise ConfigError("this is the server's own database, with everyone's threads. Use another file.")
        await self.schema()

    async def schema(self) -> dict[str, str]:
        def read() -> dict[str, str]:
            with self._connection() as connection:
                return dict(connection.execute(_SCHEMA))

        return await in_thread(read)

    async def query(self, sql: str, most: int) -> Rows:
        def read() -> Rows:
            with self._connection() as connection:
                cursor = connection.execute(_TOKEN.sub(_strictly_quoted, sql))
                if cursor.description is None:
                    raise ToolError(ONLY_SELECT)
                values = [list(map(cell, row)) for row in islice(cursor, most)]
                return Rows([column[0] for column in cursor.description], values)

        return await in_thread(read)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        deadline = time.monotonic() + self._seconds
        try:
            address = f"{self._path.as_uri()}?mode=ro"
            with closing(
                sqlite3.connect(address, timeout=self._seconds, uri=True, isolation_level=None)
            ) as connection:
                connection.execute("PRAGMA query_only = ON")
                connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LARGEST_VALUE)
                connection.set_authorizer(_authorize)
                connection.set_progress_handler(lambda: time.monotonic() > deadline, 1_000)
                connection.text_factory = lambda data: data.decode(errors="replace")
                yield connection
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", None)
            if code == sqlite3.SQLITE_INTERRUPT:
                raise too_slow(self._seconds) from None
            advice = ONLY_SELECT if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_AUTH) else ""
            if str(error).startswith("no such column"):
                advice = "Check the schema. A string takes single quotes."
            raise ToolError(f"{str(error).rstrip('.')}. {advice}".strip()) from None


def _strictly_quoted(token: re.Match[str]) -> str:
    """Rewrite a "name" as a `name`, so that a misspelt column is an error.

    SQLite reads an unknown name in double quotes as a string, and gives wrong rows. Its option to refuse such
    strings would also break existing views that use them.
    """
    return token[0] if token[1] is None else "`" + token[1].replace('""', '"').replace("`", "``") + "`"


def _authorize(action: int, name: str | None, *_: str | None) -> int:
    """Deny ATTACH and most pragmas. With ATTACH a query could read other files, or write one by VACUUM INTO."""
    setting = action == sqlite3.SQLITE_PRAGMA and str(name).lower() not in _HARMLESS_PRAGMAS
    return sqlite3.SQLITE_DENY if setting or action == sqlite3.SQLITE_ATTACH else sqlite3.SQLITE_OK
