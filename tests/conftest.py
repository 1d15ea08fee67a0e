import os
from contextlib import AsyncExitStack

import pytest

from agui_server import Agent, Server
from agui_server.store.connect import database_for
from tests.support.server import Api, running
from tests.support.tools import paying

pytest_plugins = ["tests.support.databases", "tests.support.isolation", "tests.support.quick"]

# Tests start many processes, and with this set each would compile what it imports again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since tests spend much of their time waiting for a server."""
    return min(os.cpu_count() + 1, 8)


class Servers:
    """Starts servers on the test's database. Starting another stops the one before it, as a restart does."""

    def __init__(self, database):
        self.database = database
        self.stack = AsyncExitStack()

    async def __call__(self, model, tools=(), *, server=None, **options):
        """Serve one agent named `agent`. `options` are the Agent's, and `server` holds the Server's."""
        return await self.agents([Agent("agent", model=model, tools=tools, **options)], **server or {})

    async def agents(self, agents, **options):
        await self.stack.aclose()
        self.server = Server(agents, **{"database": self.database, "shutdown_grace": 0, **options})
        self.url = await self.stack.enter_async_context(running(self.server))
        return self.client()

    def client(self, **options):
        api = Api(self.url, **options)
        self.stack.push_async_callback(api.aclose)
        return api


@pytest.fixture
async def serve(database):
    servers = Servers(database)
    yield servers
    await servers.stack.aclose()


@pytest.fixture
async def db(database):
    db = database_for(database)
    await db.open()
    yield db
    await db.close()


@pytest.fixture
def paid():
    """The amounts that `pay` has paid."""
    return []


@pytest.fixture
def pay(paid):
    """A tool that needs approval."""
    return paying(paid, approval=True)
