"""The dispatcher for SQLite, where one process both admits and executes every run."""

import asyncio
import contextlib
import contextvars
from collections.abc import Awaitable, Sequence
from functools import partial

from agui_server.core.base.errors import Unavailable
from agui_server.core.base.events import Encoded
from agui_server.core.base.records import Ticket
from agui_server.dispatch.dispatcher import Census, Dispatcher, Drive, Worker
from agui_server.store.database import Database, Tx
from agui_server.store.sqlite import batches

_Appends = dict[asyncio.Future[bool], tuple[Ticket, Sequence[Encoded]]]

LARGE_COMMIT = 500_000
"""After this many bytes, as in an import, a run is claimed in a later commit, so that others can write in between."""


class LocalDispatcher(Dispatcher):
    def __init__(self) -> None:
        super().__init__()
        self._worker: Worker | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._appends: _Appends = {}
        self._recovered = False
        self._recovering: asyncio.Task[None] | None = None

    async def start(self, worker: Worker) -> None:
        self._worker = worker
        if left := await worker.recover():
            self._recovering = asyncio.create_task(self._recover_later(worker, left))
        else:
            self._recovered = True

    async def _recover_later(self, worker: Worker, tickets: Sequence[Ticket]) -> None:
        """Continue these runs once the database can be written to again, as when a full disk is freed."""
        # Only the first keeps trying meanwhile, so that the log is not flooded.
        await worker.reissue(tickets[0], planned=False)
        await asyncio.gather(*(worker.reissue(ticket, planned=False) for ticket in tickets[1:]))
        self._recovered = True

    async def stop(self, grace: float) -> None:
        if self._recovering:
            self._recovering.cancel()
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(grace):
                while self._tasks:
                    await asyncio.wait(self._tasks)
        self._worker = None
        for task in self._tasks:
            task.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=2)

    async def census(self) -> Census:
        return Census(workers=1, waiting=0, longest_wait=0)

    def send(self, tx: Tx, ticket: Ticket) -> None:
        """Claim the run in the same commit, so that its first token waits for one disk write fewer.

        During recovery the claim is a separate commit: a takeover must be counted even if claiming crashes the process.
        """
        if (worker := self._worker) is None:
            return
        drive: Drive = partial(worker.drive, ticket)

        def claim(tx: Tx) -> None:
            nonlocal drive
            drive = worker.claim(tx, ticket)

        if self._recovered and tx.written < LARGE_COMMIT:
            tx.then(claim)
        tx.after_commit(lambda: self._spawn(drive))

    def signal(self, tx: Tx, run: str, *, stop: bool) -> None:
        def deliver() -> None:
            # Wait one turn of the loop: a run that was claimed in this commit has no driver until its task starts.
            if self._worker is not None:
                asyncio.get_running_loop().call_soon(partial(self._worker.signal, run, stop=stop))

        tx.after_commit(deliver)

    def append(self, db: Database, ticket: Ticket, encoded: Sequence[Encoded]) -> Awaitable[bool]:
        """Events that any streams add in one turn of the event loop are stored in one transaction."""
        loop = asyncio.get_running_loop()
        if not self._appends:
            self._track(loop.create_task(self._write_appends(db)))
        written = loop.create_future()
        self._appends[written] = (ticket, encoded)
        return written

    async def _write_appends(self, db: Database) -> None:
        batch, self._appends = self._appends, {}
        answers: Sequence[bool | BaseException]
        try:
            answers = await db.write(partial(self._append_all, list(batch.values())))
        except Unavailable as error:
            answers = [error] * len(batch)
        except Exception:
            # One bad stream must not fail the others.
            alone = [Dispatcher.append(self, db, *each) for each in batch.values()]
            answers = await asyncio.gather(*alone, return_exceptions=True)
        for written, answer in zip(batch, answers, strict=True):
            if written.cancelled():
                continue
            if isinstance(answer, BaseException):
                written.set_exception(answer)
            else:
                written.set_result(answer)

    def _append_all(self, batch: Sequence[tuple[Ticket, Sequence[Encoded]]], tx: Tx) -> list[bool]:
        results = batches.append(tx, batch)
        for (ticket, _), logged in zip(batch, results, strict=True):
            if logged is not None:
                self.publish(tx, ticket.thread_id, logged)
        return [logged is not None for logged in results]

    def _spawn(self, drive: Drive) -> None:
        if self._worker is not None:
            # Start with empty context variables. Commits are shared, so the current ones may be another user's.
            self._track(asyncio.create_task(drive(), context=contextvars.Context()))

    def _track(self, task: asyncio.Task[None]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
