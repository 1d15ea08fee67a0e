"""A web server on the listening socket that the parent and its children take turns to use."""

import asyncio
import socket
import sys
import threading
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from starlette.types import ASGIApp

from agui_server.cli.listen import web_config

POLL_SECONDS = 0.02
LAST_REQUESTS_SECONDS = 0.1
OPEN_REQUESTS_SECONDS = 2


class Web(uvicorn.Server):
    def __init__(self, app: ASGIApp) -> None:
        super().__init__(web_config(app, OPEN_REQUESTS_SECONDS))

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The parent decides when to stop."""
        yield

    @asynccontextmanager
    async def serving(self, listener: socket.socket) -> AsyncIterator[None]:
        """Answer requests during the block. Later connections wait in the socket's queue for the next server."""
        self._task = asyncio.create_task(self.serve([listener]))
        while not (self.started or self._task.done()):  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)
        try:
            yield
        finally:
            if self.started:
                for server in self.servers:
                    server.close()
                # Uvicorn would drop a connection that was just accepted, and whose request has yet to arrive.
                await asyncio.sleep(LAST_REQUESTS_SECONDS)
            self.should_exit = True
            await self._task

    async def until(self, event: threading.Event) -> None:
        """Wait for an event that another thread or a signal sets."""
        while not (event.is_set() or self._task.done()):  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECONDS)


def run(work: Coroutine[None, None, None]) -> None:
    # Windows ties a socket to the first proactor loop that uses it, so the next process could not.
    usual = uvicorn.Config("", log_config=None).get_loop_factory()
    with asyncio.Runner(
        loop_factory=asyncio.SelectorEventLoop if sys.platform == "win32" else usual
    ) as runner:
        runner.run(work)
