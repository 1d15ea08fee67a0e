"""Frames as server-sent events."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, suppress

from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.types import Message, Receive, Scope, Send

from agui_server.api.gateway import Gateway
from agui_server.core.errors import AguiError
from agui_server.runtime import follow, stop
from agui_server.runtime.admit import Admitted
from agui_server.runtime.follow import Frame, Frames

PING_SECONDS = 15
_PING = ServerSentEvent(comment="ping", sep="\n")
_HEADERS = {"Cache-Control": "no-store, no-transform", "X-Accel-Buffering": "no"}


def run_stream(
    gateway: Gateway, admitted: Admitted, *, cancel_on_hang_up: bool = False
) -> EventSourceResponse:
    async def hang_up() -> None:
        with suppress(AguiError):
            await stop.hang_up(gateway.rt, admitted.run)

    frames = follow.run_frames(gateway.rt, admitted)
    return Stream(gateway, frames, on_hang_up=hang_up if cancel_on_hang_up and not admitted.retry else None)


class Stream(EventSourceResponse):
    """At shutdown a stream of one run gets the grace period to end, and an `endless` one is closed at once."""

    def __init__(
        self,
        gateway: Gateway,
        frames: Frames,
        *,
        endless: bool = False,
        on_hang_up: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        super().__init__(
            self._encode(frames),
            headers=_HEADERS,
            sep="\n",
            ping=PING_SECONDS,
            ping_message_factory=lambda: _PING,
            shutdown_event=gateway.closing,
            shutdown_grace_period=0 if endless else gateway.shutdown_grace,
            client_close_handler_callable=self._client_left,
        )
        self._on_hang_up = on_hang_up
        self._owes_ending = not endless

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_ending(message: Message) -> None:
            if message["type"] == "http.response.body" and not message.get("more_body") and self._owes_ending:
                cause = "The server is restarting. The run goes on afterwards; load the thread to see it."
                message = {**message, "body": _encode([follow.error_frame("server_restarting", cause)])}
            await send(message)

        await super().__call__(scope, receive, send_with_ending)

    async def _encode(self, frames: Frames) -> AsyncIterator[bytes]:
        try:
            async with aclosing(frames):
                async for batch in frames:
                    # An empty batch still sends something, so that proxies pass the headers on.
                    yield _encode(batch) or _PING.encode()
        except AguiError as error:
            if self._owes_ending:
                yield _encode([follow.error_frame(error.code, error.message)])
        self._owes_ending = False

    async def _client_left(self, _: Message) -> None:
        if self._on_hang_up is not None and self._owes_ending:
            await self._on_hang_up()


def _encode(frames: list[Frame]) -> bytes:
    return "".join(
        [f"data: {data}\n\n" if seq is None else f"id: {seq}\ndata: {data}\n\n" for seq, data in frames]
    ).encode()
