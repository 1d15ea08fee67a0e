"""A gateway and workers on PostgreSQL: added latency, the cost of a run, growth with workers, and takeover."""

import asyncio
import json
import random
import statistics
import time
import uuid
from collections.abc import AsyncIterator, Awaitable
from contextlib import AsyncExitStack, suppress
from typing import Any

import asyncpg
import psutil

from agui_server import Agent, Cluster, Server, ServerLimits
from benchmarks.harness import Client, Figure, Process, at_most, mock_model, server
from benchmarks.harness.agents import UNLIMITED
from tests.support.databases import sql
from tests.support.postgres import Postgres

PLACES = 5
"""The concurrency of a small worker, chosen so that it is the limit, and not this machine's cores."""
PIECES = 20
"""How often in a second a stream's new text is stored, while its worker keeps up."""
SLOW_COMMIT = 0.1


def _app(api_base: str, **options: Any) -> Server:
    agent = Agent("agent", model="openai/mock", api_base=api_base, limits=UNLIMITED)
    return Server([agent], limits=ServerLimits(runs=10**6), **options)


def gateway(api_base: str) -> Server:
    return _app(api_base, worker=False)


def worker(api_base: str) -> Server:
    return _app(api_base)


def small_worker(api_base: str) -> Server:
    return _app(api_base, cluster=Cluster(concurrency=PLACES))


class Rig:
    def __init__(self, postgres: Postgres, model: Process) -> None:
        self.postgres = postgres
        self.model = model

    async def start(self, stack: AsyncExitStack, role: str) -> Process:
        app = f"{__name__}:{role}"
        return await stack.enter_async_context(server(self.model, app, database=self.postgres.url()))

    def cpu(self) -> float:
        """Seconds of all PostgreSQL's processes, past ones included."""
        assert self.postgres.process is not None
        head = psutil.Process(self.postgres.process.pid)
        total = sum(head.cpu_times()[:4])
        for child in head.children():
            with suppress(psutil.NoSuchProcess):
                total += sum(child.cpu_times()[:2])
        return float(total)

    async def totals(self) -> tuple[int, int, int]:
        """Transactions of every kind (a listener reads notices in one), bytes stored, and flushes to disk."""
        connection = await asyncpg.connect(self.postgres.url())
        # An idle session reports its count up to ten seconds late, and at once when it ends.
        await connection.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name LIKE 'agui-server%'"
        )
        (row,) = await connection.fetch(
            "SELECT xact_commit + xact_rollback, (SELECT sum(pg_total_relation_size(relid))::bigint"
            " FROM pg_stat_user_tables WHERE relname NOT LIKE '%pgqueuer%'), (SELECT wal_sync FROM pg_stat_wal)"
            " FROM pg_stat_database WHERE datname = current_database()"
        )
        await connection.close()
        return row[0], row[1], row[2]


async def measure(quick: bool) -> AsyncIterator[Figure]:
    async with AsyncExitStack() as stack:
        rig = Rig(stack.enter_context(Postgres(durable=True)), await stack.enter_async_context(mock_model()))
        front = await rig.start(stack, "gateway")
        client = await stack.enter_async_context(Client(front.url))
        async with AsyncExitStack() as workers:
            back = await rig.start(workers, "worker")
            async for figure in _latency(rig, client, 10 if quick else 100):
                yield figure
            async for figure in _costs(rig, client, {"gateway": front, "worker": back}, quick):
                yield figure
            async for figure in _streams(rig, client, {"gateway": front, "worker": back}, quick):
                yield figure
            async with Client(back.url) as direct:
                async for figure in _one_process(rig, direct, back, 40 if quick else 400):
                    yield figure
        async for figure in _growth(rig, client, 2 if quick else 8):
            yield figure
        ((moved,),) = await sql(rig.postgres.url(), "SELECT count(*) FROM threads WHERE epoch > 1")
        yield Figure("Runs so far that were taken from a living worker", moved, limit=0)
        slowest = max([await _takeover(rig, client) for _ in range(1 if quick else 3)])
        yield Figure("Takeover: from kill -9 to the next token, the slowest", slowest, "s", limit=5)
        async for figure in _admissions(rig, client, 40 if quick else 500):
            yield figure


async def _admissions(rig: Rig, client: Client, count: int) -> AsyncIterator[Figure]:
    """No worker takes these runs, so this comes last."""

    async def admit() -> None:
        path = f"/threads/{uuid.uuid4().hex}/messages?stream=false"
        (await client.http.post(path, json={"content": "Hello"})).release()

    async def seconds_each(count: int) -> float:
        began = time.perf_counter()
        await at_most(8, (admit() for _ in range(count)))
        return (time.perf_counter() - began) / count

    yield Figure("Admissions a second for one agent, one gateway", 1 / await seconds_each(count))
    # With slow commits, admissions that share a lock take a commit's time each, and eight that share none an eighth.
    for statement in (
        "CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql"
        f" AS 'BEGIN PERFORM pg_sleep({SLOW_COMMIT}); RETURN NULL; END'",
        "CREATE CONSTRAINT TRIGGER slow AFTER INSERT ON runs INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION slow()",
    ):
        await sql(rig.postgres.url(), statement)
    share = await seconds_each(count // 3) / SLOW_COMMIT
    yield Figure("Time for eight admissions at once, against taking turns", share, limit=0.3)


async def _one_process(rig: Rig, client: Client, process: Process, runs: int) -> AsyncIterator[Figure]:
    """Runs that a process both admits and drives. The gateway is idle meanwhile, but it hears their notices."""

    start = process.cpu() + rig.cpu()
    await at_most(1, (client.chat(uuid.uuid4().hex, tokens=20) for _ in range(runs)))
    spent = process.cpu() + rig.cpu() - start
    yield Figure("CPU a 20-token run in one process, with PostgreSQL's", spent / runs * 1000, "ms")
    transactions, _, _ = await _totals_of_a_run(rig, client, runs, 1)
    yield Figure("Transactions a 20-token run in one process", transactions, limit=9)


async def _totals_of_a_run(rig: Rig, client: Client, runs: int, at_once: int) -> list[float]:
    """Reading the totals makes every process connect again. The difference of two batches leaves that out."""
    totals = [await rig.totals()]
    for count in (runs // 4, runs // 4 + runs):
        await at_most(at_once, (client.chat(uuid.uuid4().hex, tokens=20) for _ in range(count)))
        totals.append(await rig.totals())
    return [((last - middle) - (middle - first)) / runs for first, middle, last in zip(*totals, strict=True)]


async def _latency(rig: Rig, cluster: Client, runs: int) -> AsyncIterator[Figure]:
    async with server(rig.model) as single, Client(single.url) as alone:
        waits = [(await _first_token(alone), await _first_token(cluster)) for _ in range(runs + 5)][5:]
    one, many = (statistics.median(column) * 1000 for column in zip(*waits, strict=True))
    yield Figure("First token, one process on SQLite, median", one, "ms")
    yield Figure("First token, gateway and worker, median", many, "ms")
    yield Figure("Time that the cluster adds to a first token", many - one, "ms", limit=25)


async def _costs(rig: Rig, client: Client, ours: dict[str, Process], quick: bool) -> AsyncIterator[Figure]:
    def chats(count: int, **order: Any) -> Any:
        return (client.chat(uuid.uuid4().hex, **order) for _ in range(count))

    runs = 40 if quick else 400
    for at_once in (1, 40):
        transactions, stored, flushes = await _totals_of_a_run(rig, client, runs, at_once)
        yield Figure(f"Transactions a 20-token run, {at_once} at once", transactions, limit=9)
        yield Figure(f"Flushes to disk a 20-token run, {at_once} at once", flushes)
    yield Figure("Storage a 20-token run", stored / 1000, "kB")

    await at_most(40, chats(80, tokens=20))
    start, began = _cpu(rig, ours), time.perf_counter()
    await at_most(40, chats(runs, tokens=20))
    yield Figure("20-token runs a second, one gateway and one worker", runs / (time.perf_counter() - began))
    for name, seconds in _cpu(rig, ours).items():
        yield Figure(f"CPU a 20-token run, {name}", (seconds - start[name]) / runs * 1000, "ms")


def _cpu(rig: Rig, ours: dict[str, Process]) -> dict[str, float]:
    return {name: process.cpu() for name, process in ours.items()} | {"PostgreSQL": rig.cpu()}


async def _streams(rig: Rig, client: Client, ours: dict[str, Process], quick: bool) -> AsyncIterator[Figure]:
    """What streams cost once they have begun.

    A worker that falls behind stores fewer and longer pieces, which would flatter the figures. So they are the cost
    of a piece, times the most pieces that a second has.
    """

    async def progress() -> tuple[int, int]:
        begun = (
            "SELECT count(*), coalesce(sum(seq), 0)::bigint FROM threads WHERE status = 'running' AND seq > 4"
        )
        ((count, pieces),) = await sql(rig.postgres.url(), begun)
        return count, pieces

    streams, window, length = (10, 1, 5) if quick else (150, 10, 30)
    streaming = asyncio.gather(
        *(client.chat(uuid.uuid4().hex, tokens=50 * length, rate=50) for _ in range(streams))
    )
    while (first := await progress())[0] < streams and not streaming.done():  # noqa: ASYNC110
        await asyncio.sleep(0.2)
    start = _cpu(rig, ours)
    await asyncio.sleep(window)
    end, last = _cpu(rig, ours), await progress()
    await streaming
    if last[0] < streams and not quick:
        raise RuntimeError("The streams took too long to begin. Measure them on a quieter machine.")
    pieces = max(last[1] - first[1], 1)
    yield Figure(f"Pieces stored a second for each of {streams} streams", pieces / streams / window)
    for name, seconds in end.items():
        used = (seconds - start[name]) / pieces * PIECES * 1000
        limit = 1 if name == "PostgreSQL" else None
        yield Figure(f"CPU a second of a 50-token/s stream, {name}", used, "ms", limit=limit)


async def _growth(rig: Rig, client: Client, rounds: int) -> AsyncIterator[Figure]:
    def chats(count: int) -> Awaitable[object]:
        return at_most(40, (client.chat(uuid.uuid4().hex, tokens=11, rate=10) for _ in range(count)))

    rates: list[float] = []
    async with AsyncExitStack() as workers:
        for count in range(1, 5):
            await rig.start(workers, "small_worker")
            await chats(PLACES * count)
            began = time.perf_counter()
            await chats(PLACES * count * rounds)
            rates.append(PLACES * count * rounds / (time.perf_counter() - began))
            yield Figure(f"One-second runs a second, workers of concurrency {PLACES}: {count}", rates[-1])
    yield Figure(
        "Four workers fall short of four times one by", (1 - rates[3] / rates[0] / 4) * 100, "%", limit=10
    )


async def _takeover(rig: Rig, client: Client) -> float:
    async with AsyncExitStack() as workers:
        doomed = await rig.start(workers, "worker")
        thread = uuid.uuid4().hex
        tokens = _tokens(client, thread, {"tokens": 10_000, "rate": 10})
        first = await anext(tokens)
        await rig.start(workers, "worker")
        # At any point between two heartbeats.
        await asyncio.sleep(random.uniform(0, 1))
        doomed.os.kill()
        died = time.perf_counter()
        while await anext(tokens) == first:
            pass
        seconds = time.perf_counter() - died
        (await client.http.post(f"/threads/{thread}/cancel")).release()
        async for _ in tokens:
            pass
        return seconds


async def _first_token(client: Client) -> float:
    began = time.perf_counter()
    tokens = _tokens(client, uuid.uuid4().hex, {"tokens": 2, "rate": 20})
    return min([time.perf_counter() async for _ in tokens]) - began


async def _tokens(client: Client, thread: str, order: dict[str, int]) -> AsyncIterator[str]:
    """For each piece of text as it comes, the id of its message."""
    async with client.http.post(
        f"/threads/{thread}/messages", json={"content": json.dumps(order)}
    ) as response:
        async for line in response.content:
            if b'"TEXT_MESSAGE_CONTENT"' in line:
                yield json.loads(line[5:])["messageId"]
