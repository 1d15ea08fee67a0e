"""Queries on PgQueuer's tables for which it has no method: statistics, lost jobs, its log and its trigger."""

from typing import Any
from uuid import UUID

from agui_server.core.base.records import Ticket
from agui_server.store.postgres.pool import Connection

PREFIX = "agui_"
"""Keeps our queue apart from one that the application has in the same database."""
WORKER = "worker"
"""The name of the connection over which a worker takes jobs."""

_ADD_PICKED = f"""
INSERT INTO {PREFIX}pgqueuer (priority, status, entrypoint, payload, dedupe_key, queue_manager_id)
VALUES (0, 'picked', $1, $2, $3, $4) RETURNING *
"""
_TRIGGERS = f"""
SELECT quote_ident(tgname) FROM pg_trigger
WHERE tgrelid = '{PREFIX}pgqueuer'::regclass AND tgenabled != 'D' AND NOT tgisinternal
"""
_TRIM = f"DELETE FROM {PREFIX}pgqueuer_log WHERE created < now() - interval '10 minutes'"
_RUNS_WITHOUT_JOBS = f"""
SELECT threads.id, runs.key, threads.epoch FROM runs JOIN threads ON threads.id = runs.thread_id
WHERE runs.status = 'live' AND NOT EXISTS (
    SELECT FROM {PREFIX}pgqueuer WHERE dedupe_key = runs.key || ':' || threads.epoch
)
ORDER BY runs.key
"""
# PostgreSQL hides `state_change` of another role's sessions. Such a worker counts as alive while it is connected.
_CENSUS = f"""
SELECT (
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = 'agui-server {WORKER}' || $2
    AND coalesce(state_change > now() - make_interval(secs => $1), true)
), count(*), coalesce(extract(epoch FROM now() - min(created)), 0)::float
FROM {PREFIX}pgqueuer
WHERE status = 'queued' OR heartbeat < now() - make_interval(secs => $1)
"""


async def census(suffix: str, silence: float, connection: Connection) -> tuple[int, int, float]:
    """Count the workers active in the last `silence` seconds and the jobs that wait, with the oldest job's age."""
    ((workers, waiting, oldest),) = await connection.fetch(_CENSUS, silence, suffix)
    return workers, waiting, oldest


def job_name(ticket: Ticket) -> str:
    """The key that keeps a ticket from getting two jobs."""
    return f"{ticket.run}:{ticket.epoch}"


async def add_picked(
    entrypoint: str, payload: bytes, name: str, worker: UUID, connection: Connection
) -> dict[str, Any]:
    """Add a job that this worker holds from the start, and return its row."""
    (row,) = await connection.fetch(_ADD_PICKED, entrypoint, payload, name, worker)
    return dict(row)


async def disable_trigger(connection: Connection) -> None:
    """Stop PgQueuer from sending a notice with every change. The commits of all admissions would take turns."""
    for (name,) in await connection.fetch(_TRIGGERS):
        await connection.execute(f"ALTER TABLE {PREFIX}pgqueuer DISABLE TRIGGER {name}")


async def runs_without_jobs(connection: Connection) -> list[Ticket]:
    """The tickets of live runs that have lost their jobs."""
    return [Ticket(*row) for row in await connection.fetch(_RUNS_WITHOUT_JOBS)]


async def trim_log(connection: Connection) -> None:
    """Delete old rows of PgQueuer's log. It adds three for each job, and never removes any."""
    await connection.execute(_TRIM)


async def rename(name: str, connection: Connection) -> None:
    """Change the name that this connection has in pg_stat_activity."""
    await connection.execute("SELECT set_config('application_name', $1, false)", f"agui-server {name}")
