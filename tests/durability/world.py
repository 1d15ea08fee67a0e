"""An agent whose model and tools act at random, and wait wherever a test might want to interfere.

The model never learns: whatever became of a payment, it may propose it again, and after an error it always does.
"""

import asyncio
import itertools
import json

from agui_server import Context, OutcomeUnknown, ToolError, tool
from agui_server.core.base.errors import ContextOverflow, ModelError
from agui_server.core.responders import memory, model
from tests.support.requests import check_request


class BankTimeout(Exception):
    """An error that the tool's author did not plan for."""


class World(model.Model):
    def __init__(self, random):
        self.random = random
        self.faults = []
        self.record = []
        """What `tests.support.payments` judges."""
        self.bills = [0]
        """The amounts that the model has proposed."""
        self.open = asyncio.Event()
        """While this is clear, the bank makes every payment wait."""
        self.open.set()
        self.trouble = None
        """`outage` makes the model fail after a payment's result. With `hang`, a payment is made and never returns."""
        self.calm = False
        """Nothing waits, fails or calls a tool any more."""
        self._numbers = itertools.count(1)
        self._gates = []

        @tool(approval=True)
        async def pay(ctx: Context, cents: int) -> str:
            """Pay."""
            await self.open.wait()
            luck = 1 if self.calm else self.random.random()
            tried = any(entry[:2] == ("paid", ctx.idempotency_key) for entry in self.record)
            if luck < (0.5 if tried else 0.08):
                raise ToolError("No funds.")
            self.record.append(("paid", ctx.idempotency_key, ctx.thread_id, {"cents": cents}))
            try:
                ctx.state["paid"] = cents
                await ctx.notify("Paying")
                if self.trouble == "hang":
                    self.trouble = None
                    await asyncio.Future()
                await self._maybe_wait()
                if luck < 0.25:
                    raise self.random.choice([BankTimeout(), OutcomeUnknown("The bank hung up.")])
            except BaseException:
                self.record.append(("doubt", ctx.idempotency_key))
                raise
            return f"Paid {cents}"

        @tool(read_only=True)
        async def look(ctx: Context, cents: int) -> str:
            """Look."""
            await ctx.progress(1, 2)
            await self._maybe_wait()
            return "Looked"

        self.tools = [pay, look]

    def release(self):
        while self._gates:
            self._gates.pop().set()

    async def _maybe_wait(self):
        if not self.calm and self.random.random() < 0.4:
            self._gates.append(gate := asyncio.Event())
            await gate.wait()

    def _bill(self, same):
        """The last amount again, or one of the last few, or a new one."""
        fresh = [next(self._numbers)] * 3
        self.bills.append(self.bills[-1] if same else self.random.choice([*self.bills[-3:], *fresh]))
        return self.bills[-1]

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
        last = request.messages[-1]
        after_payment = isinstance(last, model.ToolResult) and last.name == "pay"
        insists = after_payment and last.text.startswith("Error")
        if insists:
            calls = ["pay"]
        if not calls or self.random.random() < 0.5:
            yield model.Text(f"Answer {next(self._numbers)}")
        for index, name in enumerate(calls):
            yield model.CallStart(index, name)
            yield model.CallArgs(index, json.dumps({"cents": self._bill(insists)}))
        await self._maybe_wait()
        if self.random.random() < 0.1:
            yield model.Reasoning("Or not.")
        if luck < 0.18 or (after_payment and self.trouble == "outage"):
            raise ModelError("The provider broke.")
        yield model.Finish()
