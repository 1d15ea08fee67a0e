import os

import pytest

from agui_server.models import provider
from tests.models.bank import Bank
from tests.models.wire import PATHS, Wire


@pytest.fixture(autouse=True)
def _no_keys_and_short_waits(monkeypatch):
    for name in list(os.environ):
        if name.endswith(("_API_KEY", "_API_BASE", "_BASE_URL", "_AUTH_TOKEN")) or name.startswith("AZURE_"):
            monkeypatch.delenv(name)
    monkeypatch.setattr(provider, "BACKOFF_SECONDS", 0.001)


@pytest.fixture(params=PATHS)
async def wire(request):
    """Each way to a provider. Narrow it with `@only(...)`."""
    async with Wire(request.param) as wire:
        yield wire


@pytest.fixture
async def bank(wire, serve):
    """A real server, once it is opened, whose agent reaches the mock provider."""
    return Bank(wire, serve)
