"""Makes records and changed copies of them quickly. A run makes dozens, and a frozen dataclass is slow at both."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

R = TypeVar("R", bound="DataclassInstance")


def maker(kind: type[R]) -> Callable[[Iterable[Any]], R]:
    """A function that makes a record from its fields' values. The class needs slots and no `__post_init__`."""
    assert not hasattr(kind, "__post_init__")
    setters = [getattr(kind, field.name).__set__ for field in fields(kind)]

    def make(values: Iterable[Any]) -> R:
        new = object.__new__(kind)
        for store, value in zip(setters, values, strict=True):
            store(new, value)
        return new

    return make


def copier(kind: type[R]) -> Callable[[R, Mapping[str, Any]], R]:
    """A function that copies a record with some fields changed."""
    make, read = maker(kind), attrgetter(*(field.name for field in fields(kind)))

    def copy(record: R, changes: Mapping[str, Any]) -> R:
        new = make(read(record))
        for name, value in changes.items():
            object.__setattr__(new, name, value)
        return new

    return copy
