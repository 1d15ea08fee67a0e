"""Reading a thread's log: one run, or the whole feed. A reader holds only a cursor."""

import json
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import NamedTuple

from ag_ui import core as agui

from agui_server.core.base import tenants
from agui_server.core.base.events import PROTOCOL_VERSION, TERMINAL, Logged, encode
from agui_server.core.base.ids import new_id, now
from agui_server.core.base.records import Run, Thread
from agui_server.core.base.scope import Scope
from agui_server.core.base.state import State
from agui_server.core.base.user import User
from agui_server.core.content.older_clients import with_text_results
from agui_server.core.runs import decide
from agui_server.dispatch.hub import LogTail
from agui_server.runtime.base import access, snapshots
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.runs import interrupts
from agui_server.runtime.runs.admit import Admitted
from agui_server.runtime.runs.advance import result_of, terminal_event
from agui_server.store import calls, events, messages, runs, states, threads
from agui_server.store.database import Tx
from agui_server.tools.invoke import off_loop

PAGE = 100


class Frame(NamedTuple):
    """An event for a client. It can rejoin only from one that has a `seq`."""

    seq: int | None
    data: str


Frames = AsyncGenerator[list[Frame], None]


@dataclass(frozen=True, slots=True)
class Joined:
    """The events that bring a new client up to date, and the place in the log from which it reads on."""

    opening: list[Frame]
    cursor: int
    live: str | None = None


def run_frames(rt: Runtime, admitted: Admitted) -> Frames:
    frames = _run_frames(rt, admitted)
    return _for_older_client(frames) if admitted.run.legacy else frames


async def _for_older_client(frames: Frames) -> Frames:
    async with aclosing(frames):
        async for batch in frames:
            yield [Frame(frame.seq, with_text_results(frame.data)) for frame in batch]


async def _run_frames(rt: Runtime, admitted: Admitted) -> Frames:
    run = admitted.run
    if run.status == "ended" and (replay := await rt.db.read(partial(_replay_if_trimmed, run))):
        yield replay
        return
    async for frames in _one_run(rt, run.thread_id, run.key, admitted.tail, admitted.cursor):
        yield frames


async def feed(rt: Runtime, user: User, thread_id: str, after: int | None) -> Frames:
    """Every run of a thread, until it is deleted. Access is checked before the first frame is asked for."""
    tail, joined = await _join(rt, user, thread_id, after, None)

    async def frames() -> Frames:
        yield joined.opening
        with suppress(_Gone):
            async for logged in _log(rt, thread_id, tail, joined.cursor):
                async for batch in _expand(rt, thread_id, logged):
                    yield batch

    return frames()


async def connect(rt: Runtime, user: User, thread_id: str, run_id: str) -> Frames:
    """The thread as one run: its snapshots, and then the live run to its end, if there is one."""
    tail, joined = await _join(rt, user, thread_id, None, run_id)

    async def frames() -> Frames:
        yield joined.opening
        if joined.live is not None:
            async for batch in _one_run(rt, thread_id, joined.live, tail, joined.cursor):
                yield batch

    return frames()


def error_frame(code: str, message: str) -> Frame:
    """An error for one client's stream only. Without it, a stock client would take a closed stream for a success."""
    return _frame(agui.RunErrorEvent(code=code, message=message))


async def _one_run(rt: Runtime, thread_id: str, run: str, tail: LogTail, cursor: int) -> Frames:
    async with aclosing(_log(rt, thread_id, tail, cursor)) as log:
        async for logged in log:
            own = [event for event in logged if event.run == run]
            try:
                async for frames in _expand(rt, thread_id, own):
                    yield frames
            except _Gone:
                break
            if own and own[-1].type in TERMINAL:
                return
    if tail.deleted:
        yield [error_frame("thread_deleted", "The thread was deleted.")]
    else:
        yield [error_frame("fell_behind", "This stream was read too slowly. Load the thread again.")]


async def _log(rt: Runtime, thread_id: str, tail: LogTail, cursor: int) -> AsyncGenerator[list[Logged], None]:
    """The thread's events after `cursor`, as they come. It ends if the next one has been trimmed or deleted."""
    while True:
        await tail.wait_past(cursor)
        logged = tail.after(cursor)
        if not logged and not tail.deleted:
            logged = await rt.db.read(partial(events.after, thread_id=thread_id, seq=cursor, limit=PAGE))
        if not logged or logged[0].seq != cursor + 1:
            return
        cursor = logged[-1].seq
        yield logged


class _Gone(Exception):
    """What an event points to has been trimmed or deleted since the event was read."""


def _is_pointer(event: Logged) -> bool:
    return event.type == "MESSAGES_SNAPSHOT" or event.data.startswith(('{"version":', '{"open":'))


async def _expand(rt: Runtime, thread_id: str, logged: Sequence[Logged]) -> Frames:
    for is_pointer, group in groupby(logged, _is_pointer):
        if not is_pointer:
            yield [Frame(event.seq, event.data) for event in group]
            continue
        # Pointers that stand together are at most a few snapshots and a run's end, so they are read together.
        pointers = list(group)
        frames = []
        for event, found in await rt.db.read(partial(_look_up, thread_id, pointers)):
            if isinstance(found, State):
                whole = partial(snapshots.state_event, found, json.loads(event.data)["timestamp"])
                frames.append(Frame(event.seq, await off_loop(found.size, whole)))
            else:
                frames += [*(Frame(None, data) for data in found[:-1]), Frame(event.seq, found[-1])]
        yield frames


def _look_up(thread_id: str, pointers: Sequence[Logged], tx: Tx) -> list[tuple[Logged, State | list[str]]]:
    """For each pointer, the state or the events that it stands for."""

    def target(event: Logged) -> State | list[str]:
        pointer = json.loads(event.data)
        if event.type == "MESSAGES_SNAPSHOT":
            return snapshots.expand(tx, thread_id, pointer)
        if event.type == "STATE_SNAPSHOT" and (state := states.get(tx, thread_id, pointer["version"])):
            return state
        if event.type == "RUN_FINISHED" and (ending := interrupts.expand(tx, thread_id, pointer)):
            return [ending]
        raise _Gone

    return [(event, target(event)) for event in pointers]


async def _join(
    rt: Runtime, user: User, thread_id: str, after: int | None, run_id: str | None
) -> tuple[LogTail, Joined]:
    def read(tx: Tx) -> tuple[int, Joined]:
        thread = access.thread(tx, Scope.of(user), thread_id)
        if after is not None and thread.floor <= after <= thread.seq:
            return thread.seq, Joined([], after)
        if thread.run and (run := runs.get(tx, thread.run)):
            *first, whole = snapshots.expand(tx, thread.id, run.base or {})
            opening = [_started(thread.id, run.id), *(Frame(None, data) for data in first)]
            return thread.seq, Joined([*opening, Frame(run.base_seq, whole)], run.base_seq, run.key)
        return thread.seq, Joined(_at_rest(rt, tx, thread, run_id or new_id("run")), thread.seq)

    tail = rt.dispatcher.hub.tail(thread_id)
    head, joined = await rt.db.read(read)
    tail.reach(head)
    return tail, joined


def _at_rest(rt: Runtime, tx: Tx, thread: Thread, run_id: str) -> list[Frame]:
    asked = interrupts.open_interrupts(tx, thread)
    if asked:
        outcome: decide.Outcome = decide.Suspend(asked)
    else:
        outcome = decide.Succeed(
            [call.id for call in calls.unfinished(tx, thread.id) if call.due is None],
            result_of(rt, tx, thread),
        )
    terminal = terminal_event(thread.id, run_id, outcome)
    # This goes in the metadata. As the outcome, a stock client would take an old failure for that of its own request.
    if ending := _early_ending(tx, thread):
        terminal.metadata = {"ending": ending}
    return [*_restated(tx, thread, run_id), Frame(thread.seq, encode(terminal).data)]


def _early_ending(tx: Tx, thread: Thread) -> dict[str, str | bool] | None:
    """Why the last run failed or was cancelled, if it was. With no live run, its ending is the thread's last event."""
    match [json.loads(event.data) for event in events.after(tx, thread.id, thread.seq - 1, limit=1)]:
        case [{"type": "RUN_ERROR", "code": code, "message": message, "metadata": {"final": True}}]:
            return {"code": code, "error": message, "final": True}
        case [{"type": "RUN_ERROR", "code": code, "message": message}]:
            return {"code": code, "error": message}
        case [{"outcome": {"type": "cancelled"}, "metadata": {"reason": reason}}]:
            return {"reason": reason}
    return None


def _replay_if_trimmed(run: Run, tx: Tx) -> list[Frame] | None:
    thread = threads.get(tx, run.thread_id)
    if thread is None or run.terminal is None or run.first_seq > thread.floor:
        return None
    stored = json.loads(run.terminal)
    terminal = interrupts.expand(tx, thread.id, stored) if "open" in stored else run.terminal
    return [*_restated(tx, thread, run.id), Frame(None, terminal)] if terminal else None


def _restated(tx: Tx, thread: Thread, run_id: str) -> list[Frame]:
    pointer = snapshots.pointer(tx, thread, messages.first_held(tx, thread.id), reorder=True)
    history = snapshots.expand(tx, thread.id, pointer)
    state = Frame(None, snapshots.state_event(states.latest(tx, thread), now()))
    return [_started(thread.id, run_id), state, *(Frame(None, data) for data in history)]


def _started(thread_id: str, run_id: str) -> Frame:
    return _frame(
        agui.RunStartedEvent(
            thread_id=tenants.bare(thread_id),
            run_id=run_id,
            protocol_version=PROTOCOL_VERSION,
            metadata={"snapshot": True},
        )
    )


def _frame(event: agui.BaseEvent) -> Frame:
    return Frame(None, encode(event).data)
