"""After a restore, puts the calls that were waiting in the copy to people again, under new interrupt ids.

The gate is safe without this, since it takes no answer from before the restore. This spares people a wasted one.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.base.timer import Timer
from agui_server.runtime.calls import answers, handover
from agui_server.runtime.ops.timers import each_thread
from agui_server.runtime.runs import advance
from agui_server.store import calls, restores, threads
from agui_server.store.database import Tx


@asynccontextmanager
async def watching(rt: Runtime) -> AsyncIterator[None]:
    """Act on a restore before the server takes requests, and on any that happens under it, such as a failover."""
    timer = Timer()
    rt.db.on_restore = partial(timer.set, 0)
    await ask_again(rt)
    watch = asyncio.create_task(timer.repeat(partial(ask_again, rt)))
    try:
        yield
    finally:
        watch.cancel()
        await asyncio.wait([watch])


async def ask_again(rt: Runtime) -> None:
    """Any number of processes may do this at once, or take it up after a crash."""
    if at := await rt.db.read(restores.unsettled):
        waiting = await rt.db.read(restores.waiting_threads)
        if await each_thread(rt, waiting, _ask_again):
            await rt.db.write(partial(restores.settle, at=at))


def _ask_again(rt: Runtime, thread_id: str, tx: Tx) -> bool:
    if thread := threads.lock(tx, thread_id):
        with Journal(rt, tx, thread) as j:
            open_calls = calls.unfinished(tx, thread_id)
            front_end = any(call.state == "delegated" and call.restored_at for call in open_calls)
            if (answers.renew(j) or front_end) and not j.busy:
                advance.start_own(j)
            if handover.late(j):
                advance.in_a_run(j, handover.give_up)
    return True
