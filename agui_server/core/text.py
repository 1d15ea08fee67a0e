"""Text and JSON as every database and client can take them."""

import json
import re
from hashlib import blake2b
from typing import Any, TypeVar, cast

from pydantic_core import to_jsonable_python

Json = dict[str, Any]
T = TypeVar("T")

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def clean_text(text: str) -> str:
    """Replace NUL and lone surrogates with U+FFFD, and join surrogates that do form a pair."""
    if not _UNSTORABLE.search(text):
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\x00", "\ufffd")


def clean(value: T) -> T:
    """Clean every string inside a JSON-like value."""
    if isinstance(value, str):
        return cast(T, clean_text(value))
    if isinstance(value, dict):
        return cast(T, {clean(key): clean(item) for key, item in list(value.items())})
    if isinstance(value, list | tuple):
        return cast(T, [clean(item) for item in value])
    return value


def jsonable(value: Any) -> Any:
    """Any Python value as clean JSON data. What JSON has no form for becomes its `str`."""
    return clean(to_jsonable_python(clean(value), fallback=str, inf_nan_mode="null", bytes_mode="base64"))


def digest(value: Any) -> str:
    """A short fingerprint of JSON data, whatever the order of its keys."""
    return blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=12).hexdigest()


def text_of(content: str | list[Json] | None) -> str:
    """The text in a message's content, which AG-UI gives as a string or as parts."""
    if isinstance(content, list):
        return "\n".join(part["text"] for part in content if part["type"] == "text")
    return content or ""
