"""Removes the traces of deleted rows that `secure_delete` leaves: in the search index and in the write-ahead log."""

import sqlite3

from sqlalchemy import text

from agui_server.store.database import Query, Tx

PAGES_AT_ONCE = 100
_WAIT_MS = 50

_MERGE = Query(text("INSERT INTO passage_index(passage_index, rank) VALUES ('merge', :pages)"))
_CHANGES = Query(text("SELECT total_changes()"))


def merge_index(tx: Tx, *, first: bool) -> bool:
    """One step of rewriting the search index as a single segment. True if there may be more.

    Deleting a passage only adds a segment that cancels its words, and the words stay until both are merged.
    """
    before = tx.all(_CHANGES)[0][0]
    # A negative number begins a merge of all segments. With fewer than two changes, there was nothing to do.
    tx.all(_MERGE, pages=-PAGES_AT_ONCE if first else PAGES_AT_ONCE)
    return bool(tx.all(_CHANGES)[0][0] - before >= 2)


def empty_log(connection: sqlite3.Connection) -> bool:
    """False if a reader is still using the log. It waits only briefly for one, since all writers wait meanwhile."""
    (usual,) = connection.execute("PRAGMA busy_timeout").fetchone()
    connection.execute(f"PRAGMA busy_timeout = {_WAIT_MS}")
    try:
        return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
    finally:
        connection.execute(f"PRAGMA busy_timeout = {usual}")
