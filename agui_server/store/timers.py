"""Everything that falls due.

A timer is an indexed column of the row that it is about, so it is written with that row and can never disagree with
it. What belongs to no thread has a row in `jobs`.
"""

from sqlalchemy import bindparam, delete, select

from agui_server.core.base.records import Job
from agui_server.store import tables
from agui_server.store.database import Query, Tx
from agui_server.store.interrupts import OPEN
from agui_server.store.rows import Rows
from agui_server.store.tables import NOTICED, calls, interrupts

rows = Rows(Job, tables.jobs, counted=False)

_NEAREST = [
    Query(select(time.table.c.thread_id, time).where(*waits).order_by(time).limit(bindparam("limit")))
    for time, *waits in (
        (interrupts.c.deadline, interrupts.c.status == OPEN, interrupts.c.deadline.is_not(None)),
        (interrupts.c.notice_at, NOTICED),
        (calls.c.due, calls.c.due.is_not(None)),
    )
]
_JOBS = Query(rows.select())
_VERSIONS = Query(rows.select("name"))
_REMOVE = Query(
    delete(tables.jobs).where(*(tables.jobs.c[name] == bindparam(name) for name in ("name", "version")))
)


def nearest(tx: Tx, limit: int) -> list[tuple[int, str]]:
    """The threads' nearest timers of each kind, soonest first, each as its time and its thread's id."""
    return sorted((row[1], row[0]) for query in _NEAREST for row in tx.all(query, limit=limit))


def jobs(tx: Tx) -> list[Job]:
    return rows.all(tx, _JOBS)


def lock(tx: Tx, name: str) -> dict[str, Job]:
    """Lock a job for this transaction, and return each of its versions."""
    tx.lock(f"job {name}")
    return {job.version: job for job in rows.all(tx, _VERSIONS, name=name)}


def remove(tx: Tx, job: Job) -> None:
    tx.all(_REMOVE, name=job.name, version=job.version)
