"""Finds what differs between two states, in time that grows only in step with their size."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from jsonpointer import escape

from agui_server.core.base.text import Json, dump_json

MOST_OPERATIONS = 500
"""A list that needs more is sent whole, since a client may copy the list for each operation."""

Pair = tuple[int | None, int | None]
"""An item's index in the old list and in the new one. None where it is missing."""


def same(one: Any, other: Any) -> bool:
    """Whether two values have the same JSON. To Python, 1 would equal True."""
    return one is other or dump_json(one) == dump_json(other)


def canonical(value: Any) -> str:
    """A value's JSON, the same before and after a trip through a browser, which reorders keys and makes 1.0 into 1."""
    return dump_json(normalised(value))


def normalised(value: Any) -> Any:
    """A copy with its keys in order, and with 1 in place of 1.0."""
    if (kind := type(value)) is dict:
        return {key: normalised(value[key]) for key in sorted(value)}
    if kind is list:
        return list(map(normalised, value))
    return int(value) if kind is float and value.is_integer() else value


def diff(old: Any, new: Any, path: str = "") -> list[Json]:
    """A JSON Patch that turns `old` into `new`. It is empty if they differ only in the order of their keys."""
    if same(old, new):
        return []
    if isinstance(old, dict) and isinstance(new, dict):
        patch: list[Json] = [
            {"op": "remove", "path": f"{path}/{escape(key)}"} for key in old if key not in new
        ]
        for key, value in new.items():
            inner = f"{path}/{escape(key)}"
            patch += diff(old[key], value, inner) if key in old else [_set("add", inner, value)]
        return patch
    if isinstance(old, list) and isinstance(new, list):
        return _list_patch(old, new, path)
    return [_set("replace", path, new)]


def _list_patch(old: list[Any], new: list[Any], path: str) -> list[Json]:
    patch: list[Json] = []
    place = 0
    for before, after in paired(old, new):
        if after is None:
            patch.append({"op": "remove", "path": f"{path}/{place}"})
        elif before is None:
            patch.append(_set("add", f"{path}/{place}", new[after]))
        else:
            patch += diff(old[before], new[after], f"{path}/{place}")
        place += after is not None
        if len(patch) > MOST_OPERATIONS:
            return [_set("replace", path, new)]
    return patch


def _set(operation: str, path: str, value: Any) -> Json:
    return {"op": operation, "path": path, "value": value}


def name_of(item: Any) -> str:
    """What a list's item is known by through an edit: an object's `id` or first text, or else its whole JSON."""
    if isinstance(item, dict):
        item = item.get("id", next((value for value in item.values() if isinstance(value, str)), item))
    return canonical(item)


def paired(old: Sequence[Any], new: Sequence[Any]) -> Iterator[Pair]:
    """Match the items of two lists, in order. It takes one pass, so it may not find the fewest changes."""
    before, after = list(map(name_of, old)), list(map(name_of, new))
    if len(set(before)) < len(before) or len(set(after)) < len(after):
        before, after = list(map(canonical, old)), list(map(canonical, new))
    for matched, pairs in groupby(_equal_items(before, after), lambda pair: None not in pair):
        if matched:
            yield from pairs
            continue
        changed = list(pairs)
        gone, come = [i for i, _ in changed if i is not None], [j for _, j in changed if j is not None]
        # As many came as went in one place, so they were edited there.
        yield from zip(gone, come, strict=True) if len(gone) == len(come) else changed


def _equal_items(old: list[str], new: list[str]) -> Iterator[Pair]:
    old_left, new_left = Counter(old), Counter(new)
    i = j = 0
    while i < len(old) or j < len(new):
        if i < len(old) and j < len(new) and old[i] == new[j]:
            pair: Pair = (i, j)
        elif i == len(old) or (j < len(new) and new_left[new[j]] > old_left[new[j]]):
            pair = (None, j)
        else:
            pair = (i, None)
        yield pair
        if pair[0] is not None:
            old_left[old[i]] -= 1
            i += 1
        if pair[1] is not None:
            new_left[new[j]] -= 1
            j += 1
