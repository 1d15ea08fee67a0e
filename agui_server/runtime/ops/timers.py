"""The one sweep of all that falls due: expiry, reminders, escalation, deadlines of calls, schedules and new rules.

It sleeps until the nearest timer. Every process may sweep: each finds candidates without a lock, and checks each
again under one.
"""

import asyncio
import logging
from collections.abc import Callable, Iterable
from functools import partial
from typing import Protocol

from agui_server.core.base.errors import Unavailable
from agui_server.core.base.ids import now
from agui_server.core.base.records import Job
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.base.timer import RETRY_SECONDS
from agui_server.runtime.calls import answers, handover, terms
from agui_server.runtime.ops import schedules
from agui_server.runtime.ops.rule_changes import RulesJob
from agui_server.runtime.runs import advance
from agui_server.store import threads, timers
from agui_server.store.database import Tx

log = logging.getLogger(__name__)

BATCH = 100
AT_ONCE = 25
"""Threads that are swept side by side: enough to stay ahead of the runs that this starts."""
FORGOTTEN_MS = 10 * 60_000
"""A schedule that this process does not know, and that no other has fired for this long, has been removed."""


class Work(Protocol):
    """What this process can do for a row of `jobs`."""

    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str: ...

    def register(self, tx: Tx) -> None:
        """Add its row, if it has none."""

    async def run(self) -> None:
        """Do what is due, unless another process has, and store when it is next due."""


class Timers:
    def __init__(self, rt: Runtime) -> None:
        self._rt = rt
        self._schedules = [
            schedules.ScheduleJob(rt, name, each)
            for name, served in rt.agents.items()
            for each in served.agent.schedules
        ]
        works: list[Work] = [RulesJob(rt), *self._schedules]
        self._works = {(work.name, work.version): work for work in works}
        self._registered = False
        self._running: dict[Work, asyncio.Task[None]] = {}

    async def register(self) -> None:
        """Tell the cluster of this process's rules and schedules."""
        if not self._registered:
            for work in self._works.values():
                await self._rt.db.write(work.register)
            self._registered = True

    async def sweep_forever(self) -> None:
        try:
            await self._rt.deadlines.repeat(self._sweep)
        finally:
            for task in (running := list(self._running.values())):
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    async def _sweep(self) -> int | None:
        """Returns when to look again."""
        await self.register()
        times = [await self._start_jobs(), await sweep_threads(self._rt)]
        return min((each for each in times if each is not None), default=None)

    async def _start_jobs(self) -> int | None:
        """A job calls the developer's code, which may be slow. So it runs beside the sweep."""
        stored = {(job.name, job.version): job for job in await self._rt.db.read(timers.jobs)}
        times = []
        for key, job in stored.items():
            if (work := self._works.get(key)) is None:
                if job.name.startswith(schedules.PREFIX) and (job.due or 0) < now() - FORGOTTEN_MS:
                    await self._rt.db.write(partial(_forget, job))
            elif job.due is not None and job.due > now():
                times.append(job.due)
            elif job.due is not None and work not in self._running:
                self._running[work] = asyncio.create_task(self._run(work))
        for schedule in self._schedules:
            if (schedule.name, schedule.version) not in stored:
                await self._rt.db.write(schedule.register)
                times.append(now())
        return min(times, default=None)

    async def _run(self, work: Work) -> None:
        try:
            await work.run()
        except Exception as error:
            if not isinstance(error, Unavailable):
                log.exception("The job %r failed, and will be tried again", work.name)
            await asyncio.sleep(RETRY_SECONDS)
        finally:
            del self._running[work]
            self._rt.deadlines.set(now())


def _forget(job: Job, tx: Tx) -> None:
    if timers.lock(tx, job.name).get(job.version) == job:
        timers.remove(tx, job)


async def sweep_threads(rt: Runtime) -> int | None:
    """Act on the threads' timers that are due. Returns when to look again."""
    nearest = await rt.db.read(partial(timers.nearest, limit=BATCH))
    if overdue := dict.fromkeys(thread_id for due, thread_id in nearest if due <= now()):
        return now() + (0 if await each_thread(rt, overdue, _sweep_thread) else RETRY_SECONDS * 1000)
    return nearest[0][0] if nearest else None


def _sweep_thread(rt: Runtime, thread_id: str, tx: Tx) -> bool:
    if thread := threads.lock(tx, thread_id):
        with Journal(rt, tx, thread) as j:
            expired = answers.expire(j)
            terms.give_notice(j)
            if expired and not j.busy:
                advance.start_own(j)
            elif expired:
                advance.act_on_change(j)
            if handover.late(j):
                advance.in_a_run(j, handover.give_up)
    return True


async def each_thread(
    rt: Runtime, thread_ids: Iterable[str], work: Callable[[Runtime, str, Tx], bool]
) -> bool:
    """Do `work` on each thread in a transaction of its own, so a failure stops no other. True if all were done."""
    ids, done = list(thread_ids), True
    for start in range(0, len(ids), AT_ONCE):
        batch = ids[start : start + AT_ONCE]
        writes = [rt.db.write(partial(work, rt, thread_id)) for thread_id in batch]
        for thread_id, ended in zip(
            batch, await asyncio.gather(*writes, return_exceptions=True), strict=True
        ):
            if isinstance(ended, Unavailable):
                raise ended
            if isinstance(ended, BaseException):
                log.error("Thread %r could not be swept", thread_id, exc_info=ended)
            done &= ended is True
    return done
