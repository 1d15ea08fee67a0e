"""A PostgreSQL database. Each query has its own connection, and a read-only transaction that never commits."""

import asyncio
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

import asyncpg

from agui_server.core.base.errors import ConfigError, ToolError
from agui_server.store import tables
from agui_server.store.postgres.url import parse
from agui_server.tools.sql.source import LONGEST_VALUE, ONLY_SELECT, Rows, cell, too_slow

MOST_CONNECTIONS = 5

_MAKE_A_ROLE = (
    "Connect as a role that only reads: CREATE ROLE reader LOGIN PASSWORD '…'; GRANT SELECT ON … TO reader;"
)
# Finds roles that can reach the machine's files or other sessions, even in a read-only transaction.
_IS_POWERFUL = """
SELECT bool_or(rolsuper OR rolreplication OR rolname IN
    ('pg_read_server_files', 'pg_write_server_files', 'pg_execute_server_program', 'pg_signal_backend'))
FROM pg_roles WHERE pg_has_role(session_user, oid, 'MEMBER')
"""
_READS_THREADS = """
SELECT count(*) > 0 FROM pg_class c, pg_roles r
WHERE c.relname = $1 AND pg_has_role(session_user, r.oid, 'MEMBER')
  AND has_any_column_privilege(r.oid, c.oid, 'SELECT')
  AND $2::name[] <@ ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = c.oid)
"""
_SCHEMA = """
SELECT c.oid::regclass::text, concat(
    CASE WHEN c.relkind IN ('v', 'm') THEN 'VIEW ' ELSE 'TABLE ' END, c.oid::regclass, ' (',
    array_to_string(ARRAY(
        SELECT concat(quote_ident(attname), ' ', format_type(atttypid, atttypmod),
            (SELECT ' /* ' || string_agg(quote_literal(enumlabel), ' | ' ORDER BY enumsortorder) || ' */'
             FROM pg_enum WHERE enumtypid = atttypid),
            CASE WHEN attnotnull THEN ' NOT NULL' END, ' /* ' || col_description(c.oid, attnum) || ' */')
        FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
            AND has_column_privilege(c.oid, attnum, 'SELECT') ORDER BY attnum
    ) || ARRAY(
        SELECT pg_get_constraintdef(oid) FROM pg_constraint
        WHERE conrelid = c.oid AND contype IN ('p', 'f') ORDER BY contype DESC, conname
    ), ', '), ');', ' -- ' || obj_description(c.oid, 'pg_class'))
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition
  AND n.nspname !~ '^pg_|^information_schema$'
  AND has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')
ORDER BY 1
"""
_COMMENT = r"--[^\n]*+|/\*.*?\*/"
# Matches a statement's final semicolon. Strings and comments are matched too, so that one inside them is skipped.
_QUOTED_OR_END = re.compile(rf"""('[^']*'|"[^"]*"|{_COMMENT})|;(?:\s|{_COMMENT})*+\Z""", re.DOTALL)


class PostgresSource:
    dialect = "PostgreSQL"

    def __init__(self, url: str, seconds: float) -> None:
        self._url, self._seconds = url, seconds
        self._connections = asyncio.Semaphore(MOST_CONNECTIONS)

    async def check(self, own_files: Sequence[Path]) -> None:
        async with self._connection() as connection:
            if await connection.fetchval(_IS_POWERFUL):
                raise ConfigError(f"this role is a superuser, or has some of its powers. {_MAKE_A_ROLE}")
            if await connection.fetchval(_READS_THREADS, tables.messages.name, ["thread_id", "hidden"]):
                raise ConfigError(f"this role can read the server's own tables of threads. {_MAKE_A_ROLE}")

    async def schema(self) -> dict[str, str]:
        async with self._connection() as connection:
            return {row[0]: row[1] for row in await connection.fetch(_SCHEMA)}

    async def query(self, sql: str, most: int) -> Rows:
        sql = _QUOTED_OR_END.sub(r"\1", sql)
        async with self._connection() as connection:
            # Preparing proves that the text is one whole statement, so it cannot break out of the subquery below.
            columns = (await connection.prepare(sql)).get_attributes()
            if not columns:
                raise ToolError(ONLY_SELECT)
            names = [f"c{index}" for index in range(len(columns))]
            # The database cuts long values, so that they never fill this process's memory.
            values = ", ".join(
                f"'[' || length({name}) || ' bytes]'"
                if column.type.name == "bytea"
                else f"left({name}::text, {LONGEST_VALUE + 1})"
                for name, column in zip(names, columns, strict=True)
            )
            bounded = f"SELECT {values} FROM ({sql}\n) AS q({', '.join(names)}) LIMIT {most}"
            try:
                rows = await connection.fetch(bounded)
            except (asyncpg.PostgresSyntaxError, asyncpg.FeatureNotSupportedError) as error:
                raise ToolError(f"{ONLY_SELECT} ({error.args[0]})") from None
        return Rows(
            [column.name for column in columns],
            [[_typed(text, c.type.name) for text, c in zip(row, columns, strict=True)] for row in rows],
        )

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator["asyncpg.Connection[asyncpg.Record]"]:
        async with self._connections:
            try:
                address = parse(self._url)
                connection = await asyncpg.connect(
                    address.dsn, timeout=address.timeout, statement_cache_size=0
                )
            except (OSError, ValueError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
                # Only PostgreSQL's own message is shown. Any other may quote the URL with its password.
                cause = error if isinstance(error, asyncpg.PostgresError) else type(error).__name__
                raise ToolError(f"Cannot connect to the database ({cause}).") from None
            try:
                milliseconds = max(round(self._seconds * 1000), 1)
                await connection.execute(f"BEGIN READ ONLY; SET LOCAL statement_timeout = {milliseconds}")
                if address.schema:
                    await connection.execute(f'SET LOCAL search_path = "{address.schema}"')
                yield connection
            except asyncpg.QueryCanceledError:
                raise too_slow(self._seconds) from None
            except (asyncpg.PostgresError, asyncpg.InterfaceError) as error:
                raise ToolError(str(error)) from None
            finally:
                connection.terminate()


def _typed(text: str | None, kind: str) -> Any:
    """A value that was fetched as text, as a JSON bool or number where its column's type is one."""
    if text is None or len(text) > LONGEST_VALUE:
        return cell(text)
    if kind == "bool":
        return text == "true"
    if kind in ("int2", "int4", "int8", "float4", "float8", "numeric") and Decimal(text).is_finite():
        if text.lstrip("-").isdigit():
            return int(text)
        # A number that a float would round stays text.
        if Decimal(repr(float(text))) == Decimal(text):
            return float(text)
    return text
