"""Drives one run: does each slow step that `decide` asks for, which is a review, a tool or an answer."""

import asyncio
import contextlib
import logging
from collections.abc import Coroutine, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, repeat
from typing import Any, TypeVar

from agui_server.core.base.activities import Notification
from agui_server.core.base.call_records import Call, Interrupt
from agui_server.core.base.errors import AguiError, Unavailable
from agui_server.core.base.records import Run, Thread
from agui_server.core.base.state import State
from agui_server.core.base.user import User
from agui_server.core.calls.approval import Reviewed
from agui_server.core.calls.results import STOPPED, Result
from agui_server.core.runs import decide
from agui_server.runtime.base import tracing
from agui_server.runtime.base.directory import DirectoryDown
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.lease import Fenced, Lease, fenced
from agui_server.runtime.calls import rights
from agui_server.runtime.calls.execute import execute
from agui_server.runtime.calls.review import review
from agui_server.runtime.content.context import context_for
from agui_server.runtime.content.state import SharedState
from agui_server.runtime.responders.responder import NextTurn
from agui_server.runtime.worker.steps import Step, Steps
from agui_server.store.database import Tx

T = TypeVar("T")
log = logging.getLogger(__name__)

BURST_SECONDS = 0.3
BURST_WAITS = 10
"""A run that an external message woke waits for more of them, until a pause brings none or this many have passed."""

DIRECTORY_PAUSES = (0.25, 1.0, 2.0, 5.0, 15.0)
"""Seconds between tries while the directory is down. The last is repeated."""
QUIET_TRIES = 2
"""After this many pauses, the chat says why nothing happens."""
DIRECTORY_NOTICE = "The directory of people cannot be reached. This goes on by itself once it answers."

Claimed = tuple[tuple[Step, bool], Thread, Run]


class Leaving(Exception):
    """The process is shutting down, so the driver has stopped between two steps for another worker to go on."""


class Driver:
    def __init__(self, lease: Lease, steps: Steps) -> None:
        self._lease = lease
        self._steps = steps
        self._stopped = False
        self._first_worker = False
        self.leaving = False
        self.held = False
        """Set before a reload. The driver then begins no further step, and the next process goes on."""
        self._resting = False
        self._starting: Sequence[tuple[Call, Interrupt | None]] = ()
        self._writing: dict[asyncio.Task[None], str] = {}
        self._changed = asyncio.Event()
        self._stoppable: set[asyncio.Task[Any]] = set()
        self._tools: set[asyncio.Task[None]] = set()
        self._state: SharedState | None = None
        self._ahead: list[tuple[Step, Thread, Run]] | None = None
        """While the driver waits for its last tool, this takes the step that was decided with that tool's result."""

    def signal(self, *, stop: bool) -> None:
        self._changed.set()
        if stop and not self._stopped:
            self._stopped = True
            for task in self._stoppable:
                task.cancel()

    def unrepeatable_work(self) -> list[str]:
        """What would have an unknown outcome if the process ended now. A model's answer is simply written again."""
        tools = [call.name for call, _ in self._starting]
        tools += [name for task, name in self._writing.items() if not task.done()]
        remote = [self._lease.thread.agent] if self._is_remote() and not self._resting else []
        return [*(f"the tool {name}" for name in tools), *(f"the remote agent {name}" for name in remote)]

    def _is_remote(self) -> bool:
        served = self._lease.rt.find(self._lease.thread.agent) if self._lease.loaded else None
        return served is not None and served.agent.remote is not None

    async def _rest(self) -> None:
        """Do nothing until the process ends. Tools that have started go on, and store their own results."""
        self._resting = True
        await asyncio.Event().wait()

    async def drive(self, claimed: Claimed | None) -> None:
        try:
            await self._loop(claimed)
        except asyncio.CancelledError:
            for tool in self._tools:
                tool.cancel()
            raise
        finally:
            # Whatever went wrong here, a tool that has started gets to finish.
            await asyncio.gather(*self._tools, return_exceptions=True)

    async def _loop(self, claimed: Claimed | None) -> None:
        if claimed is None:
            step, self._first_worker = await self._lease.commit(self._steps.claim)
        else:
            (step, self._first_worker), thread, run = claimed
            self._lease.load(thread, run)
        if step is not None:
            await self._lease.read_setup()
        if self._lease.run.via == "server":
            step = await self._after_burst(step)
        while step is not None:
            if self.leaving and not self._tools:
                raise Leaving
            # A remote agent's turn is on record as started by now, so it has to be taken.
            if self.held and not (isinstance(step, NextTurn) and self._is_remote()):
                await self._rest()
            match step:
                case NextTurn():
                    step = await self._take_turn(step)
                case decide.Review():
                    step = await self._review(step)
                case decide.Wait():
                    step = await self._wait()

    async def _after_burst(self, step: Step) -> Step:
        seen = None
        for _ in range(BURST_WAITS):
            if not isinstance(step, NextTurn) or seen == self._lease.thread.leaf:
                break
            seen = self._lease.thread.leaf
            await wait_for_more()
            step = await self._lease.commit(self._steps.next)
        return step

    async def _unless_stopped(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Run `work` in an asyncio task that a stop cancels, and return that task once it has ended."""
        task = asyncio.create_task(work)
        self._stoppable.add(task)
        if self._stopped:
            task.cancel()
        try:
            await asyncio.wait([task])
        finally:
            self._stoppable.remove(task)
            task.cancel()
        return task

    async def _present(self, stored: Iterable[User]) -> dict[str, User] | None:
        """These users with their present rights, by key. None if the run was stopped while the directory was down.

        Until the directory answers, the run waits and changes nothing, so no message or approval is lost.
        """
        users = {user.key: user for user in stored}
        pauses = chain(DIRECTORY_PAUSES, repeat(DIRECTORY_PAUSES[-1]))
        for tries, pause in enumerate(pauses):
            with contextlib.suppress(DirectoryDown):
                return {
                    key: await rights.in_run(self._lease, user, first_worker=self._first_worker)
                    for key, user in users.items()
                }
            await self._lease.commit(partial(_note_outage, tell=tries == QUIET_TRIES))
            if self.leaving and all(tool.done() for tool in self._tools):
                raise Leaving
            await self._unless_stopped(asyncio.sleep(pause))
            if self._stopped:
                break
        return None

    async def _take_turn(self, step: NextTurn) -> Step:
        actor = self._lease.thread.actor
        if self._stopped or (users := await self._present([actor])) is None:
            return await self._lease.commit(self._steps.next)
        self._lease.act_as(users[actor.key])
        turn = step.start(self._lease)
        streaming = await self._unless_stopped(turn.stream())
        if streaming.cancelled():
            await turn.close(decide.Cancel("stopped"))
        elif (error := streaming.exception()) is None:
            await turn.close(streaming.result())
        elif isinstance(error, Fenced | Unavailable):
            raise error
        else:
            await turn.close(failure(error))
        return await self._lease.commit(partial(self._steps.after_turn, turn))

    async def _review(self, step: decide.Review) -> Step:
        lease = self._lease
        if (users := await self._present(call.requester for call, _ in step.calls)) is None:
            return (
                await lease.commit(partial(self._steps.after_reviews, step, [STOPPED] * len(step.calls)))
            )[1]
        state = await lease.state()
        reviews = await asyncio.gather(
            *(self._judge(state, _with_requester(call, users), approved) for call, approved in step.calls)
        )
        if self.held:
            await self._rest()
        self._starting = step.calls
        started, following = await lease.commit(partial(self._steps.after_reviews, step, reviews))
        # The calls are committed as started, so they run even if a newer state cannot be read now.
        with contextlib.suppress(Unavailable):
            state = await lease.state() if started else state
        doubted = {call.id for call, _ in step.calls if call.effect == "maybe"}
        for call in (_with_requester(each, users) for each in started):
            if self._state is None or all(tool.done() for tool in self._tools):
                self._state = SharedState(lease, state)
            tool = asyncio.create_task(
                execute(
                    lease,
                    call,
                    lease.served.tools[call.name],
                    self._state,
                    in_doubt=call.id in doubted,
                    then=self._look_ahead,
                )
            )
            tool.add_done_callback(lambda _: self._changed.set())
            self._tools.add(tool)
            if not lease.served.tools[call.name].read_only:
                self._writing[tool] = call.name
        self._starting = ()
        return following

    async def _judge(self, state: State, call: Call, approved: Interrupt | None) -> Reviewed | Result:
        rt = self._lease.rt
        edited = approved is not None and approved.edited_args is not None
        # What was shown before an edit does not describe the edited arguments.
        ctx = context_for(
            rt,
            self._lease.thread,
            self._lease.run.id,
            state,
            replace(call, requirement=None) if edited else call,
        )
        if approved:
            # A call that a person has approved still runs if the run is stopped afterwards.
            return await review(rt, call, approved.edited_args, ctx)
        reviewing = await self._unless_stopped(review(rt, call, None, ctx))
        return STOPPED if reviewing.cancelled() else reviewing.result()

    async def _wait(self) -> Step:
        ahead = self._ahead = [] if len(self._tools) == 1 else None
        await self._changed.wait()
        self._changed.clear()
        self._ahead = None
        for tool in [tool for tool in self._tools if tool.done()]:
            self._tools.remove(tool)
            self._writing.pop(tool, None)
            tool.result()
        # A wait that was decided earlier may have missed the signal that has just been cleared.
        if not ahead or self._tools or isinstance(ahead[-1][0], decide.Wait):
            return await self._lease.commit(self._steps.next)
        step, thread, run = ahead[-1]
        self._lease.load(thread, run)
        return step

    def _look_ahead(self, tx: Tx) -> None:
        """Decide the next step in the commit that stores a result, which saves a commit."""
        if (ahead := self._ahead) is not None:
            decided = fenced(self._lease.rt, self._lease.ticket, self._steps.next, tx)
            tx.after_commit(partial(ahead.append, decided))


def _note_outage(j: Journal, *, tell: bool) -> None:
    # Restarts during an outage are not the run's fault, and must not add up until it is given up.
    j.update_run(takeovers=0)
    if tell and not j.thread.hidden:
        j.show(Notification(message=DIRECTORY_NOTICE, level="warning").as_message(f"{j.run.key}_directory"))


def _with_requester(call: Call, users: dict[str, User]) -> Call:
    user = users[call.requester.key]
    return call if user is call.requester else replace(call, requester=user)


async def wait_for_more() -> None:
    await asyncio.sleep(BURST_SECONDS)


def failure(error: BaseException) -> decide.Fail:
    tracing.run_failed(error)
    if isinstance(error, AguiError):
        log.warning("A run failed: %s", error.message)
        return decide.Fail(error.code, error.message)
    log.error("A run failed", exc_info=error)
    return decide.Fail("internal_error", "The run failed unexpectedly. The server's log has the cause.")
