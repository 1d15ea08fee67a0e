"""Readiness and metrics, for a gateway's routes and for a worker that has none."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from prometheus_client import generate_latest

from agui_server.core.base.errors import Unavailable
from agui_server.core.base.ids import now
from agui_server.runtime.base.runtime import Runtime
from agui_server.store import load, outbox, pending, threads
from agui_server.store.database import Tx

T = TypeVar("T")

PROBE_SECONDS = 5
METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8"


async def check(rt: Runtime) -> None:
    """Raises `Unavailable` unless the database answers."""
    await _probe(rt, lambda tx: threads.get(tx, ""))


async def exposition(rt: Runtime) -> bytes:
    """The metrics in Prometheus's text format. This works without the database too, when they matter most."""
    metrics = rt.metrics
    try:
        live, (waiting, oldest), undelivered = await _probe(
            rt, lambda tx: (load.live_runs(tx), pending.backlog(tx), outbox.count(tx))
        )
        census = await asyncio.wait_for(rt.dispatcher.census(), PROBE_SECONDS)
    except (Unavailable, TimeoutError):
        metrics.database_up.set(0)
    else:
        metrics.database_up.set(1)
        metrics.live.set(live)
        metrics.workers.set(census.workers)
        metrics.waiting.set(census.waiting)
        metrics.longest_wait.set(census.longest_wait)
        metrics.open.set(waiting)
        metrics.oldest.set((now() - oldest) / 1000 if oldest else 0)
        metrics.outbox.set(undelivered)
    return generate_latest(metrics.registry)


async def _probe(rt: Runtime, read: Callable[[Tx], T]) -> T:
    try:
        async with asyncio.timeout(PROBE_SECONDS):
            return await rt.db.read(read)
    except TimeoutError:
        cause = f"The database did not answer within {PROBE_SECONDS} s."
        raise Unavailable(cause, code="storage_unavailable", retry_after=5) from None
