import pytest

from agui_server import Agent, Limits, Remote
from tests.remote.stand_in import StandIn
from tests.support.server import running


@pytest.fixture
async def remote():
    stand_in = StandIn()
    async with running(stand_in.app) as stand_in.url:
        yield stand_in


@pytest.fixture
def front(remote, serve):
    """Serves the stand-in as the agent named `agent`. `connection` holds the options of its `Remote`."""

    async def front(*, connection=None, server=None, limits=None, **options):
        limits = Limits(runs_per_minute=10**6, agent_runs_per_minute=10**6, **limits or {})
        agent = Agent(
            "agent", remote=Remote(**{"url": remote.url} | (connection or {})), limits=limits, **options
        )
        return await serve.agents([agent], **server or {})

    return front
