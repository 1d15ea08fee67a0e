"""Statements that serve all of a process's streams at once. Each is a transaction of one round trip."""

from collections.abc import Collection, Mapping, Sequence

from agui_server.core.base.events import Encoded, Logged
from agui_server.core.base.records import Ticket
from agui_server.store.postgres.pool import Connection

# Skipping locked threads means that the batch never waits, and so can be no part of a deadlock.
_APPEND = """
WITH free AS (
    SELECT threads.id, mine.count
    FROM unnest($1::text[], $2::text[], $3::bigint[], $4::int[]) AS mine (id, run, epoch, count)
    JOIN threads USING (id, run, epoch)
    FOR NO KEY UPDATE OF threads SKIP LOCKED
), reserved AS (
    UPDATE threads SET seq = seq + free.count FROM free WHERE threads.id = free.id
    RETURNING threads.id, threads.run, threads.seq - free.count AS base
), added AS (
    INSERT INTO events (thread_id, seq, run, type, data)
    SELECT id, base + place, run, type, data
    FROM unnest($5::text[], $6::int[], $7::text[], $8::text[]) AS new (id, place, type, data)
    JOIN reserved USING (id)
)
SELECT id, base, (SELECT count(pg_notify($9, payload)) FROM unnest($10::text[]) AS payload) FROM reserved
"""
_NEWEST = """
SELECT wanted.id, found.* FROM unnest($1::text[], $2::bigint[]) AS wanted (id, after), LATERAL (
    SELECT seq, run, type, data FROM events WHERE thread_id = wanted.id AND seq > wanted.after
    ORDER BY seq DESC LIMIT 20
) AS found
"""
_HEADS = "SELECT id, seq FROM threads WHERE id = ANY($1::text[])"
_STOPPED = "SELECT key FROM runs WHERE key = ANY($1::text[]) AND (stop OR status = 'ended')"
_NOTIFY = "SELECT pg_notify($1, payload) FROM unnest($2::text[]) AS payload"


async def append(
    batch: Sequence[tuple[Ticket, Sequence[Encoded]]],
    channel: str,
    payloads: Sequence[str],
    connection: Connection,
) -> dict[str, int]:
    """Add each ticket's events to its thread, which may occur only once in the batch, and send these notices.

    Returns, for each thread that was written to, the number of the last event before the new ones.
    """
    threads = [(ticket.thread_id, ticket.run, ticket.epoch, len(events)) for ticket, events in batch]
    events = [(ticket.thread_id, n, *event) for ticket, events in batch for n, event in enumerate(events, 1)]
    rows = await connection.fetch(
        _APPEND, *zip(*threads, strict=True), *zip(*events, strict=True), channel, payloads
    )
    return {row[0]: row[1] for row in rows}


async def newest(cursors: Mapping[str, int], connection: Connection) -> dict[str, list[Logged]]:
    """The last few events past each thread's cursor, oldest first."""
    found: dict[str, list[Logged]] = {}
    for thread_id, *event in await connection.fetch(_NEWEST, list(cursors), list(cursors.values())):
        found.setdefault(thread_id, []).append(Logged(*event))
    return {thread_id: sorted(events) for thread_id, events in found.items()}


async def heads(thread_ids: Collection[str], connection: Connection) -> dict[str, int]:
    """The number of each thread's last event."""
    return {row[0]: row[1] for row in await connection.fetch(_HEADS, list(thread_ids))}


async def stopped(runs: Collection[str], connection: Connection) -> list[str]:
    """Those of `runs` that have ended or were told to stop."""
    return [key for (key,) in await connection.fetch(_STOPPED, list(runs))]


async def notify(channel: str, payloads: Sequence[str], connection: Connection) -> None:
    await connection.execute(_NOTIFY, channel, payloads)
