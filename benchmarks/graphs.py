"""What a task costs in a small graph and in a large one.

Each graph has layers of ten tasks, each of which depends on two of the layer before, and one last task that depends on
all the others. Every specialist calls a tool and then writes twenty words. Its model is scripted in the
server's process, so that no HTTP call hides what the graph costs.
"""

import json
from collections.abc import AsyncIterator
from dataclasses import replace

from agui_server import Agent, Server, tool
from agui_server.models import ModelRequest
from agui_server.testing import ScriptedModel, call
from benchmarks.harness import Client, Figure, Process, mock_model, server
from benchmarks.harness.agents import UNLIMITED
from benchmarks.harness.client import Json, words

WIDTH = 10


@tool(read_only=True)
async def look_up() -> str:
    """Look something up."""
    return "Found"


def _work(request: ModelRequest) -> object:
    return words(20) if request.messages[1:] else call("look_up")


def app(api_base: str) -> Server:
    worker = Agent("worker", model=ScriptedModel(then=_work), tools=[look_up])
    limits = replace(UNLIMITED, tasks=500, task_turns=10**6)
    return Server([Agent("agent", model="openai/mock", api_base=api_base, subagents=[worker], limits=limits)])


def graph(size: int) -> list[Json]:
    def needs(number: int) -> set[int]:
        if number == size - 1:
            return set(range(number))
        above = number - number % WIDTH - WIDTH
        return {above + number % WIDTH, above + (number + 1) % WIDTH} if above >= 0 else set()

    goal = "Look it up."
    return [
        {"id": f"t{number}", "agent": "worker", "goal": goal, "after": [f"t{each}" for each in needs(number)]}
        for number in range(size)
    ]


async def cost(served: Process, client: Client, thread: str, size: int) -> tuple[float, float]:
    """CPU seconds and streamed bytes, for each task."""
    before = served.cpu()
    events = await client.order(thread, {"call": "delegate", "args": {"tasks": graph(size)}})
    seconds = served.cpu() - before
    done = sum(event["type"] == "SUBAGENT_FINISHED" and bool(event.get("result")) for event in events)
    results = sum(event["type"] == "TOOL_CALL_RESULT" and event["content"] == "Found" for event in events)
    if (done, results) != (size, size):
        raise RuntimeError(f"Of {size} tasks, {done} succeeded and {results} called their tool.")
    streamed = sum(len(json.dumps(event, separators=(",", ":"))) for event in events)
    return seconds / size, streamed / size


async def measure(quick: bool) -> AsyncIterator[Figure]:
    sizes = (5, 15) if quick else (50, 500)
    costs = []
    async with (
        mock_model() as model,
        server(model, "benchmarks.graphs:app") as served,
        Client(served.url) as client,
    ):
        await cost(served, client, "warm-up", 15)
        for size in sizes:
            seconds, streamed = await cost(served, client, f"graph-{size}", size)
            costs.append((seconds, streamed))
            yield Figure(f"CPU a task, {size} tasks", seconds * 1000, "ms")
            yield Figure(f"Bytes streamed a task, {size} tasks", streamed, "B")
    for name, small, large in zip(("CPU", "Bytes streamed"), *costs, strict=True):
        yield Figure(f"{name} a task, {sizes[1]} tasks against {sizes[0]}", large / small, "x", limit=2)
