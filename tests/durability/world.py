"""An agent whose model and tools act at random, and wait wherever a test might want to interfere."""

import asyncio
import itertools
import json

from agui_server import Context, tool
from agui_server.core.base.errors import ContextOverflow, ModelError
from agui_server.core.responders import memory, model
from tests.support.requests import check_request


class World(model.Model):
    def __init__(self, random):
        self.random = random
        self.faults = []
        self.paid = []
        self.approvals = {}
        """For each call, the arguments that each of its interrupts was approved with."""
        self.calm = False
        """Nothing waits, fails or calls a tool any more."""
        self._numbers = itertools.count(1)
        self._gates = []

        @tool(approval=True)
        async def pay(ctx: Context, cents: int) -> str:
            """Pay."""
            self._pay(ctx.idempotency_key, cents)
            ctx.state["paid"] = cents
            await ctx.notify("Paying")
            await self._maybe_wait()
            return f"Paid {cents}"

        @tool(read_only=True)
        async def look(ctx: Context, cents: int) -> str:
            """Look."""
            await ctx.progress(1, 2)
            await self._maybe_wait()
            return "Looked"

        self.tools = [pay, look]

    def _pay(self, call_id, cents):
        """Each execution needs an approval of its own, and an approval is for its arguments."""
        approved = self.approvals.get(call_id, {})
        self.paid.append(call_id)
        if self.paid.count(call_id) > len(approved) or not any(cents in each for each in approved.values()):
            self.faults.append(
                f"{call_id} paid {cents}, {self.paid.count(call_id)} times; approved: {approved}"
            )

    def release(self):
        while self._gates:
            self._gates.pop().set()

    async def _maybe_wait(self):
        if not self.calm and self.random.random() < 0.4:
            self._gates.append(gate := asyncio.Event())
            await gate.wait()

    async def stream(self, request):
        try:
            check_request(request)
        except (AssertionError, IndexError) as error:
            self.faults.append(f"invalid request: {error}")
        luck = 1 if self.calm else self.random.random()
        if request.instructions == memory.SUMMARY_INSTRUCTIONS or self.calm:
            yield model.Text("In short.")
            yield model.Finish()
            return
        if luck < 0.08:
            raise ContextOverflow("Too long.")
        if self.random.random() < 0.2:
            yield model.Reasoning("Hm.")
        calls = self.random.choice(
            [[], [], ["pay"], ["pay"], ["pay"], ["look"], ["paint"], ["look", "pay", "pay", "paint"]]
        )
        if not calls or self.random.random() < 0.5:
            yield model.Text(f"Answer {next(self._numbers)}")
        for index, name in enumerate(calls):
            yield model.CallStart(index, name)
            yield model.CallArgs(index, json.dumps({"cents": next(self._numbers)}))
        await self._maybe_wait()
        if self.random.random() < 0.1:
            yield model.Reasoning("Or not.")
        if luck < 0.18:
            raise ModelError("The provider broke.")
        yield model.Finish()
