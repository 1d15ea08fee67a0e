"""`query_database`: read-only SQL on a database of the application's."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import KW_ONLY, dataclass, field
from importlib.util import find_spec
from pathlib import Path

from agui_server.core.base.errors import ConfigError, ToolError, suggest
from agui_server.core.base.text import Json, shorten
from agui_server.core.calls.tool import Tool
from agui_server.core.calls.toolset import Toolset
from agui_server.tools.function import tool
from agui_server.tools.options import require_positive
from agui_server.tools.sql.source import LONGEST_RESULT, Source, as_result
from agui_server.tools.sql.sqlite import SQLiteSource


@dataclass(frozen=True)
class SqlDatabase(Toolset):
    """One tool that queries a SQLite or PostgreSQL database. The database itself refuses writes."""

    url: str = field(repr=False)
    _: KW_ONLY
    max_rows: int = 200
    timeout: float = 10
    """Seconds that a query may take."""
    name: str = "query_database"
    description: str = ""
    """What the data is, for the model."""

    def __post_init__(self) -> None:
        require_positive(self, "max_rows", "timeout")

    @asynccontextmanager
    async def open(self, own_files: Sequence[Path]) -> AsyncIterator[Sequence[Tool]]:
        try:
            source = self._source()
            await source.check(own_files)
        except (ConfigError, ToolError) as error:
            raise ConfigError(f"{self.name}: {error.message}") from None

        async def query(sql: str | None = None, table: str | None = None) -> str | Json:
            """Query the database.

            Args:
                sql: One SELECT statement. Leave it out to get the schema.
                table: Without `sql`: the one table to describe.
            """
            if sql and sql.strip():
                return as_result(await source.query(sql, self.max_rows + 1), self.max_rows)
            return _describe(await source.schema(), table)

        description = (
            f"Run a read-only {source.dialect} query, and get at most {self.max_rows} rows. "
            f"Call it without arguments first, for the schema. {self.description}"
        )
        yield [
            tool(
                query,
                name=self.name,
                description=description.strip(),
                read_only=True,
                timeout=self.timeout + 30,
            )
        ]

    def _source(self) -> Source:
        if self.url.startswith("sqlite:///"):
            return SQLiteSource(Path(self.url.removeprefix("sqlite:///")).expanduser(), self.timeout)
        scheme, _, rest = self.url.partition("://")
        if scheme.partition("+")[0] not in ("postgresql", "postgres"):
            raise ConfigError("the URL must look like sqlite:///shop.db or postgresql://reader@host/shop.")
        if not find_spec("asyncpg"):
            raise ConfigError("PostgreSQL needs an extra: pip install 'agui-server[postgres]'.")
        from agui_server.tools.sql.postgres import PostgresSource

        return PostgresSource(f"postgresql://{rest}", self.timeout)


def _describe(tables: dict[str, str], table: str | None) -> str:
    if table:
        if table not in tables:
            raise ToolError(f"There is no table {table}. {shorten(suggest(table, tables), 2_000)}")
        return tables[table]
    if len(whole := "\n".join(tables.values())) <= LONGEST_RESULT:
        return whole or "There are no tables that this tool may read."
    return shorten(f"The schema is long. Ask for one `table` at a time: {', '.join(tables)}", LONGEST_RESULT)
