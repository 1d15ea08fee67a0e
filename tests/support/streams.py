"""Checks a stream against the protocol's models and ordering rules, and folds it as a stock client does."""

import json
from copy import deepcopy

import jsonpatch
from ag_ui import core as agui
from pydantic import TypeAdapter

EVENT = TypeAdapter(agui.Event)
PARTS = ("TEXT_MESSAGE", "REASONING_MESSAGE", "REASONING", "TOOL_CALL")


def parse_block(block):
    """One SSE block as (id, event), or None for a comment."""
    assert not set(block) & set("\r\x85\u2028\u2029"), "some line readers split on this"
    lines = [line.split(": ", 1) for line in block.split("\n") if not line.startswith(":")]
    if not lines:
        return None
    fields = dict(lines)
    assert len(fields) == len(lines)
    assert fields.keys() <= {"id", "data"}
    return (int(fields["id"]) if "id" in fields else None), json.loads(fields["data"])


def parse(text):
    """The checked events of a whole stream."""
    assert text.endswith("\n\n"), text[-200:]
    return check([found[1] for block in text[:-2].split("\n\n") if (found := parse_block(block))])


def check(events):
    checker = Checker()
    for event in events:
        checker.see(event)
    assert events
    assert not checker.running, "the stream ends inside a run"
    return events


class Checker:
    def __init__(self):
        self.running = False
        self.open = set()
        self.has_state = False
        self.subagents = set()

    def see(self, event):
        known = EVENT.validate_python(event, extra="forbid")
        assert known.model_dump(mode="json", by_alias=True) == event, "a null, or a field in the wrong case"
        kind = event["type"]
        if kind == "RUN_STARTED":
            assert not self.running
            assert event["protocolVersion"] == "1.0"
            self.running, self.open, self.has_state = event["runId"], set(), False
            self.subagents = set()
            return
        assert self.running, f"{kind} outside a run"
        if kind in ("RUN_FINISHED", "RUN_ERROR"):
            if kind == "RUN_FINISHED":
                assert not self.open
                assert event["runId"] == self.running
            self.running = False
        self.has_state |= kind == "STATE_SNAPSHOT"
        assert self.has_state or kind != "STATE_DELTA"
        self._see_part(event)
        self._see_subagent(event)

    def _see_subagent(self, event):
        if (name := event.get("subagentRunId")) is None:
            return
        if event["type"] == "SUBAGENT_STARTED":
            assert name not in self.subagents
            assert event.get("parentSubagentRunId") in (None, *self.subagents)
            self.subagents.add(name)
            self.open.add(("SUBAGENT", name))
        assert ("SUBAGENT", name) in self.open, event
        if event["type"] in ("SUBAGENT_FINISHED", "SUBAGENT_ERROR"):
            self.open.remove(("SUBAGENT", name))

    def _see_part(self, event):
        name, _, edge = event["type"].rpartition("_")
        if name not in PARTS or edge == "RESULT":
            return
        part = (name, event.get("toolCallId") or event["messageId"])
        assert (part in self.open) == (edge != "START"), event
        if edge == "START":
            assert name != "TOOL_CALL" or event["parentMessageId"]
            self.open.add(part)
        elif edge == "END":
            self.open.remove(part)
        else:
            assert event["delta"]


class Transcript:
    """The messages and state that a stock client holds after the events that it was given."""

    def __init__(self, messages=(), state=None):
        self.messages = deepcopy(list(messages))
        self.state = state or {}

    def apply(self, events):
        for event in deepcopy(events):
            getattr(self, f"_{event['type'].lower()}", lambda _: None)(event)
        return self

    def _find(self, message_id, **blank):
        found = next((message for message in self.messages if message["id"] == message_id), None)
        if found is None:
            self.messages.append(found := {"id": message_id, **blank})
        return found

    def _run_started(self, event):
        for message in event.get("input", {}).get("messages", ()):
            self._find(message["id"], **message)

    def _text_message_start(self, event):
        self._find(event["messageId"], role=event["role"], content="")

    def _text_message_content(self, event):
        message = self._find(event["messageId"])
        message["content"] = message.get("content", "") + event["delta"]

    _reasoning_message_start = _text_message_start
    _reasoning_message_content = _text_message_content

    def _text_message_end(self, event):
        if "metadata" in event:
            self._find(event["messageId"])["metadata"] = event["metadata"]

    def _tool_call_start(self, event):
        function = {"name": event["toolCallName"], "arguments": ""}
        calls = self._find(event["parentMessageId"], role="assistant").setdefault("toolCalls", [])
        calls.append({"id": event["toolCallId"], "type": "function", "function": function})

    def _owner(self, call_id):
        for index, message in enumerate(self.messages):
            for call in message.get("toolCalls", ()):
                if call["id"] == call_id:
                    return index, call
        return len(self.messages) - 1, None

    def _tool_call_args(self, event):
        self._owner(event["toolCallId"])[1]["function"]["arguments"] += event["delta"]

    def _tool_call_end(self, event):
        if "metadata" in event:
            self._owner(event["toolCallId"])[1]["metadata"] = event["metadata"]

    def _tool_call_result(self, event):
        index = self._owner(event["toolCallId"])[0] + 1
        while index < len(self.messages) and self.messages[index]["role"] in ("tool", "activity"):
            index += 1
        fields = {name: event[name] for name in ("toolCallId", "content", "metadata")}
        if all(message["id"] != event["messageId"] for message in self.messages):
            self.messages.insert(index, {"id": event["messageId"], "role": "tool", **fields})

    def _activity_snapshot(self, event):
        message = self._find(event["messageId"], role="activity")
        message.update(activityType=event["activityType"], content=event["content"])

    def _activity_delta(self, event):
        message = self._find(event["messageId"])
        message["content"] = jsonpatch.apply_patch(message["content"], event["patch"])

    def _messages_snapshot(self, event):
        given = {message["id"]: message for message in event["messages"]}
        assert len(given) == len(event["messages"]), "a snapshot repeats an id"
        keeps_reasoning = all(message["role"] != "reasoning" for message in given.values())
        kept = [
            m for m in self.messages if m["id"] in given or (keeps_reasoning and m["role"] == "reasoning")
        ]
        self.messages = [given.pop(message["id"], message) for message in kept]
        self.messages += given.values()

    def _state_snapshot(self, event):
        self.state = event["snapshot"]

    def _state_delta(self, event):
        self.state = jsonpatch.apply_patch(self.state, event["delta"])
