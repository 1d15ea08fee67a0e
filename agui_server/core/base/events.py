"""AG-UI events in the form in which the event log stores them."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ag_ui import core as agui

from agui_server.core.base.ids import now
from agui_server.core.base.text import Json, dump_json

TERMINAL = ("RUN_FINISHED", "RUN_ERROR")
PROTOCOL_VERSION = "1.0"


class Encoded(NamedTuple):
    type: str
    data: str
    """The event's JSON. For MESSAGES_SNAPSHOT it is only a pointer to the messages, to keep the log small."""


class Logged(NamedTuple):
    seq: int
    run: str
    type: str
    data: str


def encode(event: agui.BaseEvent) -> Encoded:
    event.timestamp = now()
    return Encoded(event.type.value, one_line(event.model_dump_json(by_alias=True)))


def encode_delta(kind: str, part_id: str, delta: str) -> Encoded:
    """A faster `encode` for one piece of text, reasoning or arguments, since there is one for every token."""
    event_type, owner = (
        (f"{kind}_ARGS", "toolCallId") if kind == "TOOL_CALL" else (f"{kind}_CONTENT", "messageId")
    )
    event = {"type": event_type, "timestamp": now(), owner: part_id, "delta": delta}
    return Encoded(event_type, one_line(dump_json(event)))


def one_line(data: str) -> str:
    """Escape the characters that JSON allows in strings but some line readers split on."""
    if data.isascii():
        return data
    return data.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def messages_in(event: Json) -> list[Json]:
    """The parts of an event that can have a message's `content`: itself, a snapshot's messages, and a run's input."""
    return [event, *event.get("messages", ()), *event.get("input", {}).get("messages", ())]


def of_activity(message: Json) -> agui.ActivitySnapshotEvent:
    return agui.ActivitySnapshotEvent(
        message_id=message["id"], activity_type=message["activityType"], content=message["content"]
    )


class OpenParts:
    """The messages and calls that a stream has started and not yet ended.

    It can be rebuilt from the log, so that a new worker can end what a dead one left open.
    """

    def __init__(self, events: Iterable[Logged] = ()) -> None:
        self.message_ids: dict[str, None] = {}
        """Every message in the log that was streamed, ended or not."""
        self._open: dict[tuple[str, str], None] = {}
        for event in events:
            if event.type.endswith(("_START", "_END")):
                self._replay(event.type, json.loads(event.data))

    def __contains__(self, part: tuple[str, str]) -> bool:
        return part in self._open

    def begin(self, kind: str, part_id: str) -> None:
        self._open[kind, part_id] = None

    def end(self, *kinds: str, metadata: Json | None = None) -> Iterator[agui.BaseEvent]:
        """End the open parts of these kinds, or of all. `metadata` goes on a text message."""
        for kind in kinds or ("REASONING_MESSAGE", "REASONING", "TEXT_MESSAGE", "TOOL_CALL"):
            for part in [part for part in self._open if part[0] == kind]:
                del self._open[part]
                yield _ending(*part, metadata)

    def _replay(self, event_type: str, event: Json) -> None:
        kind, _, edge = event_type.rpartition("_")
        part_id = event.get("toolCallId") or event["messageId"]
        if edge == "END":
            self._open.pop((kind, part_id), None)
            return
        self.begin(kind, part_id)
        self.message_ids[event.get("parentMessageId") or part_id] = None


def _ending(kind: str, part_id: str, metadata: Json | None) -> agui.BaseEvent:
    match kind:
        case "TEXT_MESSAGE":
            return agui.TextMessageEndEvent(message_id=part_id, metadata=metadata)
        case "TOOL_CALL":
            return agui.ToolCallEndEvent(tool_call_id=part_id)
        case "REASONING_MESSAGE":
            return agui.ReasoningMessageEndEvent(message_id=part_id)
    return agui.ReasoningEndEvent(message_id=part_id)
