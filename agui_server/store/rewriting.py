"""Rewrites the text of stored rows in place. Only an erasure does this, and only while their thread is locked."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Table, select, update

from agui_server.core.base.text import Json, dump_json
from agui_server.store import storage
from agui_server.store.database import Query, Tx

_JSON_AS_TEXT = frozenset(
    {("events", "data"), ("runs", "terminal"), ("outbox", "body"), ("remote_threads", "transcript")}
)


def read(tx: Tx, table: Table, names: Sequence[str], *where: ColumnElement[bool]) -> list[Json]:
    """These columns of the rows that pass `where`, with JSON decoded."""
    found = tx.all(Query(select(*(table.c[name] for name in names)).where(*where)))
    return [_decoded(table, dict(zip(names, row, strict=True))) for row in found]


def rewrite(
    tx: Tx, table: Table, names: Sequence[str], change: Callable[[Json], Json], *where: ColumnElement[bool]
) -> None:
    """Give `change` these columns and the key of each row, and store the values in its answer that differ."""
    keys = [column.name for column in table.primary_key]
    for row in read(tx, table, list(dict.fromkeys([*keys, *names])), *where):
        if changed := {name: value for name, value in change(row).items() if value != row[name]}:
            new, old = _encoded(table, changed), _encoded(table, {name: row[name] for name in changed})
            if "owner" not in table.c or table.foreign_keys:
                tx.written += storage.size(new.values()) - storage.size(old.values())
            tx.all(Query(update(table).where(*(table.c[key] == row[key] for key in keys)).values(new)))


def _is_json(table: Table, name: str, value: Any) -> bool:
    return value not in (None, "") and bool(
        table.c[name].info.get("json") or (table.name, name) in _JSON_AS_TEXT
    )


def _decoded(table: Table, row: Json) -> Json:
    return {name: json.loads(value) if _is_json(table, name, value) else value for name, value in row.items()}


def _encoded(table: Table, row: Json) -> Json:
    return {name: dump_json(value) if _is_json(table, name, value) else value for name, value in row.items()}
