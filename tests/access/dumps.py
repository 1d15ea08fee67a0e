"""Reads all that a database holds, by asking the database itself for its tables."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path

import asyncpg

from tests.support.databases import sql

REFUSED = (sqlite3.IntegrityError, asyncpg.RaiseError)


async def run(database, statement):
    if not database.startswith("sqlite"):
        return await sql(database, statement)
    with closing(sqlite3.connect(database.removeprefix("sqlite:///"))) as db, db:
        return db.execute(statement).fetchall()


async def dump(database):
    """Each table's rows, as one text in lower case. Search indexes and the job queue are tables too."""
    if database.startswith("sqlite"):
        names = await run(database, "SELECT name FROM sqlite_master WHERE type = 'table'")
    else:
        names = await sql(database, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    return {name: repr(await run(database, f'SELECT * FROM "{name}"')).lower() for (name,) in names}


async def holding(database, word):
    """The names of the tables that hold this word. On SQLite, also those of the files whose bytes do."""
    files = []
    if database.startswith("sqlite"):
        # Reading a file in this process and closing it would release the locks that SQLite holds on it.
        path = Path(database.removeprefix("sqlite:///"))
        search = await asyncio.create_subprocess_exec(
            "grep", "-lia", word, *path.parent.glob(f"{path.name}*"), stdout=asyncio.subprocess.PIPE
        )
        files = [Path(line).name for line in (await search.communicate())[0].decode().splitlines()]
    return {*files, *(name for name, text in (await dump(database)).items() if word in text)}
