"""What a long PDF does to other streams, and what a file costs that is sent again on every turn."""

import asyncio
import base64
import time
from collections.abc import AsyncIterator
from itertools import pairwise

import aiohttp

from benchmarks.harness import Client, Figure, mock_model, server
from tests.support.pdfs import pdf, png

STALL_MS = 250
_LINE = "The supplier shall deliver the goods named in clause {} within thirty days of the order.\n"


async def measure(quick: bool) -> AsyncIterator[Figure]:
    pages, side, turns = (10, 1_000, 3) if quick else (200, 3_163, 20)
    contract = pdf(*("".join(_LINE.format(f"{page}.{line}") for line in range(45)) for page in range(pages)))
    async with mock_model() as model, server(model) as served, Client(served.url) as client:
        await client.chat("first", tokens=20)
        calm = await _longest_gap(client, "calm", asyncio.create_task(asyncio.sleep(2)))
        yield Figure("Longest gap in a stream, nothing else going on", calm, "ms")
        reading = asyncio.create_task(_upload(client, contract, pages))
        gap = await _longest_gap(client, "beside", reading)
        yield Figure(f"Longest gap in a stream, while a {pages}-page PDF is read", gap, "ms", limit=STALL_MS)
        yield Figure("Time to upload and read that PDF", await reading, "s")

        image, before = png(side), served.stored()
        source = {"type": "data", "value": base64.b64encode(image).decode(), "mimeType": "image/png"}
        history = [{"id": "photo", "role": "user", "content": [{"type": "image", "source": source}]}]
        streamed, began = 0, time.perf_counter()
        for _ in range(turns):
            streamed += len(str(await client.chat("photo", tokens=20, history=history)))
        sent = f"{len(image) / 1e6:.0f} MB sent on {turns} turns"
        yield Figure(f"Time a turn, {sent}", (time.perf_counter() - began) / turns * 1e3, "ms")
        yield Figure(f"Copies stored, {sent}", (served.stored() - before) / len(image), limit=1.1)
        yield Figure(f"Copies streamed, {sent}", streamed / len(image), limit=0.1)


async def _upload(client: Client, data: bytes, pages: int) -> float:
    await asyncio.sleep(0.2)
    form, began = aiohttp.FormData(), time.perf_counter()
    form.add_field("file", data, filename="contract.pdf")
    async with client.http.post("/attachments", data=form) as response:
        file = await response.json()
    if file.get("pages") != pages or "problem" in file:
        raise RuntimeError(f"The PDF was not read: {file}")
    return time.perf_counter() - began


async def _longest_gap(client: Client, thread: str, meanwhile: asyncio.Task[object]) -> float:
    """Between the pieces of a stream of 50 tokens a second, in milliseconds."""
    times, order = [], {"content": '{"tokens": 10000, "rate": 50}'}
    async with client.http.post(f"/threads/{thread}/messages", json=order) as response:
        async for line in response.content:
            if b"TEXT_MESSAGE_CONTENT" in line:
                times.append(time.perf_counter())
                if meanwhile.done():
                    break
    (await client.http.post(f"/threads/{thread}/cancel")).release()
    return max(after - before for before, after in pairwise(times)) * 1e3
