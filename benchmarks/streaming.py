"""What a token, a short run and an idle server cost, on the direct path and SQLite."""

import asyncio
from collections.abc import AsyncIterator

from benchmarks.harness import Client, Figure, at_most, mock_model, server

RATE = 50


async def measure(quick: bool) -> AsyncIterator[Figure]:
    streams, tokens, runs = (5, 25, 10) if quick else (100, 500, 1000)
    async with mock_model() as model, server(model) as served, Client(served.url) as client:
        await client.chat("first", tokens=20)
        yield Figure("Idle memory, after one run", served.megabytes(), "MB", limit=120)
        await at_most(10, (client.chat(f"warm-{n}", tokens=20) for n in range(runs // 10)))

        commits, cpu = (await served.probe())["commits"], served.cpu()
        await asyncio.gather(*(client.chat(f"long-{n}", tokens=tokens, rate=RATE) for n in range(streams)))
        cpu, commits = served.cpu() - cpu, (await served.probe())["commits"] - commits
        load = f"{streams} streams at {RATE} tokens a second"
        yield Figure(f"CPU a token, {load}", cpu / (streams * tokens) * 1e6, "µs")
        yield Figure(f"Commits a token, {load}", commits / (streams * tokens), limit=0.1)
        yield Figure("Memory after those streams", served.megabytes(), "MB")

        for at_once, count in ((1, runs // 2), (20, runs)):
            cpu = served.cpu()
            await at_most(at_once, (client.chat(f"short-{at_once}-{n}", tokens=20) for n in range(count)))
            yield Figure(f"CPU a 20-token run, {at_once} at a time", (served.cpu() - cpu) / count * 1e3, "ms")
