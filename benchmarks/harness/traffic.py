"""Counts what this process sends to its database and reads from it. Unlike time, that is the same on any machine."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

from agui_server.store.database import Query, Row, Tx
from agui_server.store.postgres.database import PostgresTx
from agui_server.store.sqlite.database import _Tx as SqliteTx


@contextmanager
def traffic() -> Iterator[Counter[str]]:
    """Running totals of `statements`, of `rows` read, and of the bytes `written` and `read`."""
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        for kind in (SqliteTx, PostgresTx):
            stack.enter_context(patch.multiple(kind, **_counting(kind, counts)))
        yield counts


def _counting(kind: type[Tx], counts: Counter[str]) -> dict[str, Any]:
    fetch, execute = kind.all, kind.many

    def counted_all(tx: Tx, query: Query, /, **params: Any) -> Sequence[Row]:
        rows = fetch(tx, query, **params)
        counts.update(statements=1, rows=len(rows), written=_size([params.values()]), read=_size(rows))
        return rows

    def counted_many(tx: Tx, query: Query, rows: Iterable[Mapping[str, Any]]) -> None:
        given = list(rows)
        counts.update(statements=1, written=_size(row.values() for row in given))
        execute(tx, query, given)

    return {"all": counted_all, "many": counted_many}


def _size(rows: Iterable[Iterable[Any]]) -> int:
    return sum(len(value) if isinstance(value, str | bytes) else 8 for row in rows for value in row)
