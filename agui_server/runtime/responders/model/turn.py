"""One turn of the model: ask it, stream what it says, and store the answer with its calls."""

from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass, replace

from agui_server.core.agent import Agent
from agui_server.core.base.errors import ContextOverflow, ModelError, suggest
from agui_server.core.base.events import Encoded
from agui_server.core.base.records import Call
from agui_server.core.base.text import Json, clean, clean_text, dump_json, parse_json
from agui_server.core.calls import results as words
from agui_server.core.calls.context import Context
from agui_server.core.calls.results import Result
from agui_server.core.responders import memory, model, prompt
from agui_server.core.runs import decide
from agui_server.runtime.base import tracing
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.lease import Lease
from agui_server.runtime.calls import ledger
from agui_server.runtime.content import state_prediction
from agui_server.runtime.responders.emitter import Emitter, Pacer, Part
from agui_server.runtime.responders.model import history
from agui_server.runtime.responders.model.files import with_files
from agui_server.runtime.responders.model.history import Recalled
from agui_server.tools.invoke import invoke

OVERFLOWS = 6
"""Each one halves what the model is sent."""


@dataclass(frozen=True, slots=True)
class Ending:
    """How an answer ended: whole, or with the outcome that its run must now have."""

    finish: model.Finish | None = None
    outcome: decide.Cancel | decide.Fail | None = None


class Turn:
    def __init__(self, lease: Lease, pacer: Pacer) -> None:
        self._lease = lease
        self._emitter = Emitter(lease, pacer)
        self._asked = 0
        self._last_events: list[Encoded] = []
        self._metadata: Json | None = None

    async def ask(self, recalled: Recalled) -> model.Finish:
        own = await own_instructions(self._lease.served.agent, self._lease.context)
        recalled = await history.fit(self._lease, recalled)
        request = await self._request(own, recalled)
        for _ in range(OVERFLOWS):
            try:
                return await self._stream(request)
            except ContextOverflow:
                budget = sum(len(message.text) for message in request.messages) // 2
                recalled = await history.shrink(self._lease, recalled, max(budget, history.SMALLEST_BUDGET))
                shorter = await self._request(own, recalled, request)
                if sum(len(message.text) for message in shorter.messages) > budget:
                    shorter = replace(shorter, messages=memory.with_short_results(shorter.messages, budget))
                if shorter == request:
                    raise
                request = shorter
        return await self._stream(request)

    async def _request(
        self, own: str, recalled: Recalled, too_long: model.ModelRequest | None = None
    ) -> model.ModelRequest:
        thread, tools = self._lease.thread, self._lease.served.tools
        if "update_state" in tools and (schema := self._lease.served.agent.state_rules.schema):
            own = f"{own}\n\nThe shared state must fit this JSON Schema:\n{dump_json(schema)}".lstrip()
        return model.ModelRequest(
            prompt.instructions(own, thread.setup, thread.state, recalled.summary),
            prompt.conversation(*await with_files(self._lease, recalled.nodes, too_long)),
            [*(tool.spec for tool in tools.values()), *prompt.front_end_tools(thread.setup, tools).values()],
        )

    async def _stream(self, request: model.ModelRequest) -> model.Finish:
        with tracing.chat_span(self._lease, request) as span:
            finish = await self._relay(request)
            if span:
                tracing.chat_ended(span, finish, self._emitter.text.text)
            return finish

    async def _relay(self, request: model.ModelRequest) -> model.Finish:
        self._asked = history.size_of(request)
        finish = None
        async with aclosing(self._lease.served.model.stream(request)) as deltas:
            async for delta in deltas:
                if isinstance(delta, model.Finish):
                    finish = delta
                elif not isinstance(delta, model.Citation):
                    self._emitter.add(delta)
        if finish is None:
            raise ModelError("The model's answer was cut off. Try again.", code="model_stream_cut")
        return finish

    async def end(self, ending: Ending) -> Ending:
        """Close what is open. An answer that the provider limited never counts as a success."""
        emitter, finish = self._emitter, ending.finish
        if finish and (finish.reason == "filtered" or (finish.reason == "length" and not emitter.calls)):
            ending = Ending(finish, decide.Cancel(finish.reason))
        if finish and finish.reason == "stop":
            for index, part in enumerate(emitter.calls):
                if not part.text.strip():
                    emitter.add(model.CallArgs(index, "{}"))
        if ending.outcome and emitter.text_is_open:
            why = "error" if isinstance(ending.outcome, decide.Fail) else "length" if finish else "cancelled"
            self._metadata = {"incomplete": why}
        self._last_events = await emitter.end(self._metadata)
        return ending

    def store(self, j: Journal, ending: Ending) -> None:
        emitter, finish = self._emitter, ending.finish
        j.emit(*self._last_events)
        j.update_run(turns=j.run.turns + 1, takeovers=0, reply=False)
        if finish is not None:
            said = sum(len(part.text) for part in (emitter.text, emitter.reasoning, *emitter.calls))
            history.spend(j, finish, self._asked + said)
        thought = {"id": emitter.reasoning.id, "role": "reasoning", "content": emitter.reasoning.text}
        # Clients put results straight after their calls, so no reasoning may be stored between the two.
        late = not emitter.reasoned_first and not emitter.calls
        if thought["content"] and not late:
            j.append(j.node(thought))
        if emitter.text.pieces or emitter.calls:
            hidden = {"replay": clean(finish.replay)} if finish and finish.replay else None
            j.append(j.node(self._message(), hidden=hidden, failed=isinstance(ending.outcome, decide.Fail)))
        node = j.thread.leaf
        if thought["content"] and late:
            j.append(j.node(thought))
        elif thought["content"] and not emitter.reasoned_first:
            j.emit_history(reorder=True)
        for position, part in enumerate(emitter.calls):
            self._propose(j, part, node, position, ending)
        if emitter.forecast.began:
            state_prediction.store(j)

    def _message(self) -> Json:
        emitter = self._emitter
        calls = [
            {"id": part.id, "type": "function", "function": {"name": part.name, "arguments": part.text}}
            for part in emitter.calls
        ]
        optional = {"content": emitter.text.text, "toolCalls": calls, "metadata": self._metadata}
        return {"id": emitter.text.id, "role": "assistant"} | {k: v for k, v in optional.items() if v}

    def _propose(self, j: Journal, part: Part, node: int, position: int, ending: Ending) -> None:
        own = self._lease.served.tools
        front_end = prompt.front_end_tools(j.thread.setup, own)
        args = _arguments(part, ending)
        call = Call(
            id=part.id,
            thread_id=j.thread.id,
            node=node,
            position=position,
            name=part.name,
            requester=j.thread.actor,
            args={} if isinstance(args, Result) else args,
        )
        ledger.propose(j, call)
        if isinstance(args, Result):
            ledger.close(j, call, args)
        elif part.name in front_end:
            ledger.move(j, call, "delegated")
        elif part.name not in own:
            hint = suggest(part.name, [*own, *front_end])
            ledger.close(j, call, Result("failed", f"Not run: there is no tool named {part.name!r}. {hint}"))


async def own_instructions(agent: Agent, context: Callable[[], Context]) -> str:
    if isinstance(agent.instructions, str):
        return agent.instructions
    return clean_text(await invoke(agent.instructions, context()))


def _arguments(part: Part, ending: Ending) -> Json | Result:
    if ending.outcome or ending.finish is None:
        return words.ANSWER_BROKE
    if ending.finish.reason == "length":
        return words.CUT_OFF
    try:
        args = parse_json(part.text)
    except ValueError as error:
        return Result("failed", f"Not run: the arguments are not valid JSON ({error}).")
    return (
        args if isinstance(args, dict) else Result("failed", "Not run: the arguments must be a JSON object.")
    )
