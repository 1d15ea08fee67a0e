import pytest

from agui_server.runtime.base import channels
from tests.channels.company import Company
from tests.support.mail import mail_server
from tests.support.server import running
from tests.support.slack import SlackStandIn
from tests.timers.conftest import clock  # noqa: F401


@pytest.fixture
def company(slack, boxes, serve, monkeypatch):
    """It asks for Slack and the mail server first, so that they outlast its own server."""
    monkeypatch.setattr(channels, "RETRY_SECONDS", (0.05,))
    return Company(serve)


@pytest.fixture
async def slack():
    stand_in = SlackStandIn()
    async with running(stand_in.app) as stand_in.url:
        yield stand_in
    assert stand_in.invalid == []


@pytest.fixture
async def boxes():
    async with mail_server() as boxes:
        yield boxes
