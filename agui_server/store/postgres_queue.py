"""What we ask of PgQueuer's tables besides what it asks itself."""

from agui_server.store.postgres_pool import Connection

PREFIX = "agui_"
"""Keeps our queue apart from one that the application has in the same database."""
WORKER = "worker"
"""The name of the connection over which a worker takes jobs."""

_PICKS = f"SELECT count(*) FROM {PREFIX}pgqueuer_log WHERE job_id = $1 AND status = 'picked'"
_TRIM = f"DELETE FROM {PREFIX}pgqueuer_log WHERE created < now() - interval '10 minutes'"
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


async def picks(job_id: int, connection: Connection) -> int:
    return int(await connection.fetchval(_PICKS, job_id))


async def trim_log(connection: Connection) -> None:
    """PgQueuer logs three rows for each job, and never removes any."""
    await connection.execute(_TRIM)


async def rename(name: str, connection: Connection) -> None:
    await connection.execute("SELECT set_config('application_name', $1, false)", f"agui-server {name}")
