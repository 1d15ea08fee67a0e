"""A cheap OpenAI-compatible model. It does what the last user message orders, as JSON.

`{"tokens": 20, "rate": 50}` streams numbered words, at `rate` a second or else all at once. With `"at"`, a
reading of `time.monotonic`, the first word waits until then. `"width"` pads each word to that length.
`{"call": "pay", "args": {…}}` calls a tool, and the words follow its result. Anything else gets 20 words.
It also gives words, but no calls, in the formats of OpenAI Responses, Anthropic and Gemini,
and as an AG-UI agent at /agent.
"""

import asyncio
import json
import socket
import sys
import time
import uuid
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

import uvloop
from aiohttp import web

from benchmarks.harness.client import words
from benchmarks.harness.formats import FORMATS, Format, packets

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


def _order(said: list[str]) -> dict[str, Any]:
    """The last line that is an order. A server may put notes of its own beside the user's words."""
    for line in reversed("\n".join(said).splitlines()):
        with suppress(TypeError, ValueError):
            if (order := dict(json.loads(line))).keys() & {"tokens", "call"}:
                return order
    return {}


def _texts(value: Any) -> list[str]:
    """The text in a message of any of the formats."""
    if isinstance(value, dict):
        return _texts([value.get(name) for name in ("content", "parts", "text")])
    if isinstance(value, list):
        return [text for item in value for text in _texts(item)]
    return [value] if isinstance(value, str) else []


def _last_said(messages: list[dict[str, Any]]) -> list[str]:
    return _texts(next((message for message in reversed(messages) if message.get("role") == "user"), None))


async def _complete(request: web.Request) -> web.StreamResponse:
    messages = (await request.json())["messages"]
    order, unique = _order(_last_said(messages)), uuid.uuid4().hex
    if "call" in order and messages[-1]["role"] != "tool":
        function = {"name": order["call"], "arguments": json.dumps(order.get("args", {}))}
        call = {"index": 0, "id": f"call_{unique}", "type": "function", "function": function}
        tails, reason = [_tail({"role": "assistant", "tool_calls": [call]})], "tool_calls"
    else:
        tails, reason = _text(order.get("tokens", 20), order.get("width", 0)), "stop"
    usage = {"prompt_tokens": 10, "completion_tokens": len(tails), "total_tokens": 10 + len(tails)}
    head = _HEAD % unique.encode()
    ending = head + _tail({}, reason, usage=usage) + b"data: [DONE]\n\n"
    return await _send(request, order, (head + tail for tail in tails), ending)


async def _answer(form: Format, request: web.Request) -> web.StreamResponse:
    order = _order(_last_said((await request.json())[form.history]))
    *events, ending = packets(form, order.get("tokens", 20))
    return await _send(request, order, events, ending)


def _event(kind: str, **fields: Any) -> bytes:
    return f"data: {json.dumps({'type': kind, 'timestamp': 1_800_000_000_000, **fields})}\n\n".encode()


@lru_cache(maxsize=32)
def _run(tokens: int) -> list[bytes]:
    ids, message = {"threadId": "t", "runId": "r"}, {"messageId": str(uuid.uuid4())}
    first, *rest = (_event("TEXT_MESSAGE_CONTENT", **message, delta=word) for word in words(tokens))
    opening = _event("RUN_STARTED", **ids) + _event("TEXT_MESSAGE_START", **message, role="assistant")
    return [opening + first, *rest, _event("TEXT_MESSAGE_END", **message) + _event("RUN_FINISHED", **ids)]


async def _as_agent(request: web.Request) -> web.StreamResponse:
    order = _order(_last_said((await request.json())["messages"]))
    *events, ending = _run(order.get("tokens", 20))
    return await _send(request, order, events, ending)


async def _send(
    request: web.Request, order: dict[str, Any], events: Iterable[bytes], ending: bytes
) -> web.StreamResponse:
    rate, start = order.get("rate"), order.get("at") or time.monotonic()
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    try:
        await response.prepare(request)
        for number, event in enumerate(events):
            if rate and (wait := start + number / rate - time.monotonic()) > 0:
                await asyncio.sleep(wait)
            await response.write(event)
        await response.write_eof(ending)
    except ConnectionError:
        pass  # The run was cancelled.
    return response


async def _health(_: web.Request) -> web.Response:
    return web.Response()


if __name__ == "__main__":
    app = web.Application(client_max_size=2**30)
    app.add_routes([web.post("/v1/chat/completions", _complete), web.get("/healthz", _health)])
    app.add_routes([web.post(form.route, partial(_answer, form)) for form in FORMATS])
    app.add_routes([web.post("/agent", _as_agent)])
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
