"""Tool names and JSON Schemas in the forms that providers take.

A schema here only guides the model. The arguments are still checked against the tool's own schema.
"""

import json
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from jsonpointer import JsonPointerException, resolve_pointer

from agui_server.core.base.text import Json, digest, dump_json

CACHED_LENGTH = 10_000
"""Schemas up to this many characters are adapted once, and not for every call of the model."""

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")
_COMBINATORS = ("allOf", "anyOf", "oneOf")
_NOT_AT_THE_ROOT = (
    *_COMBINATORS,
    "not",
    "enum",
    "const",
    "if",
    "then",
    "else",
    "$ref",
    "$schema",
    "definitions",
)
_MAPS_OF_SCHEMAS = ("properties", "patternProperties", "$defs", "definitions")
_SCHEMAS = (*_COMBINATORS, "items", "prefixItems", "additionalProperties", "not", "if", "then", "else")
_DEFINITION = re.compile(r"#/\$defs/[^/]+")
_STRICT_KEYWORDS = {"type", "title", "description", "enum", "anyOf", "items"}
_STRICT_KEYWORDS |= {"properties", "required", "additionalProperties", "$defs", "$ref"}


def provider_names(names: Iterable[str]) -> dict[str, str]:
    """For each tool's name, a distinct one that every provider takes."""
    chosen = {name: name for name in names}
    taken = set(chosen)
    for name in chosen:
        if not _NAME.fullmatch(name):
            plain = valid_name(name)
            chosen[name] = f"{plain[:55]}_{digest(name)[:8]}" if plain in taken else plain
            taken.add(chosen[name])
    return chosen


def valid_name(name: str) -> str:
    plain = re.sub(r"[^A-Za-z0-9_-]", "_", name) or "unnamed"
    return (plain if _NAME.match(plain) else f"_{plain}")[:64]


def tool_schema(schema: Json) -> Json:
    """A plain object at the root, `items` on every array, and references only to `$defs`, as providers want."""
    text = json.dumps(schema)
    return json.loads(_cached_tool_schema(text)) if len(text) <= CACHED_LENGTH else _tool_schema(schema)


@lru_cache(maxsize=256)
def _cached_tool_schema(text: str) -> str:
    """The result is kept as text, because LiteLLM changes the schemas that it is given."""
    return json.dumps(_tool_schema(json.loads(text)))


def _tool_schema(schema: Json) -> Json:
    schema = _with_definitions(schema)
    root = {key: value for key, value in schema.items() if key not in _NOT_AT_THE_ROOT}
    properties, required = _fields(schema, schema, set())
    root |= {"type": "object", "properties": properties}
    if required or "required" in root:
        root["required"] = required
    if choices := [each for key in ("anyOf", "oneOf") for each in _listed(schema, key)]:
        needs = [_fields(choice, schema, set())[1] for choice in choices]
        hint = f"Give the arguments of one of these forms: {dump_json(needs)}."
        root["description"] = f"{root.get('description', '')} {hint}".lstrip()
    adapted: Json = _rewrite(root, _portable)
    return adapted


def with_plain_keys(schema: Json) -> Json:
    """Anthropic refuses a parameter with a name such as `ids[]`, but takes a pattern that matches only it."""
    odd = {key for key in schema["properties"] if not re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", key)}
    if not odd:
        return schema
    plain, patterns = {}, dict(_mapped(schema, "patternProperties"))
    for key, value in schema["properties"].items():
        if key in odd:
            patterns["^" + re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", key) + "$"] = value
        else:
            plain[key] = value
    return schema | {"properties": plain, "patternProperties": patterns}


def strict_schema(schema: Json) -> Json | None:
    """The schema as providers can enforce it on an answer, or None if it needs more than they all support."""
    fits = schema.get("type") == "object" and "anyOf" not in schema

    def close(node: Json) -> Json:
        nonlocal fits
        fits &= node.keys() <= _STRICT_KEYWORDS and bool(node.keys() & {"type", "anyOf", "$ref"})
        fits &= "$ref" not in node or (len(node) == 1 and bool(_DEFINITION.fullmatch(str(node["$ref"]))))
        fits &= not _has_type(node, "array") or isinstance(node.get("items"), dict)
        if not _has_type(node, "object"):
            return node
        names = _mapped(node, "properties")
        fits &= bool(names) and set(names) == set(_listed(node, "required"))
        fits &= not node.get("additionalProperties")
        return node | {"additionalProperties": False}

    closed: Json = _rewrite({key: value for key, value in schema.items() if key != "$schema"}, close)
    # Not every provider takes a recursive schema. Only a definition that holds a reference can make one.
    return closed if fits and '"$ref"' not in dump_json(closed.get("$defs")) else None


def _with_definitions(schema: Json) -> Json:
    """Copies into `$defs` whatever is referred to elsewhere, as Zod does with `#/properties/from`."""
    names: dict[str, str] = {}
    waiting: list[str] = []

    def point(node: Json) -> Json:
        reference = node.get("$ref")
        if not (isinstance(reference, str) and reference.startswith("#/")):
            return node
        if _DEFINITION.fullmatch(reference) and _follow(reference, schema):
            return node
        if reference not in names:
            names[reference] = f"{valid_name(reference.rpartition('/')[2])}_{digest(reference)[:8]}"
            waiting.append(reference)
        return node | {"$ref": f"#/$defs/{names[reference]}"}

    pointed: Json = _rewrite(schema, point)
    while waiting:
        reference = waiting.pop()
        pointed["$defs"] = definitions = _mapped(pointed, "$defs")
        definitions[names[reference]] = _rewrite(_follow(reference, schema), point)
    return pointed


def _fields(node: Any, root: Json, followed: set[str]) -> tuple[Json, list[str]]:
    """All properties that an object of this schema may have, and those that it must have."""
    if not isinstance(node, dict):
        return {}, []
    parts = [
        (_mapped(node, "properties"), [key for key in _listed(node, "required") if isinstance(key, str)])
    ]
    if isinstance(reference := node.get("$ref"), str) and reference not in followed:
        followed.add(reference)
        parts.append(_fields(_follow(reference, root), root, followed))
    parts += [_fields(each, root, followed) for each in _listed(node, "allOf")]
    for key in ("anyOf", "oneOf"):
        if choices := [_fields(each, root, followed) for each in _listed(node, key)]:
            shared = set(choices[0][1]).intersection(*(needed for _, needed in choices))
            parts += [(fields, [name for name in needed if name in shared]) for fields, needed in choices]
    forms: dict[str, list[Any]] = {}
    for fields, _ in parts:
        for name, form in fields.items():
            forms.setdefault(name, []).append(form)
    required = dict.fromkeys(name for _, needed in parts for name in needed)
    return {name: _any_of(each) for name, each in forms.items()}, list(required)


def _follow(reference: str, root: Json) -> Json:
    """The schema that is referred to. Where there is none, it is the empty one, which allows anything."""
    try:
        found = resolve_pointer(root, unquote(reference.removeprefix("#")))
    except (JsonPointerException, TypeError):
        return {}
    return found if isinstance(found, dict) else {}


def _portable(node: Json) -> Json:
    if isinstance(node.get("items"), list):  # A tuple, as drafts before 2020-12 write it.
        node["prefixItems"] = node.pop("items")
    if _has_type(node, "array") and not isinstance(node.get("items"), dict):
        places = _listed(node, "prefixItems")
        if node.get("items") is False:
            node.setdefault("maxItems", len(places))
        node["items"] = _any_of(places) if places else {}
    return node


def _rewrite(node: Any, change: Callable[[Json], Json]) -> Any:
    """A copy with `change` applied to every schema in it. Defaults and examples are data, and stay as they are."""
    if isinstance(node, list):
        return [_rewrite(each, change) for each in node]
    if not isinstance(node, dict):
        return node
    copy = dict(node)
    for key, value in node.items():
        if key in _SCHEMAS:
            copy[key] = _rewrite(value, change)
        elif key in _MAPS_OF_SCHEMAS and isinstance(value, dict):
            copy[key] = {name: _rewrite(each, change) for name, each in value.items()}
    return change(copy)


def _any_of(forms: list[Any]) -> Any:
    distinct = list({dump_json(form): form for form in forms}.values()) if len(forms) > 1 else forms
    return distinct[0] if len(distinct) == 1 else {"anyOf": distinct}


def _has_type(node: Json, name: str) -> bool:
    return node.get("type") == name or name in _listed(node, "type")


def _listed(node: Json, key: str) -> list[Any]:
    return value if isinstance(value := node.get(key), list) else []


def _mapped(node: Json, key: str) -> Json:
    return value if isinstance(value := node.get(key), dict) else {}
