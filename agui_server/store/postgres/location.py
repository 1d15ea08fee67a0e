"""Notices that the data has moved, by comparing PostgreSQL's own identifiers with those stored among the data."""

import asyncpg

from agui_server.store.postgres.pool import LOST, Connection

Location = dict[str, str]

IDENTIFIERS = {
    # Another installation: a dump, or logical replication.
    "system identifier": "SELECT system_identifier::text FROM pg_control_system()",
    # Another database of the same installation.
    "database OID": "SELECT oid::text FROM pg_database WHERE datname = current_database()",
    # The same database, with its tables made again, as by pg_restore --clean.
    "table OID": "SELECT 'agui_location'::regclass::oid::text",
    # Point-in-time recovery, or a promoted replica. The control file has the new timeline only after a checkpoint.
    "timeline": "SELECT left(pg_walfile_name(pg_current_wal_lsn()), 8)",
}
"""None of these changes in a restart, or in recovery from a crash."""


async def current(connection: Connection) -> Location:
    """The identifiers that this server will tell. Managed services refuse some. Call it outside a transaction."""
    if await connection.fetchval("SELECT pg_is_in_recovery()"):
        # The connection would outlive the standby's promotion, and the new timeline would go unseen.
        raise asyncpg.TargetServerAttributeNotMatched("the server is a standby")
    found = {}
    for name, query in IDENTIFIERS.items():
        try:
            found[name] = await connection.fetchval(query)
        except LOST:
            raise
        except asyncpg.PostgresError:
            continue
    return found


async def stored(connection: Connection) -> Location:
    return {
        row["name"]: row["value"] for row in await connection.fetch("SELECT name, value FROM agui_location")
    }


async def store(connection: Connection, here: Location) -> list[str]:
    """Store these identifiers, and return the names of those that have changed. It needs a transaction."""
    # Of several processes that arrive together, only the first finds a change.
    await connection.execute("LOCK TABLE agui_location IN EXCLUSIVE MODE")
    before = await stored(connection)
    await connection.executemany(
        "INSERT INTO agui_location VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
        list(here.items()),
    )
    return [name for name, value in here.items() if before.get(name, value) != value]
