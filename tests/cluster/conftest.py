import pytest

from agui_server import tool
from agui_server.store.connect import database_for
from tests.cluster.nodes import Nodes


@pytest.fixture
def database_kind():
    return "postgres"


@pytest.fixture
async def db(database):
    db = database_for(database)
    await db.open()
    yield db
    await db.close()


@pytest.fixture
async def nodes(database):
    nodes = Nodes(database)
    yield nodes
    await nodes.stop()


@pytest.fixture
def paid():
    return []


@pytest.fixture
def pay(paid):
    @tool(approval=True)
    def pay(cents: int) -> str:
        """Pay."""
        paid.append(cents)
        return "Paid"

    return pay
