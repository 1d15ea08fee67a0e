"""`agui-server demo`, as a new user meets it."""

import re

import pytest
from playwright.sync_api import expect

from agui_server.demo import Ledger
from tests.support.browser import intercept
from tests.support.command import serving
from tests.support.pdfs import invoice
from tests.support.providers import Call, Refuse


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


def pay(chat, request):
    chat.say(request)
    chat.button("Approve").click()
    expect(chat.answers.last).to_contain_text("I sent")
    expect(chat.status).to_have_text("Ready")


def test_regenerating_a_payment_warns_first_and_names_the_repeat(open_chat, demo, home):
    before = checking(home)
    chat = open_chat(demo.url)
    chat.say("Pay $11 to Fibernet")
    expect(chat.approval).to_be_visible()
    expect(chat.page.get_by_label("Allow for this conversation")).to_have_count(0)
    chat.button("Approve").click()
    warning = chat.page.get_by_role("alertdialog")
    earlier = re.compile(r"Pay.*Done.*Fibernet.*11", re.S)

    chat.button("Regenerate").click()
    expect(warning).to_contain_text(earlier)
    expect(chat.button("Go back")).to_be_focused()
    assert chat.accessibility_faults() == []
    chat.page.keyboard.press("Escape")
    expect(chat.button("Regenerate")).to_be_focused()
    expect(chat.answers.last).to_contain_text("I sent")
    chat.button("Regenerate").click()
    chat.button("Continue anyway").click()

    expect(chat.approval.locator("[part=effects]")).to_contain_text(earlier)
    assert chat.approval.inner_text().count("repeat") == 1
    expect(chat.log.locator(".turn > [part=effects]")).to_contain_text(earlier)
    assert chat.accessibility_faults() == []
    inbox = open_chat(f"{demo.url}/console#view=inbox")
    expect(inbox.approval.locator("[part=effects]")).to_contain_text(earlier)
    chat.button("Decline").click()
    chat.page.keyboard.press("Enter")
    expect(chat.answers.last).to_contain_text("I sent nothing")
    assert before - checking(home) == pytest.approx(11)

    chat.button("Previous version").click()
    expect(chat.answers.last).to_contain_text("$11.00")
    chat.button("Next version").click()
    expect(warning).to_contain_text(earlier)
    chat.button("Go back").click()
    expect(warning).to_have_count(0)
    expect(chat.answers.last).to_contain_text("$11.00")


def test_a_paid_message_is_edited_into_a_question_and_nothing_typed_is_lost(open_chat, demo, home):
    before = checking(home)
    chat = open_chat(demo.url)
    pay(chat, "Pay $12 to Fibernet")
    chat.input.fill("A draft")
    chat.button("Edit the message").click()
    editor = chat.page.get_by_role("textbox", name="Edit the message")
    editor.fill("What is my balance?")

    editor.press("Enter")
    chat.button("Go back").click()
    expect(editor).to_have_value("What is my balance?")
    expect(editor).to_be_focused()
    editor.press("Enter")
    chat.button("Continue anyway").click()

    expect(chat.answers.last).to_contain_text(f"You have ${before - 12:,.2f} in checking")
    expect(chat.approval).to_have_count(0)
    expect(chat.input).to_have_value("A draft")
    assert before - checking(home) == pytest.approx(12)


def test_an_edit_can_be_approved_only_once_its_own_preview_has_come(open_chat, demo, home):
    before = checking(home)
    chat = open_chat(demo.url)
    chat.say("Pay $13 to Fibernet")
    held = []
    intercept(chat.page, "**/preview", lambda route: held.append(route))
    chat.button("Edit").click()
    preview, approve = chat.page.get_by_role("group", name="Preview"), chat.button("Approve with changes")
    amount = chat.page.get_by_label("Amount")
    expect(preview).to_contain_text("Pay $13.00")

    for count, text in enumerate(("140", "14"), 1):
        amount.fill(text)
        while len(held) < count:
            chat.page.wait_for_timeout(20)
    with chat.page.expect_response("**/preview") as stale:
        held[0].continue_()
    stale.value.finished()
    expect(preview).not_to_contain_text("$")
    expect(approve).to_be_disabled()
    amount.press("Enter")
    held[1].continue_()
    expect(preview).to_contain_text("Pay $14.00 to Fibernet")
    assert checking(home) == before
    approve.click()

    expect(chat.answers.last).to_contain_text("I sent $14.00")
    assert before - checking(home) == pytest.approx(14)
    audit = open_chat(f"{demo.url}/console#view=audit&thread={chat.thread}").page
    audit.get_by_role("row").filter(has_text="Cleared to run").first.get_by_role("button").click()
    expect(audit.get_by_role("group", name="Shown to the approver")).to_contain_text("Pay $14.00 to Fibernet")


def test_trying_again_after_the_model_fails_keeps_the_payment(open_chat, model, tmp_path):
    model.play([Call("pay", {"payee": "Fibernet", "amount": 15}), Refuse(401, "Bad key"), "It is paid."])
    with serving("demo", "--model=openai/mock", f"--api-base={model.url}", cwd=tmp_path) as demo:
        chat = open_chat(demo.url)
        chat.say("Pay Fibernet")
        chat.button("Approve").click()

        with chat.page.expect_request(re.compile("/retry")):
            chat.button("Try again").dblclick()

        chat.settles_on("It is paid.")
        expect(chat.tools.locator(".tool-status")).to_have_text("Done")
        expect(chat.page.locator(".notice.error")).to_have_count(0)
    assert checking(tmp_path) == 2485
