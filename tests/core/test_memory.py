"""A path is written a letter a message: user, assistant, call, tool result, x for external, note, reasoning."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agui_server import Window
from agui_server.core.base.records import Node
from agui_server.core.responders import memory, prompt
from agui_server.core.responders.model import ToolResult, UserMessage
from tests.support.requests import check_pairs

ROLES = {
    "u": "user",
    "a": "assistant",
    "c": "assistant",
    "t": "tool",
    "x": "external",
    "n": "note",
    "r": "reasoning",
}
PATHS = st.lists(
    st.tuples(
        st.sampled_from(["u", "uu", "x", "un", "xu"]),
        st.lists(st.sampled_from(["ct", "ctx", "rct"]), max_size=3),
        st.sampled_from(["a", "ra", ""]),
    ),
    min_size=1,
    max_size=8,
).map(lambda turns: "".join(start + "".join(steps) + end for start, steps, end in turns))
quick = settings(max_examples=200, derandomize=True, deadline=None)


def node(key, letter, call_id):
    data = {"content": f"{letter}{key} " * 10}
    if letter == "c":
        data["toolCalls"] = [{"id": call_id, "function": {"name": "look", "arguments": "{}"}}]
    if letter == "t":
        data["toolCallId"] = call_id
    hidden = {"text": data["content"]} if letter in "xn" else None
    return Node(thread_id="t", key=key, id=f"m{key}", role=ROLES[letter], data=data, hidden=hidden)


def path(letters):
    return [node(key, letter, f"call{letters.rfind('c', 0, key + 1)}") for key, letter in enumerate(letters)]


def assert_whole(nodes):
    said = prompt.conversation(nodes)
    assert isinstance(said[0], UserMessage)
    results = [message.text for message in said if isinstance(message, ToolResult)]
    assert results == [each.data["content"] for each in nodes if each.role == "tool"]


@pytest.mark.parametrize(
    ("letters", "kind", "kept"),
    [
        ("uauau", "stateless", "u"),
        ("uauu", "stateless", "uu"),
        ("uauctct", "stateless", "uctct"),
        ("uax", "stateless", "x"),
        ("uauctxctx", "stateless", "uctxctx"),
        ("uauctu", "stateless", "uctu"),
        ("uctuctuctu", "stateless", "uctu"),
        ("uauauau", Window(3), "uau"),
        ("uauauau", Window(4), "uau"),
        ("uauraurau", Window(5), "uraurau"),
        ("uauctctct", Window(2), "uctctct"),
        ("uau", Window(20), "uau"),
    ],
)
def test_window_holds_whole_turns_and_every_result_that_is_still_unread(letters, kind, kept):
    assert letters[memory.window_start(path(letters), kind, whole=True) :] == kept


@quick
@given(PATHS, st.integers(1, 10), st.integers(1, 30))
def test_window_never_splits_a_pair_and_does_not_depend_on_how_much_was_loaded(letters, size, loaded):
    nodes = path(letters)
    kept = nodes[memory.window_start(nodes, Window(size), whole=True) :]
    assert_whole(kept)
    start = memory.window_start(nodes[-loaded:], Window(size), whole=False)
    assert start is None or nodes[-loaded:][start:] == kept


@quick
@given(PATHS, st.integers(0, 800))
def test_what_a_summary_leaves_is_whole(letters, budget):
    nodes = path(letters)
    assert_whole(nodes[memory.recent_start(nodes, budget) :])


@quick
@given(PATHS, st.integers(100, 800))
def test_summary_takes_what_fits_and_ends_before_an_input_if_it_can(letters, budget):
    nodes = path(letters)
    request, count = memory.summary_request(None, nodes, budget)
    assert count >= 1
    assert len(request.messages[0].text) <= budget + len("Conversation:\n")
    if count < len(nodes) and any(map(memory.may_open, nodes[1 : count + 1])):
        assert_whole(nodes[count:])


@quick
@given(st.lists(st.tuples(st.sampled_from("uactxr"), st.sampled_from(["one", "two", "three"])), max_size=12))
def test_any_imported_order_is_regrouped_into_pairs(parts):
    check_pairs(prompt.conversation([node(key, *part) for key, part in enumerate(parts)]))


def test_results_that_come_early_or_late_find_their_calls():
    nodes = [
        node(key, *part.split())
        for key, part in enumerate(["u -", "t one", "c one", "c two", "u -", "t two", "c three"])
    ]
    results = [
        message.text.split()[0] for message in prompt.conversation(nodes) if isinstance(message, ToolResult)
    ]
    assert results == ["t1", "t5", prompt.NO_RESULT.split()[0]]
