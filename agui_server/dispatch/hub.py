"""Tells this process's readers that a thread's log has grown."""

import asyncio
from collections import deque
from collections.abc import Sequence
from itertools import islice
from math import inf
from time import monotonic
from weakref import WeakValueDictionary

from agui_server.core.base.errors import Unavailable
from agui_server.core.base.events import Logged

RECENT_BYTES = 32_768
"""How much of a thread's newest events is kept in memory. Readers get older ones from the database."""


class LogTail:
    """One thread's newest events, shared by all its readers. Each keeps its own cursor, so none delays another."""

    def __init__(self) -> None:
        self.head = 0
        self.deleted = False
        self.grew_at = -inf
        self._recent: deque[Logged] = deque()
        self._bytes = 0
        self._stalls = 0
        self._grown = asyncio.Event()

    def publish(self, events: Sequence[Logged]) -> None:
        if self._recent and self._recent[-1].seq + 1 != events[0].seq:
            self._recent.clear()
            self._bytes = 0
        self.grew_at = monotonic()
        self._recent.extend(events)
        self._bytes += sum(len(event.data) for event in events)
        while self._bytes > RECENT_BYTES:
            self._bytes -= len(self._recent.popleft().data)
        self.reach(events[-1].seq)

    def reach(self, seq: int) -> None:
        """Record that the thread's log has events up to `seq`, and wake the readers that wait for them."""
        if seq > self.head:
            self.head = seq
            self._wake()

    def delete(self) -> None:
        self.deleted = True
        self._wake()

    def stall(self) -> None:
        """Fail the waiting readers, because no event can be stored until the disk has space."""
        self._stalls += 1
        self._wake()

    async def wait_past(self, cursor: int) -> None:
        stalls = self._stalls
        while self.head <= cursor and not self.deleted:
            if self._stalls != stalls:
                cause = (
                    "The server cannot write to its disk. The run goes on once it can; load the thread then."
                )
                raise Unavailable(cause, code="storage_full")
            await self._grown.wait()

    def after(self, cursor: int) -> list[Logged]:
        """The events that follow `cursor`, or none if only the database has them."""
        if not self._recent or not self._recent[0].seq <= cursor + 1 <= self._recent[-1].seq:
            return []
        return list(islice(reversed(self._recent), self._recent[-1].seq - cursor))[::-1]

    def _wake(self) -> None:
        self._grown.set()
        self._grown.clear()


class Hub:
    def __init__(self) -> None:
        self._tails: WeakValueDictionary[str, LogTail] = WeakValueDictionary()

    def tail(self, thread_id: str) -> LogTail:
        """The tail of the thread's log, which lasts as long as a caller keeps a reference to it.

        Get it before reading the database. Otherwise an event stored in between wakes nobody.
        """
        return self._tails.setdefault(thread_id, LogTail())

    def watched(self, thread_id: str) -> LogTail | None:
        """The tail of the thread's log, or None if it has no reader in this process."""
        return self._tails.get(thread_id)

    def tails(self) -> list[tuple[str, LogTail]]:
        return list(self._tails.items())

    def publish(self, thread_id: str, events: Sequence[Logged]) -> None:
        if tail := self._tails.get(thread_id):
            tail.publish(events)

    def delete(self, thread_id: str) -> None:
        if tail := self._tails.pop(thread_id, None):
            tail.delete()
