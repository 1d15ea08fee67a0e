"""Ends a gateway's open streams when its process is told to stop. Otherwise they would hold the web server up."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Any

import anyio
from sse_starlette import EventSourceResponse


class Shutdown:
    def __init__(self, grace: float) -> None:
        self.grace = grace
        """The seconds that live runs and their streams get to finish."""
        self.begun = anyio.Event()
        self._streams: dict[anyio.CancelScope, float] = {}

    @contextmanager
    def cutting(self, *, at_once: bool) -> Iterator[anyio.CancelScope]:
        """A scope that is cancelled when the shutdown begins, or else a grace period later."""
        grace = 0 if at_once else self.grace
        scope = anyio.CancelScope()
        if self.begun.is_set():
            scope.deadline = anyio.current_time() + grace
        self._streams[scope] = grace
        try:
            with scope:
                yield scope
        finally:
            del self._streams[scope]

    def begin_without_grace(self) -> None:
        self.grace = 0
        self._streams.update(dict.fromkeys(self._streams, 0))
        self.begun.set()

    async def notice(self) -> None:
        """Wait until the web server is told to stop or `begun` is set, and then start each stream's grace period."""
        # ASGI has no message for this. sse-starlette detects it for its responses, so one is kept open to nobody.
        response = EventSourceResponse(_silence(), ping=0, shutdown_event=self.begun)
        await response({"type": "http", "method": "GET"}, self._disconnect, _discard)
        moment = anyio.current_time()
        for scope, grace in self._streams.items():
            scope.deadline = moment + grace

    async def _disconnect(self) -> dict[str, str]:
        await self.begun.wait()
        return {"type": "http.disconnect"}


async def _silence() -> AsyncIterator[bytes]:
    yield await asyncio.get_running_loop().create_future()


async def _discard(_: Any) -> None:
    pass
