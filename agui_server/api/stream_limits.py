"""Counts each HTTP stream against the limits on open streams, and closes a feed when its sign-in expires."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import ExitStack

import anyio
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from agui_server.api.gateway import Gateway
from agui_server.core.base.errors import AguiError
from agui_server.core.base.user import User

RECHECK_SECONDS = 60


async def with_stream_slot(
    gateway: Gateway,
    request: HTTPConnection,
    user: User,
    body: object,
    handle: Callable[[], Awaitable[Response]],
) -> Response:
    """Call `handle` if the user may open another stream, and count that stream until its last byte is sent."""
    answers = any(getattr(body, name, None) for name in ("resume", "interrupt_id", "tool_results"))
    with ExitStack() as slot:
        slot.enter_context(gateway.streams.slot(user, answers=answers))
        response = await handle()
        # A feed has no end of its own, and must not outlive the token that opened it.
        endless = gateway.auth is not None and request.scope["method"] == "GET"
        return _ResponseWithSlot(
            response, slot.pop_all(), (lambda: wait_for_sign_out(gateway, request, user)) if endless else None
        )


async def wait_for_sign_out(
    gateway: Gateway, connection: HTTPConnection, user: User, token: str | None = None
) -> None:
    """Return when the connection's credentials no longer identify this user with these roles."""
    while True:
        await asyncio.sleep(RECHECK_SECONDS)
        try:
            if await gateway.identify(connection, token) != user:
                return
        except AguiError:
            return


class _ResponseWithSlot(Response):
    def __init__(
        self, response: Response, slot: ExitStack, cut_off: Callable[[], Awaitable[None]] | None
    ) -> None:
        self._response = response
        self._slot = slot
        self._cut_off = cut_off

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._slot:
            if self._cut_off is None:
                await self._response(scope, receive, send)
                return
            async with anyio.create_task_group() as group:

                async def respond() -> None:
                    await self._response(scope, receive, send)
                    group.cancel_scope.cancel()

                group.start_soon(respond)
                await self._cut_off()
                group.cancel_scope.cancel()
                with anyio.move_on_after(1, shield=True):
                    await send({"type": "http.response.body"})
