"""Copies a SQLite database into an empty PostgreSQL one, in one transaction that commits only if the two agree."""

import asyncio
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import AsyncExitStack, closing
from hashlib import blake2b
from pathlib import Path
from typing import Any

import asyncpg
from sqlalchemy import Boolean, Column, LargeBinary, Table, select
from sqlalchemy.dialects import sqlite

from agui_server.core.base.errors import ConfigError
from agui_server.store.database import Database
from agui_server.store.postgres.database import DIALECT, Postgres
from agui_server.store.postgres.pool import LOST, Connection, connect
from agui_server.store.sqlite import copies
from agui_server.store.sqlite.database import SQLite
from agui_server.store.tables import location, metadata

TABLES = [table for table in metadata.sorted_tables if table is not location]
"""The target keeps its own location, so it does not take the copy for a restore."""


class _Checksum:
    """A count and a checksum of a table's rows, which do not depend on the rows' order."""

    def __init__(self) -> None:
        self.rows = self.digest = 0

    def add(self, row: Iterable[Any]) -> tuple[Any, ...]:
        values = tuple(row)
        self.rows += 1
        self.digest += int.from_bytes(
            blake2b(repr([*map(_hash_if_bytes, values)]).encode(), digest_size=16).digest()
        )
        return values


def _hash_if_bytes(value: object) -> object:
    return blake2b(value).digest() if isinstance(value, bytes) else value


async def copy_database(source: Path, target: Database) -> dict[str, int]:
    """Copy every table, and return the number of rows in each. From then on, the source counts as a backup."""
    assert isinstance(target, Postgres)
    if not await asyncio.to_thread(source.is_file):
        raise ConfigError(f"There is no database {source}.")
    async with AsyncExitStack() as stack:
        # Opening them brings both to this version's schema, and keeps any server away from the source.
        for db in (SQLite(source), target):
            await db.open()
            stack.push_async_callback(db.close)
        reader = stack.enter_context(closing(sqlite3.connect(source)))
        writer = await connect(target.url, "copy")
        stack.push_async_callback(writer.close)
        try:
            async with writer.transaction():
                await _require_empty(writer)
                counts = {table.name: await _copy(table, reader, writer) for table in TABLES}
                # This comes before the commit, so that no crash leaves two databases that both run the same calls.
                copies.mark(reader, copies.MOVED)
                return counts
        except (*LOST, asyncpg.PostgresError, sqlite3.Error) as error:
            raise ConfigError(f"The copy failed, and was undone: {error}") from error


async def _require_empty(writer: Connection) -> None:
    for table in TABLES:
        await writer.execute(f'LOCK TABLE "{table.name}" IN EXCLUSIVE MODE')
        if await writer.fetchval(f'SELECT true FROM "{table.name}" LIMIT 1'):
            raise ConfigError(
                f"The PostgreSQL database has {table.name} already. Copy into an empty one; nothing was changed."
            )


async def _copy(table: Table, reader: sqlite3.Connection, writer: Connection) -> int:
    columns = [column for column in table.columns if column.computed is None]
    sent, stored = _Checksum(), _Checksum()
    # The table is copied in one statement, because rows may refer to later rows of their own table.
    await writer.copy_records_to_table(
        table.name, columns=[column.name for column in columns], records=map(sent.add, _rows(reader, columns))
    )
    holds_files = any(isinstance(column.type, LargeBinary) for column in columns)
    async for row in writer.cursor(
        str(select(*columns).compile(dialect=DIALECT)), prefetch=1 if holds_files else 50
    ):
        stored.add(row)
    if (sent.rows, sent.digest) != (stored.rows, stored.digest):
        raise ConfigError(f"The copy of {table.name} differs from its source, so everything was undone.")
    if (serial := table.autoincrement_column) is not None:
        await writer.execute(
            f'SELECT setval(pg_get_serial_sequence($1, $2), max("{serial.name}")) FROM "{table.name}"',
            table.name,
            serial.name,
        )
    # Without statistics, the query planner would treat the table as empty until autovacuum runs.
    await writer.execute(f'ANALYZE "{table.name}"')
    return sent.rows


def _rows(reader: sqlite3.Connection, columns: list[Column[Any]]) -> Iterator[list[Any]]:
    flags = [isinstance(column.type, Boolean) for column in columns]
    for row in reader.execute(str(select(*columns).compile(dialect=sqlite.dialect()))):
        yield [
            bool(value) if flag and value is not None else value
            for flag, value in zip(flags, row, strict=True)
        ]
