"""Makes changed copies of records quickly. A run makes dozens, and `dataclasses.replace` is slow on large records."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

R = TypeVar("R", bound="DataclassInstance")


def copier(kind: type[R]) -> Callable[[R, Mapping[str, Any]], R]:
    """A function that copies a record with some fields changed. The class needs slots and no `__post_init__`."""
    setters = {field.name: getattr(kind, field.name).__set__ for field in fields(kind)}
    read = attrgetter(*setters)

    def copy(record: R, changes: Mapping[str, Any]) -> R:
        new = object.__new__(kind)
        for store, value in zip(setters.values(), read(record), strict=True):
            store(new, value)
        for name, value in changes.items():
            setters[name](new, value)
        return new

    return copy
