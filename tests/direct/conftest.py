import pytest

from tests.access.test_webhooks import receiver
from tests.direct.desk import Desk
from tests.restores.conftest import back_up

__all__ = ["back_up", "receiver"]


@pytest.fixture
def desk(serve):
    return Desk(serve)


@pytest.fixture
def brief(monkeypatch):
    """Shortens the time for which an MCP request waits before it answers "pending"."""
    monkeypatch.setattr("agui_server.api.routes.calls.BRIEF_SECONDS", 0.05)
