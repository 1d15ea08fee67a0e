"""Reads an MCP server's list of tools. One odd tool costs no other its place."""

from collections.abc import Awaitable, Callable
from typing import Any

import mcp
from mcp import types

from agui_server.core.base.errors import ToolError
from agui_server.core.base.text import Json

MOST_PAGES = 100
_USED = {"name": str, "title": str, "description": str, "execution": dict, "_meta": dict}

Offered = dict[str, types.Tool]


async def list_tools(client: mcp.Client) -> Offered:
    offered: Offered = {}
    cursor = None
    for _ in range(MOST_PAGES):
        try:
            page = await client.list_tools(cursor=cursor)
        except mcp.MCPError as error:
            if cursor == "" and error.code == types.INVALID_PARAMS:
                return offered
            raise
        offered |= {tool.name: tool for tool in page.tools}
        # An empty cursor is a cursor. A server that means "no more" by it refuses it, or gives it again.
        if (
            page.next_cursor is None
            or page.next_cursor == cursor
            or (cursor == "" and _is_repeat(page, offered))
        ):
            return offered
        cursor = page.next_cursor
    raise ToolError(f"its list of tools has more than {MOST_PAGES} pages")


def _is_repeat(page: types.ListToolsResult, offered: Offered) -> bool:
    """Whether this is the first page once more."""
    return bool(page.tools) and page.tools[0].name == next(iter(offered))


def why_unusable(tool: types.Tool) -> str | None:
    """Why no model should be offered this tool, if so."""
    ui = (tool.meta or {}).get("ui")
    visibility = ui.get("visibility") if isinstance(ui, dict) else None
    if isinstance(visibility, list) and "model" not in visibility:
        return "it is only for the server's own user interface"
    if tool.execution and tool.execution.task_support == "required":
        return "it runs only as an MCP task"
    return None


async def mend_lists(message: Any, send: Callable[[Any], Awaitable[Json]]) -> Json:
    """Middleware for the SDK, which refuses a whole list if one tool in it breaks the specification."""
    result = await send(message)
    if message.method != "tools/list" or not isinstance(result.get("tools"), list):
        return result
    return result | {"tools": [_mended(tool) for tool in result["tools"] if _has_name(tool)]}


def _has_name(tool: object) -> bool:
    return isinstance(tool, dict) and isinstance(tool.get("name"), str)


def _mended(tool: Json) -> Json:
    """Only the parts that are used, with a schema in the form that the SDK demands."""
    given = tool.get("inputSchema")
    schema = (
        {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else {}
    )
    properties, required = schema.get("properties", {}), schema.get("required", [])
    fits = (
        isinstance(properties, dict)
        and all(isinstance(each, dict) for each in properties.values())
        and isinstance(required, list)
        and all(isinstance(each, str) for each in required)
    )
    # One level down the SDK checks nothing, and our own check of the schema finds what is wrong with it.
    schema = (schema if fits else {"allOf": [schema]}) | {"type": "object"}
    used = {key: tool[key] for key, kind in _USED.items() if isinstance(tool.get(key), kind)}
    # The MCP gateway needs this hint to tell a read, which must be fresh, from a write, which is replayed.
    if isinstance(hints := tool.get("annotations"), dict) and isinstance(hints.get("readOnlyHint"), bool):
        used["annotations"] = {"readOnlyHint": hints["readOnlyHint"]}
    return used | {"inputSchema": schema}
