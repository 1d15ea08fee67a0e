"""What the gate adds to a direct call that needs no approval, on SQLite."""

import time
from collections.abc import AsyncIterator
from statistics import median, quantiles

from starlette.types import ASGIApp

from agui_server import Agent, Server, tool
from benchmarks.harness import Client, Figure, mock_model, server
from benchmarks.harness.agents import UNLIMITED


@tool
async def note(number: int) -> str:
    """A tool that counts as writing and takes no time, so that all the time is the gate's."""
    return f"Noted {number}"


def app(api_base: str) -> ASGIApp:
    return Server([Agent("ops", tools=[note], limits=UNLIMITED)])


async def measure(quick: bool) -> AsyncIterator[Figure]:
    warm_up, count = (5, 20) if quick else (100, 1_000)
    async with (
        mock_model() as model,
        server(model, "benchmarks.direct_calls:app") as served,
        Client(served.url) as client,
    ):
        for number in range(warm_up):
            await _call(client, -1 - number)
        commits = (await served.probe())["commits"]
        cpu, stored = served.cpu(), served.stored()
        times = [await _call(client, number) for number in range(count)]
        cpu = served.cpu() - cpu
        yield Figure("An allowed call, from request to result: median", median(times), "ms", limit=10)
        yield Figure("The same: 99th percentile", quantiles(times, n=100)[-1], "ms")
        yield Figure("CPU a call", cpu / count * 1000, "ms")
        yield Figure("Commits a call", ((await served.probe())["commits"] - commits) / count)
        yield Figure("Stored a call", (served.stored() - stored) / count / 1000, "kB")


async def _call(client: Client, number: int) -> float:
    body, headers = {"tool": "note", "args": {"number": number}}, {"Idempotency-Key": str(number)}
    began = time.perf_counter()
    async with client.http.post("/agents/ops/calls", json=body, headers=headers) as response:
        call = await response.json()
    took = time.perf_counter() - began
    if call.get("result") != f"Noted {number}":
        raise RuntimeError(f"A call has no result: {call}")
    return took * 1000
