"""Joins changes that were made to copies of one shared state, and finds the state that a copy was made from."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from jsonpointer import escape

from agui_server.core.base.text import dump_json
from agui_server.core.content.state_diff import name_of, paired, same

T = TypeVar("T")
_ABSENT: Any = object()


class Merge:
    """Adds our changes to a state that holds theirs. Where both have changed one value, ours stands."""

    def __init__(self, *, may_know_theirs: bool = False) -> None:
        """With `may_know_theirs`, an item that both have added to a list is taken for one item, not two."""
        self._may_know_theirs = may_know_theirs
        self.overwritten: dict[str, Any] = {}
        """Their values that ours have replaced, by JSON Pointer."""

    def of(self, base: Any, ours: Any, theirs: Any, path: str = "") -> Any:
        if _same(base, ours):
            return theirs
        if _same(base, theirs):
            return ours
        if isinstance(ours, dict) and isinstance(theirs, dict):
            old = base if isinstance(base, dict) else {}
            values = {
                key: self.of(
                    old.get(key, _ABSENT),
                    ours.get(key, _ABSENT),
                    theirs.get(key, _ABSENT),
                    f"{path}/{escape(key)}",
                )
                for key in theirs | ours
            }
            return {key: value for key, value in values.items() if value is not _ABSENT}
        if isinstance(ours, list) and isinstance(theirs, list):
            return self._lists(base if isinstance(base, list) else [], ours, theirs, path)
        # Two equal numbers may be two counts, of which one is now lost.
        if theirs is not _ABSENT and (type(theirs) in (int, float) or not _same(ours, theirs)):
            self.overwritten[path] = theirs
        return ours

    def _lists(self, base: list[Any], ours: list[Any], theirs: list[Any], path: str) -> list[Any]:
        (our_items, our_new), (their_items, their_new) = _edits(base, ours), _edits(base, theirs)
        present = Counter(dump_json(item) for items in their_new.values() for item in items)
        if not self._may_know_theirs:
            # An item that both have moved is new to each of them, in its new place.
            both = zip(base, our_items, their_items, strict=True)
            present &= Counter(dump_json(item) for item, our, their in both if our is their is _ABSENT)
        result: list[Any] = []
        for index in range(len(base) + 1):
            result += their_new.get(index, ())
            for item in our_new.get(index, ()):
                if present[text := dump_json(item)]:
                    present[text] -= 1
                else:
                    result.append(item)
            if index < len(base):
                result.append(self.of(base[index], our_items[index], their_items[index], f"{path}/{index}"))
        return [item for item in result if item is not _ABSENT]


def _same(one: Any, other: Any) -> bool:
    return one is other if one is _ABSENT or other is _ABSENT else same(one, other)


def _edits(base: list[Any], changed: list[Any]) -> tuple[list[Any], dict[int, list[Any]]]:
    """What has become of each item of `base`, and the new items that stand before each index."""
    items: list[Any] = []
    new = defaultdict(list)
    for before, after in paired(base, changed):
        item = _ABSENT if after is None else changed[after]
        if before is None:
            new[len(items)].append(item)
        else:
            items.append(item)
    return items, new


def origin(copy: Any, candidates: Iterable[tuple[T, Any]]) -> tuple[T, Any]:
    """Of some labelled states, oldest first, the one from which `copy` was most likely made.

    That is the one that shares the most with it, and then the one of which it lacks the least, and then the newest.
    """
    values, places = _contents(copy)
    best = None
    for candidate in candidates:
        its_values, its_places = _contents(candidate[1])
        score = len(values & its_values), -len(its_places - places)
        if best is None or score >= best[0]:
            best = score, candidate
    assert best is not None
    return best[1]


def _contents(state: Any) -> tuple[set[str], set[str]]:
    """A state's values, each with its place; and its places alone, which are its keys and its lists' items."""
    found = list(_walk(state, ""))
    return {value for _, value in found if value}, {place for place, _ in found}


def _walk(value: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        yield path, ""
        for key, inner in value.items():
            yield from _walk(inner, f"{path}/{escape(key)}")
    elif isinstance(value, list):
        yield path, ""
        for item in value:
            place = f"{path}[{name_of(item)}"
            yield from ((place, place), (place, f"{path}={dump_json(item)}"))
    else:
        yield path, f"{path}={dump_json(value)}"
