"""The conditions of a rule's `when`: reads them, and judges an argument by them.

JSON Schema's own rules would not do. There a keyword that does not apply to a value is satisfied, and `not` turns
that into "no approval needed". Here it is a third answer, which `not` leaves as it is, and which asks.
"""

import re
from collections.abc import Mapping
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from typing import Any

from pydantic_core import PydanticSerializationError, to_jsonable_python

from agui_server.core.base.errors import ConfigError, suggest
from agui_server.core.base.text import Json
from agui_server.middleware.compare import Truth, equal, every, fits, number, opposite, order, some
from agui_server.middleware.shape import Shape

BOUNDS = {"minimum": (0, 1), "maximum": (-1, 0), "exclusiveMinimum": (1,), "exclusiveMaximum": (-1,)}
"""Each bound, with the results of `order` that satisfy it."""
SIZES = {"minLength": str, "maxLength": str, "minItems": list, "maxItems": list}
_KEYWORDS = (
    *BOUNDS,
    *SIZES,
    *("const", "enum", "pattern", "not", "anyOf", "allOf", "properties", "contains", "items"),
)


def read(given: Any, path: str) -> Json:
    """A condition as a table of keywords, at every depth. Raises `ConfigError` for one that makes no sense."""
    if not isinstance(given, Mapping):
        given = {"enum": list(given) if isinstance(given, list | tuple | set | frozenset) else [given]}
    if not given:
        raise ConfigError(f"`{path}` is empty. Give it a value or a keyword.")
    return {keyword: _operand(keyword, operand, path) for keyword, operand in given.items()}


def _operand(keyword: str, given: Any, path: str) -> Any:
    def require(valid: object, expected: str) -> None:
        if not valid:
            raise ConfigError(f"`{path}.{keyword}` must be {expected}, not {given!r}.")

    match keyword:
        case "const":
            return _value(given, path)
        case "enum":
            require(isinstance(given, list | tuple) and given, "a list of one or more values")
            return [_value(each, path) for each in given]
        case "not" | "contains" | "items":
            return read(given, f"{path}.{keyword}")
        case "anyOf" | "allOf":
            require(isinstance(given, list | tuple) and given, "a list of one or more conditions")
            return [read(each, f"{path}.{keyword}") for each in given]
        case "properties":
            require(isinstance(given, Mapping) and given, "a table of fields and their conditions")
            return {name: read(each, f"{path}.{name}") for name, each in given.items()}
        case "pattern":
            require(isinstance(given, str), "a regular expression")
            try:
                re.compile(given)
            except re.error as error:
                raise ConfigError(f"`{path}.pattern` is not a regular expression: {error}.") from None
        case _ if keyword in SIZES:
            require(type(given) is int and given >= 0, "a whole number")
        case _ if keyword in BOUNDS:
            is_time = isinstance(given, date | time | timedelta)
            require(is_time or number(given) is not None, "a number, a date or a time, without quotes")
            return _value(given, path)
        case _:
            raise ConfigError(
                f"`{path}` has the unknown keyword {keyword!r}. {suggest(str(keyword), _KEYWORDS)}"
            )
    return given


def _value(given: Any, path: str) -> Any:
    """A rule's value in the form that arguments have, except that a `Decimal` stays a number."""
    if isinstance(given, Enum):
        return _value(given.value, path)
    if isinstance(given, Mapping):
        return {str(key): _value(each, path) for key, each in given.items()}
    if isinstance(given, list | tuple):
        return [_value(each, path) for each in given]
    try:
        return given if isinstance(given, Decimal) else to_jsonable_python(given)
    except PydanticSerializationError:
        raise ConfigError(
            f"`{path}` holds {given!r}, which is no value. For a function, use @tool(approval=...)."
        ) from None


def judge(condition: Json, value: Any, shape: Shape) -> Truth:
    """Whether the value meets a condition that `read` gave. None if that cannot be judged."""
    return every(_keyword(keyword, operand, value, shape) for keyword, operand in condition.items())


def _keyword(keyword: str, operand: Any, value: Any, shape: Shape) -> Truth:
    is_text = isinstance(value, str) and shape.text_format != "decimal"
    match keyword:
        case "const":
            return equal(value, operand, shape)
        case "enum":
            return some(equal(value, each, shape) for each in operand)
        case "not":
            return opposite(judge(operand, value, shape))
        case "anyOf" | "allOf":
            return (some if keyword == "anyOf" else every)(judge(each, value, shape) for each in operand)
        case "contains" | "items" if isinstance(value, list):
            return (some if keyword == "contains" else every)(
                judge(operand, each, shape.item) for each in value
            )
        case "properties" if isinstance(value, dict):
            return every(
                judge(each, value[name], shape.field(name)) if name in value else None
                for name, each in operand.items()
            )
        case "pattern" if is_text:
            return fits(value, operand)
        case _ if keyword in SIZES and (is_text if SIZES[keyword] is str else isinstance(value, list)):
            return bool(len(value) >= operand if keyword.startswith("min") else len(value) <= operand)
        case _ if keyword in BOUNDS and (side := order(value, operand, shape)) is not None:
            return side in BOUNDS[keyword]
    return None
