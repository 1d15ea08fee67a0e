import pytest

from agui_server.core.context import Context
from agui_server.core.user import LOCAL


@pytest.fixture
def ctx():
    return Context(user=LOCAL, agent="shop", thread_id="t", run_id="r", state={})
