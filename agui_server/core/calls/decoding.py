"""Reads a call's arguments as their schema means them, before they are stored or validated.

Models often send a list, an object, a number or a boolean as a string of JSON. Such a string is decoded where the
schema allows no string, so nothing is guessed. A number for a `Decimal` keeps its digits, by becoming a string.
"""

import re
from collections.abc import Iterator
from typing import Any

from jsonpointer import JsonPointerException, resolve_pointer
from pydantic.json_schema import GenerateJsonSchema

from agui_server.core.base.text import Json, LongNumber, clean, parse_json

DECIMAL_TEXT: Json = {"type": "string", "description": "A decimal number."}
"""The string form of a `Decimal` in a schema. Its description tells it from the `str` in `float | str`."""

_STEPS = 200_000
"""How many parts of a schema are visited for one call. A client's schema may refer to itself without end."""
_ANYTHING = frozenset({"string", "array", "object", "null", "boolean", "number"})
_KINDS = {list: "array", dict: "object", type(None): "null", bool: "boolean", int: "number", float: "number"}
"""A `LongNumber` is not among them, since decoding it would round it."""
_JSON = re.compile(r"\s*[\[{]|(null|true|false|-?\d[\d.eE+-]*)\Z")


class ExactDecimals(GenerateJsonSchema):
    """Writes a schema in which `decoded` can tell a `Decimal` from other numbers."""

    def decimal_schema(self, schema: Any) -> Json:
        made = super().decimal_schema(schema)
        for choice in made.get("anyOf", ()):
            if choice.get("type") == "string":
                choice.update(DECIMAL_TEXT)
        return made


def decoded(args: Any, schema: Json) -> Any:
    """`args` with JSON strings decoded and decimals exact. Whatever does not fit is left for the validator."""
    try:
        return clean(_Schema(schema).decode(args, schema))
    except (RecursionError, ValueError):
        return args


class _Schema:
    """Answers questions about the parts of one JSON Schema, following its local references."""

    def __init__(self, root: Json) -> None:
        self._root = root
        self._steps = 0

    def decode(self, value: Any, schema: Any) -> Any:
        if isinstance(value, LongNumber):
            return value.digits if self._wants_decimal(schema) else float(value)
        if _may_be_json(value) and "string" not in (kinds := self._kinds(schema)):
            try:
                inner = parse_json(value)
            except ValueError:
                return value
            value = inner if _KINDS.get(type(inner)) in kinds else value
        if isinstance(value, dict):
            return {key: self._decode_member(item, schema, key) for key, item in value.items()}
        if isinstance(value, list):
            return [self._decode_member(item, schema, index) for index, item in enumerate(value)]
        return value

    def _decode_member(self, item: Any, parent: Any, key: str | int) -> Any:
        if isinstance(item, dict | list | LongNumber) or _may_be_json(item):
            return self.decode(item, self._member(parent, key))
        return item

    def _wants_decimal(self, schema: Any) -> bool:
        if isinstance(schema, dict) and all(schema.get(key) == text for key, text in DECIMAL_TEXT.items()):
            return True
        return any(self._wants_decimal(choice) for group in self._groups(schema) for choice in group)

    def _kinds(self, schema: Any) -> frozenset[str]:
        """The JSON types that `schema` allows."""
        if not isinstance(schema, dict):
            return frozenset() if schema is False else _ANYTHING
        kinds = _ANYTHING
        if "type" in schema:
            kinds = frozenset(str(kind).replace("integer", "number") for kind in _as_list(schema["type"]))
        for group in self._groups(schema):
            kinds &= frozenset().union(*map(self._kinds, group))
        return kinds

    def _member(self, schema: Any, key: str | int) -> Json | None:
        """The schema of an object's field or a list's item. None if `schema` says nothing about it."""
        if not isinstance(schema, dict):
            return None
        container = "array" if isinstance(key, int) else "object"
        rules = [_own_member(schema, key)]
        for group in self._groups(schema):
            members = (self._member(choice, key) for choice in group if container in self._kinds(choice))
            choices = [member for member in members if member is not None]
            rules.append({"anyOf": choices} if choices else None)
        known = [rule for rule in rules if rule is not None]
        return {"allOf": known} if known else None

    def _groups(self, schema: Any) -> Iterator[list[Any]]:
        """The schemas that `schema` is built from. A value must fit at least one schema of every group."""
        self._steps += 1
        if self._steps > _STEPS:
            raise ValueError("The schema is too involved.")
        if not isinstance(schema, dict):
            return
        if isinstance(reference := schema.get("$ref"), str) and reference.startswith("#"):
            try:
                yield [resolve_pointer(self._root, reference[1:])]
            except JsonPointerException:
                yield [True]
        yield from ([each] for each in _as_list(schema.get("allOf", [])))
        yield from (_as_list(schema[word]) for word in ("anyOf", "oneOf") if word in schema)


def _own_member(schema: Json, key: str | int) -> Any:
    if isinstance(key, str):
        properties = schema.get("properties")
        if isinstance(properties, dict) and key in properties:
            return properties[key]
        return None if "patternProperties" in schema else schema.get("additionalProperties")
    # Before JSON Schema 2020, a tuple's members were a list in `items`.
    first, rest = schema.get("prefixItems"), schema.get("items")
    if isinstance(rest, list):
        first, rest = rest, None
    return first[key] if isinstance(first, list) and key < len(first) else rest


def _may_be_json(value: Any) -> bool:
    return isinstance(value, str) and bool(_JSON.match(value))


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
