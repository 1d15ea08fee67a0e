"""Repeats background work, and sleeps until it is next due. So it costs an idle server nearly nothing."""

import asyncio
import logging
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress

from agui_server.core.base.errors import Unavailable
from agui_server.core.base.ids import now

log = logging.getLogger(__name__)

POLL_SECONDS = 30
"""The longest sleep. A process is woken for work that it creates itself, but not for a dead process's."""
RETRY_SECONDS = 5


class Timer:
    def __init__(self) -> None:
        self._due = math.inf
        self._moved = asyncio.Event()

    def set(self, moment: float) -> None:
        """Wake up no later than this moment."""
        if moment < self._due:
            self._due = moment
            self._moved.set()

    async def repeat(self, work: Callable[[], Awaitable[int | None]], every: float | None = None) -> None:
        """Do `work` now, and again each time it is due. `work` returns when it is next due, if it knows."""
        while True:
            self._due = math.inf
            try:
                self.set(await work() or math.inf)
            except Unavailable:
                self.set(now() + RETRY_SECONDS * 1000)
            except Exception:
                log.exception("Background work failed, and will be tried again")
            self.set(now() + (every or POLL_SECONDS) * 1000)
            while (left := self._due - now()) > 0:
                self._moved.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(left / 1000):
                        await self._moved.wait()
