"""Readiness and metrics, for a gateway's routes and for a worker that has none."""

import asyncio
from collections.abc import Awaitable
from functools import partial
from typing import TypeVar, get_args

from prometheus_client import generate_latest

from agui_server.core.base.errors import Unavailable
from agui_server.core.base.ids import now
from agui_server.core.ops.deliveries import ChannelKind, kind_of
from agui_server.runtime.base.metrics import Metrics
from agui_server.runtime.base.runtime import Runtime
from agui_server.store import load, outbox, pending, probes

T = TypeVar("T")

PROBE_SECONDS = 5
WRITE_EVERY_MS = 1_000
"""Anyone may ask whether the server is ready, so a write that succeeded stands for this long."""
METRICS_TYPE = "text/plain; version=0.0.4; charset=utf-8"


async def check(rt: Runtime) -> None:
    """Raises `Unavailable` unless the database answers and can be written to."""
    await _in_time(rt.db.check_space())
    last = await _in_time(rt.db.read(probes.last))
    if not 0 <= now() - last < WRITE_EVERY_MS:
        await _in_time(rt.db.write(partial(probes.write, at=now())))


async def exposition(rt: Runtime) -> bytes:
    """The metrics in Prometheus's text format. This works without the database too, when they matter most."""
    metrics = rt.metrics
    try:
        live, (waiting, oldest), undelivered = await _in_time(
            rt.db.read(lambda tx: (load.live_runs(tx), pending.backlog(tx), outbox.backlog(tx)))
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
        _set_backlog(metrics, undelivered)
    return generate_latest(metrics.registry)


def _set_backlog(metrics: Metrics, backlog: list[tuple[str, int, int]]) -> None:
    for kind in get_args(ChannelKind):
        waiting = [(count, oldest) for target, count, oldest in backlog if kind_of(target) == kind]
        total = sum(count for count, _ in waiting)
        metrics.undelivered.labels(kind).set(total)
        metrics.oldest_delivery.labels(kind).set(max((now() - at for _, at in waiting), default=0) / 1000)
        if kind == "webhook":
            metrics.outbox.set(total)


async def _in_time(answer: Awaitable[T]) -> T:
    try:
        async with asyncio.timeout(PROBE_SECONDS):
            return await answer
    except TimeoutError:
        cause = f"The database did not answer within {PROBE_SECONDS} s."
        raise Unavailable(cause, code="storage_unavailable", retry_after=5) from None
