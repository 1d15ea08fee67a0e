"""The dispatcher for several processes that share a PostgreSQL database."""

import asyncio
import logging
import random
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial

from agui_server.core.base.errors import Unavailable
from agui_server.core.base.events import Encoded, Logged
from agui_server.core.base.records import Ticket
from agui_server.core.ops.cluster import Cluster
from agui_server.dispatch import jobs, wakeups
from agui_server.dispatch.appends import Appends
from agui_server.dispatch.dispatcher import Census, Dispatcher, Drive, Worker
from agui_server.dispatch.listener import Listener
from agui_server.store.database import Database, Tx
from agui_server.store.postgres import batches, queue
from agui_server.store.postgres.database import Postgres, PostgresTx
from agui_server.store.postgres.pool import evict_stalled

log = logging.getLogger(__name__)

POLL_SECONDS = 1.0
SWEEP_SECONDS = 5.0
EVICT_SECONDS = 2.5
HAND_OVER_SECONDS = 3.0
HAND_BACK_SECONDS = 1.0


class ClusterDispatcher(Dispatcher):
    takes_over = True

    def __init__(self, db: Database, settings: Cluster, *, works: bool) -> None:
        """Any process may add runs to the queue. With `works`, this one also takes runs from it."""
        super().__init__()
        assert isinstance(db, Postgres)
        self._db = db
        self._settings = settings
        self._wakeups = wakeups.Wakeups(db, self.hub, self._signal_here)
        self._appends = Appends(db, self.hub, self._wakeups)
        self._consumer = jobs.Consumer(db, settings, self._handle) if works else None
        self._drives: dict[asyncio.Task[None], Ticket] = {}
        self._background: list[asyncio.Task[None]] = []
        self._warned_no_worker = False

    async def start(self, worker: Worker) -> None:
        self._worker = worker
        await self._db.pool.run(jobs.upgrade_schema)
        listener = Listener(
            self._db.url, self._wakeups.channel, self._wakeups.on_notice, self._wakeups.on_listening
        )
        self._repeat(listener.run)
        self._repeat(self._wakeups.send)
        self._repeat(self._wakeups.read)
        self._repeat(self._poll, POLL_SECONDS)
        self._repeat(partial(self._db.streams.run, evict_stalled), EVICT_SECONDS)
        with suppress(TimeoutError):
            await asyncio.wait_for(listener.listening.wait(), 5)
        if self._consumer:
            await self._consumer.pool.open()
            self._consuming = asyncio.create_task(self._consumer.run())
            self._repeat(self._consumer.send_heartbeat, self._consumer.heartbeat_seconds)
            self._repeat(self._consumer.remove_finished)
        self._repeat(self.sweep if self._consumer else self._warn_if_no_worker, SWEEP_SECONDS)

    async def wind_down(self) -> None:
        if self._consumer is None or self._consumer.closed:
            return
        self._consumer.close()
        pool = self._consumer.pool
        # Workers are counted by their connection's name, so this takes us out of the count.
        pool.name = "leaving"
        with suppress(Unavailable, TimeoutError):
            async with asyncio.timeout(HAND_OVER_SECONDS):
                await pool.run(partial(queue.rename, pool.name))
                # Hand the runs over only if another worker is alive. Otherwise they finish here.
                if (await self.census()).workers:
                    self._worker.leave()
                    log.info("Handing %d runs over to other workers", len(self._drives))

    async def stop(self, grace: float) -> None:
        if self._consumer:
            await self.wind_down()
            await asyncio.wait([self._consuming], timeout=max(grace, 0.01))
            for drive in self._drives:
                drive.cancel()
            await asyncio.wait([self._consuming], timeout=HAND_OVER_SECONDS)
            self._consumer.pool.give_up()
            self._background.append(self._consuming)
        self._db.give_up()
        for task in self._background:
            task.cancel()
        await asyncio.wait(self._background, timeout=HAND_OVER_SECONDS)
        with suppress(Unavailable):
            await self._wakeups.flush()
        if self._consumer:
            await self._consumer.pool.close()

    def send(self, tx: Tx, ticket: Ticket) -> None:
        assert isinstance(tx, PostgresTx)
        # A run that this worker hands over has waited in the queue once already, so it goes to the front.
        urgent = any(held.run == ticket.run for held in self._drives.values())
        if urgent or not (self._consumer and self._consumer.keep(tx, ticket, self._worker.claim)):
            self._enqueue([ticket], tx, urgent=urgent)

    def hand_back(self, tx: Tx, ticket: Ticket) -> None:
        # No worker is told, because this one would hear first. Whichever looks first after the pause takes the job.
        jobs.enqueue(tx, [ticket], after=HAND_BACK_SECONDS * random.uniform(0.5, 1.5))

    def signal(self, tx: Tx, run: str, *, stop: bool) -> None:
        self._tell_all(tx, "stop" if stop else "changed", run)

    def append(self, db: Database, ticket: Ticket, encoded: Sequence[Encoded]) -> Awaitable[bool]:
        return self._appends.add(ticket, encoded, alone=partial(super().append, db, ticket, encoded))

    def publish(self, tx: Tx, thread_id: str, events: Sequence[Logged]) -> None:
        super().publish(tx, thread_id, events)
        self._wakeups.announce_with(tx, ("grew", thread_id))

    def deleted(self, tx: Tx, thread_id: str) -> None:
        super().deleted(tx, thread_id)
        self._wakeups.announce_with(tx, ("deleted", thread_id))

    async def census(self) -> Census:
        count = partial(queue.census, self._db.suffix, self._settings.takeover_after)
        return Census(*await self._db.streams.run(count, retry=False))

    async def sweep(self) -> None:
        """Add a job for each live run that has none, since a job that fails is removed. Trim the queue's log."""
        if tickets := await self._db.pool.run(queue.runs_without_jobs):
            await self._db.write(partial(self._enqueue, tickets, urgent=True))
        await self._db.pool.run(queue.trim_log)

    def _enqueue(self, tickets: Sequence[Ticket], tx: Tx, *, urgent: bool) -> None:
        jobs.enqueue(tx, tickets, urgent=urgent)
        self._tell_all(tx, "job", "")

    def _tell_all(self, tx: Tx, what: str, run: str) -> None:
        tx.after_commit(lambda: self._signal_here(what, run))
        self._wakeups.announce_with(tx, (what, run))

    def _signal_here(self, what: str, run: str) -> None:
        if self._consumer is None:
            return
        if what == "job":
            self._consumer.look()
        else:
            self._worker.signal(run, stop=what == "stop")

    async def _handle(self, ticket: Ticket, redelivered: bool, claimed: Drive | None) -> None:
        if redelivered:
            # The worker that had this job before may wake up and remove it, so the run continues under a new job.
            work = self._worker.reissue(ticket, planned=False)
        else:
            work = claimed() if claimed else self._worker.drive(ticket)
        drive = asyncio.create_task(work)
        self._drives[drive] = ticket
        try:
            await asyncio.wait([drive])
            if drive.cancelled():
                await self._worker.reissue(ticket, planned=True)
            else:
                drive.result()
        finally:
            drive.cancel()
            del self._drives[drive]

    async def _poll(self) -> None:
        """Look for new events and stopped runs, in case a notice of them was lost."""
        await self._wakeups.poll()
        if held := {ticket.run for ticket in self._drives.values()}:
            for run in await self._db.streams.run(partial(batches.stopped, held)):
                self._signal_here("stop", run)

    async def _warn_if_no_worker(self) -> None:
        census = await self.census()
        no_worker = census.waiting > 0 and census.workers == 0
        if no_worker and not self._warned_no_worker:
            log.warning("Runs are waiting and no worker is alive. Start one with `agui-server worker`.")
        self._warned_no_worker = no_worker

    def _repeat(self, work: Callable[[], Awaitable[None]], pause: float = 0) -> None:
        """Run `work` again and again in the background, until the dispatcher stops."""

        async def forever() -> None:
            while True:
                await _run_logging_errors(work)
                if pause:
                    await asyncio.sleep(pause)

        self._background.append(asyncio.create_task(forever()))


async def _run_logging_errors(work: Callable[[], Awaitable[None]]) -> None:
    try:
        await work()
    except Exception as error:
        if not isinstance(error, Unavailable):
            log.exception("Background work failed, and starts again")
        await asyncio.sleep(POLL_SECONDS)
