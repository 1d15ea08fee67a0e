"""A flood of requests while the server is full: how soon they are refused, and whether admitted runs finish."""

import asyncio
import statistics
import time
from collections.abc import AsyncIterator
from typing import Any

import aiohttp

from agui_server import Agent, Server, ServerLimits
from benchmarks.harness import Client, Figure, at_most, mock_model, server
from benchmarks.harness.agents import UNLIMITED

RUNS = 20


def app(api_base: str) -> Server:
    agent = Agent("agent", model="openai/mock", api_base=api_base, limits=UNLIMITED)
    return Server([agent], limits=ServerLimits(runs=RUNS))


async def measure(quick: bool) -> AsyncIterator[Figure]:
    flood, tokens = (40, 75) if quick else (2_000, 500)
    async with (
        mock_model() as model,
        server(model, "benchmarks.overload:app") as served,
        Client(served.url) as client,
    ):
        await client.chat("first", tokens=1)
        began = time.perf_counter()
        admitted = asyncio.gather(
            *(client.chat(f"admitted-{n}", tokens=tokens, rate=50) for n in range(RUNS))
        )
        await _until_full(client, admitted)
        waits = await at_most(50, (_refusal(client, f"flood-{n}") for n in range(flood)))
        await admitted
        took = time.perf_counter() - began
        yield Figure("Admitted runs' time, as a multiple of the model's own", took / (tokens / 50))
        if len(refused := [wait for wait in waits if wait is not None]) > 1:
            yield Figure(
                f"Time to a 503, median of {len(refused):,}, 50 at a time",
                statistics.median(refused) * 1e3,
                "ms",
            )
            yield Figure("Time to a 503, slowest", max(refused) * 1e3, "ms")
        yield Figure("Memory after the flood", served.megabytes(), "MB")


async def _until_full(client: Client, admitted: asyncio.Future[Any]) -> None:
    while not admitted.done():
        async with client.http.get("/threads") as response:
            if sum(thread["status"] == "running" for thread in (await response.json())["items"]) == RUNS:
                return


async def _refusal(client: Client, thread: str) -> float | None:
    """Seconds until the 503. None if there was room by then."""
    began = time.perf_counter()
    try:
        await client.chat(thread, tokens=1)
    except aiohttp.ClientResponseError as error:
        if error.status != 503:
            raise
        return time.perf_counter() - began
    return None
