"""The MCP gateway: an agent's tools over streamable HTTP. The SDK is imported at the first request."""

import asyncio
from importlib import import_module
from typing import Literal

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response

from agui_server.api import bodies
from agui_server.api.routing import Routes
from agui_server.core.base.extras import require_extra
from agui_server.core.base.text import Json
from agui_server.core.base.user import User
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.runs import direct

route = Routes()

BODY_BYTES = 8 * 2**20


class McpMessage(BaseModel):
    """A request as the server reads any JSON. The SDK's own reading rounds long decimals, and allows NaN."""

    jsonrpc: Literal["2.0"]
    params: Json | None = None


@route("POST", "/agents/{agent}/mcp", produces="application/json")
async def serve_mcp(rt: Runtime, user: User, agent: str, request: Request) -> Response:
    """Use the agent's tools from an MCP client, over streamable HTTP. Each call goes through the gate."""
    served = direct.open_agent(rt, user, agent)
    body = await bodies.read_bytes(request, BODY_BYTES)
    message = await bodies.parse(body, McpMessage)
    require_extra("The MCP gateway", "mcp", modules=["httpx2", "mcp"])
    # In a thread, because the first import takes a second, in which no stream would move.
    await asyncio.to_thread(import_module, "mcp.server")
    from agui_server.api.mcp.exchange import Exchange

    return Exchange(rt, user, served, request, body, (message.params or {}).get("arguments") or {})
