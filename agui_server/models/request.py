"""A history as chat-completion messages that the provider will accept, whatever the history holds."""

import re
from collections.abc import Collection, Sequence

from pydantic_core import from_json

from agui_server.core.base.text import Json, digest
from agui_server.core.responders.model import (
    AssistantMessage,
    ModelCall,
    ModelMessage,
    ModelRequest,
    ToolResult,
    UserMessage,
)
from agui_server.models.media import media_part
from agui_server.models.target import Target

# Providers refuse empty content, and many chat templates insist that the user and the assistant take turns.
NO_MESSAGE = "(no message)"
NO_RESULT = "(no output)"
CONTINUE = "Continue."

_TAKE_CALLS_WITHOUT_TOOLS = ("openai", "hosted_vllm", "azure")


def build_request(request: ModelRequest, target: Target, without: Collection[str] = ()) -> Json:
    """The body's `messages`, `tools` and `tool_choice`. `without` names what the provider has refused."""
    history = request.messages
    if not request.tools and target.provider not in _TAKE_CALLS_WITHOUT_TOOLS:
        history = [_as_prose(message) for message in history]
    messages = _Messages(target, without).build(history)
    if request.instructions.strip():
        messages.insert(0, {"role": "system", "content": request.instructions})
    body: Json = {"messages": messages}
    # Some servers ignore a named `tool_choice`, so a forced tool is also the only one on offer.
    forced = [tool for tool in request.tools if tool.name == request.force_tool]
    if request.tools:
        body["tools"] = [
            {
                "type": "function",
                "function": {
                    "name": tool.name,
                    "description": tool.description or tool.name,
                    "parameters": {"type": "object", "properties": {}, **tool.parameters},
                    # Left to itself, OpenAI's Responses API makes every parameter required.
                    **({"strict": False} if target.provider == "openai" and not target.direct else {}),
                },
            }
            for tool in forced or request.tools
        ]
    if forced and "tool_choice" not in without:
        body["tool_choice"] = {"type": "function", "function": {"name": request.force_tool}}
    return body


def _as_prose(message: ModelMessage) -> ModelMessage:
    if isinstance(message, ToolResult):
        return UserMessage(f"[The tool {message.name} returned: {message.text}]")
    if isinstance(message, AssistantMessage) and message.calls:
        calls = [f"[I called the tool {call.name} with {call.arguments}]" for call in message.calls]
        return AssistantMessage("\n".join([message.text, *calls]).strip())
    return message


class _Messages:
    def __init__(self, target: Target, without: Collection[str]) -> None:
        self._target = target
        self._issuer = target.issuer
        self._without = without
        self._mistral = bool(re.search("stral|mixtral", target.label, re.IGNORECASE))
        self._messages: list[Json] = []
        self._used_ids: set[str] = set()
        self._unanswered: list[str] = []

    def build(self, history: Sequence[ModelMessage]) -> list[Json]:
        for message in history:
            if isinstance(message, UserMessage):
                self._user(message)
            elif isinstance(message, AssistantMessage):
                self._assistant(message)
            elif self._unanswered:
                # Matched by position, because the ids in an imported history may repeat.
                text = message.text if message.text.strip() else NO_RESULT
                self._add("tool", text, tool_call_id=self._unanswered.pop(0))
        if self._last_role() in (None, "assistant"):
            self._add("user", CONTINUE if self._messages else NO_MESSAGE)
        for entry in self._messages:
            if entry["role"] == "user" and isinstance(entry["content"], list):
                entry["content"] = _user_content(entry["content"])
        return self._messages

    def _last_role(self) -> str | None:
        return self._messages[-1]["role"] if self._messages else None

    def _add(self, role: str, content: object, **fields: object) -> None:
        self._messages.append({"role": role, "content": content, **fields})

    def _user(self, message: UserMessage) -> None:
        parts: list[Json] = [{"type": "text", "text": message.text}] if message.text.strip() else []
        parts += [media_part(media, self._target, skip="media" in self._without) for media in message.media]
        if self._last_role() == "user":
            self._messages[-1]["content"] += parts
            return
        if self._last_role() == "tool" and self._mistral:
            self._add("assistant", NO_MESSAGE)
        self._add("user", parts)

    def _assistant(self, message: AssistantMessage) -> None:
        text = message.text if message.text.strip() else None
        if text is None and not message.calls:
            return
        if self._last_role() in (None, "assistant"):
            self._add("user", NO_MESSAGE)
        replay = message.replay if message.replay and message.replay.get("issuer") == self._issuer else {}
        fields = {name: kept for name, kept in replay.get("message", {}).items() if name not in self._without}
        if message.calls:
            issued = replay.get("calls", [])
            if len(issued) != len(message.calls):
                issued = [{}] * len(message.calls)
            fields["tool_calls"] = [self._call(*pair) for pair in zip(message.calls, issued, strict=True)]
            self._unanswered = [call["id"] for call in fields["tool_calls"]]
            if "deepseek" in self._target.label.lower() and "reasoning_content" not in self._without:
                # DeepSeek wants the field on every turn with calls, also those that another model wrote.
                fields.setdefault("reasoning_content", "")
        self._add("assistant", text, **fields)

    def _call(self, call: ModelCall, issued: Json) -> Json:
        function = {
            "name": re.sub(r"[^\w-]", "_", call.name, flags=re.ASCII)[:64] or "unnamed",
            "arguments": call.arguments if is_json_object(call.arguments) else "{}",
        }
        return {**issued, "id": self._id(call.id, issued.get("id")), "type": "function", "function": function}

    def _id(self, ours: str, issued: str | None) -> str:
        valid = r"[A-Za-z0-9]{9}" if self._mistral else r"[A-Za-z0-9_-]{1,40}"
        chosen = issued or (ours if re.fullmatch(valid, ours) else None)
        while chosen is None or chosen in self._used_ids:
            chosen = digest([chosen or ours, len(self._used_ids)])[:9]
        self._used_ids.add(chosen)
        return chosen


def _user_content(parts: list[Json]) -> str | list[Json]:
    text = "\n\n".join(part["text"] for part in parts if part["type"] == "text")
    if files := [part for part in parts if part["type"] != "text"]:
        return [{"type": "text", "text": text or "See the attached file."}, *files]
    return text or NO_MESSAGE


def is_json_object(text: str) -> bool:
    try:
        return isinstance(from_json(text, allow_inf_nan=False), dict)
    except (ValueError, TypeError):
        return False
