"""What we ask of PgQueuer's tables besides what it asks itself."""

from agui_server.core.base.records import Ticket
from agui_server.store.postgres.pool import Connection

PREFIX = "agui_"
"""Keeps our queue apart from one that the application has in the same database."""
WORKER = "worker"
"""The name of the connection over which a worker takes jobs."""

_TRIM = f"DELETE FROM {PREFIX}pgqueuer_log WHERE created < now() - interval '10 minutes'"
_JOBLESS = f"""
SELECT threads.id, runs.key, threads.epoch FROM runs JOIN threads ON threads.id = runs.thread_id
WHERE runs.status = 'live' AND NOT EXISTS (
    SELECT FROM {PREFIX}pgqueuer WHERE dedupe_key = runs.key || ':' || threads.epoch
)
ORDER BY runs.key
"""
# Another role's `state_change` is hidden, and then the connection alone must count.
_CENSUS = f"""
SELECT (
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = 'agui-server {WORKER}'
    AND coalesce(state_change > now() - make_interval(secs => $1), true)
), count(*), coalesce(extract(epoch FROM now() - min(created)), 0)::float
FROM {PREFIX}pgqueuer
WHERE status = 'queued' OR heartbeat < now() - make_interval(secs => $1)
"""


async def census(silence: float, connection: Connection) -> tuple[int, int, float]:
    """The workers heard within `silence` seconds, the jobs that none of them holds, and the oldest one's age."""
    ((workers, waiting, oldest),) = await connection.fetch(_CENSUS, silence)
    return workers, waiting, oldest


def job_name(ticket: Ticket) -> str:
    return f"{ticket.run}:{ticket.epoch}"


async def jobless(connection: Connection) -> list[Ticket]:
    """The tickets of live runs that have lost their jobs."""
    return [Ticket(*row) for row in await connection.fetch(_JOBLESS)]


async def trim_log(connection: Connection) -> None:
    """PgQueuer logs three rows for each job, and never removes any."""
    await connection.execute(_TRIM)


async def rename(name: str, connection: Connection) -> None:
    await connection.execute("SELECT set_config('application_name', $1, false)", f"agui-server {name}")
