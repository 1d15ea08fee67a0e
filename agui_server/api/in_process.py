"""An httpx transport that calls the server in its own process, as a user whom the host application names."""

import asyncio
import contextvars
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

import anyio
import httpx
from starlette.types import ASGIApp, Message, Scope

from agui_server.api.gateway import IN_PROCESS_USER
from agui_server.core.base.user import User

log = logging.getLogger(__name__)

CLOSE_SECONDS = 5


class InProcessRequests:
    """The requests that are open in one running server. No web server knows of them, so `close` ends them."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._open: set[asyncio.Task[None]] = set()

    async def send(self, request: httpx.Request, user: User) -> httpx.Response:
        exchange = _Exchange(await request.aread())
        # A run may outlive its caller, so it must not inherit the caller's context variables.
        task = asyncio.create_task(
            exchange.serve(self._app, _scope(request, user)), context=contextvars.Context()
        )
        self._open.add(task)
        task.add_done_callback(self._open.discard)
        return await exchange.response()

    async def close(self) -> None:
        for task in self._open:
            task.cancel()
        if self._open:
            await asyncio.wait(self._open, timeout=CLOSE_SECONDS)


class InProcessTransport(httpx.AsyncBaseTransport):
    """Passes each part of a response on as it is sent. httpx's own ASGI transport waits for the last one."""

    def __init__(self, requests: Callable[[], InProcessRequests], user: User) -> None:
        self._requests = requests
        self._user = user

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        return await self._requests().send(request, self._user)


class _Exchange(httpx.AsyncByteStream):
    """One request and its response. Closing the response is a hang-up, as it is over a socket."""

    def __init__(self, body: bytes) -> None:
        self._unread: list[Message] = [{"type": "http.request", "body": body}]
        self._to_client, self._from_server = anyio.create_memory_object_stream[Message](1)
        self._hung_up, self._served = asyncio.Event(), asyncio.Event()

    async def serve(self, app: ASGIApp, scope: Scope) -> None:
        with self._to_client:
            try:
                await app(scope, self._receive, self._send)
            except Exception:
                log.exception("A request from server.client() failed")
            finally:
                self._served.set()

    async def _receive(self) -> Message:
        if self._unread:
            return self._unread.pop()
        await self._hung_up.wait()
        return {"type": "http.disconnect"}

    async def _send(self, message: Message) -> None:
        with suppress(anyio.BrokenResourceError):
            await self._to_client.send(message)

    async def response(self) -> httpx.Response:
        try:
            start = await self._next()
        except BaseException:
            await self.aclose()
            raise
        return httpx.Response(start["status"], headers=start.get("headers"), stream=self)

    async def _next(self) -> Message:
        try:
            return await self._from_server.receive()
        except anyio.EndOfStream:
            raise httpx.ReadError("The server ended the request before its answer was complete.") from None

    async def __aiter__(self) -> AsyncIterator[bytes]:
        more = True
        while more:
            message = await self._next()
            more = message.get("more_body", False)
            yield message.get("body", b"")

    async def aclose(self) -> None:
        self._hung_up.set()
        self._from_server.close()
        # Until the server has noticed, the stream still counts against its user's limit.
        with anyio.move_on_after(CLOSE_SECONDS):
            await self._served.wait()


def _scope(request: httpx.Request, user: User) -> Scope:
    return {
        "type": "http",
        "asgi": {"version": "3.0"},
        "http_version": "1.1",
        "method": request.method,
        "scheme": request.url.scheme,
        "path": request.url.path,
        "raw_path": request.url.raw_path.partition(b"?")[0],
        "query_string": request.url.query,
        "root_path": "",
        "headers": [(name.lower(), value) for name, value in request.headers.raw],
        "client": ("127.0.0.1", 0),
        "server": (request.url.host, request.url.port),
        IN_PROCESS_USER: user,
    }
