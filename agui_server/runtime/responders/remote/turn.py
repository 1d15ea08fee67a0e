"""One run of a remote agent: send it once, show what it says, and hand its calls to the gate when it has ended.

A remote's run may hold several answers, with its own tools' results between them. Each is stored as soon as it is
complete, so that a crash loses no report of an effect.
"""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from contextlib import aclosing, suppress
from dataclasses import replace
from functools import partial
from typing import Any

from ag_ui import core as agui
from pydantic import ValidationError

from agui_server.core.base.activities import Notification
from agui_server.core.base.call_records import RemoteCall
from agui_server.core.base.errors import Unavailable
from agui_server.core.base.events import Encoded
from agui_server.core.base.ids import new_id
from agui_server.core.base.text import Json, dump_json, sentences
from agui_server.core.base.usage import add_usage
from agui_server.core.calls import results
from agui_server.core.responders import model, recorded
from agui_server.core.runs import decide
from agui_server.models import pacing
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.lease import Fenced, Lease
from agui_server.runtime.calls import ledger
from agui_server.runtime.responders import recording
from agui_server.runtime.responders.emitter import Emitter
from agui_server.runtime.responders.pacer import Pacer
from agui_server.runtime.responders.remote import open_calls, outcomes, outset, reader, request
from agui_server.runtime.responders.remote.answer import Answer
from agui_server.runtime.responders.remote.connection import Connection
from agui_server.runtime.responders.remote.dialects.base import Dialect
from agui_server.runtime.responders.remote.errors import Forgotten, NotStarted
from agui_server.runtime.responders.remote.outset import NOT_AGAIN, Outset
from agui_server.runtime.responders.remote.state import RemoteState
from agui_server.runtime.responders.responder import EarlyEnd, Turn
from agui_server.runtime.runs.results import is_late
from agui_server.store import calls, remote_threads
from agui_server.tools.invoke import off_loop

NO_ANSWER = "The remote agent gave no answer. Send a message to go on."
_MOST_TOKENS = 10**12
"""A larger count is nonsense, and might not fit its column."""


class RemoteTurn(Turn):
    _reader: reader.Reader
    _state: RemoteState

    def __init__(self, connection: Connection, dialect: Dialect, pacer: Pacer, lease: Lease) -> None:
        self._connection, self._dialect, self._pacer, self._lease = connection, dialect, pacer, lease
        self._offered = request.offered(lease, dialect)
        self._log = recording.call_log(lease)
        self._outset: Outset | None = None
        self._left = False
        """The request may have reached the remote."""
        self._untouched = False
        """The remote has said that it ran none of the approved calls."""
        self._answer = Answer(Emitter(lease, pacer))
        self._waiting: list[RemoteCall] = []
        """The calls of stored answers that have no result yet."""
        self._held: reader.CallResult | None = None
        """A result that waits a moment for the next event, which may say that its call failed."""
        self._approved_ended = asyncio.Event()
        self._approved_ended.set()
        self._commits: asyncio.Task[None] | None = None
        self._reorder = False
        """Something was stored in another order than clients saw it in."""
        self._plan: open_calls.Plan | None = None
        self._end: EarlyEnd | None = None
        self._last_events: list[Encoded] = []

    async def stream(self) -> EarlyEnd | None:
        talking = asyncio.create_task(self._talk())
        try:
            return await asyncio.shield(talking)
        except asyncio.CancelledError:
            await self._let_approved_calls_end(talking)
            raise
        finally:
            talking.cancel()
            await asyncio.gather(talking, return_exceptions=True)

    async def _let_approved_calls_end(self, talking: asyncio.Task[Any]) -> None:
        """Wait for the results of the approved calls before a stop takes effect.

        A stop or a closed tab must not cut off a payment that is under way. Only a shutdown does.
        """
        with suppress(Fenced, Unavailable):
            if not self._approved_ended.is_set() and await self._lease.commit(lambda j: j.run.stop):
                talking.add_done_callback(lambda _: self._approved_ended.set())
                await self._approved_ended.wait()

    async def _talk(self) -> EarlyEnd | None:
        lease = self._lease
        await self._whole(self._begin())
        if (start := self._outset) is None:
            return self._end
        messages = await request.history(lease, start)
        self._state = RemoteState(lease, self._dialect, await lease.state())
        body = await request.body(lease, self._dialect, start, messages, self._state.value)
        awaited = [each.remote_id for each in self._waiting if each.remote_id]
        self._reader = reader.Reader(self._dialect, messages, awaited)
        data = dump_json(body).encode()
        outgoing = recorded.Outgoing(
            lease.thread.agent, "ag-ui", lambda private: dump_json(recorded.public_input(body, private))
        )
        try:
            with self._log as log:
                await log.begin("remote", outgoing)
                await lease.confirm()
                await self._relay(data)
                end = await self._conclude(start, messages)
                log.end("cancelled" if end else "stop")
                return end
        except NotStarted:
            self._left = False
            raise
        except Forgotten as error:
            self._untouched = error.untouched
            raise

    async def _begin(self) -> None:
        began = await self._lease.commit(partial(outset.begin, self._dialect))
        if not isinstance(began, Outset):
            self._end = began
            return
        self._outset, self._waiting = began, list(began.row.waiting)
        if began.approved:
            self._approved_ended.clear()

    async def _whole(self, work: Coroutine[Any, Any, None]) -> None:
        """Do work that commits. A stop cannot come between the commit and this turn's note of it."""
        self._commits = asyncio.create_task(work)
        await asyncio.shield(self._commits)

    async def _relay(self, body: bytes) -> None:
        state = self._state
        batches = self._connection.events(
            body,
            sending=partial(setattr, self, "_left"),
            pace=self._pace,
            ended=self._has_ended,
            holds_back=lambda: self._held is not None,
        )
        try:
            async with aclosing(batches):
                async for events in batches:
                    await (self._take_all(events) if events else self._release())
                    if self._has_ended():
                        self._answer.emitter.finished()
                    elif state.unsaved and not self._held:
                        await self._whole(state.save(ended=False))
        finally:
            await self._release()

    async def _release(self, following: object = None) -> None:
        held, self._held = self._held, None
        if held:
            await self._whole(self._take_result(held, following))

    async def _take_all(self, events: list[Any]) -> None:
        read = self._reader.read
        pieces: list[str] = []
        try:
            for event in events:
                if self._held:
                    await self._release(event)
                for item in read(event):
                    # Text that came in one read is passed on as one piece.
                    if type(item) is reader.Text and item.message == self._answer.speaking:
                        pieces.append(item.text)
                    else:
                        self._say(pieces)
                        await self._take(item)
        finally:
            self._say(pieces)

    def _say(self, pieces: list[str]) -> None:
        if text := "".join(pieces):
            pieces.clear()
            self._answer.emitter.add(model.Text(text))

    def _has_ended(self) -> bool:
        return self._reader.ending is not None

    def _pace(self, connection: asyncio.BaseTransport) -> None:
        if self._answer.emitter.ticked:
            pacing.pause(connection)
            self._pacer.before_tick(partial(pacing.resume, connection))

    async def _take(self, item: reader.Item) -> None:
        self._log.first_token()
        match item:
            case reader.StateChange():
                await self._state.apply(item.change)
            case reader.CallResult():
                self._held = item
            case reader.Text() if any(part.name not in self._offered for part in self._answer.emitter.calls):
                # It has gone on after a call of its own, whose result may come only in a snapshot.
                await self._whole(self._store_answer(lambda j, waiting: waiting))
                self._answer.add(item)
            case _:
                self._answer.add(item)

    async def _take_result(self, result: reader.CallResult, following: object) -> None:
        assert self._outset is not None
        doubted = {call.id for call in self._outset.approved if call.effect == "maybe"}
        ending = self._dialect.ending(result.source, following)
        arguments = self._reader.arguments(result.call)

        def record(j: Journal, waiting: list[RemoteCall]) -> list[RemoteCall]:
            for each in waiting:
                if each.remote_id == result.call:
                    made = replace(each, arguments=each.arguments or arguments)
                    reported = outcomes.as_reported(result.text, ending, approved=each.stage == "asked")
                    outcomes.end(j, made, reported, in_doubt=each.id in doubted)
            return [each for each in waiting if each.remote_id != result.call]

        if result.call in self._answer.calls:
            await self._store_answer(record)
        elif made := next((each for each in self._waiting if each.remote_id == result.call), None):
            self._waiting, late = await self._lease.commit(
                lambda j: (self._note(j, record(j, self._waiting)), is_late(j, made.node))
            )
            self._reorder |= late or not self._answer.is_empty
        if {call.id for call in self._outset.approved}.isdisjoint(each.id for each in self._waiting):
            self._approved_ended.set()

    async def _store_answer(self, then: Callable[[Journal, list[RemoteCall]], list[RemoteCall]]) -> None:
        """Store the answer so far, and begin the next. `then` acts on the calls that wait, and returns the rest."""
        answer = self._answer
        events = await answer.emitter.end()

        def transaction(j: Journal) -> list[RemoteCall]:
            j.emit(*events)
            return self._note(j, then(j, [*self._waiting, *answer.store(j)]))

        self._waiting = await self._lease.commit(transaction)
        self._reorder |= answer.out_of_order
        self._answer = Answer(Emitter(self._lease, self._pacer, follows=True))

    def _note(self, j: Journal, waiting: list[RemoteCall]) -> list[RemoteCall]:
        """Keep the calls that wait where whoever finds this turn cut off will see them."""
        assert self._outset is not None
        remote_threads.put(j.tx, replace(self._outset.row, waiting=tuple(waiting)))
        return waiting

    async def _conclude(self, start: Outset, sent: Sequence[Json]) -> EarlyEnd | None:
        ending, snapshot = self._reader.ending, self._reader.snapshot
        assert ending is not None
        if ending["type"] == "RUN_ERROR":
            raise self._dialect.error(ending)
        if start.resume and snapshot is not None and _is_blank(snapshot, sent):
            raise Forgotten
        for item in self._reader.unstreamed():
            await self._take(item)
            await self._release()
        if self._state.changed:
            await self._whole(self._state.save(ended=True))
        outcome = ending.get("outcome") or {}
        if outcome.get("type") == "cancelled":
            return decide.Cancel("remote_cancelled")
        history = self._reader.history()
        plan = open_calls.plan(
            self._dialect, start, self._answer, self._waiting, self._offered, self._reader, history, outcome
        )
        text = await off_loop(sum(len(str(m.get("content"))) for m in history), partial(dump_json, history))
        self._plan = replace(plan, transcript=text)
        return None

    async def close(self, end: EarlyEnd | None) -> None:
        if self._commits is not None:
            # If it failed, `stream` has raised that, or the run is being stopped.
            await asyncio.gather(self._commits, return_exceptions=True)
        # A stop that came after the remote's last event cuts nothing off. The run's next step acts on it.
        end, emitter = None if self._plan else end, self._answer.emitter
        if end and emitter.text_is_open:
            emitter.metadata["incomplete"] = "error" if isinstance(end, decide.Fail) else "cancelled"
        self._last_events = await emitter.end()
        self._end = end
        for each in self._usage():
            self._log.count(each)

    def store(self, j: Journal) -> EarlyEnd | None:
        j.emit(*self._last_events)
        j.update_run(turns=j.run.turns + 1, takeovers=0)
        self._count(j)
        if self._outset is not None and self._plan is not None:
            self._store_ended(j, self._outset, self._plan)
            return None
        end = self._store_failed(j, self._outset) if self._outset else self._end
        for call in calls.unfinished(j.tx, j.thread.id):
            ledger.close(j, call, results.STOPPED)
        j.update_run(reply=False)
        return end

    def _store_ended(self, j: Journal, start: Outset, plan: open_calls.Plan) -> None:
        said_nothing = self._answer.is_empty and j.thread.leaf < start.row.mark and not start.resume
        if said_nothing:
            j.show(Notification(message=NO_ANSWER, level="warning").as_message(new_id("act")))
        restated = open_calls.carry_out(j, start, plan, self._answer, self._waiting, self._offered)
        if restated or self._needs_reordering(j):
            j.emit_history(reorder=True)

    def _store_failed(self, j: Journal, start: Outset) -> EarlyEnd | None:
        end = self._end
        made = [*self._waiting, *self._answer.store(j, failed=isinstance(end, decide.Fail))]
        doubted = {call.id for call in start.approved if call.effect == "maybe"}
        for each in made:
            if each.stage == "asked" and (self._untouched or not self._left):
                outcomes.end(j, each, outcomes.NOT_DELIVERED, in_doubt=each.id in doubted)
            elif self._left:
                outcomes.cut_off(j, each, self._offered)
        if self._needs_reordering(j):
            j.emit_history(reorder=True)
        if not self._left:
            outset.take_back(j, start)
            return end
        self._note(j, [])
        outcomes.note_cut(j, end.code if isinstance(end, decide.Fail) else "stopped")
        if isinstance(end, decide.Fail):
            return replace(end, message=sentences(end.message, NOT_AGAIN), final=True)
        return end

    def _needs_reordering(self, j: Journal) -> bool:
        earliest = min((each.node for each in self._waiting), default=None)
        return self._reorder or self._answer.out_of_order or (earliest is not None and is_late(j, earliest))

    def _usage(self) -> list[agui.TokenUsage]:
        """What the remote says that it has used, if that is plausible."""
        reported = (self._reader.ending or {}).get("usage") if self._outset and self._left else None
        with suppress(ValidationError):
            listed = reported[:20] if isinstance(reported, list) else []
            entries = [agui.TokenUsage.model_validate(each) for each in listed]
            if 0 < _tokens(entries) < _MOST_TOKENS:
                return entries
        return []

    def _count(self, j: Journal) -> None:
        # Its earlier answers are stored already, and their calls come after it in the timeline.
        j.mark(*self._log.marks, node=self._outset.row.mark if self._outset else 0)
        if entries := self._usage():
            usage = [
                each.model_dump(by_alias=True, include=set(agui.TokenUsage.model_fields)) for each in entries
            ]
            j.update_run(usage=add_usage(j.run.usage, usage), tokens=j.run.tokens + _tokens(entries))
            j.update_run(unpriced=j.run.unpriced + 1)  # A remote reports no price.


def _tokens(entries: Sequence[agui.TokenUsage]) -> int:
    return sum((each.input_tokens or 0) + (each.output_tokens or 0) for each in entries)


def _is_blank(snapshot: Sequence[Json], sent: Sequence[Json]) -> bool:
    """Whether the remote has answered with no history at all, as LangGraph does once it has lost a thread."""
    known = {message["id"] for message in sent}
    return not any(message["id"] in known or message["role"] == "user" for message in snapshot)
