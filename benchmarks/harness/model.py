"""A cheap OpenAI-compatible model. It does what the last user message orders, as JSON.

`{"tokens": 20, "rate": 50}` streams numbered words, at `rate` a second or else all at once.
`{"call": "pay", "args": {…}}` calls a tool, and the words follow its result. Anything else gets 20 words.
"""

import asyncio
import json
import socket
import sys
from typing import Any

from aiohttp import web

from benchmarks.harness.client import words


def _chunk(delta: dict[str, Any], finish: str | None = None, **more: Any) -> bytes:
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    head = {"id": "chatcmpl-mock", "object": "chat.completion.chunk", "created": 0, "model": "mock"}
    return f"data: {json.dumps({**head, 'choices': [choice], **more})}\n\n".encode()


def _order(messages: list[dict[str, Any]]) -> dict[str, Any]:
    said = next((message["content"] for message in reversed(messages) if message["role"] == "user"), "")
    try:
        return dict(json.loads(said))
    except (TypeError, ValueError):
        return {}


async def _complete(request: web.Request) -> web.StreamResponse:
    messages = (await request.json())["messages"]
    order = _order(messages)
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(request)
    deltas: list[dict[str, Any]]
    if "call" in order and messages[-1]["role"] != "tool":
        function = {"name": order["call"], "arguments": json.dumps(order.get("args", {}))}
        deltas = [{"tool_calls": [{"index": 0, "id": "call_mock", "type": "function", "function": function}]}]
    else:
        deltas = [{"content": word} for word in words(order.get("tokens", 20))]
    clock = asyncio.get_running_loop().time
    start = clock()
    for number, delta in enumerate(deltas):
        if rate := order.get("rate"):
            await asyncio.sleep(start + number / rate - clock())
        await response.write(_chunk(delta))
    usage = {"prompt_tokens": 10, "completion_tokens": len(deltas), "total_tokens": 10 + len(deltas)}
    await response.write_eof(_chunk({}, "stop", usage=usage) + b"data: [DONE]\n\n")
    return response


async def _health(_: web.Request) -> web.Response:
    return web.Response()


if __name__ == "__main__":
    app = web.Application(client_max_size=2**30)
    app.add_routes([web.post("/v1/chat/completions", _complete), web.get("/healthz", _health)])
    web.run_app(
        app,
        sock=socket.socket(fileno=int(sys.argv[1])),
        backlog=4096,
        print=None,
        access_log=None,
        handler_cancellation=True,
    )
