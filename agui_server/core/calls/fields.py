"""A call's arguments as labelled lines of text, which a front end shows as they are.

People approve what they read, so every argument appears, whole, and nothing in it is invisible.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from jsonpointer import resolve_pointer

from agui_server.core.base.text import Json
from agui_server.core.calls.formats import KEYWORD, formatted

Path = Sequence[str | int]

_MAX_DEPTH = 3
_MAX_ENTRIES = 40
"""A value that is deeper or larger than these reads better as JSON."""
_SNAKE_CASE = re.compile("[a-z][a-z0-9]*(_[a-z0-9]+)*")
_NOT_PLAIN = re.compile(r"[^\n\t -~]")
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
"""Characters that count as printable, yet draw nothing."""


def fields_of(args: Json, parameters: Json, files: Mapping[str, str]) -> list[Json]:
    """A line for each value, with its argument's `name`, a `label`, its `text` and its `kind`.

    `files` holds the names of the attachments that the arguments refer to, by id.
    """
    return list(_Lines(parameters, files).of_members(args, parameters, ()))


def changes_of(before: Json, after: Json, parameters: Json, files: Mapping[str, str]) -> list[Json]:
    """The lines that an edit changed, each with its `label`, and its text `before` and `after` if it has one."""
    old, new = (
        {field["label"]: field for field in fields_of(args, parameters, files)} for args in (before, after)
    )
    return [
        {"label": label}
        | {side: lines[label]["text"] for side, lines in (("before", old), ("after", new)) if label in lines}
        for label in old | new
        if old.get(label) != new.get(label)
    ]


def in_one_line(fields: Sequence[Json]) -> str:
    return (
        "; ".join(f"{each['label']}: {' '.join(each['text'].split())}" for each in fields) or "no arguments"
    )


def label_at(path: Path, parameters: Json) -> str:
    """The label of the value at `path`. It ends where the schema does."""
    labels: list[str] = []
    schema = parameters
    for key in path:
        if labels and not (_resolved(schema, parameters).keys() & {"properties", "items"}):
            break
        schema = _member(_resolved(schema, parameters), key)
        labels.append(_label(key, schema))
    return " › ".join(labels)


def readable(name: str) -> str:
    """`send_payment` as "Send payment". Any other shape is left alone, so that no two names look the same."""
    return name.capitalize().replace("_", " ") if _SNAKE_CASE.fullmatch(name) else visible(name)


def visible(text: str) -> str:
    """The text with each character that could hide or reorder something written as its code: ⟨U+202E⟩."""
    return _NOT_PLAIN.sub(_spelled_out, text)


def _spelled_out(found: re.Match[str]) -> str:
    character = found[0]
    return (
        character if character.isprintable() and not _BLANK.match(character) else f"⟨U+{ord(character):04X}⟩"
    )


class _Lines:
    def __init__(self, root: Json, files: Mapping[str, str]) -> None:
        self._root, self._files = root, files

    def of_members(
        self, holder: Json | list[Any], schema: Json, above: tuple[str, ...], name: str | None = None
    ) -> Iterator[Json]:
        whole = _resolved(schema, self._root)
        values: dict[Any, Any] = holder if isinstance(holder, dict) else dict(enumerate(holder))
        schemas = {key: _member(whole, key) for key in values}
        labels = {key: _label(key, schemas[key]) for key in values}
        uses = Counter(labels.values())
        for key, value in values.items():
            path = (*above, labels[key] if uses[labels[key]] == 1 else f"{labels[key]} ({visible(key)})")
            argument = key if name is None else name
            if (
                isinstance(value, dict | list)
                and 0 < len(value) <= _MAX_ENTRIES
                and len(path) < _MAX_DEPTH + 1
            ):
                yield from self.of_members(value, schemas[key], path, argument)
            else:
                yield {"name": argument, "label": " › ".join(path), **self._text(value, schemas[key], values)}

    def _text(self, value: Any, schema: Json, beside: Json) -> Json:
        if (number := formatted(value, _resolved(schema, self._root).get(KEYWORD), beside)) is not None:
            return {"text": visible(number), "kind": "number"}
        if value is None or value in ("", [], {}):
            return {"text": "None" if value is None else "Empty", "kind": "empty"}
        if isinstance(value, bool):
            return {"text": "Yes" if value else "No", "kind": "boolean"}
        if not isinstance(value, str):
            kind = "json" if isinstance(value, dict | list) else "number"
            return {"text": visible(json.dumps(value, ensure_ascii=False, indent=2)), "kind": kind}
        if value in self._files:
            return {"text": visible(self._files[value]), "kind": "file", "attachmentId": value}
        # Quotes show the space at either end.
        padded = value != value.strip() and "\n" not in value
        return {"text": visible(f"“{value}”" if padded else value), "kind": "text"}


def _label(key: str | int, schema: Json) -> str:
    if isinstance(key, int):
        return str(key + 1)
    title = schema.get("title")
    return visible(title) if isinstance(title, str) and title.strip() else readable(key)


def _member(schema: Json, key: str | int) -> Json:
    if isinstance(key, int):
        found = None if "prefixItems" in schema else schema.get("items")
    else:
        listed = schema.get("properties")
        found = listed.get(key) if isinstance(listed, dict) else None
    return found if isinstance(found, dict) else {}


def _resolved(schema: Json, root: Json) -> Json:
    """Reads "X or null" as X, and follows a local `$ref`. Other unions are left, since their formats may differ."""
    if isinstance(choices := schema.get("anyOf"), list):
        real = [choice for choice in choices if choice != {"type": "null"}]
        if len(real) == 1 and isinstance(real[0], dict):
            schema = real[0] | schema
    reference = str(schema.get("$ref"))
    target = resolve_pointer(root, reference[1:], None) if reference.startswith("#/") else None
    return target | schema if isinstance(target, dict) else schema
