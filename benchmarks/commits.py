"""An idle server's memory, and how seldom streams commit, on the direct path and SQLite."""

import asyncio
from collections.abc import AsyncIterator

from benchmarks.harness import Client, Figure, mock_model, server

RATE = 50


async def measure(quick: bool) -> AsyncIterator[Figure]:
    streams, tokens = (20, 25) if quick else (100, 500)
    async with mock_model() as model, server(model) as served, Client(served.url) as client:
        await client.chat("first", tokens=20)
        yield Figure("Idle memory, after one run", served.megabytes(), "MB", limit=120)
        before = (await served.probe())["commits"]
        await asyncio.gather(*(client.chat(f"long-{n}", tokens=tokens, rate=RATE) for n in range(streams)))
        each = ((await served.probe())["commits"] - before) / (streams * tokens)
        yield Figure(f"Commits a token, {streams} streams at {RATE} tokens a second", each, limit=0.1)
