"""Makes records and changed copies of them quickly. A run makes dozens, and a frozen dataclass is slow at both.

A record is filled in as an instance of a class that has the same slots and is not frozen. Then it gets its real class.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, make_dataclass
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar, cast

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

R = TypeVar("R", bound="DataclassInstance")


def maker(kind: type[R]) -> Callable[[Iterable[Any]], R]:
    """A function that makes a record from its fields' values. The class needs slots and no `__post_init__`."""
    unfrozen = _unfrozen(kind)

    def make(values: Iterable[Any]) -> R:
        new = unfrozen(*values)
        new.__class__ = kind
        return cast(R, new)

    return make


def copier(kind: type[R]) -> Callable[[R, Mapping[str, Any]], R]:
    """A function that copies a record with some fields changed."""
    unfrozen, read = _unfrozen(kind), attrgetter(*(field.name for field in fields(kind)))

    def copy(record: R, changes: Mapping[str, Any]) -> R:
        new = unfrozen(*read(record))
        for name, value in changes.items():
            setattr(new, name, value)
        new.__class__ = kind
        return cast(R, new)

    return copy


@cache
def _unfrozen(kind: Any) -> Any:
    assert not hasattr(kind, "__post_init__")
    names = [field.name for field in fields(kind)]
    return make_dataclass(kind.__name__, names, bases=kind.__bases__, slots=True, repr=False, eq=False)
