"""What the server does with nobody connected: timers, deliveries, retention and unfinished erasures.

Every process may do all of it. Each finds candidates without a lock, and checks each again under its thread's.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial

from agui_server.core.base.errors import Unavailable
from agui_server.core.base.ids import DAY_MS, in_ms, now
from agui_server.core.calls.direct import KEPT_MS
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.base.timer import Timer
from agui_server.runtime.ops import erasure
from agui_server.runtime.ops.channels.sender import deliver_forever
from agui_server.runtime.ops.timers import Timers, each_thread
from agui_server.runtime.runs.threads import erase
from agui_server.store import (
    answer_links,
    attachments,
    audit,
    outbox,
    rates,
    recent_calls,
    sessions,
    storage,
    threads,
)
from agui_server.store.database import Tx

BATCH = 100
TIDY_SECONDS = 3_600
OUTBOX_DAYS = 7
"""After this, a delivery to a channel that is no longer configured is dropped."""


@asynccontextmanager
async def sweeping(rt: Runtime) -> AsyncIterator[None]:
    timers = Timers(rt)
    with suppress(Unavailable):  # The sweep tries again.
        await timers.register()
    chores = [timers.sweep_forever(), Timer().repeat(partial(tidy, rt), TIDY_SECONDS)]
    chores.append(Timer().repeat(partial(erasure.finish_left, rt, {})))
    chores += [deliver_forever(rt, channel) for channel in rt.channels.values()]
    tasks = [asyncio.create_task(chore) for chore in chores]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)


async def tidy(rt: Runtime) -> int | None:
    """Drop spent counters, uploads that were never sent, old direct calls, and whatever is past its retention."""
    await rt.db.write(partial(rates.purge, before=now()))
    await rt.db.write(partial(recent_calls.purge, before=now() - DAY_MS))
    await rt.db.write(partial(attachments.purge, before=now()))
    await rt.db.write(storage.purge)
    await rt.db.write(partial(sessions.purge, before=now()))
    await rt.db.write(partial(outbox.purge, before=now() - OUTBOX_DAYS * DAY_MS, keep=rt.channels))
    await rt.db.write(partial(answer_links.purge, before=now()))
    more = await _retire_all(rt, threads.ended_hidden, now() - KEPT_MS)
    if rt.retention is not None:
        before = now() - in_ms(rt.retention)
        more |= await _retire_all(rt, threads.stale, before)
        more |= await _retire_all(rt, threads.stale_hidden, before)
    if rt.audit_retention is not None:
        before = now() - in_ms(rt.audit_retention)
        while await rt.db.write(partial(audit.erase_old, before=before, limit=erasure.ROWS_AT_ONCE)):
            pass
    return now() if more else None


async def _retire_all(rt: Runtime, find: Callable[[Tx, int, int], list[str]], before: int) -> bool:
    """Delete a batch of threads. True if there may be more."""
    stale = await rt.db.read(lambda tx: find(tx, before, BATCH))
    return bool(stale) and await each_thread(rt, stale, partial(_retire, before))


def _retire(before: int, rt: Runtime, thread_id: str, tx: Tx) -> bool:
    thread = threads.lock(tx, thread_id)
    if thread is None or thread.updated_at >= before or thread.status == "running":
        return True
    erasing = erase(rt, tx, thread, None)
    if erasing == "cancelling" and (after := threads.lock(tx, thread_id)):
        # The thread stays stale, so that the next round goes on with it.
        threads.save(tx, after, replace(after, updated_at=thread.updated_at))
    return erasing != "waiting"
