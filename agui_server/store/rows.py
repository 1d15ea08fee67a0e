"""Maps a frozen dataclass to its table."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from functools import cached_property
from itertools import compress
from operator import attrgetter, is_not
from typing import TYPE_CHECKING, Any, Generic, TypeVar, get_type_hints

from pydantic import TypeAdapter
from sqlalchemy import Boolean, ColumnElement, Select, Table, bindparam, insert, select, update

from agui_server.core.base.copies import maker
from agui_server.store.database import Query, Row, Tx
from agui_server.store.storage import ROW_BYTES, size

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

R = TypeVar("R", bound="DataclassInstance")


class Rows(Generic[R]):
    def __init__(self, record: type[R], table: Table, *, counted: bool = True) -> None:
        """`counted` says that the rows go with a thread, and so count toward its owner's quota."""
        self._counted = counted
        self._record = record
        self._make = maker(record)
        self._table = table
        self._names = [item.name for item in fields(record)]
        self._read = attrgetter(*self._names)
        self._derived = [c.name for c in table.c if isinstance(getattr(record, c.name, None), property)]
        self._keys = [column.name for column in table.primary_key]
        self.columns = [table.c[name] for name in self._names]
        self.inserted = [*self._names, *self._derived]
        """The columns of a new row: the record's fields, and those of its properties that have a column."""
        self._insert = Query(insert(table).values({name: bindparam(name) for name in self.inserted}).inline())
        self._updates: dict[tuple[tuple[str, ...], str | None], Query] = {}

    @cached_property
    def _adapters(self) -> dict[str, TypeAdapter[Any]]:
        """One for each JSON column. They take memory, so a table that is never used has none."""
        hints = get_type_hints(self._record)
        return {c.name: TypeAdapter(hints[c.name]) for c in self.columns if c.info.get("json")}

    @cached_property
    def _decoders(self) -> list[tuple[int, Callable[[Any], Any]]]:
        return [
            (
                at,
                self._adapters[column.name].validator.validate_json
                if column.name in self._adapters
                else bool,
            )
            for at, column in enumerate(self.columns)
            if column.name in self._adapters or isinstance(column.type, Boolean)
        ]

    def select(self, *names: str) -> Select[Any]:
        """The records whose columns equal the parameters with these names."""
        return select(*self.columns).where(*(self._table.c[name] == bindparam(name) for name in names))

    def load(self, row: Row) -> R:
        values = list(row)
        for at, decode in self._decoders:
            if (value := values[at]) is not None:
                values[at] = decode(value)
        return self._make(values)

    def all(self, tx: Tx, query: Query, /, **params: Any) -> list[R]:
        return [self.load(row) for row in tx.all(query, **params)]

    def first(self, tx: Tx, query: Query, /, **params: Any) -> R | None:
        row = tx.first(query, **params)
        return None if row is None else self.load(row)

    def values(self, record: R, names: Iterable[str] | None = None) -> dict[str, Any]:
        if names is None:
            values = dict(zip(self._names, self._read(record), strict=True))
            for name in self._derived:
                values[name] = getattr(record, name)
        else:
            values = {name: getattr(record, name) for name in names}
        for name in self._adapters.keys() & values.keys():
            if values[name] is not None:
                values[name] = self._adapters[name].serializer.to_json(values[name]).decode()
        return values

    def insert(self, tx: Tx, *records: R) -> None:
        if records:
            added = [self.values(record) for record in records]
            if self._counted:
                tx.written += sum(ROW_BYTES + size(values.values()) for values in added)
            tx.many(self._insert, added)

    def changes(self, tx: Tx, old: R, new: R) -> dict[str, Any]:
        """The values of the fields that changed. What they add to the row's size counts as written."""
        changed = list(compress(self._names, map(is_not, self._read(old), self._read(new))))
        if not changed:
            return {}
        values = self.values(new, changed)
        if self._counted:
            tx.written += size(values.values()) - size(self.values(old, changed).values())
        return values

    def save(self, tx: Tx, old: R, new: R, *, compare: str | None = None) -> None:
        """Write the fields that changed. With `compare`, only if that column still holds the old value."""
        values = self.changes(tx, old, new)
        if not (changed := tuple(values)):
            return
        where = [*self._keys, compare] if compare else self._keys
        if (query := self._updates.get((changed, compare))) is None:
            query = self._updates[changed, compare] = self._update(changed, where)
        if not tx.all(query, **values, **{f"old_{n}": getattr(old, n) for n in where}):
            raise RuntimeError(f"A row of {self._table.name} changed although its thread was locked.")

    def _update(self, changed: Iterable[str], where: Iterable[str]) -> Query:
        matches: list[ColumnElement[bool]] = [
            self._table.c[name] == bindparam(f"old_{name}") for name in where
        ]
        values: dict[str, Any] = {name: bindparam(name) for name in changed}
        return Query(update(self._table).where(*matches).values(values).returning(*self._table.primary_key))
