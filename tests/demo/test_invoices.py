import json

import pytest

from agui_server.core.content.attachments import HEADING
from agui_server.demo import Ledger, bank_agent, invoices
from tests.content.files import inline, text, upload
from tests.support.pdfs import INVOICE, invoice, pdf


@pytest.fixture
async def bank(serve, tmp_path):
    (ledger := Ledger(tmp_path / "bank.db")).create()
    return await serve.agents([bank_agent()], deps=ledger), ledger


async def test_an_invoice_is_read_approved_and_paid_once(bank):
    api, ledger = bank
    part = (await upload(api, invoice(), "Facture été.PDF"))["part"]
    assert (
        "Northwind Supplies, and the total is $216.40" in (await api.say([text("What is this?"), part])).text
    )
    (approval,) = (await api.say("Pay it")).interrupts
    assert approval["message"].startswith(
        "Pay $216.40 to Northwind Supplies from checking, for Facture été.PDF?"
    )
    assert ledger.balances()["checking"] == 2500

    assert (await api.resume(approval, approved=True)).text.startswith("I sent **$216.40** to Northwind")
    await api.resume(approval, approved=True)
    again = await api.say([text("Pay this invoice"), inline(invoice(), "copy.pdf")], "another")
    assert "has been paid already" in again.text
    assert ledger.balances()["checking"] == 2283.6


async def test_an_invoice_is_paid_in_parts_and_never_beyond_its_total(bank):
    api, ledger = bank
    for thread, said, question in (
        ("t", [text("Pay $100 of this invoice"), inline(invoice(), "may.pdf")], "Pay $100.00"),
        ("t", "Pay $16.40 of the invoice", "Pay $16.40"),
    ):
        (approval,) = (await api.say(said, thread)).interrupts
        assert approval["message"].startswith(question)
        await api.resume(approval, thread, approved=True)
    (here,) = (await api.say("Pay the rest")).interrupts
    (elsewhere,) = (
        await api.say([text("Pay this invoice"), inline(invoice(), "may.pdf")], "other")
    ).interrupts
    for approval in (here, elsewhere):
        assert [(each["label"], each["text"]) for each in approval["metadata"]["fields"]] == [
            ("Invoice", "may.pdf"),
            ("Payee", "Northwind Supplies"),
            ("Amount", "$100.00"),
            ("From", "checking"),
        ]

    (result,) = (await api.resume(here, approved=True)).of("TOOL_CALL_RESULT")
    assert result["metadata"]["fields"] == here["metadata"]["fields"]
    assert "has been paid already" in (await api.resume(elsewhere, "other", approved=True)).text
    assert ledger.balances()["checking"] == 2283.6


async def test_what_an_invoice_does_not_say_is_asked(bank):
    api, _ = bank
    run = await api.say([text("Pay invoice 2041 from savings"), inline(b"Thanks for your order")])
    for answer in ("Harbor Coffee", "12.50"):
        run = await api.resume(run.interrupts[0], answer=answer)
    assert run.interrupts[0]["message"].startswith("Pay $12.50 to Harbor Coffee from savings")


async def test_a_scan_is_not_paid_and_the_thread_goes_on(bank):
    api, _ = bank
    assert (
        "I cannot pay that. scan.pdf is a scanned PDF"
        in (await api.say([inline(pdf(None), "scan.pdf")])).text
    )
    assert "$2,500.00" in (await api.say("What is my balance?")).text


@pytest.mark.parametrize(
    ("written", "facts"),
    [
        (INVOICE, ("Northwind Supplies", 216.4, True)),
        ("PAYEE:\n  City Power\nAMOUNT DUE\nUSD 1,084.20", ("City Power", 1084.2, True)),
        ("Vendor: Acme\nTotal: $100.00\nPaid: $40.00\nBalance due: $60.00", ("Acme", 60, True)),
        ("From: 1 March\nTotal: $5\nTotal: $6", (None, None, True)),
        ("From: Acme\nTotal: -$5.00", ("Acme", None, True)),
        ("From: Acme\nTotal: €90.00", ("Acme", 90, False)),
        ("From: Acme\nTotal (EUR): 90.00", ("Acme", 90, False)),
        ("From: Acme\nTotal: 1.234,50 EUR", ("Acme", None, False)),
    ],
)
def test_only_what_is_clearly_labelled_is_taken(written, facts):
    _, (found,) = invoices.split(f"{HEADING}\n{json.dumps({'text': written})}")
    assert (found.payee, found.amount, found.in_dollars) == facts
