"""Connections to one MCP server, each opened and closed by a task of its own, as the SDK demands."""

import asyncio
import logging
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from typing import TYPE_CHECKING

import anyio
import httpx2
import mcp
from mcp import types
from mcp.client.streamable_http import streamable_http_client
from pydantic import ValidationError

from agui_server.core.base.errors import ConfigError, ToolError
from agui_server.tools.environment import child_environment, variable
from agui_server.tools.mcp.listing import Offered, list_tools, mend_lists

if TYPE_CHECKING:
    from agui_server.tools.mcp import McpServer

log = logging.getLogger(__name__)

START_SECONDS = 120
"""How long a server may take to start. It is long because `npx` and `uvx` may first have to download it."""
LARGEST_MESSAGE = 32_000_000
STRAGGLER_SECONDS = 300
"""For this long, the server may still be at work on a call that we have given up."""

Asked = Callable[[types.ElicitRequestParams], types.ElicitResult]


class Link:
    """One connection. Any task may use its client."""

    def __init__(self, server: "McpServer") -> None:
        self.users = 0
        self.client: mcp.Client | None = None
        self.failure = "it was closed"
        self._server = server
        self._status: int | None = None
        self._calls: list[Asked] = []
        self._settled, self._closing = asyncio.Event(), asyncio.Event()
        self._starting = anyio.CancelScope()
        self.owner = asyncio.create_task(self._own(), name=f"mcp-{server.name}")

    async def connected(self) -> mcp.Client:
        try:
            await asyncio.wait_for(self._settled.wait(), START_SECONDS)
        except TimeoutError:
            raise ToolError(f"it gave no answer in {START_SECONDS} s") from None
        if self.client is None:
            raise ToolError(self.failure)
        return self.client

    @contextmanager
    def calling(self, asked: Asked) -> Iterator[mcp.Client]:
        """The client for one call. `asked` replies to the questions that come in the middle of it."""
        if self.client is None:
            raise ConnectionError
        self._calls.append(asked)
        try:
            yield self.client
        except asyncio.CancelledError:
            self._calls.append(asked)
            asyncio.get_running_loop().call_later(STRAGGLER_SECONDS, self._calls.remove, asked)
            raise
        finally:
            self._calls.remove(asked)

    async def _on_question(
        self, context: object, params: types.ElicitRequestParams
    ) -> types.ElicitResult | types.ErrorData:
        # Such a question does not say which call it is for, and it must not reach another user.
        if len(self._calls) != 1:
            return types.ErrorData(
                code=types.INVALID_REQUEST, message="The user cannot be asked now. Try again."
            )
        return self._calls[0](params)

    def close(self) -> None:
        self._closing.set()
        if not self._settled.is_set():
            self._starting.cancel()

    async def _own(self) -> None:
        try:
            with self._starting:
                async with AsyncExitStack() as stack:
                    self.client = await self._connect(stack)
                    self._settled.set()
                    await self._closing.wait()
        except Exception as error:
            self.failure = self.explain(error)
        finally:
            self.client = None
            self._settled.set()

    async def _connect(self, stack: AsyncExitStack) -> mcp.Client:
        server = self._server
        if server.url:
            headers = {header: variable(name) for header, name in server.headers_env.items()}
            if server.api_key_env:
                headers["Authorization"] = f"Bearer {variable(server.api_key_env)}"
            http = httpx2.AsyncClient(
                headers=headers, timeout=httpx2.Timeout(30, read=None), event_hooks={"response": [self._note]}
            )
            transport = streamable_http_client(
                server.url,
                http_client=await stack.enter_async_context(http),
                max_sse_event_size=LARGEST_MESSAGE,
                # One request's failure must not end the others.
                keep_open_on_network_error=True,
            )
        else:
            program, *args = server.command
            env = child_environment(server.pass_env) | dict(server.env)
            cwd = None if server.cwd is None else str(server.cwd)
            parameters = mcp.StdioServerParameters(command=program, args=args, env=env, cwd=cwd)
            transport = mcp.stdio_client(parameters, sys.__stderr__ or sys.stderr)
        # Results are not validated: one that breaks its schema still tells the model what the call did.
        return await stack.enter_async_context(
            mcp.Client(
                transport,
                cache=None,
                validate_tool_results=False,
                elicitation_callback=self._on_question,
                middleware=[mend_lists],
            )
        )

    async def _note(self, response: httpx2.Response) -> None:
        """Remember an HTTP error status for `explain`, since the SDK's errors leave it out."""
        if response.request.method == "POST":
            self._status = response.status_code if response.is_error else None

    def explain(self, error: BaseException) -> str:
        """Why the connection failed. An unknown error gives only its type, since its text may quote a key."""
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, ConfigError | ToolError):
            return error.message.rstrip(".")
        if self._status:
            return f"it answered HTTP {self._status}"
        if isinstance(error, ValidationError):
            fault = error.errors()[0]
            return f"its answer is not valid MCP ({'.'.join(map(str, fault['loc']))}: {fault['msg']})"
        if isinstance(error, OSError) and self._server.command:
            return f"{self._server.command[0]} could not be started: {error.strerror}"
        cause = error.message if isinstance(error, mcp.MCPError) else type(error).__name__
        return f"{cause}; its own output is in the server's log" if self._server.command else cause


class Connection:
    """Keeps a working connection to one server, and connects again when it has died.

    It is tested before each call, because a call that fails on the way may have run and is never repeated.
    """

    def __init__(self, server: "McpServer") -> None:
        self._server = server
        self._current: Link | None = None
        self._links: set[Link] = set()

    @asynccontextmanager
    async def checked(self) -> AsyncIterator[tuple[Link, Offered]]:
        """A connection that has just answered, with the tools that its server has now."""
        while True:
            link = self._current = self._current or self._open()
            worked_before = link.client is not None or link.owner.done()
            link.users += 1
            try:
                try:
                    client = await link.connected()
                    offered = await list_tools(client)
                except BaseException as error:
                    # Drop the connection, unless this caller was merely cancelled while others still use it.
                    if self._current is link and (isinstance(error, Exception) or link.users == 1):
                        self._current = None
                    if not isinstance(error, Exception):
                        raise
                    cause = link.explain(error)
                else:
                    yield link, offered
                    return
            finally:
                link.users -= 1
                if link is not self._current and not link.users:
                    link.close()
            if not worked_before:
                raise ToolError(f"Cannot reach the MCP server {self._server.name!r}: {cause}.")
            log.warning("Connecting to the MCP server %r again: %s", self._server.name, cause)

    def _open(self) -> Link:
        link = Link(self._server)
        self._links.add(link)
        link.owner.add_done_callback(lambda _: self._links.discard(link))
        return link

    async def aclose(self) -> None:
        self._current = None
        for link in list(self._links):
            link.close()
            with suppress(TimeoutError):
                await asyncio.wait_for(link.owner, 15)
