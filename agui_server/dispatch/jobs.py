"""Delivers each run's ticket to one worker as a PgQueuer job, and to another worker if the first goes silent.

Workers call PgQueuer's `Queries` from a loop of their own. Its ready-made `QueueManager` cannot limit a worker to
one job, and stops when the database restarts.
"""

import asyncio
import contextvars
import json
import logging
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from time import monotonic
from typing import Any, TypeVar
from uuid import uuid4

from pgqueuer import AsyncpgDriver, Job, JobId, Queries
from pgqueuer.adapters.persistence import qb
from pgqueuer.domain.settings import DBSettings
from pgqueuer.models import JOB_STATUS, QueueEntrypoint, QueueManagerId
from pgqueuer.queries import EntrypointExecutionParameter

from agui_server.core.base.errors import Unavailable
from agui_server.core.base.records import Ticket
from agui_server.core.ops.cluster import Cluster
from agui_server.dispatch.dispatcher import Drive
from agui_server.dispatch.watchdog import Watchdog
from agui_server.store.database import Tx
from agui_server.store.postgres import queue
from agui_server.store.postgres.database import Postgres, PostgresTx
from agui_server.store.postgres.pool import BY_INDEX, Connection, Pool, connect

T = TypeVar("T")
log = logging.getLogger(__name__)

ENTRYPOINT = QueueEntrypoint("run")
POLL_SECONDS = 0.5
BATCH = 20
"""The most jobs that one statement takes from the queue."""
REMOVE_SECONDS = 1.0
"""Jobs that finish within this time of each other leave the queue in one statement."""
OUTAGE_SECONDS = 3.0
"""After losing touch with the database, a worker waits this long before it takes over others' jobs.

The other workers may have been cut off too, and need that time to send a heartbeat.
"""


# The one use of PgQueuer's internals, for which pyproject.toml pins its minor version. The published way to name
# its tables is an environment variable, which would also rename a queue that the host application has. It also
# reads names from variables as common as CHANNEL and FUNCTION. So our settings go straight to its SQL builders.
class _Settings(DBSettings):
    @classmethod
    def settings_customise_sources(cls, *_: Any, **sources: Any) -> tuple[Any, ...]:
        return (sources["init_settings"],)


_SETTINGS = _Settings(prefix=queue.PREFIX)
_BUILDERS = (
    qb.QueryBuilderEnvironment(_SETTINGS),
    qb.QueryQueueBuilder(_SETTINGS),
    qb.QuerySchedulerBuilder(_SETTINGS),
)


def _queries(connection: Any) -> Queries:
    return Queries(AsyncpgDriver(connection), *_BUILDERS)


async def upgrade_schema(connection: Connection) -> None:
    """Create PgQueuer's tables, or bring them up to its installed version. Processes take turns under its lock."""
    queries = _queries(connection)
    async with queries.schema_lock():
        is_new = not await queries.has_table(_SETTINGS.queue_table)
        await queries.upgrade()
        await queue.disable_trigger(connection)
        if is_new:
            await queries.optimize_autovacuum()


def enqueue(tx: Tx, tickets: Sequence[Ticket], *, urgent: bool = False, after: float = 0) -> None:
    """Add a job for each ticket that has none, as part of `tx`. Urgent jobs are taken first. `after` is in seconds."""
    assert isinstance(tx, PostgresTx)
    tx.wait(
        _queries(tx.connection).enqueue(
            [str(ENTRYPOINT)] * len(tickets),
            [_payload(ticket) for ticket in tickets],
            [int(urgent)] * len(tickets),
            execute_after=[timedelta(seconds=after)] * len(tickets),
            dedupe_key=[queue.job_name(ticket) for ticket in tickets],
            on_conflict="skip",
        )
    )


def _payload(ticket: Ticket) -> bytes:
    return json.dumps([ticket.thread_id, ticket.run, ticket.epoch]).encode()


class Consumer:
    """Takes jobs from the queue for one worker. It has its own connection, so a busy pool delays no heartbeat."""

    def __init__(
        self, db: Postgres, settings: Cluster, handle: Callable[[Ticket, bool, Drive | None], Awaitable[None]]
    ) -> None:
        """`handle` gets each job's ticket, whether it was delivered before, and its drive if it is claimed."""
        self._url = db.url
        self._settings = settings
        self._handle = handle
        # These commits need not wait for the disk: if a crash loses one, the job is only delivered again.
        self.pool = Pool(db.url, queue.WORKER + db.suffix, 1, {"synchronous_commit": "off", **BY_INDEX})
        self.closed = False
        self.heartbeat_seconds = settings.takeover_after / 4
        self._id = QueueManagerId(uuid4())
        self._running: dict[JobId, asyncio.Task[None]] = {}
        self._reserved = 0
        """Places that are kept for jobs whose transaction has not ended."""
        self._caught_up = True
        """Whether the last look left no job waiting in the queue."""
        self._watchdog = Watchdog(self.heartbeat_seconds, self._send_late_heartbeat)
        self._finished: dict[JobId, tuple[Job, JOB_STATUS]] = {}
        self._new_job = asyncio.Event()
        self._has_room = asyncio.Event()
        self._has_finished = asyncio.Event()
        self._last_contact = self._take_over_from = monotonic()

    def look(self) -> None:
        """Look at the queue, because a job was added."""
        self._new_job.set()

    def keep(self, tx: PostgresTx, ticket: Ticket, claim: Callable[[Tx, Ticket], Drive]) -> bool:
        """Take a new run in the transaction that starts it, which saves two commits. False if it must be queued.

        A worker does this only while nobody waits and half its places are free, so that load still spreads.
        """
        if (
            self.closed
            or not (tx.follows_up and self._caught_up)
            or self._room <= self._settings.concurrency / 2
        ):
            return False

        def take(_: Tx) -> None:
            drive, name = claim(tx, ticket), queue.job_name(ticket)
            row = tx.wait(queue.add_picked(ENTRYPOINT, _payload(ticket), name, self._id, tx.connection))
            tx.after_commit(lambda: self._start(Job.model_validate(row), drive))

        tx.at_end.enter_context(self._reserving(1))
        tx.then(take)
        return True

    async def run(self) -> None:
        """Take jobs until `close` is called, and then wait for the running ones."""
        self._last_contact = monotonic()
        self._watchdog.start()
        try:
            while not self.closed:
                await self._take_jobs()
            while self._running or self._reserved:
                self._has_room.clear()
                await self._has_room.wait()
            with suppress(Unavailable):
                await self._remove_finished()
        finally:
            self._watchdog.stop()
            for task in self._running.values():
                task.cancel()

    def close(self) -> None:
        self.closed = True
        self._new_job.set()
        self._has_room.set()

    async def send_heartbeat(self) -> None:
        """Tell the queue that this worker is still running its jobs."""
        if running := list(self._running):
            await self._ask(lambda queries: queries.update_heartbeat(running))
        self._watchdog.feed()

    async def _send_late_heartbeat(self) -> None:
        if running := list(self._running):
            connection = await connect(self._url, "watchdog", command_timeout=self._settings.takeover_after)
            try:
                await _queries(connection).update_heartbeat(running)
            finally:
                await connection.close(timeout=1)

    async def remove_finished(self) -> None:
        """Wait for a job to finish, and then remove all finished jobs from the queue."""
        await self._has_finished.wait()
        await asyncio.sleep(REMOVE_SECONDS)
        await self._remove_finished()

    async def _remove_finished(self) -> None:
        if finished := list(self._finished.values()):
            await self._ask(
                lambda queries: queries.log_jobs([(job, status, None) for job, status in finished])
            )
            for job, _ in finished:
                self._finished.pop(job.id, None)
        if not self._finished:
            self._has_finished.clear()

    async def _take_jobs(self) -> None:
        """Start as many jobs as there is room for, and wait until it is worth looking again."""
        if (room := min(BATCH, self._room)) <= 0:
            self._has_room.clear()
            await self._has_room.wait()
            return
        self._new_job.clear()
        with self._reserving(room):
            jobs = await self._dequeue(room)
        self._caught_up = len(jobs) < room
        for job in jobs:
            # After a late heartbeat, the queue may hand us a job that we are running already.
            if job.id not in self._running:
                self._start(job, None)
        if self._caught_up:
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS):
                    await self._new_job.wait()

    @property
    def _room(self) -> int:
        return self._settings.concurrency - len(self._running) - self._reserved

    @contextmanager
    def _reserving(self, places: int) -> Iterator[None]:
        self._reserved += places
        try:
            yield
        finally:
            self._reserved -= places
            self._has_room.set()

    def _start(self, job: Job, claimed: Drive | None) -> None:
        # With empty context variables, since the current ones may be a request's.
        self._running[job.id] = asyncio.create_task(self._work(job, claimed), context=contextvars.Context())

    async def _dequeue(self, count: int) -> list[Job]:
        self._note_outage()
        may_take_over = monotonic() >= self._take_over_from
        silence = timedelta(seconds=self._settings.takeover_after) if may_take_over else timedelta(days=1)
        entrypoints = {ENTRYPOINT: EntrypointExecutionParameter(concurrency_limit=0)}
        try:
            return await self._ask(
                lambda queries: queries.dequeue(count, entrypoints, self._id, None, silence), retry=False
            )
        except Exception as error:
            if not isinstance(error, Unavailable):
                log.exception("Jobs could not be taken from the queue")
            return []

    def _note_outage(self) -> None:
        # A worker with no room sends only heartbeats, so the gap between two of them must not count as an outage.
        if monotonic() - self._last_contact > 2 * self.heartbeat_seconds:
            self._take_over_from = monotonic() + OUTAGE_SECONDS

    async def _work(self, job: Job, claimed: Drive | None) -> None:
        status: JOB_STATUS = "successful"
        try:
            ticket = Ticket(*json.loads(job.payload or b""))
            await self._handle(ticket, await self._was_delivered_before(job), claimed)
        except Exception:
            log.exception("A job failed. If its run is still live, it will get a new job")
            status = "exception"
        finally:
            del self._running[job.id]
            self._has_room.set()
        self._finished[job.id] = job, status
        self._has_finished.set()

    async def _was_delivered_before(self, job: Job) -> bool:
        # A younger job cannot have been taken from a silent worker, so most jobs need no query.
        if (job.updated - job.created).total_seconds() <= self._settings.takeover_after:
            return False
        history = await self._ask(lambda queries: queries.job_log_history(job.id))
        return sum(entry.status == "picked" for entry in history) > 1

    async def _ask(self, query: Callable[[Queries], Awaitable[T]], *, retry: bool = True) -> T:
        result = await self.pool.run(lambda connection: query(_queries(connection)), retry=retry)
        self._note_outage()
        self._last_contact = monotonic()
        return result
