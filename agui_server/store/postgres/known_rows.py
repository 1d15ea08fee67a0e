"""Spares a transaction the round trips for rows that it knows already.

Nobody else can change the rows of a thread that the transaction has locked. So until it writes to a table itself, a
query of that thread gives what it gave before, and one of a thread that it has just created gives nothing.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from agui_server.store.database import Query, Row
from agui_server.store.tables import metadata

UNDER_LOCK = frozenset({"briefings", "calls", "events", "inbox", "interrupts", "messages", "runs", "states"})
"""The tables whose rows are written only while their thread is locked."""


class KnownRows:
    def __init__(self) -> None:
        self.threads: dict[str, bool] = {}
        """The locked threads, and for each whether this transaction created it."""
        self._written: set[str] = set()
        self._results: dict[tuple[Any, ...], Sequence[Row]] = {}

    def run(
        self,
        query: Query,
        sql: str,
        values: Sequence[Any],
        thread_id: str,
        fetch: Callable[[], Sequence[Row]],
    ) -> Sequence[Row]:
        """The statement's rows. `thread_id` is its parameter of that name, which must confine it to that thread."""
        tables, writes = effects(sql)
        if writes:
            self.note_write(sql)
        if writes or thread_id not in self.threads or not tables <= UNDER_LOCK:
            return fetch()
        if self.threads[thread_id] and query.selects_columns and tables.isdisjoint(self._written):
            return []
        if (key := (sql, *values)) not in self._results:
            self._results[key] = fetch()
        return self._results[key]

    def note_write(self, sql: str) -> None:
        # Deleting a thread deletes from the other tables too.
        tables = UNDER_LOCK if sql.startswith("DELETE FROM threads") else effects(sql)[0]
        self._written |= tables
        self._results = {
            key: rows for key, rows in self._results.items() if tables.isdisjoint(effects(key[0])[0])
        }


@lru_cache(maxsize=1024)
def effects(sql: str) -> tuple[frozenset[str], bool]:
    """The tables that a statement names, and whether it may write to them or lock their rows."""
    words = frozenset(re.findall(r"\w+", sql))
    return words.intersection(metadata.tables), not words.isdisjoint(("INSERT", "UPDATE", "DELETE", "SHARE"))
