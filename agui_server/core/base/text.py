"""Cleans text and JSON, so that every database and client can take them."""

import json
import math
import re
from collections.abc import Iterable, Mapping, MappingView, Sequence
from decimal import Decimal
from hashlib import blake2b, sha256
from itertools import accumulate
from typing import Any, TypeVar, cast

from pydantic_core import to_json, to_jsonable_python

Json = dict[str, Any]
T = TypeVar("T")

TITLE_LENGTH = 60
MAX_DEPTH = 64
_TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"
_LONGEST_INT = 14_000
"""The longest integer, in bits. A longer one is kept as text, since JSON parsers refuse over 4,300 digits."""
_CONTAINERS = (dict, list, tuple)
_HUGE_EXPONENT = re.compile(r"[eE][+-]?\d{4}")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_ALL_BUT_BRACKETS = re.compile(r'(?:"(?:[^"\\]++|\\.?)*+"?|[^"\[\]{}]++)++')
"""Brackets inside a JSON string are matched too, and the last string may be cut off."""
_sorted_json = json.JSONEncoder(sort_keys=True).encode


def clean_text(text: str) -> str:
    """Replace NUL and lone surrogates with U+FFFD, and join surrogates that do form a pair."""
    # The first test is far quicker, which counts for the megabytes of an inline file.
    if (text.isascii() and "\x00" not in text) or not _UNSTORABLE.search(text):
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\x00", "\ufffd")


def clean(value: T, depth: int = MAX_DEPTH) -> T:
    """Clean every string inside a JSON-like value. Raises `ValueError` if it is nested too deeply."""
    cleaned: T = _clean(value, depth)
    return cleaned


def _clean(value: Any, depth: int) -> Any:
    """It runs for every value of every request, so plain ASCII text is passed on without a call."""
    if isinstance(value, str):
        return clean_text(value)
    if not isinstance(value, _CONTAINERS):
        return str(Decimal(value)) if isinstance(value, int) and value.bit_length() > _LONGEST_INT else value
    if depth == 0:
        raise ValueError(_TOO_DEEP)
    # Copy first: a sync tool's thread may be changing shared state while it is read here.
    if not isinstance(value, dict):
        return [_clean(item, depth - 1) for item in list(value)]
    cleaned = {}
    for key, item in list(value.items()):
        if isinstance(key, str) and (not key.isascii() or "\x00" in key):
            key = clean_text(key)
        plain = isinstance(item, str) and item.isascii() and "\x00" not in item
        cleaned[key] = item if plain else _clean(item, depth - 1)
    return cleaned


def parse_json(source: str | bytes) -> Any:
    """Clean JSON data from outside. Raises `ValueError` with the cause."""
    try:
        return clean(json.loads(source, parse_float=_finite, parse_constant=_finite))
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        # How deep the parser goes depends on the version of Python, and the cause that is named must not.
        if _is_too_deep(error.doc[: error.pos]):
            raise ValueError(_TOO_DEEP) from None
        raise


def _is_too_deep(start: str) -> bool:
    """Whether the start of a JSON text has more than `MAX_DEPTH` brackets open at some point."""
    brackets = _ALL_BUT_BRACKETS.sub("", start)
    return any(depth > MAX_DEPTH for depth in accumulate(1 if each in "[{" else -1 for each in brackets))


class LongNumber(float):
    """A JSON number that a float has rounded. It remembers how it was written, for a `Decimal` argument."""

    digits: str


def _finite(number: str) -> float:
    if not math.isfinite(value := float(number)):
        raise ValueError(f"{number[:20]} is not a finite number")
    # A float holds any 15 digits. Beyond an exponent of three digits, `Decimal` may refuse the text.
    if len(number) <= 15 or _HUGE_EXPONENT.search(number) or Decimal(number) == Decimal(repr(value)):
        return value
    rounded = LongNumber(value)
    rounded.digits = number
    return rounded


def jsonable(value: Any) -> Any:
    """Any Python value as clean JSON data. What JSON has no form for becomes its `str`."""
    return clean(to_jsonable_python(clean(value), fallback=_plain, inf_nan_mode="null", bytes_mode="base64"))


def _plain(value: Any) -> Any:
    """A database driver's rows are of these kinds, and their `str` holds none of their data."""
    if isinstance(value, Mapping | Sequence) and hasattr(value, "keys"):
        return dict(value)
    return list(cast(Sequence[Any], value)) if isinstance(value, Sequence | MappingView) else str(value)


def dump_json(value: Any) -> str:
    return to_json(value, inf_nan_mode="null").decode()


def quick_json(value: Any) -> bytes | None:
    """Any Python value as JSON, taken in one step and not yet cleaned. None if only `jsonable` can convert it."""
    try:
        return to_json(value, fallback=_plain, inf_nan_mode="null", bytes_mode="base64")
    except Exception:
        return None


def shorten(text: str, limit: int) -> str:
    """Keep the start and the end, and say how much is missing between them."""
    if len(text) <= limit:
        return text
    half = max(limit // 2, 1)
    return f"{text[:half]}\n[… {len(text) - 2 * half} characters left out …]\n{text[-half:]}"


def as_tuple(given: str | Iterable[str]) -> tuple[str, ...]:
    """The names in a setting that takes one name or several. A single name is not split into its letters."""
    return (given,) if isinstance(given, str) else tuple(given)


def as_title(text: str) -> str:
    """A thread's title: the start of its first message or of its task's goal, on one line."""
    return " ".join(text[:1000].split())[:TITLE_LENGTH]


def sentences(*parts: str) -> str:
    """Join the parts that are not empty, and end each but the last with a full stop or a line break."""
    *earlier, last = [part for part in parts if part] or [""]
    return (
        "".join(part + {".": " ", "?": " ", "!": " ", "\n": ""}.get(part[-1], ". ") for part in earlier)
        + last
    )


def digest(value: Any) -> str:
    """A short fingerprint of JSON data, whatever the order of its keys."""
    return blake2b(_sorted_json(value).encode(), digest_size=12).hexdigest()


def secret_hash(secret: str) -> str:
    """What is stored in place of a token or a cookie, so that a copy of the database holds none that works."""
    return sha256(secret.encode(errors="replace")).hexdigest()


def text_of(content: str | list[Json] | None) -> str:
    """The text in a message's content, which AG-UI gives as a string or as parts."""
    if isinstance(content, list):
        return "\n".join(part["text"] for part in content if part["type"] == "text")
    return content or ""
