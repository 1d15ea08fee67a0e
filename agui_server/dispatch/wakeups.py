"""Tells other processes what has changed. A notice only says where to look, and a poll finds what was missed."""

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
"""PostgreSQL takes 8,000."""


class Wakeups:
    def __init__(self, pool: Pool, hub: Hub, signal: Callable[[str, bool], None]) -> None:
        self._pool = pool
        self._hub = hub
        self._signal = signal
        self._me = new_id("process")
        self._unsent: dict[tuple[str, str], None] = {}
        self._to_send = asyncio.Event()
        self._unread: set[str] = set()
        self._to_read = asyncio.Event()

    def tell(self, what: str, name: str) -> None:
        """Call this after the commit: inside it, NOTIFY would make all the database's commits take turns."""
        self._unsent[what, name] = None
        self._to_send.set()

    def hear(self, payload: str) -> None:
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
            await self._pool.run(partial(batches.notify, CHANNEL, _pack(self._me, notices)))

    async def read(self) -> None:
        """Wait for watched threads to grow, and fetch the new events of all of them as one statement."""
        await self._to_read.wait()
        self._to_read.clear()
        unread, self._unread = self._unread, set()
        channels = {name: channel for name in unread if (channel := self._hub.watched(name))}
        if not channels:
            return
        cursors = {name: channel.head for name, channel in channels.items()}
        for name, events in (await self._pool.run(partial(batches.newest, cursors))).items():
            if fresh := [event for event in events if event.seq > channels[name].head]:
                channels[name].publish(fresh)

    async def poll(self) -> None:
        # A thread that has had an event was there before this statement, so its absence means deletion.
        watched = {name: (channel, channel.head) for name, channel in self._hub.channels()}
        heads = await self._pool.run(partial(batches.heads, watched)) if watched else {}
        for name, (channel, known) in watched.items():
            if heads.get(name, 0) < known and self._hub.watched(name) is channel:
                self._hub.delete(name)
            elif heads.get(name, 0) > channel.head:
                self._read_soon(name)

    def _read_soon(self, thread_id: str) -> None:
        if self._hub.watched(thread_id):
            self._unread.add(thread_id)
            self._to_read.set()


def _pack(sender: str, notices: Iterable[Any]) -> list[str]:
    payloads: list[list[str]] = []
    room = 0
    for notice in map(json.dumps, notices):
        if len(notice) >= room:
            payloads.append([json.dumps(sender)])
            room = _PAYLOAD_BYTES
        payloads[-1].append(notice)
        room -= len(notice) + 1
    return [f"[{','.join(parts)}]" for parts in payloads]
