from contextlib import AsyncExitStack

import pytest

from agui_server import Agent, Limits
from agui_server.core.base.user import LOCAL
from agui_server.core.calls.context import Context
from agui_server.testing import Harness, ScriptedModel, call


@pytest.fixture
def ctx():
    return Context(user=LOCAL, agent="shop", thread_id="t", run_id="r", state={})


class Chat(Harness):
    """A real server whose model makes the calls that a test asks for."""

    def __init__(self, agent):
        self.model = ScriptedModel(then="Done.")
        super().__init__(agent, model=self.model)

    async def call(self, name, /, **args):
        self.model.turns.append(call(name, **args))
        return await self.send("Go on")

    async def result(self, name, /, **args):
        """Of a call that must not ask."""
        run = await self.call(name, **args)
        assert run.outcome == "success", run.events[-1]
        return run.results[0]

    async def approved(self, name, /, **args):
        """The result of a call that must ask."""
        run = await self.call(name, **args)
        assert run.outcome == "interrupt", run.results
        return (await self.approve()).results[0]


@pytest.fixture
async def start():
    """Start a Chat with an Agent, or with these tools."""
    async with AsyncExitStack() as stack:

        async def start(*tools, agent=None, **options):
            agent = agent or Agent(
                "agent", model=ScriptedModel(), tools=tools, limits=Limits(runs_per_minute=500), **options
            )
            return await stack.enter_async_context(Chat(agent))

        yield start
