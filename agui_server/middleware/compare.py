"""Compares an argument with a value in a rule. Each answer is True, False, or None for "cannot be judged"."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from decimal import Decimal, InvalidOperation
from functools import cache
from ipaddress import IPv4Address, IPv6Address
from typing import Any
from uuid import UUID

from pydantic import AnyUrl, TypeAdapter, ValidationError

from agui_server.middleware.shape import Shape

Truth = bool | None

_FORMATS: dict[str, type] = {
    "date": date,
    "date-time": datetime,
    "time": time,
    "duration": timedelta,
    "ipv4": IPv4Address,
    "ipv6": IPv6Address,
    "uri": AnyUrl,
    **dict.fromkeys(("uuid", "uuid1", "uuid3", "uuid4", "uuid5", "uuid6", "uuid7", "uuid8"), UUID),
}
"""The formats whose values can be written in several ways."""
ORDERED_FORMATS = ("date", "date-time", "time", "duration")
_DOT_STEP = re.compile(r"(^|/)\.\.?(/|$)")
_SLASHES = re.compile(r"(?<![:/])/{2,}")
"""Several slashes in a row, which a path reads as one. Those after a URL's scheme are not meant."""


def every(answers: Iterable[Truth]) -> Truth:
    """False if any answer is False, or else None if any is in doubt, or else True."""
    found = set(answers)
    return False if False in found else None if None in found else True


def some(answers: Iterable[Truth]) -> Truth:
    return opposite(every(map(opposite, answers)))


def opposite(answer: Truth) -> Truth:
    return None if answer is None else not answer


def number(value: Any) -> Decimal | None:
    """A finite number, exactly as it is written. A bool is none."""
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal):
        return None
    exact = Decimal(repr(value) if isinstance(value, float) else value)
    return exact if exact.is_finite() else None


def meaning(value: Any, text_format: str | None) -> Any:
    """What a single value stands for, such as a number or a date. None if it cannot be read."""
    if not isinstance(value, str):
        return value if isinstance(value, bool) else number(value)
    try:
        if text_format == "decimal":
            return number(Decimal(value))
        return _reader(text_format).validate_python(value) if text_format in _FORMATS else value
    except (InvalidOperation, ValidationError):
        return None


@cache
def _reader(text_format: str) -> TypeAdapter[Any]:
    return TypeAdapter(_FORMATS[text_format])


def _comparable(value: Any, other: Any, shape: Shape) -> tuple[Any, Any] | None:
    left, right = meaning(value, shape.text_format), meaning(other, shape.text_format)
    if left is None or type(left) is not type(right):
        return None
    if isinstance(left, datetime | time) and (left.tzinfo is None) != (right.tzinfo is None):
        return None
    return left, right


def order(value: Any, bound: Any, shape: Shape) -> int | None:
    """-1, 0 or 1 for a value below, at or above the bound."""
    pair = _comparable(value, bound, shape)
    if pair is None or not isinstance(pair[0], Decimal | date | time | timedelta):
        return None
    return int(pair[0] > pair[1]) - int(pair[0] < pair[1])


def equal(value: Any, wanted: Any, shape: Shape) -> Truth:
    if wanted is None:
        return value is None
    if isinstance(value, list) and isinstance(wanted, list):
        return _equal_lists(value, wanted, shape.item)
    if isinstance(value, dict) and isinstance(wanted, dict):
        return every(
            equal(value[key], wanted[key], shape.field(key)) if key in value and key in wanted else None
            for key in value.keys() | wanted.keys()
        )
    if (pair := _comparable(value, wanted, shape)) is None:
        return None
    if pair[0] == pair[1]:
        return True
    return None if isinstance(pair[0], str) and _may_mean_the_same(value, wanted, shape) else False


def _may_mean_the_same(text: str, other: str, shape: Shape) -> bool:
    """Whether two texts may mean the same. A tool may well take " eur" for "EUR", or "5.0" for "5"."""
    readings = ((meaning(text, each), meaning(other, each)) for each in {"decimal", *shape.text_formats})
    return _squeezed(text) == _squeezed(other) or any(
        left is not None and left == right for left, right in readings
    )


def _equal_lists(value: list[Any], wanted: list[Any], item: Shape) -> Truth:
    if len(value) == len(wanted) and every(equal(*pair, item) for pair in zip(value, wanted, strict=True)):
        return True
    # The same items in another order, or repeated, may mean the same to the tool.
    table = [[equal(each, other, item) for other in wanted] for each in value]
    columns = ([row[index] for row in table] for index in range(len(wanted)))
    return False if every(map(some, [*table, *columns])) is False else None


def fits(text: str, pattern: str) -> Truth:
    """Whether the pattern is found in the text. In doubt if case, spaces, line breaks, `..` or `//` decide that."""
    found = re.search(pattern, text)
    # Python's `$` also matches before a last line break, which lets "ok\n" pass for "ok".
    if found and "$" in pattern and text[found.end() :] == "\n":
        return None
    flags = re.IGNORECASE | re.MULTILINE | re.DOTALL
    agreed = all(bool(re.search(pattern, each, flags)) == bool(found) for each in _readings(text))
    return bool(found) if agreed else None


def _readings(text: str) -> list[str]:
    """What a tool may take the text for. The plainest reading is the last."""
    text = unicodedata.normalize("NFKC", text).strip()
    path = _SLASHES.sub("/", text)
    if not _DOT_STEP.search(path):
        return [text, path]
    resolved = posixpath.normpath(path)
    return [f"{resolved}/", resolved] if path.endswith("/") else [resolved]


def _squeezed(text: str) -> str:
    return "".join(_readings(text)[-1].casefold().split()).rstrip("/")
