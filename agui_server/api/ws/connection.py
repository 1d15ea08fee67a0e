"""Reads and writes one socket's frames."""

import asyncio
from typing import Any

from pydantic import ConfigDict
from starlette.types import Message
from starlette.websockets import WebSocket, WebSocketDisconnect

from agui_server.api import bodies
from agui_server.api.ws.frames import RequestId, Tagged
from agui_server.core.base import tenants
from agui_server.core.base.errors import AguiError, TooLarge
from agui_server.core.base.text import Json, dump_json
from agui_server.runtime.runs.follow import Frame


class Envelope(Tagged):
    """Any client frame, checked only for its request id, so that an error about the rest can name that id."""

    model_config = ConfigDict(extra="allow")

    type: Any = None


class Connection:
    """Sends and receives frames. A send waits for the socket, so a slow client builds no backlog in memory."""

    def __init__(self, socket: WebSocket) -> None:
        self._socket = socket
        self._send_lock = asyncio.Lock()

    async def receive(self, limit: int) -> Envelope:
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect(message["code"])
        source = message.get("text") or message.get("bytes") or ""
        if len(source) > limit:
            raise TooLarge(f"The frame is larger than {limit // 1024} kB.")
        return await bodies.parse(source, Envelope)

    async def send(self, kind: str, request_id: RequestId | None, **fields: Any) -> None:
        await self._write(dump_json(_frame(kind, request_id, fields)))

    async def send_error(self, request_id: RequestId | None, error: AguiError) -> None:
        problem = {"code": error.code, "message": error.message}
        await self.send("error", request_id, error=problem, retryAfter=error.retry_after)

    async def send_events(self, request_id: RequestId | None, thread_id: str, batch: list[Frame]) -> None:
        # Events are stored as JSON already, so they are put into the frame as text.
        head = dump_json(_frame("event", request_id, {"threadId": tenants.bare(thread_id)})).removesuffix("}")
        for seq, data in batch:
            number = "" if seq is None else f',"seq":{seq}'
            await self._write(f'{head}{number},"event":{data}}}')

    async def close(self, code: int, reason: str) -> None:
        await self._put({"type": "websocket.close", "code": code, "reason": reason})

    async def _write(self, text: str) -> None:
        await self._put({"type": "websocket.send", "text": text})

    async def _put(self, message: Message) -> None:
        async with self._send_lock:
            try:
                await self._socket.send(message)
            except RuntimeError:
                # Starlette and uvicorn raise this for a socket that they know to be closed.
                raise WebSocketDisconnect(1006) from None


def _frame(kind: str, request_id: RequestId | None, fields: Json) -> Json:
    whole = {"type": kind, "requestId": request_id, **fields}
    return {name: value for name, value in whole.items() if value is not None}
