"""Validates AG-UI's run input, and translates it into the runtime's request."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

from ag_ui import core as agui
from pydantic import AliasChoices, BaseModel, BeforeValidator, Field

from agui_server.core.base import tenants
from agui_server.core.base.errors import BadRequest
from agui_server.core.base.request import Answer, RunRequest
from agui_server.core.base.text import Json
from agui_server.core.runs.tree import SPOKEN

Id = Annotated[str, Field(min_length=1, max_length=256)]
THREAD_ID = r"^[^/\x00-\x1f\x7f]{1,256}$"
ThreadId = Annotated[str, Field(pattern=THREAD_ID)]

_APPLICATION = ("system", "developer")
_ROLES = (*SPOKEN, *_APPLICATION, "activity", "reasoning")
_PARTS = ("text", "image", "audio", "video", "document")
_LONG_LIST = 100

T = TypeVar("T")
Items = Annotated[list[T], Field(fail_fast=True)]
"""A list in a request. Validation stops at its first bad item, since a million errors would exhaust the memory."""


class _MessageLists(BaseModel):
    """The lists inside a message. AG-UI's own models would collect an error for every bad item in them."""

    content: Items[agui.ContentPart] = []
    tool_calls: Items[agui.ToolCall] = Field([], validation_alias=AliasChoices("toolCalls", "tool_calls"))


def _prepare_message(message: Any) -> Any:
    """Convert or drop content from other versions of the protocol, and check long lists before AG-UI's model does."""
    if isinstance(message, dict):
        if isinstance(parts := message.get("content"), list):
            message["content"] = [part for part in map(_current_form, parts) if part is not None]
        if any(isinstance(value, list) and len(value) > _LONG_LIST for value in message.values()):
            _MessageLists.model_validate(
                {key: value for key, value in message.items() if isinstance(value, list)}
            )
    return message


def _without_unknown_roles(messages: Any) -> Any:
    """Leave out messages whose role comes from a later version of the protocol. They must not fail a run."""
    if not isinstance(messages, list):
        return messages
    roles = (message.get("role") if isinstance(message, dict) else None for message in messages)
    return [m for m, role in zip(messages, roles, strict=True) if not isinstance(role, str) or role in _ROLES]


class RunInput(agui.RunAgentInput):
    """AG-UI's RunAgentInput."""

    thread_id: ThreadId
    run_id: Id
    state: Any = None
    messages: Annotated[
        Items[Annotated[agui.Message, BeforeValidator(_prepare_message)]],
        BeforeValidator(_without_unknown_roles),
    ]
    tools: Items[agui.Tool] | None = None
    context: Items[agui.Context] | None = None
    resume: Items[agui.ResumeEntry] | None = Field(None, max_length=1000)


def with_media_type(part: Any) -> Any:
    """Give inline data an empty media type if it has none. AG-UI requires one, but we detect it from the bytes."""
    source = part.get("source") if isinstance(part, dict) else None
    if isinstance(source, dict) and source.get("type") == "data" and source.get("mimeType") is None:
        source.pop("mime_type", None)
        source["mimeType"] = ""
    return part


def _current_form(part: Any) -> Any:
    kind = part.get("type") if isinstance(part, dict) else None
    if kind == "binary" and isinstance(part.get("data"), str):
        media_type = str(part.get("mimeType", ""))
        return {
            "type": "image" if media_type.startswith("image/") else "document",
            "source": {"type": "data", "value": part["data"], "mimeType": media_type},
            "metadata": {"filename": part.get("filename")},
        }
    return None if isinstance(kind, str) and kind not in _PARTS else with_media_type(part)


def to_request(agent: str, given: RunInput) -> RunRequest:
    messages: dict[str, Json] = {}
    for message in given.messages:
        if len(message.id) > 512:
            raise BadRequest("A message's id may have at most 512 characters.", code="invalid_request")
        if message.role in SPOKEN or message.role in _APPLICATION:
            messages.setdefault(message.id, message.model_dump(by_alias=True))
    setup = setup_of(given.tools or [], given.context or [], given.forwarded_props or {})
    setup["preamble"] = [message for message in messages.values() if message["role"] in _APPLICATION]
    # A resume, or a request with no protocol version, omits unchanged parts. An empty part must not clear them.
    if given.resume or not given.protocol_version:
        setup = {
            key: value for key, value in setup.items() if value or (key != "preamble" and not given.resume)
        }
    return RunRequest(
        thread_id=given.thread_id,
        run_id=given.run_id,
        via="agui",
        agent=agent,
        messages=[message for message in messages.values() if _is_spoken(message)],
        answers=answers_of(given.resume),
        state=given.state,
        setup=setup,
        legacy=given.protocol_version is None,
    )


def _is_spoken(message: Json) -> bool:
    if message["role"] == "assistant":
        return bool(message.get("content") or message.get("toolCalls"))
    return message["role"] in SPOKEN


def setup_of(
    tools: Sequence[agui.Tool] | None, context: Sequence[agui.Context] | None, forwarded_props: Any
) -> Json:
    """The thread's set-up (front-end tools, context and forwarded props), with only the parts that were given."""
    setup: Json = {} if forwarded_props is None else {"forwardedProps": forwarded_props}
    if tools is not None:
        setup["tools"] = [tool.model_dump(include={"name", "description", "parameters"}) for tool in tools]
    if context is not None:
        setup["context"] = [entry.model_dump(include={"description", "value"}) for entry in context]
    return setup


def answers_of(entries: Sequence[agui.ResumeEntry] | None) -> tuple[Answer, ...]:
    return tuple(Answer(entry.interrupt_id, entry.status, entry.payload) for entry in entries or ())


def check_thread_id(thread_id: str) -> str:
    if not re.fullmatch(THREAD_ID, tenants.bare(thread_id)):
        raise BadRequest("A thread's id has 1 to 256 characters, with no '/' or control character.")
    return thread_id
