import os

import pytest

from tests.providers.dialects import DIALECTS, FORMATS, KEY, KEY_NAME


@pytest.fixture(autouse=True)
def _only_the_stand_ins_key(monkeypatch):
    """A developer's own keys, addresses and proxy must not send a test to a real service."""
    for name in list(os.environ):
        if name.upper().endswith(("_API_KEY", "_API_BASE", "_BASE_URL", "_AUTH_TOKEN", "_PROXY")):
            monkeypatch.delenv(name)
    monkeypatch.setenv(KEY_NAME, KEY)


@pytest.fixture(params=FORMATS)
def dialect(request):
    return DIALECTS[request.param]


@pytest.fixture
def provider(dialect):
    with dialect.stand_in() as provider:
        yield provider
