"""Holds back a transaction's inserts into a thread's tables, to send them in the statement that saves the thread.

That saves a round trip for each table. Any statement that could notice the missing rows has them sent first.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from agui_server.store.postgres.known_rows import UNDER_LOCK, effects

MOST_ROWS = 8
"""Each mix of rows is a statement of its own to prepare, so only a few are held."""
_HOLDABLE = UNDER_LOCK | {"spending"}

Statement = tuple[str, list[Any]]


class HeldInserts:
    def __init__(self) -> None:
        self._rows: list[Statement] = []
        self._tables: set[str] = set()

    def add(self, sql: str, rows: Sequence[list[Any]]) -> bool:
        """Hold these rows. False if they must be sent now."""
        tables, _ = effects(sql)
        if not (
            sql.startswith("INSERT") and tables <= _HOLDABLE and len(self._rows) + len(rows) <= MOST_ROWS
        ):
            return False
        self._rows += [(sql, values) for values in rows]
        self._tables |= tables
        return True

    def are_needed_by(self, sql: str) -> bool:
        return bool(self._rows) and (sql.startswith("DELETE") or not self._tables.isdisjoint(effects(sql)[0]))

    def join(self, sql: str, values: list[Any]) -> Statement:
        """The statement, with the held rows if it is the one that saves a thread."""
        return self._take(sql, values) if self._rows and sql.startswith("UPDATE threads") else (sql, values)

    def alone(self) -> Statement | None:
        """A statement that inserts the held rows, if there are any."""
        return self._take("SELECT", []) if self._rows else None

    def _take(self, sql: str, values: list[Any]) -> Statement:
        rows, self._rows, self._tables = self._rows, [], set()
        shape = tuple((insert, len(row)) for insert, row in rows)
        return _joined(sql, len(values), shape), [*values, *(value for _, row in rows for value in row)]


@lru_cache(maxsize=512)
def _joined(last: str, used: int, inserts: tuple[tuple[str, int], ...]) -> str:
    """One statement of them all. `last` keeps its `used` parameters, and each insert's are numbered on from there."""
    parts = []
    for number, (insert, count) in enumerate(inserts):
        parts.append(f"held_{number} AS ({_renumbered(insert, used)})")
        used += count
    return f"WITH {', '.join(parts)} {last}"


def _renumbered(sql: str, offset: int) -> str:
    return re.sub(r"\$(\d+)", lambda found: f"${int(found[1]) + offset}", sql)
