import pytest

from agui_server import tool
from tests.cluster.nodes import Nodes


@pytest.fixture
def database_kind():
    return "postgres"


@pytest.fixture
async def nodes(database):
    nodes = Nodes(database)
    yield nodes
    await nodes.stop()


@pytest.fixture
def pay(paid):
    @tool(approval=True)
    def pay(cents: int) -> str:
        """Pay."""
        paid.append(cents)
        return "Paid"

    return pay
