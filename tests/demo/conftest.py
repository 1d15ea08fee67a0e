import pytest

from agui_server.demo.ledger import Ledger


@pytest.fixture
def ledger(tmp_path):
    ledger = Ledger(tmp_path / "bank.db")
    ledger.create()
    return ledger
