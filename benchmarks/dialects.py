"""What a token costs the server on each direct dialect, against chat completions."""

import asyncio
import statistics
import uuid
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack

from benchmarks.harness import Client, Figure, Process, mock_model, server

NAMES = {"chat": "Chat completions", "responses": "Responses", "anthropic": "Anthropic", "gemini": "Gemini"}
RATE = 50


async def measure(quick: bool) -> AsyncIterator[Figure]:
    rounds, streams, tokens = (1, 20, 25) if quick else (7, 100, 150)
    async with AsyncExitStack() as stack:
        model = await stack.enter_async_context(mock_model())
        servers = {
            name: await stack.enter_async_context(
                server(model, f"benchmarks.comparison.apps.dialects:{name}")
            )
            for name in NAMES
        }
        for served in servers.values():
            await microseconds_a_token(served, streams, 10)
        costs: dict[str, list[float]] = {name: [] for name in NAMES}
        for number in range(rounds):
            for name in reversed(NAMES) if number % 2 else NAMES:
                costs[name].append(await microseconds_a_token(servers[name], streams, tokens))
        for name, label in NAMES.items():
            memory = servers[name].megabytes()
            yield Figure(f"{label}: CPU a token", statistics.median(costs[name]), "µs")
            yield Figure(f"{label}: memory", memory, "MB")
            if name != "chat":
                ratio = statistics.median(a / b for a, b in zip(costs[name], costs["chat"], strict=True))
                extra = memory - servers["chat"].megabytes()
                yield Figure(f"{label}: CPU a token, against chat completions", ratio, "times", limit=1.2)
                yield Figure(f"{label}: memory above chat completions", extra, "MB", limit=10)


async def microseconds_a_token(served: Process, streams: int, tokens: int) -> float:
    """Starting and ending the runs is included."""
    async with Client(served.url) as client:
        before = served.cpu()
        await asyncio.gather(
            *(client.chat(uuid.uuid4().hex, tokens=tokens, rate=RATE) for _ in range(streams))
        )
        return (served.cpu() - before) / (streams * tokens) * 1e6
