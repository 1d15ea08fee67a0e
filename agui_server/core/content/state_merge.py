"""Joins changes that were made to copies of one shared state, and finds the state that a copy was made from."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from jsonpointer import escape

from agui_server.core.content.state_diff import canonical, name_of, paired, same

T = TypeVar("T")
_ABSENT: Any = object()


class Merge:
    """Adds our changes to a state that holds theirs. Where both have changed one value, ours stands."""

    def __init__(self, *, may_know_theirs: bool = False) -> None:
        """With `may_know_theirs`, an item that both have added to a list is taken for one item, not two."""
        self._may_know_theirs = may_know_theirs
        self.overwritten: dict[str, Any] = {}
        """Their values that ours have replaced, by JSON Pointer. None stands for a removal."""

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
        if type(theirs) in (int, float) or not _same(ours, theirs):
            self.overwritten[path] = None if theirs is _ABSENT else theirs
        return ours

    def _lists(self, base: list[Any], ours: list[Any], theirs: list[Any], path: str) -> list[Any]:
        our, their = _Edits(base, ours), _Edits(base, theirs)
        both = list(zip(base, our.items, their.items, strict=True))
        merged = [self.of(*versions, f"{path}/{index}") for index, versions in enumerate(both)]
        present = Counter(canonical(item) for new in their.new.values() for home, item in new if home is None)
        if not self._may_know_theirs:
            # An item that has no name of its own, and that both have moved, is new to each of them.
            present &= Counter(canonical(item) for item, one, other in both if one is other is _ABSENT)
        placed_by_us = {home for home, place in our.moved.items() if their.moved.get(home) != place}
        result: list[Any] = []
        for index in range(len(base) + 1):
            for home, item in their.new.get(index, ()):
                if home not in placed_by_us:
                    result.append(item if home is None else merged[home])
            for home, item in our.new.get(index, ()):
                if home is not None:
                    result.append(merged[home] if home in placed_by_us else _ABSENT)
                elif present[text := canonical(item)]:
                    present[text] -= 1
                else:
                    result.append(item)
            if index < len(base) and index not in our.moved and index not in their.moved:
                result.append(merged[index])
        return [item for item in result if item is not _ABSENT]


def _same(one: Any, other: Any) -> bool:
    # To Python, 1 equals True.
    return one is other or (one == other and (same(one, other) or canonical(one) == canonical(other)))


class _Edits:
    """What one side has done to the list `base`."""

    def __init__(self, base: list[Any], changed: list[Any]) -> None:
        self.items: list[Any] = [_ABSENT] * len(base)
        """What has become of each item of `base`."""
        self.new: dict[int, list[tuple[int | None, Any]]] = defaultdict(list)
        """The items that now stand before each index. One that was moved there comes with its old index."""
        self.moved: dict[int, int] = {}
        """For each moved item's old index, the index before which it now stands."""
        old, now = _by_name(base), _by_name(changed)
        homes = {now[name]: old[name] for name in old.keys() & now.keys()}
        still_there, place = set(homes.values()), 0
        for before, after in paired(base, changed):
            if after is not None:
                item, home = changed[after], homes.get(after)
                if before is not None and (
                    home == before
                    or (home is None and before not in still_there and _may_be_one(base[before], item))
                ):
                    self.items[before] = item
                else:
                    self.new[place].append((home, item))
                    if home is not None:
                        self.items[home], self.moved[home] = item, place
            place += before is not None


def _by_name(items: list[Any]) -> dict[str, int]:
    """The index of each item whose name no other has."""
    names = list(map(name_of, items))
    counts = Counter(names)
    return {name: index for index, name in enumerate(names) if counts[name] == 1}


def _may_be_one(old: Any, new: Any) -> bool:
    """Whether `new` can be an edit of `old`. An item with another id is another item."""
    has_ids = all(isinstance(item, dict) and item.get("id") is not None for item in (old, new))
    return not has_ids or _same(old["id"], new["id"])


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
            yield from ((place, place), (place, f"{path}={canonical(item)}"))
    else:
        yield path, f"{path}={canonical(value)}"
