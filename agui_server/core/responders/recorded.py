"""A request as it may be recorded: a marker stands for each private result, and for each file's bytes."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from agui_server.core.base.text import Json
from agui_server.core.calls import background
from agui_server.core.responders import model, prompt

PRIVATE_RESULT = "[not recorded: a private result]"
MAY_QUOTE = "[not recorded: it may quote a private result]"

Format = Literal["chat", "responses", "anthropic", "gemini", "litellm", "model", "ag-ui"]


class Outgoing(NamedTuple):
    """A request that is about to be sent."""

    model: str
    format: Format
    write: Callable[[Collection[str]], str]
    """Gives its JSON text with the markers. It takes the names of the tools whose results are private in the thread."""


def file_marker(media_type: str, size: int) -> str:
    return f"[not recorded: {media_type}, {size:,} bytes]"


def public(request: model.ModelRequest, summary: str | None, *, summarises: bool) -> model.ModelRequest:
    """The request without its private results, and without the `summary` that may retell them."""
    if summarises:
        return replace(request, messages=[model.UserMessage(MAY_QUOTE)])
    messages = [
        each
        if isinstance(each, model.AssistantMessage) or not each.private
        else replace(each, text=PRIVATE_RESULT, media=())
        for each in request.messages
    ]
    instructions = request.instructions
    if summary:
        instructions = instructions.replace(prompt.summary_part(summary), prompt.summary_part(MAY_QUOTE))
    return replace(request, instructions=instructions, messages=messages)


def as_json(request: model.ModelRequest) -> Json:
    """What a `Model` of the developer's own is given."""
    tools = [
        {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
        for tool in request.tools
    ]
    fields = {
        "instructions": request.instructions,
        "messages": [_message(each) for each in request.messages],
        "tools": tools,
        "force_tool": request.force_tool,
        "output_schema": request.output_schema,
    }
    return {name: value for name, value in fields.items() if value is not None}


def _message(message: model.ModelMessage) -> Json:
    if isinstance(message, model.AssistantMessage):
        calls = [{"id": call.id, "name": call.name, "arguments": call.arguments} for call in message.calls]
        more = {"calls": calls, "replay": message.replay}
        return {"role": "assistant", "text": message.text} | {key: each for key, each in more.items() if each}
    about: Json = {"role": "user"}
    if isinstance(message, model.ToolResult):
        about = {"role": "tool", "call_id": message.call_id, "name": message.name}
    media = [file_marker(each.media_type, len(each.data)) for each in message.media]
    return about | {"text": message.text} | ({"media": media} if media else {})


def public_input(body: Json, private: Collection[str]) -> Json:
    """The same for a remote agent's `RunAgentInput`. Its ids are the remote's, so a result is known by its tool."""
    messages: Sequence[Json] = body["messages"]
    hidden = {
        call["id"]
        for message in messages
        for call in message.get("toolCalls", ())
        if call["function"]["name"] in private
    }
    outcomes = tuple(f"{background.OUTCOME_OF}{name} with " for name in private)

    def shown(message: Json) -> Json:
        content = message.get("content")
        parts = content if isinstance(content, list) else [{"text": content}]
        texts = (str(part.get("text")) for part in parts if isinstance(part, dict))
        if message.get("toolCallId") in hidden or any(text.startswith(outcomes) for text in texts):
            kept = {key: message[key] for key in ("id", "role", "toolCallId") if key in message}
            return kept | {"content": PRIVATE_RESULT}
        return message | {"content": list(map(_without_bytes, content))} if parts is content else message

    return body | {"messages": [shown(message) for message in messages]}


def _without_bytes(part: Any) -> Any:
    def marker(holder: Json, key: str) -> Json:
        size = len(str(holder[key]).rstrip("=")) * 3 // 4
        return holder | {key: file_marker(str(holder.get("mimeType")), size)}

    if not isinstance(part, dict):
        return part
    if isinstance(source := part.get("source"), dict) and source.get("type") == "data" and "value" in source:
        return part | {"source": marker(source, "value")}
    return marker(part, "data") if part.get("type") == "binary" and "data" in part else part
