"""A worker's right to write to one run. It lasts only while the ticket's epoch is still the thread's."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from agui_server.core.base.errors import Unavailable
from agui_server.core.base.ids import now
from agui_server.core.base.records import Run, Thread, Ticket
from agui_server.core.base.state import State
from agui_server.core.base.text import Json
from agui_server.core.base.user import User
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Runtime, Served
from agui_server.store import setups, states, threads
from agui_server.store.database import Tx
from agui_server.tools.invoke import off_loop

T = TypeVar("T")

FRESH_SECONDS = 2.0
"""For this many seconds after a commit, a worker may assume that no other has taken its run over."""


VOUCH_EVERY_MS = 1_000


class Fenced(Exception):
    """The run has ended, or belongs to another worker now."""


class Lease:
    thread: Thread
    run: Run
    """`thread` and `run` are as the last commit left them."""

    def __init__(self, rt: Runtime, ticket: Ticket) -> None:
        self.rt = rt
        self.ticket = ticket
        self.loaded = False
        """False until the first commit, before which there is no `thread` and no `run`."""
        self.known_state = State()
        """The version of the state that was last read or saved."""
        self._setup: Json | None = None
        self._actor: User | None = None
        self._in_order = asyncio.Lock()
        self._vouching = asyncio.Lock()
        self._held_at = 0.0

    @property
    def served(self) -> Served:
        return self.rt.served(self.thread.agent)

    def load(self, thread: Thread, run: Run) -> None:
        """Keep the thread and the run as a commit has left them."""
        self.thread = thread if self._setup is None else replace(thread, setup=self._setup)
        if self._actor is not None and self._actor != thread.actor:
            self.thread = replace(self.thread, actor=self._actor)
        self.run, self.loaded = run, True

    def act_as(self, user: User) -> None:
        """Give `thread` its actor's present rights, in place of the stored ones."""
        self._actor = user
        self.load(self.thread, self.run)

    async def read_setup(self) -> None:
        """Give `thread` the large parts of its set-up too. They stay the same throughout a run."""
        if setups.apart(self.thread):
            self._setup = await self.rt.db.read(partial(setups.whole, thread=self.thread))
            self.load(self.thread, self.run)

    async def state(self) -> State:
        """The state as the last commit left it. It is read only if that is a new version."""
        if self.known_state.version != self.thread.state_version:
            state = await self.rt.db.read(self._read_state)
            await off_loop(state.size, state.text)
            self.known_state = state
        return self.known_state

    def _read_state(self, tx: Tx) -> State:
        state = states.get(tx, self.thread.root or self.thread.id, self.thread.state_version)
        if state is None:
            # The version of a thread with a live run is never trimmed, so this run has ended.
            raise Fenced
        return state

    async def commit(self, work: Callable[[Journal], T]) -> T:
        async with self._in_order:
            # Not the monotonic clock, which stands still while the machine is suspended.
            began = time.time()
            result, thread, run = await self.rt.db.write(partial(fenced, self.rt, self.ticket, work))
            self.load(thread, run)
            self._held_at = began
        return result

    async def commit_patiently(self, work: Callable[[Journal], None]) -> None:
        """Retry while the database cannot be used. An earlier try may have committed, so `work` must be repeatable."""
        while True:
            try:
                return await self.commit(work)
            except Unavailable as error:
                # A full disk may last, so the run's clients are told now and not left waiting.
                if error.code == "storage_full":
                    self.rt.dispatcher.hub.tail(self.ticket.thread_id).stall()
                await asyncio.sleep(1)

    async def vouch(self) -> None:
        """Say that an `idempotent` tool is at work here. Call it often: it commits only once a second.

        Heartbeats have their own connection, and can stall while the tool goes on. A takeover would run it again
        beside itself.
        """
        async with self._vouching:
            if not 0 <= now() - self.run.vouched_at < VOUCH_EVERY_MS:
                await self.commit(lambda j: j.update_run(vouched_at=now()))

    async def confirm(self) -> None:
        """Raise `Fenced` if another worker took the run while this process was frozen.

        Call it just before an effect.
        """
        while time.time() - self._held_at > FRESH_SECONDS:
            await self.commit_patiently(lambda _: None)


def fenced(rt: Runtime, ticket: Ticket, work: Callable[[Journal], T], tx: Tx) -> tuple[T, Thread, Run]:
    """Do `work` if the ticket is still valid, or raise `Fenced`. Also returns the thread and the run afterwards."""
    thread = threads.lock(tx, ticket.thread_id)
    if thread is None or (thread.run, thread.epoch) != (ticket.run, ticket.epoch):
        raise Fenced
    with Journal(rt, tx, thread) as j:
        before = j.run
        result = work(j)
        return result, j.thread, j.run if j.thread.run == before.key else before
