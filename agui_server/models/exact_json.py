"""JSON whose numbers keep every digit. A float would round the arguments of a call."""

import json
from dataclasses import dataclass
from decimal import Decimal
from secrets import token_hex
from typing import Any

from pydantic_core import from_json

from agui_server.core.base.text import Json


class _Number(float):
    """A float that remembers how it was written."""

    def __init__(self, text: str) -> None:
        self.text = text


@dataclass(frozen=True, slots=True)
class Verbatim:
    """Valid JSON text, which `encode` writes into a request as it is."""

    text: str


decode = json.JSONDecoder(strict=False, parse_float=_Number).decode


def as_text(value: Any) -> str:
    """The JSON text of a value that `decode` gave."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{as_text(key)}: {as_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_text, value)) + "]"
    return value.text if isinstance(value, _Number) else json.dumps(value, ensure_ascii=False)


def encode(body: Json) -> bytes:
    """A request's bytes. The standard encoder cannot write raw text, so a random mark holds each place."""
    mark, texts = token_hex(16), []

    def hold(value: Verbatim) -> str:
        texts.append(value.text)
        return mark

    pieces = json.dumps(body, separators=(",", ":"), default=hold).split(f'"{mark}"')
    return "".join(piece + text for piece, text in zip(pieces, [*texts, ""], strict=True)).encode()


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
