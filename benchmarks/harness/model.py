"""A cheap OpenAI-compatible model. It does what the last user message orders, as JSON.

`{"tokens": 20, "rate": 50}` streams numbered words, at `rate` a second or else all at once. With `"at"`, a
reading of `time.monotonic`, the first word waits until then. `"width"` pads each word to that length.
`{"call": "pay", "args": {…}}` calls a tool, and the words follow its result. Anything else gets 20 words.
"""

import asyncio
import json
import socket
import sys
import time
import uuid
from functools import lru_cache
from typing import Any

import uvloop
from aiohttp import web

from benchmarks.harness.client import words

_HEAD = b'data: {"id":"chatcmpl-%s","object":"chat.completion.chunk","created":1,"model":"mock",'


def _tail(delta: dict[str, Any], finish: str | None = None, **more: Any) -> bytes:
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    return f"{json.dumps({'choices': [choice], **more})[1:]}\n\n".encode()


@lru_cache(maxsize=32)
def _text(tokens: int, width: int) -> list[bytes]:
    return [
        _tail({"content": word} if number else {"role": "assistant", "content": word})
        for number, word in enumerate(words(tokens, width))
    ]


def _order(messages: list[dict[str, Any]]) -> dict[str, Any]:
    said = next((message["content"] for message in reversed(messages) if message["role"] == "user"), "")
    try:
        return dict(json.loads(said))
    except (TypeError, ValueError):
        return {}


async def _complete(request: web.Request) -> web.StreamResponse:
    messages = (await request.json())["messages"]
    order, unique = _order(messages), uuid.uuid4().hex
    if "call" in order and messages[-1]["role"] != "tool":
        function = {"name": order["call"], "arguments": json.dumps(order.get("args", {}))}
        call = {"index": 0, "id": f"call_{unique}", "type": "function", "function": function}
        tails, reason = [_tail({"role": "assistant", "tool_calls": [call]})], "tool_calls"
    else:
        tails, reason = _text(order.get("tokens", 20), order.get("width", 0)), "stop"
    usage = {"prompt_tokens": 10, "completion_tokens": len(tails), "total_tokens": 10 + len(tails)}
    head, rate, start = _HEAD % unique.encode(), order.get("rate"), order.get("at") or time.monotonic()
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    try:
        await response.prepare(request)
        for number, tail in enumerate(tails):
            if rate and (wait := start + number / rate - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            await response.write(head + tail)
        await response.write_eof(head + _tail({}, reason, usage=usage) + b"data: [DONE]\n\n")
    except ConnectionError:
        pass  # The run was cancelled.
    return response


async def _health(_: web.Request) -> web.Response:
    return web.Response()


if __name__ == "__main__":
    app = web.Application(client_max_size=2**30)
    app.add_routes([web.post("/v1/chat/completions", _complete), web.get("/healthz", _health)])
    listener = socket.socket(fileno=int(sys.argv[1]))
    web.run_app(
        app,
        sock=listener,
        backlog=4096,
        print=None,
        access_log=None,
        handler_cancellation=True,
        loop=uvloop.new_event_loop(),
    )
