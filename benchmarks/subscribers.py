"""What an idle subscriber to a thread's feed costs."""

import json
from collections.abc import AsyncIterator

import aiohttp

from benchmarks.harness import Client, Figure, at_most, mock_model, server


async def measure(quick: bool) -> AsyncIterator[Figure]:
    count = 50 if quick else 5_000
    threads = [f"thread-{number}" for number in range(count)]
    async with mock_model() as model, server(model) as served, Client(served.url) as client:

        async def create(thread: str) -> None:
            async with client.http.post("/threads", json={"agent": "agent", "id": thread}) as response:
                await response.read()

        async def subscribe(thread: str) -> aiohttp.ClientResponse:
            feed = await client.http.get(f"/threads/{thread}/events")
            await feed.content.readuntil(b"RUN_FINISHED")
            return feed

        await client.chat("first", tokens=20)
        await at_most(20, map(create, threads))
        before = served.megabytes()
        feeds = await at_most(20, map(subscribe, threads))
        each = (served.megabytes() - before) * 1000 / count
        yield Figure(f"Memory for each of {count:,} idle subscribers, a thread each", each, "kB", limit=50)

        feeds.append(watcher := await subscribe("first"))
        message = {"content": json.dumps({"tokens": 20})}
        await client.stream("/threads/first/messages", message)
        if b"w19 " not in await watcher.content.readuntil(b"RUN_FINISHED"):
            raise RuntimeError("A subscriber missed an answer.")
        for feed in feeds:
            feed.close()
