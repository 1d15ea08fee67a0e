"""JSON for providers. Numbers keep every digit, since a float would round the arguments of a call."""

import json
import math
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from secrets import token_hex
from typing import Any

from pydantic_core import from_json

from agui_server.core.base.text import Json

SLICE_BYTES = 3 * 2**16
"""A multiple of three, so that only a file's last slice is padded."""


class _Number(float):
    """A float that remembers how it was written."""

    def __init__(self, text: str) -> None:
        self.text = text


@dataclass(frozen=True, slots=True)
class Verbatim:
    """Valid JSON text, which `Body` writes into a request as it is."""

    text: str


@dataclass(frozen=True, slots=True)
class Base64:
    """A JSON string of `prefix` and a file in base64. It is encoded only as it is sent, a slice at a time."""

    data: bytes = field(repr=False)
    prefix: str = ""

    def __str__(self) -> str:
        return self.prefix + b64encode(self.data).decode()


decode = json.JSONDecoder(strict=False, parse_float=_Number).decode


def as_text(value: Any) -> str:
    """The JSON text of a value that `decode` gave."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_text(key)}: {as_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_text, value)) + "]"
    return value.text if isinstance(value, _Number) else json.dumps(value, ensure_ascii=False)


class Body:
    """A request's bytes, in pieces. The standard encoder cannot write raw text, so a random mark holds each place."""

    def __init__(self, body: Json) -> None:
        mark = token_hex(16)
        held: list[Verbatim | Base64] = []

        def hold(value: Verbatim | Base64) -> str:
            held.append(value)
            return mark

        text, *rest = json.dumps(body, separators=(",", ":"), default=hold).split(f'"{mark}"')
        self.files: list[bytes] = []
        between = [[text]]
        for value, following in zip(held, rest, strict=True):
            if isinstance(value, Verbatim):
                between[-1] += [value.text, following]
            else:
                self.files.append(value.data)
                between[-1].append(json.dumps(value.prefix).removesuffix('"'))
                between.append(['"', following])
        self._between = ["".join(texts).encode() for texts in between]
        self.length = sum(map(len, self._between)) + sum(4 * math.ceil(len(file) / 3) for file in self.files)

    def __iter__(self) -> Iterator[bytes]:
        yield self._between[0]
        for file, following in zip(self.files, self._between[1:], strict=True):
            for start in range(0, len(file), SLICE_BYTES):
                yield b64encode(file[start : start + SLICE_BYTES])
            yield following


def is_object(text: str) -> bool:
    try:
        return isinstance(from_json(text, allow_inf_nan=False), dict)
    except (ValueError, TypeError):
        return False


def same_value(one: str, other: str) -> bool:
    """Whether two JSON texts differ only in spacing, escapes or the order of keys."""
    try:
        values = [json.loads(text.strip() or "{}", parse_float=Decimal) for text in (one, other)]
        return len({json.dumps(value, sort_keys=True, default=repr) for value in values}) == 1
    except (ValueError, ArithmeticError, RecursionError):
        return one == other
