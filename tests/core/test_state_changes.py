"""The pure rules for diffing states, merging them, and telling where a client's copy came from."""

import random

import jsonpatch
import pytest

from agui_server.core.content import state_diff
from agui_server.core.content.state import StateRules
from agui_server.core.content.state_diff import diff, same
from agui_server.core.content.state_merge import Merge, origin


def any_json(rng, depth=3):
    kind = rng.randrange(4 if depth else 2)
    if kind == 2:
        return [any_json(rng, depth - 1) for _ in range(rng.randrange(6))]
    if kind == 3:
        return {
            key: any_json(rng, depth - 1) for key in sorted(rng.sample(["id", "a", "b/c", "~", "", "-"], 3))
        }
    return rng.choice([0, 1, True, False, None, "a", "b"])


def test_a_diff_turns_the_old_state_into_the_new():
    rng = random.Random(1)
    for _ in range(2_000):
        old, new = ({"it": [any_json(rng) for _ in range(rng.randrange(5))]} for _ in range(2))
        patched = jsonpatch.apply_patch(old, diff(old, new))
        assert patched == new
        assert diff(patched, new) == []


def test_one_is_not_true():
    assert diff({"a": [1]}, {"a": [True]}) == [{"op": "replace", "path": "/a/0", "value": True}]


@pytest.mark.parametrize(
    ("change", "operations"),
    [
        (lambda rows: [*rows[1:], {"id": -1}], 2),
        (lambda rows: [rows[-1], *rows], 1),
        (lambda rows: [*rows[:9], {"id": 9, "done": True}, *rows[10:]], 1),
    ],
)
def test_a_small_change_to_a_long_list_is_a_small_patch(change, operations):
    rows = [{"id": number} for number in range(1_000)]
    patch = diff({"rows": rows}, {"rows": change(rows)})
    assert len(patch) == operations
    assert len(str(patch)) < 200


@pytest.mark.parametrize(
    "change", [lambda rows: rows[::2], lambda rows: rows[::-1], lambda rows: rows[:1] * len(rows)]
)
def test_a_diff_looks_at_each_item_a_few_times(monkeypatch, change):
    looks, dump = [], state_diff.dump_json
    monkeypatch.setattr(state_diff, "dump_json", lambda value: looks.append(1) or dump(value))
    rows = [{"id": number} for number in range(5_000)]
    diff(rows, change(rows))
    assert len(looks) < 7 * len(rows)


A, B = {"id": "a", "done": False}, {"id": "b", "done": False}
DONE = {"done": True}


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged", "overwritten"),
    [
        ([1], [1, 2], [1, 3], [1, 3, 2], {}),
        (["x"], ["x", "x"], ["x", "x"], ["x", "x", "x"], {}),
        ({}, {"list": [1]}, {"list": [2]}, {"list": [2, 1]}, {}),
        ([1, 2, 3], [2, 3], [1, 2], [2], {}),
        ([1, 2, 3], [2, 3, 1], [2, 3, 1, 4], [2, 3, 1, 4], {}),
        ([A, B], [B | DONE], [A, B | {"note": 1}], [B | DONE | {"note": 1}], {}),
        ([A, B], [A | DONE, B], [A, B | DONE, 1], [A | DONE, B | DONE, 1], {}),
        ({"a": 1, "b": 1}, {"b": 1}, {"a": 1, "b": 2}, {"b": 2}, {}),
        ({"a": "old"}, {"a": "new"}, {"a": "new"}, {"a": "new"}, {}),
        ({"a": "old"}, {"a": "ours"}, {"a": "theirs"}, {"a": "ours"}, {"/a": "theirs"}),
        ({"count": 0}, {"count": 1}, {"count": 1}, {"count": 1}, {"/count": 1}),
        ([A], [], [A | DONE], [], {"/0": A | DONE}),
        ([A], [A | DONE], [], [A | DONE], {"/0": None}),
        # Another id is another item, even in the same place.
        ([A], [B], [A | DONE], [B], {"/0": A | DONE}),
        ([A], [B], [{"id": "c"}], [{"id": "c"}, B], {}),
        # An item that one has moved is still the one that the other has changed.
        ([A, B], [B, A], [A | DONE, B | DONE], [B | DONE, A | DONE], {}),
        ([A, B], [A | DONE, B | DONE], [B, A], [B | DONE, A | DONE], {}),
        ([A, B], [B, A], [B], [B], {}),
        ([A, B], [B], [B, A], [B], {}),
        # A browser writes 100.0 as 100, and puts keys that are numbers in order.
        ({"due": 100.0}, {"due": 100}, {"due": 75.5}, {"due": 75.5}, {}),
        ([1.0, 2.0], [1, 2, 3], [2.0], [2.0, 3], {}),
        ({"a": {"2": 0, "1": 0}}, {"a": {"1": 0, "2": 0}}, {}, {}, {}),
        ({"a": 1}, {"a": True}, {"a": 1, "b": 1}, {"a": True, "b": 1}, {}),
    ],
)
def test_a_merge_keeps_both_changes_or_names_what_it_replaced(base, ours, theirs, merged, overwritten):
    merge = Merge()
    assert same(merge.of(base, ours, theirs), merged)
    assert merge.overwritten == overwritten


def test_items_with_ids_keep_both_sides_changes_however_they_are_moved():
    rng = random.Random(1)

    def changed(base, side):
        items = [item | {side: 1} if rng.random() < 0.4 else item for item in base if rng.random() < 0.8]
        for number in range(rng.randrange(3)):
            items.insert(rng.randrange(len(items) + 1), {"id": f"{side}{number}"})
        return rng.sample(items, len(items)) if rng.random() < 0.5 else items

    for _ in range(1_000):
        base = [{"id": str(number)} for number in range(rng.randrange(6))]
        ours, theirs = changed(base, "ours"), changed(base, "theirs")
        old, our, their = ({item["id"]: item for item in items} for items in (base, ours, theirs))
        removed = {key for key in old if key not in our or (key not in their and our[key] == old[key])}
        expected = [their.get(key, {}) | our.get(key, {}) for key in sorted({*our, *their} - removed)]
        assert sorted(Merge().of(base, ours, theirs), key=lambda item: item["id"]) == expected


@pytest.mark.parametrize(
    ("older", "newer", "copy", "made_from"),
    [
        ({"paid": False}, {"paid": True}, {"paid": False, "note": "x"}, "older"),
        ({}, {"paid": True}, {"note": "x"}, "older"),
        ({"due": 100.0}, {"due": 75.5}, {"due": 100, "note": "x"}, "older"),
        ({"items": []}, {"items": [A]}, {"items": [B]}, "older"),
        ({"items": []}, {"items": [A]}, {"items": [A | DONE]}, "newer"),
        ({}, {"items": list(range(10))}, {"items": [4]}, "newer"),
        ({"draft": ""}, {"draft": "tool's"}, {"draft": "edited"}, "newer"),
    ],
)
def test_a_copy_is_traced_to_the_state_that_it_was_made_from(older, newer, copy, made_from):
    assert origin(copy, [("older", older), ("newer", newer)])[0] == made_from


def test_only_the_keys_that_changed_are_checked_again():
    rules = StateRules({"properties": {"a": {"type": "integer"}, "b": {"$ref": "#"}}, "required": ["a"]})
    before = {"a": "stored under an older schema"}
    assert rules.problem(before | {"b": {"a": 1}}, before) is None
    assert "$.b.a" in rules.problem(before | {"b": before}, before)
    assert "required" in rules.problem({"b": {"a": 1}}, before)
