"""Builds one turn's request to the model, and makes it shorter when the model finds it too long."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from agui_server.core.agent import Agent
from agui_server.core.base.ids import now
from agui_server.core.base.records import Briefing
from agui_server.core.base.text import Json, clean_text, digest
from agui_server.core.calls.context import Context
from agui_server.core.content.notes import NOTE_TOOLS, as_facts
from agui_server.core.content.state_versions import as_object
from agui_server.core.responders import briefing, memory, model, prompt
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.lease import Lease
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.content import notes
from agui_server.runtime.content.context import context_for
from agui_server.runtime.content.deps import with_deps
from agui_server.runtime.responders.model import history
from agui_server.runtime.responders.model.files import with_files
from agui_server.runtime.responders.model.history import Remembered
from agui_server.store import briefings
from agui_server.tools.invoke import invoke, off_loop


class RequestBuilder:
    def __init__(self, lease: Lease, remembered: Remembered, stored: Sequence[Briefing]) -> None:
        self._lease = lease
        self.remembered = remembered
        self._own = ""
        self._notes: Json = {}
        self._stored = stored
        self._given = stored
        """The stored briefings that this request repeats."""
        self._new = Briefing()
        self.notices: Sequence[str] = ()
        """For the user: which files the last request had too little room for."""

    async def first(self, summariser: model.Model) -> model.ModelRequest:
        lease = self._lease
        context = partial(context_for, lease.rt, lease.thread, lease.run.id, await lease.state())
        self._own = await own_instructions(lease.rt, lease.served.agent, context)
        if not NOTE_TOOLS.isdisjoint(lease.served.tools):
            self._notes = as_facts(await lease.rt.db.read(partial(notes.for_model, thread=lease.thread)))
        self.remembered = await history.fit(lease, summariser, self.remembered)
        return await self._build()

    async def shorter(self, too_long: model.ModelRequest, summariser: model.Model) -> model.ModelRequest:
        """About half as long. It is equal to `too_long` if nothing more can be left out."""
        budget = _length(too_long) // 2
        self.remembered = await history.shrink(
            self._lease, summariser, self.remembered, max(budget, history.SMALLEST_BUDGET)
        )
        self._given = ()
        request = await self._build(too_long)
        if _length(request) > budget:
            return replace(request, messages=memory.with_short_results(request.messages, budget))
        return request

    def nudged(self, request: model.ModelRequest) -> model.ModelRequest:
        """The same request, which also tells the model that its last reply was empty."""
        assert request.growing is not None
        self._new = replace(self._new, nudge=True)
        return replace(request, growing=self._growing(request.growing.instructions))

    def store_briefing(self, j: Journal, answer: int) -> None:
        """Keep what the model was told before this answer, so that later requests can repeat it."""
        if len(self._given) < len(self._stored):
            briefings.remove_from(j.tx, self._stored[len(self._given)])
        if self._new != Briefing():
            briefings.rows.insert(j.tx, replace(self._new, thread_id=j.thread.id, node=answer))

    async def _build(self, too_long: model.ModelRequest | None = None) -> model.ModelRequest:
        thread, served = self._lease.thread, self._lease.served
        agent, tools, summary = served.agent, served.tools, self.remembered.summary
        output = agent.output_rules.schema.json if agent.output_rules else None
        state = agent.state_rules.schema if "update_state" in tools else None
        system = prompt.instructions(
            self._own, tools=tools.values(), summary=summary, state=state, output=output
        )
        facts = briefing.facts(thread.setup, as_object((await self._lease.state()).value()), now())
        facts |= self._notes
        given = briefing.still_valid(self._given, self.remembered.nodes)
        self._new = replace(briefing.update(given, facts), nudge=self._new.nudge)
        self._given = () if self._new.whole else given
        nodes, media, self.notices = await with_files(self._lease, self.remembered.nodes, too_long)
        messages = await off_loop(self.remembered.least_length, partial(prompt.conversation, nodes, media))
        return model.ModelRequest(
            prompt.with_facts(system, facts),
            [*messages, *prompt.hand_over(messages)],
            [*(tool.spec for tool in tools.values()), *prompt.front_end_tools(thread.setup, tools).values()],
            quotes_private=bool(summary) and any(tool.private for tool in tools.values()),
            output_schema=output,
            cache_key=digest([thread.id, thread.created_at]),
            growing=self._growing(system),
        )

    def _growing(self, system: str) -> model.GrowingPrompt:
        return prompt.growing(system, self.remembered.nodes, self._given, self._new)


async def own_instructions(rt: Runtime, agent: Agent, context: Callable[[], Context]) -> str:
    if isinstance(agent.instructions, str):
        return agent.instructions
    async with with_deps(rt.deps_factory, context()) as ctx:
        return clean_text(await invoke(agent.instructions, ctx))


def _length(request: model.ModelRequest) -> int:
    return sum(len(message.text) for message in request.messages)
