import pytest

from tests.cluster.nodes import Nodes


@pytest.fixture
def database_kind():
    return "postgres"


@pytest.fixture
async def nodes(database):
    nodes = Nodes(database)
    yield nodes
    await nodes.stop()
