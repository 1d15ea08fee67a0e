"""Sends the events of a run or a thread to an HTTP client, as server-sent events."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

import anyio
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from agui_server.api.gateway import Gateway
from agui_server.core.base.errors import AguiError
from agui_server.runtime.runs import follow, stop
from agui_server.runtime.runs.admit import Admitted
from agui_server.runtime.runs.follow import Frame, Frames

PING_SECONDS = 15
CLEAN_UP_SECONDS = 5
_PING = b": ping\n\n"
_HEADERS = {"Cache-Control": "no-store, no-transform", "Connection": "keep-alive", "X-Accel-Buffering": "no"}

Rewrite = Callable[[list[Frame]], Awaitable[list[Frame]]]
"""Changes each batch of a stream to suit its client."""


def run_stream(
    gateway: Gateway, admitted: Admitted, *, cancel_on_hang_up: bool = False, rewrite: Rewrite | None = None
) -> Response:
    async def hang_up() -> None:
        with suppress(AguiError):
            await stop.hang_up(gateway.rt, admitted.run)

    frames = follow.run_frames(gateway.rt, admitted)
    on_hang_up = hang_up if cancel_on_hang_up and not admitted.retry else None
    return Stream(gateway, frames, on_hang_up=on_hang_up, rewrite=rewrite)


class Stream(Response):
    """Sends frames until they end, the client hangs up or the server stops.

    When the server stops, the stream of one run gets the grace period to finish. An `endless` stream, such as a
    thread's feed, is closed at once.

    sse-starlette's response starts four tasks for each stream. This one starts one, so that an idle subscriber
    takes 32 kB of memory instead of 56 kB.
    """

    media_type = "text/event-stream"

    def __init__(
        self,
        gateway: Gateway,
        frames: Frames,
        *,
        endless: bool = False,
        on_hang_up: Callable[[], Awaitable[None]] | None = None,
        rewrite: Rewrite | None = None,
    ) -> None:
        self.status_code, self.background = 200, None
        self.init_headers(_HEADERS)
        self._shutdown = gateway.shutdown
        self._frames = frames
        self._on_hang_up = on_hang_up
        self._rewrite = rewrite
        self._endless = endless
        self._disconnected = self._sending = False
        self._next_ping: asyncio.TimerHandle | asyncio.Task[None]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        ending: list[Frame] | None = None
        try:
            await send({"type": "http.response.start", "status": 200, "headers": self.raw_headers})
            if scope["method"] == "HEAD":
                await send({"type": "http.response.body"})
                return
            ending = await self._send_until_stopped(receive, send)
        finally:
            # Frames that have run to their end hold nothing.
            if ending is None:
                with anyio.move_on_after(CLEAN_UP_SECONDS, shield=True):
                    await self._frames.aclose()
        if ending is None and self._disconnected and self._on_hang_up is not None:
            with anyio.move_on_after(CLEAN_UP_SECONDS, shield=True):
                await self._on_hang_up()
        # If a send was cut short, the client has stopped reading, and one more send would hold up the shutdown.
        if not (self._disconnected or self._sending):
            if ending is None:
                cause = "The server is restarting. The run goes on afterwards; load the thread to see it."
                ending = [follow.error_frame("server_restarting", cause)]
            if self._rewrite is not None:
                ending = await self._rewrite(ending)
            await send({"type": "http.response.body", "body": b"" if self._endless else _encode(ending)})

    async def _send_until_stopped(self, receive: Receive, send: Send) -> list[Frame] | None:
        """Send the frames. Returns the closing frames still to be sent, or None after a hang-up or a shutdown."""
        with self._shutdown.cutting(at_once=self._endless) as streaming:
            listening = asyncio.create_task(self._wait_for_hang_up(receive, streaming))
            self._ping_later(send, streaming)
            try:
                return await self._send_frames(send)
            finally:
                listening.cancel()
                self._next_ping.cancel()
        return None

    async def _send_frames(self, send: Send) -> list[Frame]:
        try:
            async for batch in self._frames:
                body = _encode(batch if self._rewrite is None else await self._rewrite(batch))
                self._sending = True
                # An empty batch still sends something, so that proxies pass the headers on.
                await send({"type": "http.response.body", "body": body or _PING, "more_body": True})
                self._sending = False
        except AguiError as error:
            return [follow.error_frame(error.code, error.message)]
        return []

    async def _wait_for_hang_up(self, receive: Receive, streaming: anyio.CancelScope) -> None:
        try:
            while not self._disconnected:
                self._disconnected = (await receive())["type"] == "http.disconnect"
        finally:
            streaming.cancel()

    def _ping_later(self, send: Send, streaming: anyio.CancelScope) -> None:
        def start() -> None:
            self._next_ping = asyncio.create_task(self._ping(send, streaming))

        self._next_ping = asyncio.get_running_loop().call_later(PING_SECONDS, start)

    async def _ping(self, send: Send, streaming: anyio.CancelScope) -> None:
        try:
            await send({"type": "http.response.body", "body": _PING, "more_body": True})
        except OSError:
            self._disconnected = True
            streaming.cancel()
        else:
            self._ping_later(send, streaming)


def _encode(frames: list[Frame]) -> bytes:
    return "".join(
        [f"data: {data}\n\n" if seq is None else f"id: {seq}\ndata: {data}\n\n" for seq, data in frames]
    ).encode()
