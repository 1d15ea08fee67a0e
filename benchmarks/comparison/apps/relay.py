"""The floor: each token becomes an event. It checks nothing, stores nothing and has no tools."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import aiohttp
from sse_starlette import EventSourceResponse
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.routing import Route


def _event(kind: str, **fields: str) -> bytes:
    return f"data: {json.dumps({'type': kind, **fields})}\n\n".encode()


def app(api_base: str) -> Starlette:
    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[dict[str, Any]]:
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as http:
            yield {"http": http}

    async def events(http: aiohttp.ClientSession, body: dict[str, Any]) -> AsyncIterator[bytes]:
        ids, message = {"threadId": body["threadId"], "runId": body["runId"]}, body["runId"]
        yield _event("RUN_STARTED", **ids)
        yield _event("TEXT_MESSAGE_START", messageId=message, role="assistant")
        asked = {"model": "mock", "stream": True, "messages": body["messages"]}
        async with http.post(f"{api_base}/chat/completions", json=asked) as response:
            async for line in response.content:
                if line.startswith(b"data: {") and (
                    text := json.loads(line[6:])["choices"][0]["delta"].get("content")
                ):
                    yield _event("TEXT_MESSAGE_CONTENT", messageId=message, delta=text)
        yield _event("TEXT_MESSAGE_END", messageId=message)
        yield _event("RUN_FINISHED", **ids)

    async def run(request: Request) -> EventSourceResponse:
        return EventSourceResponse(events(request.state.http, await request.json()), sep="\n")

    return Starlette(routes=[Route("/agents/agent", run, methods=["POST"])], lifespan=lifespan)
