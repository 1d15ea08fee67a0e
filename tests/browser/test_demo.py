"""`agui-server demo`, as a new user meets it."""

import pytest
from playwright.sync_api import expect

from agui_server.demo import Ledger
from tests.support.command import serving
from tests.support.pdfs import invoice


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("demo")


@pytest.fixture(scope="module")
def demo(web_tools, home):
    with serving("demo", cwd=home) as demo:
        yield demo


def checking(home):
    return Ledger(home / "agui-bank.db").balances()["checking"]


def test_two_clicks_lead_to_an_approved_payment(open_chat, demo, home):
    before = checking(home)
    chat = open_chat(demo.url)

    chat.button("Pay my electricity bill").click()
    expect(chat.approval).to_contain_text("$84.20")
    assert checking(home) == before
    chat.button("Approve").click()

    expect(chat.answers.last).to_contain_text("$84.20")
    expect(chat.status).to_have_text("Ready")
    assert before - checking(home) == pytest.approx(84.20)


def test_an_invoice_is_read_approved_and_paid_once(open_chat, demo, home):
    before = checking(home)
    chat = open_chat(demo.url)

    chat.pick({"name": "Invoice.PDF", "mimeType": "application/octet-stream", "buffer": invoice()})
    chat.say("Pay this invoice")
    expect(chat.approval).to_contain_text("$216.40 to Northwind Supplies")
    chat.page.reload()
    assert checking(home) == before
    chat.button("Approve").dblclick()

    expect(chat.answers.last).to_contain_text("$216.40")
    expect(chat.status).to_have_text("Ready")
    assert before - checking(home) == pytest.approx(216.40)
