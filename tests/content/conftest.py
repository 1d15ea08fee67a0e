import pytest

from agui_server.testing import ScriptedModel


@pytest.fixture
def model():
    return ScriptedModel(then="Noted.")
