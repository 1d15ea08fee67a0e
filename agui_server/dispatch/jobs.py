"""Tickets as PgQueuer jobs. It gives each to one worker, and to another once that one falls silent."""

import asyncio
import json
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from dataclasses import astuple
from datetime import timedelta
from functools import partial
from typing import Any, Self

from pgqueuer import Job, JobId, Queries, QueueManager
from pgqueuer.adapters.persistence import qb
from pgqueuer.core.tm import TaskManager
from pgqueuer.db import AsyncpgDriver
from pgqueuer.domain.settings import DBSettings
from pgqueuer.models import Context
from pgqueuer.ports.driver import Driver, NotifyCallback
from pgqueuer.ports.repository import EntrypointExecutionParameter

from agui_server.core.base.errors import Unavailable
from agui_server.core.base.records import Ticket
from agui_server.core.ops.cluster import Cluster
from agui_server.store.database import Tx
from agui_server.store.postgres import queue
from agui_server.store.postgres.database import LOCK_SCHEMA, PostgresTx
from agui_server.store.postgres.pool import Pool

ENTRYPOINT = "run"
POLL_SECONDS = 1.0
BATCH = 20
LAPSE_SECONDS = 3.0
"""A worker that was cut off for this long leaves others' jobs alone as long again: they may have been cut off too."""


class _Settings(DBSettings):
    @classmethod
    def settings_customise_sources(cls, *_: Any, **sources: Any) -> tuple[Any, ...]:
        """PgQueuer would take names from variables as common as CHANNEL and FUNCTION."""
        return (sources["init_settings"],)


_SETTINGS = _Settings(prefix=queue.PREFIX)
_BUILDERS = (
    qb.QueryBuilderEnvironment(_SETTINGS),
    qb.QueryQueueBuilder(_SETTINGS),
    qb.QuerySchedulerBuilder(_SETTINGS),
)
CHANNEL = _SETTINGS.channel


def _queries_in(tx: Tx) -> tuple[Callable[[Awaitable[Any]], Any], Queries]:
    assert isinstance(tx, PostgresTx)
    connection: Any = tx.connection
    return tx.wait, Queries(AsyncpgDriver(connection), *_BUILDERS)


def install(tx: Tx) -> None:
    assert isinstance(tx, PostgresTx)
    wait, queries = _queries_in(tx)
    wait(queries.driver.execute(LOCK_SCHEMA))
    if not wait(queries.has_table(_SETTINGS.queue_table)):
        wait(queries.install())
        wait(queries.optimize_autovacuum())
        wait(queue.announce_only_new_jobs(_SETTINGS.trigger, _SETTINGS.function, tx.connection))


def enqueue(tx: Tx, tickets: Sequence[Ticket], *, urgent: bool = False) -> None:
    """A ticket that has a job already gets no second one."""
    wait, queries = _queries_in(tx)
    wait(
        queries.enqueue(
            [ENTRYPOINT] * len(tickets),
            [json.dumps(astuple(ticket)).encode() for ticket in tickets],
            [int(urgent)] * len(tickets),
            dedupe_key=[queue.job_name(ticket) for ticket in tickets],
            on_conflict="skip",
        )
    )


class Consumer:
    """A worker's end of the queue. It has a connection of its own, so that a busy pool delays no heartbeat."""

    def __init__(
        self, url: str, settings: Cluster, handle: Callable[[Ticket, bool], Awaitable[None]]
    ) -> None:
        """`handle` gets the ticket, and whether another worker has had this very job."""
        self._settings = settings
        self._handle = handle
        # Whatever a crash loses of picks and heartbeats, the job is only delivered again.
        self.pool = Pool(url, queue.WORKER, 1, {"synchronous_commit": "off"})
        self._driver = _Driver(self.pool)
        self._manager: _Manager | None = None
        self.closed = False

    def hear(self, payload: str) -> None:
        self._driver.hear(payload)

    async def run(self) -> None:
        """Take jobs until `close`, and then wait for those in hand."""
        self._manager = manager = _Manager(self._driver, self._settings)
        manager.entrypoint(ENTRYPOINT, accepts_context=False)(self._work)
        if self.closed:
            return
        await manager.run(
            dequeue_timeout=timedelta(seconds=POLL_SECONDS),
            batch_size=BATCH,
            # This one sets only the pace of heartbeats: four within `takeover_after`.
            heartbeat_timeout=timedelta(seconds=self._settings.takeover_after / 2),
            log_aggregation_interval=timedelta(0),
        )

    def close(self) -> None:
        self.closed = True
        if self._manager is not None:
            self._manager.shutdown.set()
            self._manager.freed.set()

    async def _work(self, job: Job) -> None:
        again = False
        if (job.updated - job.created).total_seconds() > self._settings.takeover_after:
            again = await self.pool.run(partial(queue.picks, job.id)) > 1
        await self._handle(Ticket(*json.loads(job.payload or b"")), again)


class _Manager(QueueManager):
    """Counts free places here instead of in SQL, so that one is filled at once, and outlasts the database."""

    def __init__(self, driver: "_Driver", settings: Cluster) -> None:
        super().__init__(Queries(driver, *_BUILDERS), CHANNEL)
        self._driver = driver
        self._settings = settings
        self._clock = asyncio.get_running_loop().time
        self._in_touch = self._judge_from = self._clock()
        self.freed = asyncio.Event()

    def forget_job(self, job_id: JobId, context: Context, task: asyncio.Task[None]) -> None:
        super().forget_job(job_id, context, task)
        self.freed.set()

    async def fetch_jobs(self, batch_size: int, *_: Any, **__: Any) -> AsyncGenerator[Job, None]:
        while not self.shutdown.is_set():
            if (room := min(batch_size, self._settings.concurrency - len(self.job_context))) <= 0:
                self.freed.clear()
                await self.freed.wait()
                self._in_touch = self._clock()
                continue
            try:
                jobs = await self._dequeue(room)
            except Unavailable:
                return
            for job in jobs:
                yield job
            if len(jobs) < room and not self._driver.announced:
                return

    async def _dequeue(self, room: int) -> list[Job]:
        self._notice_lapse()
        silence = self._settings.takeover_after if self._clock() >= self._judge_from else 86_400
        self._driver.announced = False
        jobs = await self.queries.dequeue(
            batch_size=room,
            entrypoints=dict.fromkeys(self.entrypoint_registry, EntrypointExecutionParameter(0)),
            queue_manager_id=self.queue_manager_id,
            global_concurrency_limit=None,
            heartbeat_timeout=timedelta(seconds=silence),
        )
        self._notice_lapse()
        self._in_touch = self._clock()
        return jobs

    def _notice_lapse(self) -> None:
        if self._clock() - self._in_touch > LAPSE_SECONDS:
            self._judge_from = self._clock() + LAPSE_SECONDS

    async def _effective_dequeue_timeout(self, dequeue_timeout: timedelta) -> timedelta:
        """No job of ours is deferred, which saves three queries after each dequeue."""
        return dequeue_timeout


class _Driver(Driver):
    """PgQueuer's way to the database, over our pool and our listener."""

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._shutdown = asyncio.Event()
        self._callback: NotifyCallback | None = None
        self.announced = False
        """A new job has been announced since the last dequeue began."""

    def hear(self, payload: str) -> None:
        """One announcement is enough to bring on a dequeue, however many jobs follow it."""
        if not self.announced:
            self.announced = True
            self._pass_on(payload)

    def _pass_on(self, payload: str) -> None:
        if self._callback is not None:
            self._callback(payload)

    async def fetch(self, query: str, *args: object) -> list[dict[str, object]]:
        rows = await self._pool.run(lambda connection: connection.fetch(query, *args), patient=False)
        return [dict(row) for row in rows]

    async def execute(self, query: str, *args: object) -> str:
        return await self._pool.run(lambda connection: connection.execute(query, *args))

    async def notify(self, channel: str, payload: str) -> None:
        """It sends only probes of its listener, and ours probes itself."""
        self._pass_on(payload)

    async def add_listener(self, channel: str, callback: NotifyCallback) -> None:
        self._callback = callback

    @property
    def shutdown(self) -> asyncio.Event:
        return self._shutdown

    @property
    def tm(self) -> TaskManager:
        return TaskManager()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self._callback = None
