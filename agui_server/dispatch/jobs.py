"""Delivers each run's ticket to one worker as a PgQueuer job, and to another worker if the first goes silent.

Workers call PgQueuer's `Queries` from a loop of their own. Its ready-made `QueueManager` cannot limit a worker to
one job, and stops when the database restarts.
"""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import astuple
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
from agui_server.store.database import Tx
from agui_server.store.postgres import queue
from agui_server.store.postgres.database import Postgres, PostgresTx
from agui_server.store.postgres.pool import Connection, Pool

T = TypeVar("T")
log = logging.getLogger(__name__)

ENTRYPOINT = QueueEntrypoint("run")
POLL_SECONDS = 1.0
BATCH = 20
"""The most jobs that one statement takes from the queue."""
REMOVE_SECONDS = 0.1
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
CHANNEL = _SETTINGS.channel
"""The channel on which PostgreSQL announces changes to the queue."""


def _queries(connection: Any) -> Queries:
    return Queries(AsyncpgDriver(connection), *_BUILDERS)


async def upgrade_schema(connection: Connection) -> None:
    """Create PgQueuer's tables, or bring them up to its installed version. Processes take turns under its lock."""
    queries = _queries(connection)
    async with queries.schema_lock():
        is_new = not await queries.has_table(_SETTINGS.queue_table)
        await queries.upgrade()
        if is_new:
            await queries.optimize_autovacuum()


def enqueue(tx: Tx, tickets: Sequence[Ticket], *, urgent: bool = False) -> None:
    """Add a job for each ticket that has none, as part of `tx`. Urgent jobs are taken first."""
    assert isinstance(tx, PostgresTx)
    tx.wait(
        _queries(tx.connection).enqueue(
            [str(ENTRYPOINT)] * len(tickets),
            [json.dumps(astuple(ticket)).encode() for ticket in tickets],
            [int(urgent)] * len(tickets),
            dedupe_key=[queue.job_name(ticket) for ticket in tickets],
            on_conflict="skip",
        )
    )


class Consumer:
    """Takes jobs from the queue for one worker. It has its own connection, so a busy pool delays no heartbeat."""

    def __init__(
        self, db: Postgres, settings: Cluster, handle: Callable[[Ticket, bool], Awaitable[None]]
    ) -> None:
        """`handle` gets each job's ticket, and whether the job was delivered before."""
        self._settings = settings
        self._handle = handle
        # These commits need not wait for the disk: if a crash loses one, the job is only delivered again.
        self.pool = Pool(db.url, queue.WORKER + db.suffix, 1, {"synchronous_commit": "off"})
        self.closed = False
        self.heartbeat_seconds = settings.takeover_after / 4
        self._id = QueueManagerId(uuid4())
        self._running: dict[JobId, asyncio.Task[None]] = {}
        self._finished: dict[JobId, tuple[Job, JOB_STATUS]] = {}
        self._new_job = asyncio.Event()
        self._has_room = asyncio.Event()
        self._has_finished = asyncio.Event()
        self._last_contact = self._take_over_from = monotonic()

    def on_notice(self, payload: str) -> None:
        """Look for work when a job is added. PgQueuer announces removals too, and those need no look."""
        if json.loads(payload).get("operation") == "insert":
            self._new_job.set()

    async def run(self) -> None:
        """Take jobs until `close` is called, and then wait for the running ones."""
        self._last_contact = monotonic()
        try:
            while not self.closed:
                await self._take_jobs()
            await asyncio.gather(*self._running.values())
            with suppress(Unavailable):
                await self._remove_finished()
        finally:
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
        if (room := min(BATCH, self._settings.concurrency - len(self._running))) <= 0:
            self._has_room.clear()
            await self._has_room.wait()
            return
        self._new_job.clear()
        jobs = await self._dequeue(room)
        for job in jobs:
            # After a late heartbeat, the queue may hand us a job that we are running already.
            if job.id not in self._running:
                self._running[job.id] = asyncio.create_task(self._work(job))
        if len(jobs) < room:
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS):
                    await self._new_job.wait()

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
        if monotonic() - self._last_contact > max(OUTAGE_SECONDS, 2 * self.heartbeat_seconds):
            self._take_over_from = monotonic() + OUTAGE_SECONDS

    async def _work(self, job: Job) -> None:
        status: JOB_STATUS = "successful"
        try:
            await self._handle(Ticket(*json.loads(job.payload or b"")), await self._was_delivered_before(job))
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
