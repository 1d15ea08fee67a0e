"""Tells a SQLite file that is a copy from the original.

The mark is a table of its own, outside the schema. So a file of any version can carry it, and a dump keeps it.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import text

from agui_server.store import restores
from agui_server.store.database import Query, Tx
from agui_server.store.migrations import VERSION_TABLE

BACKUP = "it is a backup"
MOVED = "copy-database has copied it to PostgreSQL"

_IS_MARKED = Query(text("SELECT 1 FROM sqlite_master WHERE name = 'agui_copy'"))
_CAUSE = Query(text("SELECT cause FROM agui_copy"))
_UNMARK = Query(text("DROP TABLE agui_copy"))


def mark(connection: sqlite3.Connection, cause: str) -> None:
    """Make the next server that opens this file treat it as restored."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        connection.execute("CREATE TABLE IF NOT EXISTS agui_copy (cause TEXT NOT NULL)")
        connection.execute("INSERT INTO agui_copy VALUES (?)", (cause,))


def mark_if_backup(path: Path) -> None:
    """Mark a copy that SQLite's backup API wrote, as `sqlite3 .backup` and the `backup` of 0.1.0 do.

    SQLite counts the changes to a file's schema. Making our tables takes dozens, but a backup arrives in one.
    """
    with closing(sqlite3.connect(path)) as connection:
        ours = connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (VERSION_TABLE,)).fetchone()
        if ours and connection.execute("PRAGMA schema_version").fetchone() == (1,):
            mark(connection, BACKUP)


def record_if_marked(tx: Tx) -> None:
    if tx.all(_IS_MARKED):
        restores.record(tx, tx.all(_CAUSE)[-1][0])
        tx.all(_UNMARK)
