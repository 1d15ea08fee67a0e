"""Delivery within the one process that a SQLite database allows."""

import asyncio
import contextlib
import contextvars

from agui_server.core.records import Ticket
from agui_server.dispatch.dispatcher import Census, Dispatcher, Worker
from agui_server.store.database import Tx


class LocalDispatcher(Dispatcher):
    def __init__(self) -> None:
        super().__init__()
        self._worker: Worker | None = None
        self._drives: set[asyncio.Task[None]] = set()

    async def start(self, worker: Worker) -> None:
        self._worker = worker
        await worker.recover()

    async def stop(self, grace: float) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(grace):
                while self._drives:
                    await asyncio.wait(self._drives)
        self._worker = None
        for drive in self._drives:
            drive.cancel()
        if self._drives:
            await asyncio.wait(self._drives, timeout=2)

    async def census(self) -> Census:
        return Census(workers=1, waiting=0, longest_wait=0)

    def send(self, tx: Tx, ticket: Ticket) -> None:
        tx.after_commit(lambda: self._spawn(ticket))

    def signal(self, tx: Tx, run: str, *, stop: bool) -> None:
        tx.after_commit(lambda: self._worker.signal(run, stop=stop) if self._worker else None)

    def _spawn(self, ticket: Ticket) -> None:
        if self._worker is not None:
            # Commits are shared, so the context here may be that of another user's request.
            drive = asyncio.create_task(self._worker.drive(ticket), context=contextvars.Context())
            self._drives.add(drive)
            drive.add_done_callback(self._drives.discard)
