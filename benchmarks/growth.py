"""Each kind of work at its usual size and at ten times that: how its costs grow, and how long others wait.

GROWTH_ONLY narrows it, as in GROWTH_ONLY=sqlite,approvals.
"""

import asyncio
import itertools
import os
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import ExitStack

import httpx
import psutil
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from agui_server import Server
from benchmarks.harness import Figure, Process, mock_model, server
from benchmarks.harness.loads import LOADS, Load, Thread, agents
from benchmarks.harness.traffic import traffic
from tests.support.postgres import Postgres, find_postgres

IN_STEP = 15
"""Ten times the work may cost this many times as much. What grows with the square would cost a hundred times."""
LONGEST_WAIT_MS = 250
FLOORS = {"CPU": 0.05, "memory": 10e6, "bytes read": 100e3}
"""Smaller amounts count as these. They are noise, or a stream so short that it is never read back from the log."""

_names = itertools.count()
_open = ExitStack()


def app(_: str) -> ASGIApp:
    served, counts = Server(agents()), _open.enter_context(traffic())

    async def with_traffic(scope: Scope, receive: Receive, send: Send) -> None:
        await (JSONResponse(counts) if scope.get("path") == "/traffic" else served)(scope, receive, send)

    return with_traffic


async def measure(quick: bool) -> AsyncIterator[Figure]:
    only = set(filter(None, os.environ.get("GROWTH_ONLY", "").split(",")))
    known = {"sqlite", "postgres", *(load.__name__ for load in LOADS)}
    if unknown := only - known:
        raise SystemExit(f"GROWTH_ONLY names {min(unknown)!r}. Choose from: {', '.join(sorted(known))}.")
    loads = [load for load in LOADS if load.__name__ in only] or list(LOADS)
    if "postgres" not in only:
        async for figure in _on("SQLite", None, loads, quick):
            yield figure
    if "sqlite" not in only and find_postgres():
        with Postgres() as postgres:
            async for figure in _on("PostgreSQL", postgres, loads, quick):
                yield figure


async def _on(name: str, postgres: Postgres | None, loads: list[Load], quick: bool) -> AsyncIterator[Figure]:
    async with (
        mock_model() as model,
        server(model, f"{__name__}:app", database=postgres.url() if postgres else None) as served,
        httpx.AsyncClient(base_url=served.url, trust_env=False, timeout=300) as http,
    ):
        await Thread(http, "other").say("Hello")
        served.database = psutil.Process(postgres.process.pid) if postgres and postgres.process else None
        for load in loads:
            usual = LOADS[load] // (10 if quick else 1)
            await load(Thread(http, f"t{next(_names)}"), 2)
            small, large = [await _costs(served, http, load, count) for count in (usual, usual * 10)]
            print(f"  {name}: {usual:,} and {usual * 10:,} {load.__doc__}")
            for cost in ("CPU", "bytes written", "bytes read", "memory"):
                floor = FLOORS.get(cost, 1)
                yield Figure(f"  {cost}", max(large[cost], floor) / max(small[cost], floor), "times", IN_STEP)
            yield Figure("  longest wait of another request", large["wait"] * 1000, "ms", LONGEST_WAIT_MS)


async def _costs(served: Process, http: httpx.AsyncClient, load: Load, count: int) -> dict[str, float]:
    before, cpu, memory = Counter((await http.get("/traffic")).json()), served.cpu(), served.megabytes()
    work = asyncio.ensure_future(load(Thread(http, f"t{next(_names)}"), count))
    wait, peak = 0.0, memory
    while not work.done():
        began, used = time.perf_counter(), served.cpu()
        (await http.patch("/threads/other", json={"title": str(began)})).raise_for_status()
        # On a busy machine the clock also counts other programs, and the server's CPU does not.
        wait = max(wait, min(time.perf_counter() - began, served.cpu() - used))
        peak = max(peak, served.megabytes())
        await asyncio.wait([work], timeout=0.05)
    await work
    counts = Counter((await http.get("/traffic")).json()) - before
    return {
        "CPU": served.cpu() - cpu,
        "bytes written": counts["written"],
        "bytes read": counts["read"],
        "memory": (peak - memory) * 1e6,
        "wait": wait,
    }
