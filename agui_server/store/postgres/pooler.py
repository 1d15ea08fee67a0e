"""Refuses a pooler in transaction mode at start-up. Behind one, notices and prepared statements get lost."""

import asyncio
from contextlib import AsyncExitStack, suppress

from agui_server.core.base.errors import ConfigError
from agui_server.core.base.ids import new_id
from agui_server.store.postgres.pool import connect

NOTICE_SECONDS = 5.0


async def require_sessions(url: str) -> None:
    """Raise `ConfigError` unless each connection to this URL has a PostgreSQL session to itself."""
    async with AsyncExitStack() as stack:
        listening = await connect(url, "check", statement_cache_size=0)
        stack.push_async_callback(listening.close)
        # A pooler, in any mode, makes up the process id that it tells a client.
        if await listening.fetchval("SELECT pg_backend_pid()") == listening.get_server_pid():
            return
        sending = await connect(url, "check", statement_cache_size=0)
        stack.push_async_callback(sending.close)
        channel, heard = new_id("agui"), asyncio.Event()
        await listening.add_listener(channel, lambda *_: heard.set())
        await sending.execute(f"NOTIFY {channel}")
        with suppress(TimeoutError):
            await asyncio.wait_for(heard.wait(), NOTICE_SECONDS)
        if not heard.is_set():
            raise ConfigError(
                "The database URL leads to a pooler in transaction mode, such as PgBouncer, which loses the "
                "notices that the server listens for. Use PostgreSQL's direct address, or a pool in session mode."
            )
