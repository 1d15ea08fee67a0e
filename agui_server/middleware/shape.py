"""What a tool's JSON Schema says about one argument: the forms that its value can take."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any, Self

from jsonpointer import resolve_pointer

from agui_server.core.base.text import Json
from agui_server.core.calls.decoding import DECIMAL_TEXT

_TYPES = ("string", "number", "boolean", "array", "object", "null")
_JSON_TYPES = {str: "string", bool: "boolean", list: "array", dict: "object", type(None): "null"}
_STEPS = 2_000
"""How many parts of a schema are read for one value. A schema that needs more counts as allowing anything."""


class Shape:
    """A value fits at least one of `schemas`. Their references point into `root`."""

    def __init__(self, root: Json, *schemas: Any) -> None:
        self._root, self._schemas = root, schemas

    @classmethod
    def of(cls, parameters: Json) -> Self:
        return cls(parameters, parameters)

    @cached_property
    def forms(self) -> list[Json]:
        """The alternatives as flat schemas, each with one `type`. A `Decimal`'s text has the type `decimal`."""
        forms: list[Json] = []
        due: list[tuple[Json, list[Any]]] = [({}, [schema]) for schema in self._schemas]
        for known, parts in islice(due, _STEPS):
            if not parts:
                forms += _by_type(known)
            elif parts[0] is not False:
                due += self._unfold(known, parts[0] if isinstance(parts[0], dict) else {}, parts[1:])
        return forms if len(due) <= _STEPS else list(_by_type({}))

    def _unfold(self, known: Json, part: Json, rest: list[Any]) -> list[tuple[Json, list[Any]]]:
        """Add one part to what is known. There is a result for each of its choices, with the parts still to add."""
        merged = known | part
        if "properties" in known and "properties" in part:
            merged["properties"] = known["properties"] | part["properties"]
        if str(reference := part.get("$ref")).startswith("#/"):
            rest = [*rest, resolve_pointer(self._root, str(reference)[1:], True)]
        rest = [*rest, *part.get("allOf", ())]
        choices = part.get("anyOf") or part.get("oneOf")
        return [(merged, [*rest, choice]) for choice in choices] if choices else [(merged, rest)]

    def of_type(self, *types: str) -> list[Json]:
        return [form for form in self.forms if form["type"] in types]

    @cached_property
    def text_formats(self) -> set[str | None]:
        """What a text of this shape may stand for: `decimal`, a `format` such as `date`, or None for plain text."""
        forms = self.of_type("string", "decimal")
        return {"decimal" if form["type"] == "decimal" else form.get("format") for form in forms}

    @property
    def text_format(self) -> str | None:
        """The same, if there is only one possibility."""
        return next(iter(self.text_formats)) if len(self.text_formats) == 1 else None

    def field(self, name: str) -> "Shape":
        """The shape of an object's field. It has no forms if the schema lists its fields and this is not one."""
        return Shape(self._root, *(_field(form, name) for form in self.of_type("object")))

    @property
    def field_names(self) -> set[str]:
        return {name for form in self.of_type("object") for name in form.get("properties", ())}

    @cached_property
    def item(self) -> "Shape":
        """The shape of any item of a list."""
        return Shape(self._root, *(item for form in self.of_type("array") for item in _items(form)))


def listed_values(form: Json) -> list[Any] | None:
    """All the values of a form, if there are only a few."""
    if "const" in form or "enum" in form:
        values = [form["const"]] if "const" in form else form["enum"]
        return [each for each in values if json_type(each) == form["type"].replace("integer", "number")]
    return [False, True] if form["type"] == "boolean" else None


def json_type(value: Any) -> str:
    return _JSON_TYPES.get(type(value), "number")


def _by_type(schema: Json) -> Iterator[Json]:
    if DECIMAL_TEXT.items() <= schema.items():
        yield schema | {"type": "decimal"}
        return
    types = schema.get("type", _TYPES)
    for name in [types] if isinstance(types, str) else types:
        if listed_values(form := schema | {"type": name}) != []:
            yield form


def _field(form: Json, name: str) -> Any:
    if name in (listed := form.get("properties", {})):
        return listed[name]
    return "patternProperties" in form or form.get("additionalProperties", not listed)


def _items(form: Json) -> list[Any]:
    # Before JSON Schema 2020, a tuple's members were a list in `items`.
    if isinstance(items := form.get("items"), list):
        return items
    first = form.get("prefixItems", [])
    return [*first, not first if items is None else items]
