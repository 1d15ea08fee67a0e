"""Answers one MCP request. It keeps no session, so any gateway can take the next one.

MCP clients send no idempotency key, and give up after as little as 5 seconds. So a request only proposes its call and
waits briefly. A worker runs the call, and an equal request joins it.
"""

from importlib.metadata import version
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Message, Receive, Scope, Send

from agui_server.api.mcp import offer, replies
from agui_server.api.routes import calls
from agui_server.core.base.errors import AguiError, BadRequest, Conflict, NotFound, Unavailable
from agui_server.core.base.ids import new_id
from agui_server.core.base.text import Json, shorten
from agui_server.core.base.user import User
from agui_server.core.calls.direct import GATE_TOOLS, REPEAT, WITHDRAW, Proposal
from agui_server.runtime.base.runtime import Runtime, Served
from agui_server.runtime.runs import direct
from agui_server.runtime.runs.direct import Direct

_VERSION = version("agui-server")


class Exchange(Response):
    def __init__(
        self, rt: Runtime, user: User, served: Served, request: Request, body: bytes, args: Json
    ) -> None:
        self._rt, self._user, self._served, self._request, self._body = rt, user, served, request, body
        self._args = args

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        agent = self._served.agent
        server = Server(
            agent.name,
            version=_VERSION,
            description=agent.description or None,
            instructions=offer.instructions(direct.offered_tools(self._served).values()),
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
        )
        unread: list[Message] = [{"type": "http.request", "body": self._body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        manager = StreamableHTTPSessionManager(
            server, stateless=True, json_response=True, max_request_body_size=len(self._body) + 1
        )
        async with manager.run():
            await manager.handle_request(scope, receive_again, send)

    async def _list_tools(self, ctx: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=offer.listed(direct.offered_tools(self._served).values()))

    async def _call_tool(self, ctx: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            args = dict(self._args)
            if params.name in GATE_TOOLS:
                return await self._use_gate_tool(params.name, args)
            return await self._propose(params.name, args)
        except Unavailable as error:
            return replies.refusal(
                f"{error.message} The call may be on record. The same request again is safe."
            )
        except AguiError as error:
            return replies.refusal(error.message)

    async def _propose(self, name: str, args: Json) -> types.CallToolResult:
        if (tool := direct.offered_tools(self._served).get(name)) is None:
            raise NotFound(f"There is no tool {name[:80]!r}. List the tools again.")
        reason = _reason(args) if offer.takes_reason(tool) else ""
        proposal = Proposal(
            agent=self._served.agent.name, tool=name, args=args, reason=reason, key=new_id("mcp")
        )
        return await self._reply(*await direct.submit(self._rt, self._user, proposal, join=True))

    async def _use_gate_tool(self, name: str, args: Json) -> types.CallToolResult:
        rt, user = self._rt, self._user
        if not isinstance(call_id := args.get("call_id"), str):
            raise BadRequest("Give the `call_id` from an earlier result.")
        found = await direct.get(rt, user, call_id)
        if (found.thread.owner, found.thread.agent) != (user.key, self._served.agent.name):
            raise NotFound("You have made no such call here. Check its id.")
        if name == WITHDRAW:
            try:
                found = await direct.cancel(rt, user, call_id)
            except Conflict as error:
                return await self._reply(found, False, note=error.message)
        elif name == REPEAT and found.call.open:
            return await self._reply(
                found, False, note="Nothing was repeated, because that call has not ended."
            )
        elif name == REPEAT:
            return await self._reply(*await direct.repeat(rt, user, found, _reason(args)))
        return await self._reply(found, False)

    async def _reply(self, found: Direct, is_new: bool, note: str = "") -> types.CallToolResult:
        rt = self._rt
        found = await direct.wait(rt, self._user, found, calls.BRIEF_SECONDS, for_others=True)
        shown = calls.view(rt, self._request, found)
        if found.call.open:
            return replies.pending(shown, note, has_asked=found.call.inquiry is not None)
        if await self._request.is_disconnected():
            # The result must not count as sent, or the hour of its replay would begin unseen.
            return replies.refusal("The client has hung up.")
        is_replay = not (await direct.mark_sent(rt, found) or is_new)
        files = await direct.files_of(rt, found)
        return replies.ended(
            shown, files, at=found.thread.updated_at, is_new=is_new, is_replay=is_replay, note=note
        )


def _reason(args: Json) -> str:
    """Take the caller's reason out of the arguments."""
    return shorten(str(args.pop(offer.REASON, None) or ""), calls.REASON_LENGTH)
