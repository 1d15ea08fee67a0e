"""A history as a remote agent knows it: AG-UI messages under the remote's own ids."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from agui_server.core.base.text import Json
from agui_server.runtime.responders.remote.errors import broken

_ROLES = ("user", "assistant", "tool", "reasoning", "system", "developer")


def call(call_id: str, name: str, arguments: str) -> Json:
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


def calls_in(messages: Iterable[Json]) -> Iterator[Json]:
    for message in messages:
        yield from message.get("toolCalls", ())


def text_in(content: Any) -> str:
    """The text of a remote's message or result, which is a string or a list of parts."""
    if isinstance(content, list):
        parts = (part for part in content if isinstance(part, dict))
        return "\n".join(str(part.get("text", f"[{part.get('type')} left out]")) for part in parts)
    if not isinstance(content, str | None):
        raise broken("a message's `content` is neither text nor a list of parts")
    return content or ""


def from_snapshot(given: list[Any]) -> list[Json]:
    """A snapshot's messages, checked. Activities and unknown roles are left out, since remotes fail on them."""
    if not all(isinstance(message, dict) and isinstance(message.get("id"), str) for message in given):
        raise broken("a snapshot holds a message without an `id`")
    return [_checked(message) for message in given if message.get("role") in _ROLES]


def _checked(message: Json) -> Json:
    message = {key: value for key, value in message.items() if value is not None}
    text_in(message.get("content"))
    if message["role"] == "tool" and not isinstance(message.get("toolCallId"), str):
        raise broken("a snapshot holds a result without a `toolCallId`")
    calls = message.get("toolCalls", [])
    if not (isinstance(calls, list) and all(map(_is_call, calls))):
        raise broken("a snapshot holds a call without an id, a name or arguments")
    return message


def _is_call(given: Any) -> bool:
    function = given.get("function") if isinstance(given, dict) else None
    return isinstance(function, dict) and all(
        isinstance(each, str) for each in (given.get("id"), function.get("name"), function.get("arguments"))
    )


def in_order(messages: Sequence[Json]) -> list[Json]:
    """Each call's first result directly after its message, as models demand. Other results and empty answers go."""
    groups: list[list[Json]] = []
    waiting: dict[str, list[Json]] = {}
    for message in messages:
        if message["role"] == "tool":
            waiting.pop(message["toolCallId"], []).append(message)
        elif message["role"] != "assistant" or message.get("content") or message.get("toolCalls"):
            groups.append([{key: value for key, value in message.items() if value or key != "toolCalls"}])
            waiting |= {each["id"]: groups[-1] for each in message.get("toolCalls", ())}
    return [message for group in groups for message in group]


def unanswered(messages: Iterable[Json]) -> set[str]:
    """The ids of the calls that have no result."""
    waiting: set[str] = set()
    for message in messages:
        waiting.discard(message.get("toolCallId", ""))
        waiting.update(each["id"] for each in message.get("toolCalls", ()))
    return waiting
