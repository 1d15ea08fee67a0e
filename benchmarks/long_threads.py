"""How the CPU of a turn, and the bytes that it stores, grow with the thread."""

import json
import uuid
from collections.abc import AsyncIterator
from itertools import pairwise
from typing import NamedTuple

from agui_server import Agent, Server, Window
from benchmarks.harness import Client, Figure, Process, mock_model, server
from benchmarks.harness.agents import UNLIMITED
from benchmarks.harness.client import Json

SLACK = 1.5
"""The margin for noise, and for storage that grows a page at a time."""


class Cost(NamedTuple):
    request: int
    cpu: float
    stored: float


def app(api_base: str) -> Server:
    """A script's request never grows, so its agent has a window: else what the model is sent would."""
    return Server(
        [
            Agent("stock", model="openai/mock", api_base=api_base, limits=UNLIMITED),
            Agent("script", model="openai/mock", api_base=api_base, limits=UNLIMITED, memory=Window(20)),
        ]
    )


async def measure(quick: bool) -> AsyncIterator[Figure]:
    sizes, turns = ((10, 100), 5) if quick else ((100, 1_000, 10_000), 40)
    async with mock_model() as model, server(model, f"{__name__}:app") as served:
        for agent, who in (("stock", "whole history sent"), ("script", "new message only")):
            async with Client(served.url, agent) as client:
                await _cost(served, client, 10, turns)
                costs = {size: await _cost(served, client, size, turns) for size in sizes}
            for size, cost in costs.items():
                yield Figure(f"CPU a turn, {size:,} messages, {who}", cost.cpu * 1e3, "ms")
                yield Figure(f"Stored a turn, {size:,} messages, {who}", cost.stored, "bytes")
            for (small, before), (large, after) in pairwise(costs.items()):
                growth, step = after.request / before.request, f"{small:,} to {large:,}"
                yield Figure(f"Growth of the request, {step}", growth, "times")
                yield Figure(f"Growth of CPU, {step}", after.cpu / before.cpu, "times", growth * SLACK)
                yield Figure(f"Growth of bytes stored, {step}", after.stored / before.stored, "times", SLACK)


async def _cost(served: Process, client: Client, size: int, turns: int) -> Cost:
    """The mean of `turns` turns, on a thread that starts with `size` messages."""
    thread = uuid.uuid4().hex
    history: list[Json] = [
        {
            "id": uuid.uuid4().hex,
            "role": ("user", "assistant")[n % 2],
            "content": f"Message {n}. " + "word " * 20,
        }
        for n in range(size)
    ]
    await client.chat(thread, tokens=20, history=history)
    history = await _messages(client, thread)
    body: Json = {"content": "More"}
    stored, cpu = served.stored(), served.cpu()
    for _ in range(turns):
        if client.agent == "script":
            await client.stream(f"/threads/{thread}/messages", body)
            continue
        history.append({"id": uuid.uuid4().hex, "role": "user", "content": "More"})
        body = {"threadId": thread, "runId": uuid.uuid4().hex, "protocolVersion": "1.0", "messages": history}
        deltas = [event for event in await client.stream("/agents/stock", body) if "delta" in event]
        text = "".join(event["delta"] for event in deltas)
        history.append({"id": deltas[0]["messageId"], "role": "assistant", "content": text})
    cost = Cost(len(json.dumps(body)), (served.cpu() - cpu) / turns, (served.stored() - stored) / turns)
    if len(await _messages(client, thread)) != size + 2 + 2 * turns:
        raise RuntimeError("The turns did not extend one branch.")
    return cost


async def _messages(client: Client, thread: str) -> list[Json]:
    messages: list[Json] = []
    cursor = "0"
    while cursor:
        async with client.http.get(f"/threads/{thread}/messages", params={"cursor": cursor}) as response:
            page = await response.json()
        messages += page["items"]
        cursor = page.get("nextCursor")
    return messages
