"""One tick for all of a process's streams. At each, what the models have sent is read, and then committed together."""

import asyncio
from collections.abc import Callable

FLUSH_SECONDS = 0.05
_READ_SECONDS = 0.001
"""Any wait will do, since the event loop polls its sockets before it looks at its timers again."""


class Pacer:
    def __init__(self) -> None:
        self._due: set[Callable[[], None]] = set()
        self._paused: list[Callable[[], None]] = []
        self._ticking = False

    def add(self, flush: Callable[[], None]) -> None:
        """Call `flush` at the next tick, once, however often it is added."""
        self._due.add(flush)
        if not self._ticking:
            self._schedule()

    def before_tick(self, resume: Callable[[], None]) -> None:
        """Call `resume` for a paused socket so early that what waits in it is read before the next tick."""
        self._paused.append(resume)
        if not self._ticking:
            self._schedule()

    def _schedule(self) -> None:
        self._ticking = True
        asyncio.get_running_loop().call_later(FLUSH_SECONDS, self._read)

    def _read(self) -> None:
        paused, self._paused = self._paused, []
        if not paused:
            self._flush()
            return
        # `call_soon` puts the flush behind the tasks that the sockets have woken.
        loop = asyncio.get_running_loop()
        loop.call_later(_READ_SECONDS, loop.call_soon, self._flush)
        for resume in paused:
            resume()

    def _flush(self) -> None:
        due, self._due, self._ticking = self._due, set(), False
        if self._paused:
            self._schedule()
        for flush in due:
            flush()
