"""`query_database`: read-only SQL on a database of the application's."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from agui_server.core.base.errors import ConfigError, ToolError, suggest
from agui_server.core.base.extras import require_extra
from agui_server.core.base.text import Json, shorten
from agui_server.core.calls.context import Context
from agui_server.core.calls.tool import Tool
from agui_server.core.calls.toolset import Toolset
from agui_server.tools import tenancy
from agui_server.tools.function import tool
from agui_server.tools.options import require_positive
from agui_server.tools.sql.source import LONGEST_RESULT, Source, as_result
from agui_server.tools.sql.sqlite import SQLiteSource

MOST_QUERIES = 20
"""Of all tenants at once, since each query opens a connection."""
_NAME_LENGTH = 63
"""PostgreSQL cuts a longer name, which could then be another tenant's."""


@dataclass(frozen=True)
class SqlDatabase(Toolset):
    """One tool that queries a SQLite or PostgreSQL database. The database itself refuses writes.

    With `{tenant}` in `url`, each tenant has a file, a database or a role of its own.
    """

    url: str = field(repr=False)
    _: KW_ONLY
    max_rows: int = 200
    timeout: float = 10
    """Seconds that a query may take."""
    name: str = "query_database"
    description: str = ""
    """What the data is, for the model."""
    shared: bool = False
    """Let all tenants read all of this one database."""

    def __post_init__(self) -> None:
        require_positive(self, "max_rows", "timeout")
        tenancy.check_shared(self.url, self.shared)

    @asynccontextmanager
    async def open(self, own_files: Sequence[Path]) -> AsyncIterator[Sequence[Tool]]:
        apart = tenancy.PLACEHOLDER in self.url
        try:
            source = self._source(self.url)
            if apart:
                _check_template(self.url)
            else:
                await source.check(own_files)
        except (ConfigError, ToolError) as error:
            raise ConfigError(f"{self.name}: {error.message}") from None
        turns = asyncio.Semaphore(MOST_QUERIES)

        async def query(ctx: Context, sql: str | None = None, table: str | None = None) -> str | Json:
            """Query the database.

            Args:
                sql: One SELECT statement. Leave it out to get the schema.
                table: Without `sql`: the one table to describe.
            """
            async with turns:
                own = await self._source_of(ctx.user.within, own_files) if apart else source
                if sql and sql.strip():
                    return as_result(await own.query(sql, self.max_rows + 1), self.max_rows)
                return _describe(await own.schema(), table)

        description = (
            f"Run a read-only {source.dialect} query, and get at most {self.max_rows} rows. "
            f"Call it without arguments first, for the schema. {self.description}"
        )
        tools = [
            tool(
                query,
                name=self.name,
                description=description.strip(),
                read_only=True,
                timeout=self.timeout + 30,
            )
        ]
        advice = f"Put {{tenant}} in the `url` of {self.name}, or set `shared = true`."
        yield tools if apart or self.shared else tenancy.for_default_tenant(tools, advice)

    async def _source_of(self, tenant: str, own_files: Sequence[Path]) -> Source:
        """A tenant's database. Tenants come and go while the server runs, so it is checked at each use."""
        source = self._source(tenancy.filled(self.url, tenant))
        try:
            await source.check(own_files)
        except (ConfigError, ToolError) as error:
            raise tenancy.not_set_up(tenant, f"{self.name}: {error.message}") from None
        return source

    def _source(self, url: str) -> Source:
        if url.startswith("sqlite:///"):
            return SQLiteSource(Path(url.removeprefix("sqlite:///")).expanduser(), self.timeout)
        scheme, _, rest = url.partition("://")
        if scheme.partition("+")[0] not in ("postgresql", "postgres"):
            raise ConfigError("the URL must look like sqlite:///shop.db or postgresql://reader@host/shop.")
        require_extra("PostgreSQL", "postgres", modules=["asyncpg"])
        from agui_server.tools.sql.postgres import PostgresSource

        return PostgresSource(f"postgresql://{rest}", self.timeout)


def _check_template(url: str) -> None:
    """Refuse a URL whose `{tenant}` would not keep tenants apart.

    A schema or a setting does not, since a query can name another schema and can change a setting.
    """
    if url.startswith("sqlite:///"):
        return
    try:
        parts = urlsplit(url)
    except ValueError:
        raise ConfigError("the URL is not valid.") from None
    names = [each for each in (parts.username or "", parts.path[1:]) if tenancy.PLACEHOLDER in each]
    if not names:
        raise ConfigError("{tenant} must be in the name of the role or of the database.")
    if any(len(tenancy.filled(each, "x" * tenancy.LONGEST_NAME).encode()) > _NAME_LENGTH for each in names):
        raise ConfigError(
            f"a name may have {_NAME_LENGTH - tenancy.LONGEST_NAME} characters besides {{tenant}}."
        )


def _describe(tables: dict[str, str], table: str | None) -> str:
    if table:
        if table not in tables:
            raise ToolError(f"There is no table {table}. {shorten(suggest(table, tables), 2_000)}")
        return tables[table]
    if len(whole := "\n".join(tables.values())) <= LONGEST_RESULT:
        return whole or "There are no tables that this tool may read."
    return shorten(f"The schema is long. Ask for one `table` at a time: {', '.join(tables)}", LONGEST_RESULT)
