"""Tells other processes, with NOTIFY, which thread or run has changed. They read the change from the database."""

import asyncio
import json
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from agui_server.core.base.ids import new_id
from agui_server.dispatch.hub import Hub
from agui_server.store.postgres import batches
from agui_server.store.postgres.pool import Pool

CHANNEL = "agui_wakeups"
_PAYLOAD_BYTES = 7_800
"""The size of one notice, with room to spare under PostgreSQL's limit of 8,000 bytes."""


class Wakeups:
    def __init__(
        self, pool: Pool, hub: Hub, signal: Callable[[str, bool], None], channel: str = CHANNEL
    ) -> None:
        self.channel = channel
        self._pool = pool
        self._hub = hub
        self._signal = signal
        self._me = new_id("process")
        self._unsent: dict[tuple[str, str], None] = {}
        self._to_send = asyncio.Event()
        self._unread: set[str] = set()
        self._to_read = asyncio.Event()

    def announce(self, what: str, name: str) -> None:
        """Tell other processes that a thread `grew` or was `deleted`, or that a run `changed` or must `stop`.

        Call it after the commit. PostgreSQL runs commits that contain a NOTIFY one at a time.
        """
        self._unsent[what, name] = None
        self._to_send.set()

    def on_notice(self, payload: str) -> None:
        sender, *notices = json.loads(payload)
        for what, name in notices if sender != self._me else ():
            if what == "grew":
                self._read_soon(name)
            elif what == "deleted":
                self._hub.delete(name)
            else:
                self._signal(name, what == "stop")

    async def send(self) -> None:
        """Wait for notices, and send all that have gathered as one statement."""
        await self._to_send.wait()
        await self.flush()

    async def flush(self) -> None:
        self._to_send.clear()
        notices, self._unsent = self._unsent, {}
        if notices:
            await self._pool.run(partial(batches.notify, self.channel, _pack(self._me, notices)))

    async def read(self) -> None:
        """Wait for watched threads to grow, and fetch the new events of all of them as one statement."""
        await self._to_read.wait()
        self._to_read.clear()
        unread, self._unread = self._unread, set()
        tails = {name: tail for name in unread if (tail := self._hub.watched(name))}
        if not tails:
            return
        cursors = {name: tail.head for name, tail in tails.items()}
        for name, events in (await self._pool.run(partial(batches.newest, cursors))).items():
            if fresh := [event for event in events if event.seq > tails[name].head]:
                tails[name].publish(fresh)

    async def poll(self) -> None:
        """Check every thread that has a reader here for new events or deletion, in case a notice was lost."""
        # Note each last event's number before the query. A lower number afterwards means that the thread was deleted.
        watched = {name: (tail, tail.head) for name, tail in self._hub.tails()}
        heads = await self._pool.run(partial(batches.heads, watched)) if watched else {}
        for name, (tail, known) in watched.items():
            if heads.get(name, 0) < known and self._hub.watched(name) is tail:
                self._hub.delete(name)
            elif heads.get(name, 0) > tail.head:
                self._read_soon(name)

    def _read_soon(self, thread_id: str) -> None:
        if self._hub.watched(thread_id):
            self._unread.add(thread_id)
            self._to_read.set()


def _pack(sender: str, notices: Iterable[Any]) -> list[str]:
    """Split notices into JSON arrays that each fit one NOTIFY and begin with the sender's id."""
    payloads: list[list[str]] = []
    room = 0
    for notice in map(json.dumps, notices):
        if len(notice) >= room:
            payloads.append([json.dumps(sender)])
            room = _PAYLOAD_BYTES
        payloads[-1].append(notice)
        room -= len(notice) + 1
    return [f"[{','.join(parts)}]" for parts in payloads]
