"""One turn of the model: ask it, stream what it says, and store the answer with its calls."""

from asyncio import BaseTransport
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import aclosing
from functools import partial

from agui_server.core.base.activities import Notification
from agui_server.core.base.errors import ContextOverflow, ModelError
from agui_server.core.base.events import Encoded
from agui_server.core.base.ids import new_id
from agui_server.core.base.records import Briefing
from agui_server.core.base.text import Json, clean, clean_text
from agui_server.core.calls.results import Result
from agui_server.core.responders import call_log, model, output, prompt
from agui_server.core.runs import decide
from agui_server.models import pacing
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.lease import Lease
from agui_server.runtime.calls.propose import Origin, propose
from agui_server.runtime.content import state_prediction
from agui_server.runtime.responders import recording
from agui_server.runtime.responders.emitter import Emitter, Part
from agui_server.runtime.responders.model import arguments, history, spans
from agui_server.runtime.responders.model.history import Remembered
from agui_server.runtime.responders.model.request import RequestBuilder
from agui_server.runtime.responders.pacer import Pacer
from agui_server.runtime.responders.responder import EarlyEnd, Turn
from agui_server.tools.invoke import invoke, off_loop

OVERFLOWS = 6
"""How often a request that is too long is halved and sent again."""
NO_ANSWER = "The model gave no answer, though it was asked twice. Send a message to go on."
CORRECTING = "That answer does not have the form that is needed, so the model is asked again."


class ModelTurn(Turn):
    def __init__(
        self,
        model_for: Callable[[Lease], Awaitable[model.Model]],
        pacer: Pacer,
        remembered: Remembered,
        told: Sequence[Briefing],
        lease: Lease,
    ) -> None:
        self._model_for = model_for
        self._lease = lease
        self._pacer = pacer
        self._builder = RequestBuilder(lease, remembered, told)
        self._emitter = Emitter(lease, pacer)
        self._log = recording.call_log(lease)
        self._asked = 0
        """The length of the last request, by which an answer without usage is counted."""
        self._finish: model.Finish | None = None
        self._output: output.Valid | output.Invalid | None = None
        self._notices: list[str] = []
        self._end: EarlyEnd | None = None
        self._last_events: list[Encoded] = []
        self._calls: dict[Part, Json | Result] = {}
        self._restated: Mapping[str, str] = {}

    async def stream(self) -> EarlyEnd | None:
        pacing.after_read.set(self._pace)  # It ends with this turn's own asyncio task.
        call_log.current.set(self._log)
        try:
            finish = self._finish = await self._answer()
        except history.BudgetSpent as spent:
            return decide.Cancel(spent.reason)
        if finish.reason == "filtered" or (finish.reason == "length" and not self._emitter.calls):
            return decide.Cancel(finish.reason)
        return None if self._emitter.calls else await self._check_output()

    def _pace(self, connection: BaseTransport) -> None:
        if self._emitter.ticked:
            pacing.pause(connection)
            self._pacer.before_tick(partial(pacing.resume, connection))

    async def _answer(self) -> model.Finish:
        request, finish = await self._ask(await self._builder.first(await self._model_for(self._lease)))
        if not (self._is_empty(finish) and self._must_answer()):
            return finish
        self._log.amend(finish="empty")
        await self._lease.commit(partial(self._count, finish))
        if reason := decide.limit_reached(self._lease.run, self._lease.served.agent.limits):
            raise history.BudgetSpent(reason)
        _, finish = await self._ask(self._builder.nudged(request))
        if self._is_empty(finish):
            self._log.amend(finish="empty")
            self._notices.append(NO_ANSWER)
        return finish

    def _is_empty(self, finish: model.Finish) -> bool:
        return finish.reason == "stop" and not self._emitter.calls and not self._emitter.text.text.strip()

    def _must_answer(self) -> bool:
        """A message from outside may deserve no answer. A person's message or a tool's result does."""
        roles = (node.role for node in reversed(self._builder.remembered.nodes))
        return next((role for role in roles if role in ("user", "tool", "assistant")), None) in (
            "user",
            "tool",
        )

    async def _ask(self, request: model.ModelRequest) -> tuple[model.ModelRequest, model.Finish]:
        """The request that the model took, and how its answer ended."""
        for _ in range(OVERFLOWS):
            try:
                return request, await self._relay(request)
            except ContextOverflow:
                if (
                    shorter := await self._builder.shorter(request, await self._model_for(self._lease))
                ) == request:
                    raise
                request = shorter
        return request, await self._relay(request)

    async def _relay(self, request: model.ModelRequest) -> model.Finish:
        self._asked = history.size_of(request)
        emitter, finish, silent = self._emitter, None, True
        self._log.summary, self._log.summarises = self._builder.remembered.summary, False
        answering = await self._model_for(self._lease)
        with spans.model_span(self._lease, answering, request) as span, self._log as log:
            await log.asking(answering, request)
            async with aclosing(answering.stream(request)) as deltas:
                async for delta in deltas:
                    if isinstance(delta, model.Finish):
                        finish = delta
                        log.finished(finish)
                        emitter.finished()
                    else:
                        if silent:
                            silent = False
                            log.first_token()
                        emitter.add(delta)
            if finish is None:
                raise ModelError("The model's answer was cut off. Try again.", code="model_stream_cut")
            calls = [model.ModelCall(part.id, part.name, part.text) for part in emitter.calls]
            span.answered(finish, model.AssistantMessage(emitter.text.text, calls), emitter.reasoning.text)
        self._notices += [*self._builder.notices, *finish.notices]
        return finish

    async def _check_output(self) -> decide.Fail | None:
        """Validate a final answer. A wrong one fails the run once the model has had all its corrections."""
        if (rules := self._lease.served.agent.output_rules) is None:
            return None
        text = self._emitter.text.text
        self._output = await invoke(rules.read, text) if text.strip() else output.Invalid("it is empty.")
        if isinstance(self._output, output.Valid):
            return None
        corrections = output.corrections_in(self._builder.remembered.nodes, self._lease.run.key)
        if text.strip() and corrections < output.CORRECTIONS:
            self._notices.append(CORRECTING)
            return None
        message = (
            f"The model gave no answer that fits `output_schema`. Of its last one: {self._output.problem}"
        )
        return decide.Fail("invalid_output", message)

    async def close(self, end: EarlyEnd | None) -> None:
        emitter, finish = self._emitter, self._finish
        if finish and finish.reason == "stop":
            for index, part in enumerate(emitter.calls):
                if not part.text.strip():
                    emitter.add(model.CallArgs(index, "{}"))
        if end and emitter.text_is_open and self._output is None:
            cut = finish is not None and finish.reason != "stop"
            why = "error" if isinstance(end, decide.Fail) else "length" if cut else "cancelled"
            emitter.metadata["incomplete"] = why
        self._last_events = await emitter.end()
        self._end = end
        if emitter.text.pieces or emitter.calls:
            self._log.amend(messageId=emitter.text.id)
        if emitter.calls:
            await off_loop(sum(len(part.text) for part in emitter.calls), self._read_calls)

    def _read_calls(self) -> None:
        """Parse and decode the calls' arguments. Large ones take too long for a transaction."""
        own = self._lease.served.tools
        front_end = prompt.front_end_tools(self._lease.thread.setup, own)
        finish = None if self._end else self._finish
        self._calls = {
            part: arguments.read(part, own.get(part.name) or front_end.get(part.name), finish)
            for part in self._emitter.calls
        }
        self._restated = arguments.restated(self._calls, front_end)

    def store(self, j: Journal) -> EarlyEnd | None:
        emitter = self._emitter
        j.emit(*self._last_events)
        self._count(self._finish, j)
        j.mark(*self._log.marks)
        j.update_run(reply=isinstance(self._output, output.Invalid) and self._end is None)
        front_end = prompt.front_end_tools(self._lease.thread.setup, self._lease.served.tools)
        node = self._store_messages(j, self._restated)
        for notice in dict.fromkeys(self._notices):
            j.show(Notification(message=clean_text(notice), level="warning").as_message(new_id("act")))
        for position, (part, args) in enumerate(self._calls.items()):
            propose(Origin(j, node, position, front_end), part.name, args, part.id)
        if emitter.forecast.began:
            state_prediction.store(j)
        return self._end

    def _count(self, finish: model.Finish | None, j: Journal) -> None:
        j.update_run(turns=j.run.turns + 1, takeovers=0)
        emitter = self._emitter
        said = sum(len(part.text) for part in (emitter.text, emitter.reasoning, *emitter.calls))
        if finish is not None:
            history.spend(j, finish, self._asked + said)
        elif said:
            # A provider reports its counts last, and charges for an answer that was cut off before that.
            j.update_run(unpriced=j.run.unpriced + 1)

    def _store_messages(self, j: Journal, restated: Mapping[str, str]) -> int:
        """Store the answer and its reasoning in the order in which clients hold them. Returns the answer's key."""
        emitter = self._emitter
        for message_id in emitter.retracted:
            j.discard(message_id)
        thought = {"id": emitter.reasoning.id, "role": "reasoning", "content": emitter.reasoning.text}
        # Clients put results straight after their calls, so no reasoning may be stored between the two.
        late = not emitter.reasoned_first and not emitter.calls
        if thought["content"] and not late:
            j.append(j.node(thought))
        if emitter.text.pieces or emitter.calls:
            failed = isinstance(self._end, decide.Fail) or isinstance(self._output, output.Invalid)
            j.append(j.node(emitter.message(restated), hidden=self._hidden(j) or None, failed=failed))
            self._builder.store_briefing(j, j.thread.leaf)
        node = j.thread.leaf
        if thought["content"] and late:
            j.append(j.node(thought))
        if thought["content"] and not late and not emitter.reasoned_first:
            j.emit_history(reorder=True)
        elif restated or emitter.retracted:
            j.emit_history()
        elif emitter.cited_late:
            j.update_run(resync=True)
        return node

    def _hidden(self, j: Journal) -> Json:
        hidden: Json = {"replay": clean(self._finish.replay)} if self._finish and self._finish.replay else {}
        if isinstance(self._output, output.Valid):
            hidden["result"] = self._output.value
        elif self._output is not None and self._end is None:
            hidden |= {"correction": self._output.correction, "correctedIn": j.run.key}
        return hidden
