"""What reading a long PDF or workbook costs, and what a file costs that is sent again on every turn."""

import asyncio
import base64
import io
import time
from collections.abc import AsyncIterator
from functools import partial
from itertools import pairwise

import aiohttp
import psutil
import xlsxwriter

from benchmarks.harness import Client, Figure, mock_model, server
from tests.support.pdfs import pdf, placed, png

STALL_MS = 250
READ_SECONDS = 2
GROWTH = 12
_LINE = "The supplier shall deliver the goods named in clause {} within thirty days of the order.\n"


async def measure(quick: bool) -> AsyncIterator[Figure]:
    pages, rows, side, turns = (10, 500, 1_000, 3) if quick else (200, 50_000, 3_163, 20)
    async with mock_model() as model, server(model) as served, Client(served.url) as client:
        await client.chat("first", tokens=20)
        calm = await _longest_gap(client, "calm", asyncio.create_task(asyncio.sleep(2)))
        yield Figure("Longest gap in a stream, nothing else going on", calm, "ms")
        # Each file is made twice, a little different, since the server reads the same bytes only once.
        files = {
            f"{pages}-page PDF": partial(_contract, pages),
            f"{pages}-page PDF of tables": partial(_statement, pages),
            f"{rows:,}-row workbook": partial(_workbook, rows),
        }
        for name, make in files.items():
            reading = asyncio.create_task(_upload(client, make("beside")))
            gap = await _longest_gap(client, name.replace(" ", "-").replace(",", ""), reading)
            await reading
            yield Figure(f"Longest gap in a stream, while a {name} is read", gap, "ms", limit=STALL_MS)
            spent = await _cpu_of_upload(served.os, client, make("alone"))
            yield Figure(f"CPU to upload and read a {name}", spent, "s", limit=READ_SECONDS)
        short, long = [
            await _cpu_of_upload(served.os, client, _contract(count, "growth"))
            for count in (pages, 10 * pages)
        ]
        yield Figure(f"CPU for {10 * pages:,} pages, against {pages}", long / short, "times", limit=GROWTH)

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


def _contract(pages: int, title: str) -> bytes:
    texts = ("".join(_LINE.format(f"{page}.{line}") for line in range(45)) for page in range(pages))
    return pdf(*(f"{title}\n{text}" for text in texts))


def _statement(pages: int, title: str) -> bytes:
    """40 rows of 5 cells a page, drawn column by column."""

    def page(number: int) -> bytes:
        rows = [
            (
                f"{row % 28 + 1:02}/03/2026",
                f"Invoice {number}-{row}",
                f"{row * 7.25:.2f}",
                "0.00",
                f"{number * 91.5:,.2f}",
            )
            for row in range(40)
        ]
        cells = ((50 + 105 * at, 720 - 16 * n, row[at]) for at in range(5) for n, row in enumerate(rows))
        return placed((50, 750, title), *cells)

    return pdf(*map(page, range(pages)))


def _workbook(rows: int, title: str) -> bytes:
    """Six columns: two numbers, two texts, a date and an amount."""
    with xlsxwriter.Workbook(written := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet(title)
        date, money = (book.add_format({"num_format": code}) for code in ("dd/mm/yyyy", '"$"#,##0.00'))
        for row in range(rows):
            sheet.write_row(row, 0, [row, f"Customer {row % 999}", "Paper", row % 7])
            sheet.write(row, 4, 45_000 + row % 900, date)
            sheet.write(row, 5, row * 1.25, money)
    return written.getvalue()


async def _cpu_of_upload(process: psutil.Process, client: Client, data: bytes) -> float:
    """Seconds of the server and of the reader's process, with its start."""
    before = sum(process.cpu_times()[:4])
    await _upload(client, data)
    return sum(process.cpu_times()[:4]) - before


async def _upload(client: Client, data: bytes) -> None:
    await asyncio.sleep(0.2)
    form = aiohttp.FormData()
    form.add_field("file", io.BytesIO(data), filename="file")
    async with client.http.post("/attachments", data=form) as response:
        file = await response.json()
    if "id" not in file or "problem" in file:
        raise RuntimeError(f"The file was not read: {file}")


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
