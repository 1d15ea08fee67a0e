"""One turn of the model: ask it, stream what it says, and store the answer with its calls."""

from collections.abc import Callable, Mapping
from contextlib import aclosing
from dataclasses import replace
from functools import partial

from agui_server.core.agent import Agent
from agui_server.core.base.errors import ContextOverflow, ModelError
from agui_server.core.base.events import Encoded
from agui_server.core.base.text import Json, clean, clean_text, dump_json, parse_json
from agui_server.core.calls import results
from agui_server.core.calls.context import Context
from agui_server.core.calls.decoding import decoded
from agui_server.core.calls.results import Result
from agui_server.core.calls.tool import Tool, ToolSpec
from agui_server.core.responders import memory, model, prompt
from agui_server.core.runs import decide
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.lease import Lease
from agui_server.runtime.calls.propose import Origin, propose
from agui_server.runtime.content import state_prediction
from agui_server.runtime.content.context import context_for
from agui_server.runtime.responders.emitter import Emitter, Pacer, Part
from agui_server.runtime.responders.model import history, spans
from agui_server.runtime.responders.model.files import with_files
from agui_server.runtime.responders.model.history import Remembered
from agui_server.runtime.responders.responder import EarlyEnd, Turn
from agui_server.tools.invoke import invoke

OVERFLOWS = 6
"""Each one halves what the model is sent."""


class ModelTurn(Turn):
    def __init__(self, answering: model.Model, pacer: Pacer, remembered: Remembered, lease: Lease) -> None:
        self._model = answering
        self._remembered = remembered
        self._finish: model.Finish | None = None
        self._end: EarlyEnd | None = None
        self._lease = lease
        self._emitter = Emitter(lease, pacer)
        self._asked = 0
        self._last_events: list[Encoded] = []
        self._metadata: Json | None = None

    async def stream(self) -> EarlyEnd | None:
        try:
            self._finish = await self._ask()
        except history.BudgetSpent as spent:
            return decide.Cancel(spent.reason)
        return None

    async def _ask(self) -> model.Finish:
        lease = self._lease
        own = await own_instructions(
            lease.served.agent, partial(context_for, lease.rt, lease.thread, lease.run.id)
        )
        remembered = await history.fit(lease, self._model, self._remembered)
        request = await self._request(own, remembered)
        for _ in range(OVERFLOWS):
            try:
                return await self._stream(request)
            except ContextOverflow:
                budget = sum(len(message.text) for message in request.messages) // 2
                remembered = await history.shrink(
                    lease, self._model, remembered, max(budget, history.SMALLEST_BUDGET)
                )
                shorter = await self._request(own, remembered, request)
                if sum(len(message.text) for message in shorter.messages) > budget:
                    shorter = replace(shorter, messages=memory.with_short_results(shorter.messages, budget))
                if shorter == request:
                    raise
                request = shorter
        return await self._stream(request)

    async def _request(
        self, own: str, remembered: Remembered, too_long: model.ModelRequest | None = None
    ) -> model.ModelRequest:
        thread, tools = self._lease.thread, self._lease.served.tools
        if "update_state" in tools and (schema := self._lease.served.agent.state_rules.schema):
            own = f"{own}\n\nThe shared state must fit this JSON Schema:\n{dump_json(schema)}".lstrip()
        return model.ModelRequest(
            prompt.instructions(own, thread.setup, thread.state, remembered.summary),
            prompt.conversation(*await with_files(self._lease, remembered.nodes, too_long)),
            [*(tool.spec for tool in tools.values()), *prompt.front_end_tools(thread.setup, tools).values()],
        )

    async def _stream(self, request: model.ModelRequest) -> model.Finish:
        with spans.chat_span(self._lease, request) as span:
            finish = await self._relay(request)
            if span:
                spans.chat_ended(span, finish, self._emitter.text.text)
            return finish

    async def _relay(self, request: model.ModelRequest) -> model.Finish:
        self._asked = history.size_of(request)
        finish = None
        async with aclosing(self._model.stream(request)) as deltas:
            async for delta in deltas:
                if isinstance(delta, model.Finish):
                    finish = delta
                elif not isinstance(delta, model.Citation):
                    self._emitter.add(delta)
        if finish is None:
            raise ModelError("The model's answer was cut off. Try again.", code="model_stream_cut")
        return finish

    async def close(self, end: EarlyEnd | None) -> None:
        """Close what is open. An answer that the provider limited never counts as a success."""
        emitter, finish = self._emitter, self._finish
        if finish and (finish.reason == "filtered" or (finish.reason == "length" and not emitter.calls)):
            end = decide.Cancel(finish.reason)
        if finish and finish.reason == "stop":
            for index, part in enumerate(emitter.calls):
                if not part.text.strip():
                    emitter.add(model.CallArgs(index, "{}"))
        if end and emitter.text_is_open:
            why = "error" if isinstance(end, decide.Fail) else "length" if finish else "cancelled"
            self._metadata = {"incomplete": why}
        self._last_events = await emitter.end(self._metadata)
        self._end = end

    def store(self, j: Journal) -> EarlyEnd | None:
        emitter, finish = self._emitter, self._finish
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
        front_end = prompt.front_end_tools(j.thread.setup, self._lease.served.tools)
        tools: dict[str, Tool | ToolSpec] = {**self._lease.served.tools, **front_end}
        arguments = [_arguments(part, tools.get(part.name), finish, self._end) for part in emitter.calls]
        # A client runs its own tools with the text in the message, so that text must be the decoded one.
        restated = {
            part.id: dump_json(args)
            for part, args in zip(emitter.calls, arguments, strict=True)
            if part.name in front_end and isinstance(args, dict) and args != parse_json(part.text)
        }
        if emitter.text.pieces or emitter.calls:
            hidden = {"replay": clean(finish.replay)} if finish and finish.replay else None
            j.append(
                j.node(self._message(restated), hidden=hidden, failed=isinstance(self._end, decide.Fail))
            )
        node = j.thread.leaf
        if thought["content"] and late:
            j.append(j.node(thought))
        elif thought["content"] and not emitter.reasoned_first:
            j.emit_history(reorder=True)
        if restated:
            j.emit_history()
        for position, (part, args) in enumerate(zip(emitter.calls, arguments, strict=True)):
            propose(Origin(j, node, position, front_end), part.name, args, part.id)
        if emitter.forecast.began:
            state_prediction.store(j)
        return self._end

    def _message(self, restated: Mapping[str, str]) -> Json:
        emitter = self._emitter
        calls = [
            {
                "id": part.id,
                "type": "function",
                "function": {"name": part.name, "arguments": restated.get(part.id, part.text)},
            }
            for part in emitter.calls
        ]
        optional = {"content": emitter.text.text, "toolCalls": calls, "metadata": self._metadata}
        return {"id": emitter.text.id, "role": "assistant"} | {k: v for k, v in optional.items() if v}


async def own_instructions(agent: Agent, context: Callable[[], Context]) -> str:
    if isinstance(agent.instructions, str):
        return agent.instructions
    return clean_text(await invoke(agent.instructions, context()))


def _arguments(
    part: Part, tool: Tool | ToolSpec | None, finish: model.Finish | None, end: EarlyEnd | None
) -> Json | Result:
    if end or finish is None:
        return results.ANSWER_BROKE
    if finish.reason == "length":
        return results.CUT_OFF
    try:
        args = parse_json(part.text)
    except ValueError as error:
        return Result("failed", f"Not run: the arguments are not valid JSON ({error}).")
    args = decoded(args, tool.parameters) if tool else args
    return (
        args if isinstance(args, dict) else Result("failed", "Not run: the arguments must be a JSON object.")
    )
