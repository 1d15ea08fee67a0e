"""The tools that an MCP client is offered, and what its model is told about the gate."""

from collections.abc import Iterable

from mcp import types

from agui_server.core.base.text import Json
from agui_server.core.calls.direct import REPEAT, STATUS, WITHDRAW
from agui_server.core.calls.tool import Tool

_INSTRUCTIONS = (
    "Some of these tools need a person's approval. Such a call answers that it is pending, with a link: give the user "
    f"that link. It runs by itself once it is approved. Use {STATUS}, or make the same call again, to get its result. "
    f"Neither runs it twice. To do the same thing a second time on purpose, use {REPEAT}."
)
REASON = "approval_reason"
_REASON = {
    "type": "string",
    "description": "Why you make this call, for the person who may have to approve it.",
}
_CALL_ID = {"call_id": {"type": "string", "description": "The id in the call's earlier result."}}


def _gate_tool(name: str, description: str, more: Json, *, read_only: bool = False) -> types.Tool:
    return types.Tool(
        name=name,
        description=description,
        input_schema={"type": "object", "properties": _CALL_ID | more, "required": ["call_id"]},
        annotations=types.ToolAnnotations(read_only_hint=read_only, idempotent_hint=True),
    )


_GATE_TOOLS = [
    _gate_tool(
        STATUS, "Wait a moment for a pending call, and get its result. It runs nothing.", {}, read_only=True
    ),
    _gate_tool(WITHDRAW, "Withdraw a pending call that has not started, so that it never runs.", {}),
    _gate_tool(
        REPEAT,
        "Make a call that has ended a second time, with the same arguments. Use it only if a second effect is "
        "wanted. It needs its own approval. For a third time, name the second call.",
        {REASON: _REASON},
    ),
]


def instructions(tools: Iterable[Tool]) -> str:
    """Ours, and then those of the MCP servers behind the gate."""
    return "\n\n".join(filter(None, dict.fromkeys([_INSTRUCTIONS, *(tool.guidance for tool in tools)])))


def takes_reason(tool: Tool) -> bool:
    return not tool.read_only and REASON not in tool.parameters.get("properties", {})


def listed(tools: Iterable[Tool]) -> list[types.Tool]:
    """No tool has an output schema, because clients would refuse a "pending" that does not fit it."""
    return [*map(_described, tools), *_GATE_TOOLS]


def _described(tool: Tool) -> types.Tool:
    schema = tool.parameters
    if takes_reason(tool):
        schema = schema | {"properties": schema.get("properties", {}) | {REASON: _REASON}}
    hints = types.ToolAnnotations(read_only_hint=tool.reads)
    return types.Tool(name=tool.name, description=tool.description, input_schema=schema, annotations=hints)
