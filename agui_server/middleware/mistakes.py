"""Finds the conditions that cannot work for a tool, so that they stop start-up."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import Any

from agui_server.core.base.errors import suggest
from agui_server.core.base.text import Json
from agui_server.core.calls.tool import Tool
from agui_server.middleware.compare import ORDERED_FORMATS, equal, meaning, number
from agui_server.middleware.conditions import BOUNDS, SIZES, judge
from agui_server.middleware.shape import Shape, json_type, listed_values

_NUMBERS = ("integer", "number", "decimal")
_APPLIES_TO = {
    "properties": "object",
    **dict.fromkeys(("pattern", "minLength", "maxLength"), "string"),
    **dict.fromkeys(("contains", "items", "minItems", "maxItems"), "array"),
}
_WORDS = {
    **dict.fromkeys(_NUMBERS, "a number"),
    "string": "text",
    "boolean": "true or false",
    "array": "a list",
    "object": "an object",
}
_ADVICE = {
    "array": " To test its items, use `contains` or `items`.",
    "object": " To test its fields, use `properties`.",
}


@dataclass(frozen=True, slots=True)
class Mistake:
    problem: str
    detail: str = ""
    unreachable: bool = False
    """The condition suits the argument's type, but no call meets it. It may be meant for another tool of the rule."""


def mistakes(when: Json, tool: Tool) -> Iterator[Mistake]:
    """The mistakes in a rule for one tool. `when` maps arguments to conditions that `read` gave."""
    arguments = Shape.of(tool.parameters)
    for name, condition in when.items():
        if name not in (known := arguments.field_names):
            yield Mistake(f"`when` names {name!r}, which is no argument", suggest(name, known))
            continue
        yield from _of_value(condition, arguments.field(name), f"when.{name}")
        yield from _changed_by_validator(condition, name, tool, arguments.field(name))


def _of_value(condition: Json, shape: Shape, path: str) -> Iterator[Mistake]:
    for keyword, operand in _keywords(condition):
        if keyword == "const":
            yield from _of_constant(operand, shape, path)
        elif not _applies(keyword, operand, shape):
            yield Mistake(f"`{path}` has `{keyword}`, which cannot apply to that argument", _describe(shape))
        elif keyword in ("contains", "items"):
            yield from _of_value(operand, shape.item, f"{path}.{keyword}")
        elif keyword == "properties":
            for name, inner in operand.items():
                if shape.field(name).forms:
                    yield from _of_value(inner, shape.field(name), f"{path}.{name}")
                else:
                    problem = f"`{path}` names {name!r}, which is no field of that argument"
                    yield Mistake(problem, suggest(name, shape.field_names))
    if not _can_hold(condition, shape):
        yield Mistake(f"`{path}` can match no call", "No valid value meets it.", unreachable=True)


def _keywords(condition: Json) -> Iterator[tuple[str, Any]]:
    """The keywords that test this very value, also inside `not`, `anyOf` and `allOf`. An `enum` gives `const`s."""
    for keyword, operand in condition.items():
        if keyword in ("not", "anyOf", "allOf"):
            for inner in [operand] if keyword == "not" else operand:
                yield from _keywords(inner)
        elif keyword == "enum":
            yield from (("const", each) for each in operand)
        else:
            yield keyword, operand


def _applies(keyword: str, operand: Any, shape: Shape) -> bool:
    if keyword not in BOUNDS:
        return bool(shape.of_type(_APPLIES_TO[keyword]))
    if isinstance(operand, str):
        return shape.text_format in ORDERED_FORMATS and meaning(operand, shape.text_format) is not None
    return bool(shape.of_type(*_NUMBERS))


def _of_constant(value: Any, shape: Shape, path: str) -> Iterator[Mistake]:
    kind = json_type(value)
    forms = shape.of_type(*{"number": _NUMBERS, "string": ("string", "decimal")}.get(kind, (kind,)))
    problem = f"`{path}` has the value {value!r}, which is never that argument"
    if not forms or (kind in ("string", "number") and meaning(value, shape.text_format) is None):
        yield Mistake(problem, _describe(shape))
    elif isinstance(value, list):
        for each in value:
            yield from _of_constant(each, shape.item, path)
    elif isinstance(value, dict):
        fields = {name: {"const": each} for name, each in value.items()}
        yield from _of_value({"properties": fields}, shape, path)
    elif None not in (lists := [listed_values(form) for form in forms]):
        valid = [each for listed in lists for each in listed or ()]
        if not any(equal(each, value, shape) for each in valid):
            yield Mistake(problem, suggest(str(value), map(str, valid)), unreachable=True)


def _changed_by_validator(condition: Json, name: str, tool: Tool, shape: Shape) -> Iterator[Mistake]:
    """Finds the values of a rule that a validator changes. Rules see validated arguments, so no call meets those."""
    for keyword, value in _keywords(condition):
        if keyword == "const" and tool.validate_one and not isinstance(value, dict | list):
            seen = value
            # A validator that fails here may only lack the other arguments, or a service that is not up yet.
            with suppress(Exception):
                seen = tool.validate_one(name, value)
            if equal(seen, value, shape) is False:
                problem = f"`when.{name}` has the value {value!r}, which is never that argument"
                yield Mistake(problem, f"Validation turns it into {seen!r}, so write that.", unreachable=True)


def _can_hold(condition: Json, shape: Shape) -> bool:
    """False only if it is certain that no value of this shape meets the condition."""
    if shape.of_type("null") and judge(condition, None, shape):
        return True
    # A `Decimal` has a form for numbers too, and that one has its bounds.
    forms = [form for form in shape.forms if form["type"] not in ("null", "decimal")]
    for form in forms:
        values = listed_values(form)
        if values is None and form["type"] in _NUMBERS:
            values = _telling_numbers(condition, form, shape)
        if values is None:
            if _sizes_overlap(condition, form):
                return True
        elif any(judge(condition, each, shape) is not False for each in values):
            return True
    return not forms


def _telling_numbers(condition: Json, form: Json, shape: Shape) -> list[Any]:
    """Valid numbers at and around each one that is named. Between two of those, a condition's answer is the same."""
    own = {keyword: form[keyword] for keyword in BOUNDS if number(form.get(keyword)) is not None}
    named = (meaning(operand, shape.text_format) for _, operand in [*_keywords(condition), *own.items()])
    points = sorted({Decimal(0), *(each for each in named if isinstance(each, Decimal))})
    found: list[Any] = [math.floor(each) + step for each in points for step in (-1, 0, 1)]
    if form["type"] != "integer":
        found += [*points, *((low + high) / 2 for low, high in pairwise(points))]
    return [each for each in found if judge(own, each, shape)]


def _sizes_overlap(condition: Json, form: Json) -> bool:
    sizes = [(keyword, each[keyword]) for each in (condition, form) for keyword in SIZES if keyword in each]
    least = max((size for keyword, size in sizes if keyword.startswith("min")), default=0)
    return all(size >= least for keyword, size in sizes if keyword.startswith("max"))


def _describe(shape: Shape) -> str:
    types = [form["type"] for form in shape.forms if form["type"] in _WORDS]
    words = _WORDS | ({"string": f"a {shape.text_format}"} if shape.text_format else {})
    described = " or ".join(dict.fromkeys(words[each] for each in types)) or "always null"
    return f"It is {described}." + "".join(advice for each, advice in _ADVICE.items() if each in types)
