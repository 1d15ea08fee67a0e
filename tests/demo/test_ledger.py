from concurrent.futures import ThreadPoolExecutor

import pytest

from agui_server import ToolError


def test_one_key_pays_once_and_settles_the_bill_for_good(ledger):
    with ThreadPoolExecutor(8) as pool:
        references = set(pool.map(lambda _: ledger.pay("checking", "City Power", 8420, "key"), range(8)))
    ledger.create()
    assert references == {"TX-0008"}
    assert ledger.balances() == {"checking": 2415.80, "savings": 8000}
    assert [bill["payee"] for bill in ledger.bills()] == ["Metro Water", "Fibernet"]


def test_payments_at_the_same_time_cannot_overdraw(ledger):
    with ThreadPoolExecutor(8) as pool:
        payments = [pool.submit(ledger.pay, "checking", "Fibernet", 100_000, str(key)) for key in range(8)]
    assert sum(isinstance(payment.exception(), ToolError) for payment in payments) == 6
    assert ledger.balances()["checking"] == 500


def test_a_transfer_moves_all_or_nothing(ledger):
    with pytest.raises(ToolError, match=r"checking holds \$2,500.00"):
        ledger.transfer("checking", "savings", 250_001, "a")
    assert ledger.transfer("checking", "savings", 250_000, "b") == ledger.transfer(
        "checking", "savings", 250_000, "b"
    )
    assert ledger.balances() == {"checking": 0, "savings": 10_500}
