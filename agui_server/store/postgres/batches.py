"""Statements that serve all of a process's streams at once. Each is a transaction of one round trip."""

from collections.abc import Collection, Mapping, Sequence

from agui_server.core.base.events import Encoded, Logged
from agui_server.core.base.records import Ticket
from agui_server.store.postgres.pool import Connection
from agui_server.store.storage import ROW_BYTES

# Skipping locked threads means that the batch never waits, and so can be no part of a deadlock. A thread's events
# come as lines, which saves joining them to it. An event's JSON has no line break.
_APPEND = f"""
WITH free AS (
    SELECT threads.id, mine.count, mine.types, mine.texts
    FROM unnest($1::text[], $2::text[], $3::bigint[], $4::int[], $5::text[], $6::text[])
        AS mine (id, run, epoch, count, types, texts)
    JOIN threads USING (id, run, epoch)
    FOR NO KEY UPDATE OF threads SKIP LOCKED
), reserved AS (
    UPDATE threads SET seq = seq + free.count,
        uncounted = uncounted + {ROW_BYTES} * free.count + octet_length(free.texts) - (free.count - 1)
    FROM free WHERE threads.id = free.id
    RETURNING threads.id, threads.run, threads.seq - free.count AS base, free.count, free.types, free.texts
), added AS (
    INSERT INTO events (thread_id, seq, run, type, data)
    SELECT id, base + generate_series(1, count), run,
        unnest(string_to_array(types, chr(10))), unnest(string_to_array(texts, chr(10)))
    FROM reserved
)
SELECT id, base, (SELECT count(pg_notify($7, payload)) FROM unnest($8::text[]) AS payload) FROM reserved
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
    threads = [
        (ticket.thread_id, ticket.run, ticket.epoch, len(events), *map("\n".join, zip(*events, strict=True)))
        for ticket, events in batch
    ]
    rows = await connection.fetch(_APPEND, *zip(*threads, strict=True), channel, payloads)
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
