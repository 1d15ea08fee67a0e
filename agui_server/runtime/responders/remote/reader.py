"""Reads a remote's events as AG-UI tells a client to: checks their order, and builds its messages from them.

Events that are unknown, or that a thread has no place for, are passed over. A known one that is malformed or out of
order fails the turn.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

from agui_server.core.base.ids import new_id
from agui_server.core.base.text import Json, clean, clean_text
from agui_server.runtime.responders.remote import transcript
from agui_server.runtime.responders.remote.dialects.base import Dialect
from agui_server.runtime.responders.remote.errors import broken, flood

T = TypeVar("T")

CHARACTERS = 16_000_000
"""Of all the text, arguments and results of one turn."""
PARTS = 1_000
"""The messages, and the calls, of one turn."""
NAME_LENGTH = 256
_FIXED = (("role", "role"), ("toolCallName", "name"))
"""What only a part's first chunk may set, by its name in an event and in a draft."""


class Text(NamedTuple):
    message: str
    text: str


class Thought(NamedTuple):
    text: str


class CallStart(NamedTuple):
    call: str
    name: str


class CallArgs(NamedTuple):
    call: str
    text: str


class CallResult(NamedTuple):
    call: str
    text: str
    source: Json
    """The event, or the snapshot's message, that gave it."""


class StateChange(NamedTuple):
    change: Json | list[Any]
    """A whole state, or a JSON Patch."""


Item = Text | Thought | CallStart | CallArgs | CallResult | StateChange
Items = Sequence[Item]


@dataclass(slots=True)
class _Draft:
    """A message or a call, as far as it has been streamed."""

    fields: Json
    pieces: list[str] = field(default_factory=list)
    calls: list["_Draft"] = field(default_factory=list)


class Reader:
    def __init__(self, dialect: Dialect, sent: Sequence[Json], awaited: Collection[str]) -> None:
        """`sent` is the request's history, and `awaited` the ids of its calls whose results are still to come."""
        self._dialect, self._sent = dialect, sent
        self._awaited = set(awaited)
        self._started = False
        self.ending: Json | None = None
        """The run's last event, once it has come."""
        self.snapshot: list[Json] | None = None
        self._messages: dict[str, _Draft] = {}
        self._calls: dict[str, _Draft] = {}
        self._results: set[str] = set()
        self._after_snapshot: set[str] = set()
        self._open: dict[str, dict[str, _Draft | None]] = {
            "TEXT_MESSAGE": {},
            "REASONING_MESSAGE": {},
            "TOOL_CALL": {},
        }
        """None stands for a part whose pieces are of no use."""
        self._chunked: dict[str, str] = {}
        self._length = 0

    def read(self, event: Any) -> Items:
        if not (isinstance(event, dict) and isinstance(kind := event.get("type"), str)):
            raise broken("an event is not a JSON object with a `type`")
        if self.ending is not None:
            return ()
        # There is one of these for each token, so it takes the shortest way.
        if kind == "TEXT_MESSAGE_CONTENT":
            return self._piece("TEXT_MESSAGE", event)
        items: list[Item] = []
        for each in self._dialect.standardised(event):
            if (handle := _HANDLERS.get(kind := each["type"])) is not None:
                if not (self._started or kind in ("RUN_STARTED", "RUN_ERROR")):
                    raise broken(f"{kind} came before RUN_STARTED")
                items += handle(self, kind.rpartition("_")[0], _cleaned(each))
        return items

    def _run_started(self, _: str, event: Json) -> Items:
        if self._started:
            raise broken("RUN_STARTED came twice")
        self._started = True
        return ()

    def _run_finished(self, _: str, event: Json) -> Items:
        for kind, parts in self._open.items():
            if parts.keys() - {self._chunked.get(kind)}:
                raise broken(f"RUN_FINISHED came before {kind}_END")
        outcome = _optional(event, "outcome", dict) or {}
        if outcome.get("type") == "interrupt" and not all(
            isinstance(each, dict) and isinstance(each.get("id"), str)
            for each in _required(outcome, "interrupts", list, "RUN_FINISHED") or [None]
        ):
            raise broken("an interrupt has no `id`")
        self.ending = event
        return ()

    def _run_error(self, _: str, event: Json) -> Items:
        _required(event, "message", str)
        self.ending = event
        return ()

    def _start(self, kind: str, event: Json) -> Items:
        part_id = _name(event, "toolCallId" if kind == "TOOL_CALL" else "messageId")
        if part_id in self._open[kind]:
            raise broken(f"{kind}_START came for a part that is open")
        if len(self._open[kind]) >= PARTS:
            raise flood(f"more than {PARTS:,} open parts")
        self._open[kind][part_id] = None
        if kind == "TOOL_CALL":
            return self._start_call(part_id, event)
        role = "reasoning" if kind == "REASONING_MESSAGE" else _optional(event, "role", str) or "assistant"
        if kind == "REASONING_MESSAGE" or role == "assistant":
            self._open[kind][part_id] = self._message(part_id, role)
        return ()

    def _start_call(self, call_id: str, event: Json) -> Items:
        name = _name(event, "toolCallName")
        # Some remotes announce a call again when they come to run it.
        if call_id in self._calls or call_id in self._awaited or name in self._dialect.bookkeeping:
            return ()
        parent = self._message(_optional(event, "parentMessageId", str) or self._latest_answer(), "assistant")
        self._open["TOOL_CALL"][call_id] = draft = self._call(call_id, name)
        parent.calls.append(draft)
        return (CallStart(call_id, name),)

    def _latest_answer(self) -> str:
        last = next(reversed(self._messages.values()), None)
        return last.fields["id"] if last and last.fields["role"] == "assistant" else new_id("msg")

    def _call(self, call_id: str, name: str) -> _Draft:
        if len(self._calls) >= PARTS:
            raise flood(f"more than {PARTS:,} calls")
        self._calls[call_id] = _Draft({"id": call_id, "name": name})
        return self._calls[call_id]

    def _message(self, message_id: str, role: str) -> _Draft:
        if message_id not in self._messages:
            if role != "tool" and len(self._messages) - len(self._results) >= PARTS:
                raise flood(f"more than {PARTS:,} messages")
            self._messages[message_id] = _Draft({"id": message_id, "role": role})
        if self._messages[message_id].fields["role"] != role:
            raise broken("one id was given to messages of two roles")
        self._after_snapshot.add(message_id)
        return self._messages[message_id]

    def _piece(self, kind: str, event: Json) -> Items:
        part_id, text = event.get("toolCallId" if kind == "TOOL_CALL" else "messageId"), event.get("delta")
        if not (isinstance(part_id, str) and isinstance(text, str)):
            raise broken(f"{event['type']} has no id or no `delta`")
        if part_id not in self._open[kind]:
            raise broken(f"{event['type']} came without {kind}_START")
        if (draft := self._open[kind][part_id]) is None or not text:
            return ()
        self._count(text)
        draft.pieces.append(text)
        if kind == "TEXT_MESSAGE":
            return (Text(part_id, text),)
        return (CallArgs(part_id, text) if kind == "TOOL_CALL" else Thought(text),)

    def _count(self, text: str) -> None:
        self._length += len(text)
        if self._length > CHARACTERS:
            raise flood(f"more than {CHARACTERS:,} characters")

    def _end(self, kind: str, event: Json) -> Items:
        part_id = _name(event, "toolCallId" if kind == "TOOL_CALL" else "messageId")
        if part_id not in self._open[kind]:
            raise broken(f"{kind}_END came without {kind}_START")
        del self._open[kind][part_id]
        return ()

    def _chunk(self, kind: str, event: Json) -> Items:
        """A chunk stands for a start, a piece and an end. One without an id continues the one before it."""
        key = "toolCallId" if kind == "TOOL_CALL" else "messageId"
        current = self._chunked.get(kind)
        event = event | {
            key: _optional(event, key, str) or current,
            "delta": _optional(event, "delta", str) or "",
        }
        started: Items = ()
        if current is None or event[key] != current:
            self._open[kind].pop(current or "", None)
            started = self._start(kind, event)
            self._chunked[kind] = event[key]
        elif (draft := self._open[kind].get(current)) and any(
            event.get(given) not in (None, draft.fields.get(known)) for given, known in _FIXED
        ):
            raise broken("the chunks of one part disagree on its role or its tool")
        return (*started, *self._piece(kind, event))

    def _result(self, _: str, event: Json) -> Items:
        call_id, text = _name(event, "toolCallId"), transcript.text_in(event.get("content"))
        if call_id in self._results or not (call_id in self._calls or call_id in self._awaited):
            return ()
        self._count(text)
        message_id = _name(event, "messageId")
        # Some remotes give one id to several results, or to a result and its call's message.
        draft = self._message(new_id("msg") if message_id in self._messages else message_id, "tool")
        draft.fields |= {"toolCallId": call_id, "content": text}
        self._results.add(call_id)
        return (CallResult(call_id, text, event),)

    def _encrypted(self, _: str, event: Json) -> Items:
        drafts = self._calls if event.get("subtype") == "tool-call" else self._messages
        if draft := drafts.get(_required(event, "entityId", str)):
            draft.fields["encryptedValue"] = value = _required(event, "encryptedValue", str)
            self._count(value)
        return ()

    def _messages_snapshot(self, _: str, event: Json) -> Items:
        self.snapshot = transcript.from_snapshot(_required(event, "messages", list))
        for message in self.snapshot:
            if calls := message.get("toolCalls"):
                message["toolCalls"] = [
                    c for c in calls if c["function"]["name"] not in self._dialect.bookkeeping
                ]
        self._after_snapshot = {
            key
            for key, draft in self._messages.items()
            if any(key in parts for parts in self._open.values())
            or any(call.fields["id"] in self._open["TOOL_CALL"] for call in draft.calls)
        }
        return ()

    def _state_snapshot(self, _: str, event: Json) -> Items:
        return (StateChange(event["snapshot"]),) if isinstance(event.get("snapshot"), dict) else ()

    def _state_delta(self, _: str, event: Json) -> Items:
        return (StateChange(_required(event, "delta", list)),)

    def history(self) -> list[Json]:
        """The whole history as the remote now has it. What was sent of users' messages stays as it was sent."""
        sent = {message["id"]: message for message in self._sent}
        known = sent if self.snapshot is None else {message["id"]: message for message in self.snapshot}
        known = known | {key: sent[key] for key in known.keys() & sent.keys() if sent[key]["role"] == "user"}
        for key, draft in self._messages.items():
            if key in self._after_snapshot:
                message = _whole(draft, known.get(key, {}))
                known[key if message else new_id("msg")] = message or _whole(draft, {})
        return transcript.in_order(list(known.values()))

    def unstreamed(self) -> Iterator[Item]:
        """What only the last snapshot tells of: a declined call's result, or an answer that was not streamed."""
        old = {message["id"] for message in self._sent}
        answered = {message.get("toolCallId") for message in self._sent}
        said = {"".join(draft.pieces) for draft in self._messages.values()}
        # Some remotes give the whole history new ids, so nothing before the user's last message counts as new.
        latest = takewhile(lambda message: message["role"] != "user", reversed(self.snapshot or ()))
        new = [message for message in latest if message["id"] not in old][::-1]
        if len(new) > 2 * PARTS:
            raise flood(f"more than {PARTS:,} messages")
        for message in new:
            text = transcript.text_in(message.get("content"))
            if message["role"] == "assistant":
                if text and text not in said and not self._messages.get(message["id"], _Draft({})).pieces:
                    yield Text(message["id"], text)
                for call in message.get("toolCalls", ()):
                    if not any(call["id"] in ids for ids in (self._calls, self._awaited, answered)):
                        self._call(call["id"], name := _name(call["function"], "name"))
                        yield CallStart(call["id"], name)
                        yield CallArgs(call["id"], call["function"]["arguments"])
            elif message["role"] == "tool" and message["toolCallId"] not in self._results:
                self._results.add(message["toolCallId"])
                yield CallResult(message["toolCallId"], text, message)

    def arguments(self, call_id: str) -> str:
        """As far as they have been streamed."""
        return clean_text("".join(self._calls[call_id].pieces)) if call_id in self._calls else ""


def _whole(draft: _Draft, before: Json) -> Json:
    """The draft laid over the message that had its id. Empty if that is a message of another role."""
    if before.get("role") not in (None, draft.fields["role"]):
        return {}
    calls = {call["id"]: call for call in before.get("toolCalls", ())}
    for call in draft.calls:
        if call.pieces or call.fields["id"] not in calls:
            made = transcript.call(
                call.fields["id"], call.fields["name"], clean_text("".join(call.pieces)) or "{}"
            )
            calls[call.fields["id"]] = made | {
                key: value for key, value in call.fields.items() if key != "name"
            }
    text = clean_text("".join(draft.pieces))
    content = {"content": text} if text or draft.fields["role"] == "reasoning" else {}
    return before | draft.fields | content | ({"toolCalls": list(calls.values())} if calls else {})


def _cleaned(event: Json) -> Json:
    try:
        return clean({key: value for key, value in event.items() if key != "rawEvent"})
    except ValueError:
        raise broken(f"{event['type']} is nested too deeply") from None


def _optional(event: Json, name: str, kind: type[T]) -> T | None:
    return None if event.get(name) is None else _required(event, name, kind)


def _required(event: Json, name: str, kind: type[T], where: str | None = None) -> T:
    if not isinstance(value := event.get(name), kind):
        raise broken(
            f"`{name}` is missing or of the wrong type in {where or event.get('type', 'a snapshot')}"
        )
    return value


def _name(event: Json, name: str) -> str:
    if not 0 < len(value := _required(event, name, str)) <= NAME_LENGTH:
        raise broken(f"`{name}` must have 1 to {NAME_LENGTH} characters")
    return value


_HANDLERS: dict[str, Callable[[Reader, str, Json], Items]] = {
    "RUN_STARTED": Reader._run_started,
    "RUN_FINISHED": Reader._run_finished,
    "RUN_ERROR": Reader._run_error,
    "REASONING_MESSAGE_CONTENT": Reader._piece,
    "REASONING_ENCRYPTED_VALUE": Reader._encrypted,
    "TOOL_CALL_ARGS": Reader._piece,
    "TOOL_CALL_RESULT": Reader._result,
    "MESSAGES_SNAPSHOT": Reader._messages_snapshot,
    "STATE_SNAPSHOT": Reader._state_snapshot,
    "STATE_DELTA": Reader._state_delta,
} | {
    f"{kind}_{edge}": handle
    for kind in ("TEXT_MESSAGE", "REASONING_MESSAGE", "TOOL_CALL")
    for edge, handle in (("START", Reader._start), ("END", Reader._end), ("CHUNK", Reader._chunk))
}
