"""Sends a worker's heartbeats from a thread while its event loop is too busy to, so that it is not taken for dead."""

import asyncio
import logging
import threading
from collections.abc import Callable, Coroutine
from time import monotonic

log = logging.getLogger(__name__)

STUCK_SECONDS = 30.0
"""An event loop that has sent no heartbeat for this long counts as dead, and its runs are left to move."""


class Watchdog:
    def __init__(self, interval: float, send: Callable[[], Coroutine[None, None, None]]) -> None:
        """`send` is run on an event loop of its own, so it must make its own connection."""
        self._interval = interval
        self._send = send
        self._fed = monotonic()
        self._stopped = threading.Event()

    def start(self) -> None:
        self.feed()
        threading.Thread(target=self._watch, name="agui-server watchdog", daemon=True).start()

    def feed(self) -> None:
        """Say that the event loop has just sent a heartbeat itself."""
        self._fed = monotonic()

    def stop(self) -> None:
        self._stopped.set()

    def _watch(self) -> None:
        while not self._stopped.wait(self._interval / 2):
            if 1.5 * self._interval < monotonic() - self._fed < STUCK_SECONDS:
                try:
                    asyncio.run(self._send())
                except Exception as error:
                    log.debug("The watchdog could not send a heartbeat: %s", error)
