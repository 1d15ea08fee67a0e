"""What 20,000 idle subscribers, each to a thread of their own, cost one gateway and its PostgreSQL."""

import asyncio
import json
import statistics
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack

import aiohttp

from agui_server.store.tables import threads
from benchmarks.cluster import Rig
from benchmarks.harness import Client, Figure, at_most, mock_model
from tests.support.databases import sql
from tests.support.postgres import Postgres

ON_A_SOCKET = 100
"""This many share one WebSocket, and the rest have a connection each. So 20,000 descriptors are enough."""


async def measure(quick: bool) -> AsyncIterator[Figure]:
    count, idle_seconds = (ON_A_SOCKET + 50, 1) if quick else (20_000, 30)
    names = [f"thread-{number}" for number in range(count)]
    async with AsyncExitStack() as stack:
        rig = Rig(stack.enter_context(Postgres(durable=True)), await stack.enter_async_context(mock_model()))
        gateway, worker = await rig.start(stack, "gateway"), await rig.start(stack, "worker")
        client = await stack.enter_async_context(Client(gateway.url))
        elsewhere = await stack.enter_async_context(Client(worker.url))
        await client.chat("first", tokens=20)
        await _create_threads(rig, client, names)

        async def subscribe(thread: str) -> tuple[str, aiohttp.ClientResponse]:
            feed = await client.http.get(f"/threads/{thread}/events", timeout=aiohttp.ClientTimeout())
            stack.callback(feed.close)
            await feed.content.readuntil(b"RUN_FINISHED")
            return thread, feed

        before = gateway.megabytes()
        socket = await stack.enter_async_context(client.http.ws_connect("/ws"))
        for thread in names[:ON_A_SOCKET]:
            await socket.send_json({"type": "subscribe", "threadId": thread})
            while "RUN_FINISHED" not in await socket.receive_str(timeout=60):
                pass
        # Reading is what answers the server's pings.
        stack.callback(asyncio.create_task(_drain(socket)).cancel)
        feeds = dict(await at_most(8, map(subscribe, names[ON_A_SOCKET:])))
        each = (gateway.megabytes() - before) * 1000 / count
        yield Figure(f"Memory for each of {count:,} idle subscribers, a thread each", each, "kB", limit=50)

        start = gateway.cpu(), rig.cpu()
        await asyncio.sleep(idle_seconds)
        for name, spent, limit in (
            ("gateway", gateway.cpu() - start[0], 15),
            ("PostgreSQL", rig.cpu() - start[1], 2),
        ):
            yield Figure(
                f"Share of a core while they are idle, {name}", spent / idle_seconds * 100, "%", limit=limit
            )

        waits = [await _first_token(elsewhere, *each) for each in list(feeds.items())[:: count // 20]]
        yield Figure(
            "From a message elsewhere to a subscriber's token, median",
            statistics.median(waits),
            "ms",
            limit=250,
        )
        # The WebSocket counts as a stream itself.
        yield Figure("Subscribers that were dropped", count + 1 - await _open_streams(client), limit=0)


async def _create_threads(rig: Rig, client: Client, names: list[str]) -> None:
    """Copies of one empty thread, which is far quicker than a request for each."""
    (await client.http.post("/threads", json={"id": "empty"})).release()
    rest = ", ".join(column.name for column in threads.c if column.name != "id")
    copy = f"INSERT INTO threads (id, {rest}) SELECT name, {rest} FROM threads, unnest($1::text[]) AS name"
    await sql(rig.postgres.url(), f"{copy} WHERE id = 'empty'", names)


async def _drain(socket: aiohttp.ClientWebSocketResponse) -> None:
    async for _ in socket:
        pass


async def _first_token(client: Client, thread: str, feed: aiohttp.ClientResponse) -> float:
    began, message = time.perf_counter(), {"content": json.dumps({"tokens": 20})}
    (await client.http.post(f"/threads/{thread}/messages?stream=false", json=message)).release()
    async with asyncio.timeout(60):
        await feed.content.readuntil(b"TEXT_MESSAGE_CONTENT")
        waited = time.perf_counter() - began
        if b"w19 " not in await feed.content.readuntil(b"RUN_FINISHED"):
            raise RuntimeError("A subscriber missed an answer.")
    return waited * 1000


async def _open_streams(client: Client) -> float:
    async with client.http.get("/metrics") as response:
        lines = (await response.text()).splitlines()
    return next(float(line.split()[1]) for line in lines if line.startswith("agui_streams_open "))
