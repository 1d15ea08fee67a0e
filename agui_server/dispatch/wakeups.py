"""Tells other processes, with NOTIFY, which thread or run has changed. They read the change from the database."""

import asyncio
import json
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import partial
from time import monotonic

from agui_server.core.base.ids import new_id
from agui_server.dispatch.hub import Hub
from agui_server.store.database import Tx
from agui_server.store.postgres import batches
from agui_server.store.postgres.database import Postgres, PostgresTx

CHANNEL = "agui_wakeups"
_PAYLOAD_BYTES = 7_800
"""The size of one notice, with room to spare under PostgreSQL's limit of 8,000 bytes."""
GATHER_SECONDS = 0.05
"""How long a notice that is not urgent waits for others to be sent with."""
POLLED = 1_000
"""About how many of the quiet threads that have readers are checked in one poll."""
ACTIVE_SECONDS = 60.0
"""A thread that has grown within this time is checked in every poll."""

Notice = tuple[str, str]
"""What happened, and to what. A thread `grew` or was `deleted`; a run `changed` or must `stop`; a `job` was added."""


class Wakeups:
    def __init__(self, db: Postgres, hub: Hub, signal: Callable[[str, str], None]) -> None:
        """`signal` gets the notices of other processes that are about runs and jobs."""
        self.channel = CHANNEL + db.suffix
        self._db = db
        self._pool = db.streams
        self._hub = hub
        self._signal = signal
        self._me = new_id("process")
        self._unsent: dict[Notice, None] = {}
        self._of_transaction: dict[Tx, dict[Notice, None]] = {}
        self._to_send = asyncio.Event()
        self._urgent = asyncio.Event()
        self._unread: set[str] = set()
        self._to_read = asyncio.Event()
        self._polls = 0
        self._missed = False

    def announce(self, *notices: Notice) -> None:
        """Tell other processes of something that has been committed."""
        self._unsent.update(dict.fromkeys(notices))
        self._to_send.set()
        if any(map(self._is_urgent, notices)):
            self._urgent.set()

    def announce_with(self, tx: Tx, notice: Notice) -> None:
        """Tell other processes of a change that `tx` makes, if it commits."""
        assert isinstance(tx, PostgresTx)
        if tx not in self._of_transaction:
            self._of_transaction[tx] = {}
            tx.at_end.callback(self._of_transaction.pop, tx)
            tx.before_commit.append(partial(self._send_with, tx))
        self._of_transaction[tx][notice] = None

    def for_commit(self, notices: Collection[Notice]) -> list[str]:
        """The payloads that a commit should carry, or none if these notices are to be announced after it.

        That saves a transaction. But PostgreSQL runs commits with a NOTIFY one at a time, so a busy process does not.
        """
        return _pack(self._me, notices) if self._db.quiet and any(map(self._is_urgent, notices)) else []

    def _send_with(self, tx: PostgresTx) -> None:
        notices = self._of_transaction[tx]
        if payloads := self.for_commit(notices):
            tx.wait(batches.notify(self.channel, payloads, tx.connection))
        else:
            tx.after_commit(lambda: self.announce(*notices))

    def _is_urgent(self, notice: Notice) -> bool:
        """New events that have a reader in this process are unlikely to have one elsewhere."""
        what, name = notice
        return what != "grew" or self._hub.watched(name) is None

    def on_notice(self, payload: str) -> None:
        sender, *notices = json.loads(payload)
        for what, name in notices if sender != self._me else ():
            if what == "grew":
                self._read_soon(name)
            elif what == "deleted":
                self._hub.delete(name)
            else:
                self._signal(what, name)

    def on_listening(self) -> None:
        """Have the next poll check every thread, since notices may have been lost until now."""
        self._missed = True

    async def send(self) -> None:
        """Wait for notices, and send all that have gathered as one statement."""
        await self._to_send.wait()
        with suppress(TimeoutError):
            async with asyncio.timeout(GATHER_SECONDS):
                await self._urgent.wait()
        await self.flush()

    async def flush(self) -> None:
        self._to_send.clear()
        self._urgent.clear()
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
        """Check threads that have a reader here for new events or deletion, in case a notice was lost."""
        tails, since = self._hub.tails(), monotonic() - ACTIVE_SECONDS
        turns, self._missed = 1 if self._missed else len(tails) // POLLED + 1, False
        self._polls += 1
        turn = self._polls % turns
        # Note each last event's number before the query. A lower number afterwards means that the thread was deleted.
        watched = {
            name: (tail, tail.head)
            for name, tail in tails
            if tail.grew_at > since or hash(name) % turns == turn
        }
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


def _pack(sender: str, notices: Iterable[Notice]) -> list[str]:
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
