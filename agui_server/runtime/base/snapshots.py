"""Snapshots of the history and of the state. The log stores a pointer to each, which every reader expands."""

import json
from collections.abc import Sequence
from typing import Any

from agui_server.core.base.events import Encoded, one_line
from agui_server.core.base.ids import now
from agui_server.core.base.records import Thread
from agui_server.core.base.state import Change, State
from agui_server.core.base.text import Json, dump_json
from agui_server.core.tasks.task import entry
from agui_server.store import messages, setups, states, tasks, threads
from agui_server.store.database import Tx

# Without this, the official client keeps activity messages from a branch that was left.
_METADATA = dump_json({"@ag-ui/client": {"authoritativeActivityTypes": None}})
# A client drops its reasoning messages only for a snapshot that holds one.
_PLACEHOLDER = dump_json({"id": "reasoning_placeholder", "role": "reasoning", "content": ""})


def pointer(tx: Tx, thread: Thread, held: str | None, reorder: bool) -> Json:
    """What the log stores in place of a MESSAGES_SNAPSHOT.

    Held messages are named by the first one's id, `held`, and their number. They join the tree all together, so that
    finds them later too. Long system messages are not copied, so a reader gets the thread's present ones.
    """
    return {
        "before": None if "preamble" in setups.apart(thread) else thread.setup.get("preamble", []),
        "leaf": thread.leaf,
        "held": [held, messages.count_held(tx, thread.id)] if held else None,
        "reorder": reorder,
    }


def preamble(tx: Tx, thread: Thread | None) -> list[Json]:
    """The client's system messages, which come before the history."""
    if thread and "preamble" in setups.apart(thread):
        return list(setups.part(tx, thread.root or thread.id, "preamble") or [])
    return list(thread.setup.get("preamble", [])) if thread else []


def shown(tx: Tx, thread_id: str, leaf: int, after: int = 0) -> list[Sequence[Any]]:
    """A branch's messages as clients get them, with the present status of each plan's tasks filled in."""
    rows = messages.shown(tx, thread_id, leaf, after)
    return [(*row[:2], _with_tasks(tx, row[2])) if row[1] == "tasks" else row for row in rows]


def _with_tasks(tx: Tx, stored: str) -> str:
    message = json.loads(stored)
    plan = tasks.of_call(tx, message["content"]["toolCallId"])
    message["content"]["tasks"] = [entry(task).data() for task in plan]
    return dump_json(message)


def expand(tx: Tx, thread_id: str, to: Json) -> list[str]:
    """The events for a pointer. Clients never move a message they know, so reordering sends an empty snapshot first."""
    path = shown(tx, thread_id, to["leaf"])
    held = messages.once_held(tx, thread_id, *to["held"]) if to["held"] else []
    before = preamble(tx, threads.get(tx, thread_id)) if to["before"] is None else to["before"]
    whole = _event([*map(dump_json, before), *(row[2] for row in path), *held])
    if not to["reorder"]:
        return [whole]
    return [_event([_PLACEHOLDER] if any(row[1] == "reasoning" for row in path) else []), whole]


def _event(encoded: list[str]) -> str:
    return one_line(f'{{"type":"MESSAGES_SNAPSHOT","metadata":{_METADATA},"messages":[{",".join(encoded)}]}}')


def state_pointer(tx: Tx, thread: Thread) -> Encoded:
    """What the log stores as a STATE_SNAPSHOT: the version's number, or the whole event if the state is small."""
    if (text := states.small(tx, thread)) is not None:
        return Encoded("STATE_SNAPSHOT", state_event(State(thread.state_version, text), now()))
    return Encoded("STATE_SNAPSHOT", dump_json({"version": thread.state_version, "timestamp": now()}))


def state_event(state: State, timestamp: int) -> str:
    return _state_event("STATE_SNAPSHOT", timestamp, state.version, f'"snapshot":{state.text()}')


def state_delta(change: Change) -> Encoded:
    return Encoded(
        "STATE_DELTA", _state_event("STATE_DELTA", now(), change.state.version, f'"delta":{change.patch}')
    )


def _state_event(kind: str, timestamp: int, version: int, payload: str) -> str:
    return one_line(
        f'{{"type":"{kind}","timestamp":{timestamp},"metadata":{{"stateVersion":{version}}},{payload}}}'
    )
