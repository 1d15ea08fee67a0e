"""Stores the new events of all of a worker's streams in one statement, on PostgreSQL."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import NamedTuple

import asyncpg

from agui_server.core.base.events import Encoded, Logged
from agui_server.core.base.records import Ticket
from agui_server.dispatch.hub import Hub
from agui_server.dispatch.wakeups import Wakeups
from agui_server.store.postgres import batches
from agui_server.store.postgres.database import Postgres
from agui_server.store.postgres.pool import LOST, Connection, discard, unavailable


class _Append(NamedTuple):
    ticket: Ticket
    events: Sequence[Encoded]
    written: asyncio.Future[bool]


class Appends:
    def __init__(self, db: Postgres, hub: Hub, wakeups: Wakeups) -> None:
        self._db = db
        self._hub = hub
        self._wakeups = wakeups
        self._waiting: dict[str, _Append] = {}
        self._busy = False

    async def add(
        self, ticket: Ticket, events: Sequence[Encoded], alone: Callable[[], Awaitable[bool]]
    ) -> bool:
        """Store the events with the next batch. False if the ticket is stale.

        If the batch skips them (a locked thread, a stale ticket, bad data), `alone` stores them by themselves.
        """
        if ticket.thread_id not in self._waiting:
            if not self._busy:
                self._db.detach(self._commit_waiting)
                self._busy = True
            written = asyncio.get_running_loop().create_future()
            self._waiting[ticket.thread_id] = _Append(ticket, events, written)
            if await written:
                return True
        return await alone()

    async def _commit_waiting(self) -> None:
        while self._waiting:
            batch, self._waiting = list(self._waiting.values()), {}
            # A first token comes alone, and is the one to hurry.
            carried = (
                self._wakeups.for_commit([("grew", batch[0].ticket.thread_id)]) if len(batch) == 1 else []
            )
            try:
                bases = await self._db.streams.run(partial(_write, batch, self._wakeups.channel, carried))
            except Exception as error:
                for append in batch:
                    if not append.written.done():
                        append.written.set_exception(error)
                continue
            for ticket, events, written in batch:
                if (base := bases.get(ticket.thread_id)) is not None:
                    logged = [Logged(seq, ticket.run, *event) for seq, event in enumerate(events, base + 1)]
                    self._hub.publish(ticket.thread_id, logged)
                if not written.done():
                    written.set_result(base is not None)
            if not carried:
                self._wakeups.announce(*(("grew", thread_id) for thread_id in bases))
        self._busy = False


async def _write(
    batch: Sequence[_Append], channel: str, payloads: Sequence[str], connection: Connection
) -> dict[str, int]:
    try:
        return await batches.append(
            [(ticket, events) for ticket, events, _ in batch], channel, payloads, connection
        )
    except LOST as error:
        discard(connection)
        raise unavailable("the change may or may not have been stored") from error
    except asyncpg.PostgresError:
        return {}
