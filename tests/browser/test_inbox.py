"""The console's inbox, through whole working sessions."""

import json
import re
import time

import httpx
import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from playwright.sync_api import expect

from agui_server.demo import Ledger
from agui_server.demo.bank import OBJECTIVE
from tests.access.office import bearer
from tests.browser.branch import ISSUER
from tests.browser.console import Inbox, poll_quickly
from tests.support.browser import intercept
from tests.support.databases import _wait, sql
from tests.support.fates import agrees
from tests.support.firefox import ENTER, firefox
from tests.support.pdfs import invoice
from tests.support.process import Blocking, ServerProcess
from tests.support.providers import Call

SIGNING_KEY = ec.generate_private_key(ec.SECP256R1())
PHONE = {"width": 390, "height": 780}


def token(name, *roles, lasts=3600):
    claims = {"iss": ISSUER["issuer"], "aud": ISSUER["audience"], "sub": name, "roles": roles}
    return jwt.encode(claims | {"exp": time.time() + lasts}, SIGNING_KEY, "ES256", {"kid": "one"})


@pytest.fixture
def branch(web_tools, database, host, tmp_path):
    key = json.loads(jwt.algorithms.ECAlgorithm.to_jwk(SIGNING_KEY.public_key())) | {"kid": "one"}
    host.files["/keys"] = {"Content-Type": "application/json"}, json.dumps({"keys": [key]})
    env = {"BRANCH_FOLDER": str(tmp_path), "BRANCH_KEYS": f"http://127.0.0.1:{host.server_port}/keys"}
    with Blocking(ServerProcess("tests.browser.branch:app", database=database, env=env)) as branch:
        yield branch


@pytest.fixture
def open_inbox(open_chat, context):
    poll_quickly(context)

    def open_page(address, size=None):
        inbox = Inbox(open_chat(address).page)
        inbox.page.set_viewport_size(size or {"width": 1440, "height": 900})
        return inbox

    return open_page


@pytest.mark.databases("postgres")
def test_a_day_of_approvals_agrees_with_the_ledger_at_every_step(open_inbox, branch, database, tmp_path):
    def as_ana(path, **body):
        headers = bearer(token("ana")) | {"Idempotency-Key": path}
        return httpx.post(f"{branch.url}{path}", headers=headers, timeout=60, **body).raise_for_status()

    def say(thread, content):
        as_ana(f"/threads/{thread}/messages", json={"content": content})

    def check(inbox, *fates):
        agrees(inbox.fates, database, tool="pay", expected=list(fates))

    def spent():
        return round(opening - Ledger(tmp_path / "bank.db").balances()["checking"], 2)

    opening = Ledger(tmp_path / "bank.db").balances()["checking"]
    for text in ("Hi", "Which bills are due?", "Pay my electricity bill"):
        say("t1", text)
    for number in (2, 3, 4, 5):
        say(f"t{number}", f"Pay ${number}0 to Fibernet")

    # A refused sign-in at load, and Escape, both leave a way in.
    fay = open_inbox(f"{branch.url}/console#inbox").sign_in(token("fay", "finance", lasts=-600))
    expect(fay.page.get_by_text("The server did not accept that key.")).to_be_visible()
    fay.press("Escape", "Escape")
    fay.button("Sign in").click()
    fay.sign_in(token("fay", "finance"))
    check(fay, *["Waiting"] * 5)
    expect(fay.chosen).to_contain_text(re.compile(r"\$84\.20.*Hi.*Which bills are due.*List payees", re.S))
    assert fay.accessibility_faults() == []

    # The model fails after the payment. The item stays, and says that the money has gone.
    (tmp_path / "outage").touch()
    places = [row.bounding_box() for row in fay.rows.all()]
    fay.button("Approve").dblclick()
    expect(fay.outcome).to_contain_text(re.compile("carried out.*You approved", re.S))
    check(fay, "Done", *["Waiting"] * 4)
    expect(fay.button("Approve")).to_have_count(0)
    expect(fay.outcome).to_be_focused()
    assert (spent(), [row.bounding_box() for row in fay.rows.all()]) == (84.20, places)
    (tmp_path / "outage").unlink()

    # A colleague approves while a reason is being typed.
    fay.press("j")
    expect(fay.approval).to_contain_text("$20.00")
    fay.press("d")
    expect(fay.reason).to_be_focused()
    fay.page.keyboard.type("ja, ")
    field = fay.reason.bounding_box()
    fred = open_inbox(fay.page.url).sign_in(token("fred", "finance", "operator"))
    expect(fred.approval).to_contain_text("$20.00")
    fred.press("Control+Enter")
    expect(fay.outcome).to_contain_text(re.compile("carried out.*fred approved", re.S))
    fay.page.keyboard.type("judged too dear")
    fay.press("Enter", "Control+Enter")
    expect(fay.reason).to_have_value("ja, judged too dear")
    check(fay, "Done", "Done", *["Waiting"] * 3)
    assert (spent(), fay.reason.bounding_box()) == (104.20, field)
    assert fay.accessibility_faults() == []
    fay.page.reload()
    expect(fay.chosen).to_contain_text(re.compile("fred approved.*not sent.*ja, judged too dear", re.S))

    # A reason outlasts another item, a reload and a crash, during which its request expires.
    fay.rows.first.click()
    expect(fay.approval).to_contain_text("$30.00")
    fay.button("Decline").click()
    fay.reason.fill("Ask first")
    fay.rows.nth(1).click()
    expect(fay.approval).to_contain_text("$40.00")
    fay.press("k")
    expect(fay.reason).to_have_value("Ask first")
    expect(fay.rows.first).to_be_focused()
    fay.page.reload()
    expect(fay.reason).to_have_value("Ask first")
    with branch.down():
        fay.button("Decline").click()
        expect(fay.approval).to_contain_text("cannot be reached")
        _wait(sql(database, "UPDATE interrupts SET deadline = 1 WHERE thread_id = 't3'"))
    expect(fay.outcome).to_contain_text("expired")
    expect(fay.reason).to_have_value("Ask first")
    expect(fay.page.locator(".toast .notice")).to_have_count(0)
    agrees(
        lambda: ["Done", "Done", *fay.fates()],
        database,
        tool="pay",
        expected=["Done", "Done", "Expired", "Waiting", "Waiting"],
    )

    # The token runs out at Approve. Nothing is paid, and the edit is still there after signing in.
    fay.button("Next request").click()
    fay.button("Edit").click()
    fay.page.get_by_label("Amount").fill("4")
    expect(fay.approval).to_contain_text("$4.00")
    expect(fay.button("Approve with changes")).to_have_attribute("aria-disabled", "false")
    expire = "(button, key) => { sessionStorage['agui:key:/'] = JSON.stringify(key); button.click(); }"
    fay.button("Approve with changes").evaluate(expire, token("fay", "finance", lasts=-600))
    fay.sign_in(token("fay", "finance"))
    expect(fay.page.get_by_label("Amount")).to_have_value("4")
    assert spent() == 104.20
    fay.button("Approve with changes").click()
    expect(fay.outcome).to_contain_text(re.compile("carried out.*You approved with changes", re.S))
    expect(fay.rows.nth(1)).to_contain_text("$4.00")
    assert (spent(), fay.accessibility_faults()) == (108.20, [])

    # The reply to an answer is lost.
    fay.press("j")
    expect(fay.approval).to_contain_text("$50.00")
    intercept(fay.page, "**/interrupts/*", lambda route: (route.fetch(), route.abort()), times=1)
    fay.press("d")
    fay.reason.fill("Not ours")
    fay.press("Enter")
    expect(fay.outcome).to_contain_text(re.compile("did not run.*You declined.*Not ours", re.S))
    expect(fay.chosen).not_to_contain_text("not sent")
    agrees(
        lambda: ["Done", *fred.fates()],
        database,
        tool="pay",
        expected=["Done", "Done", "Expired", "Done", "Declined"],
    )
    fay.button("Clear 3 settled").click()
    expect(fay.page.get_by_text("Nothing is waiting for you.")).to_be_visible()
    fay.button("Decided").click()
    expect(fay.rows.locator(".pill")).to_have_text(["Declined", "Done", "Done"])

    # On a phone, the approver opens the invoice and pays it.
    part = as_ana("/attachments", files={"file": ("Invoice.pdf", invoice())}).json()["part"]
    say("t6", [{"type": "text", "text": "Pay this invoice"}, part])
    phone = open_inbox(f"{branch.url}/console", PHONE).sign_in(token("fay", "finance"))
    expect(phone.link("Inbox")).to_contain_text("1")
    phone.button("Show the menu").click()
    phone.page.get_by_role("navigation").get_by_role("link", name="Inbox").click()
    expect(phone.page.get_by_role("navigation")).to_be_hidden()
    phone.rows.click()
    with phone.page.expect_download() as download:
        phone.chosen.get_by_role("list").get_by_role("button", name="Invoice.pdf").click()
    assert download.value.path().read_bytes() == invoice()
    assert phone.accessibility_faults() == []
    phone.button("Approve").click()
    expect(phone.outcome).to_contain_text("carried out")
    phone.button("Back to the list").click()
    agrees(phone.fates, database, tool="pay_invoice", expected=["Done"])
    assert (spent(), phone.accessibility_faults()) == (324.60, [])
    expect(fay.button("Show 1 new")).to_be_visible()
    expect(fay.rows).to_have_count(3)

    # A program's direct call has a reason in place of a conversation.
    proposal = {"tool": "pay", "args": {"payee": "Corner Grocer", "amount": 7}, "reason": "Weekly fruit"}
    direct = as_ana("/agents/bank/calls", json=proposal).json()
    fred.page.goto(f"{branch.url}/console#inbox/{direct['interruptId']}")
    fred.search.fill("FRUIT")
    expect(fred.rows).to_have_text([re.compile(r"Corner Grocer.*\$7\.00.*ana · Weekly fruit", re.S)])
    expect(fred.chosen).to_contain_text(re.compile(r"Request from ana.*Why\s*Weekly fruit\s*$", re.S))
    expect(fred.chosen.get_by_role("link")).to_have_count(0)

    # An operator's objective keeps its tasks through a question, and shows what they really did.
    fred.link("New objective").click()
    fred.launch(OBJECTIVE)
    fred.button("checking").click()
    expect(fred.node("Pay water")).to_contain_text("Waiting")
    fred.say("How is it going?")
    expect(fred.said.last).to_contain_text("How is it going?")
    fred.inspect("Pay water", "Waiting")
    fred.inspector.get_by_role("button", name="Decline").click()
    fred.press("Enter")
    expect(fred.inspector.get_by_role("status")).to_have_text("Not done")
    assert spent() == 324.60
    assert fred.accessibility_faults() == []
    fred.link("Audit trail").first.click()
    fred.page.get_by_label("Action").select_option(label="Declined")
    expect(fred.page.locator("tbody tr")).to_have_count(2)
    fred.page.get_by_role("main").get_by_label("Search").fill("METRO")
    expect(fred.page.locator("tbody tr")).to_have_text([re.compile("Declined.*fred.*Metro Water", re.S)])
    assert fred.accessibility_faults() == []


def test_a_thousand_items_are_searched_and_worked_through_by_keyboard(open_inbox, site, model):
    def refunds(request):
        start = int(re.search(r"From (\d+)", str(request["messages"]))[1])
        return [Call("refund", {"order": f"N-{n:04}", "cents": 500}) for n in range(start, start + 50)]

    model.play(refunds)
    for start in range(0, 1000, 50):
        site.post(f"/threads/t{start}/messages", {"agent": "shop", "content": f"From {start}"})
    inbox = open_inbox("/console#inbox")
    expect(inbox.page.get_by_text("1,000 waiting")).to_be_visible()
    expect(inbox.link("Inbox")).to_contain_text("99+")
    expect(inbox.rows).to_have_count(50)

    expect(inbox.chosen).to_contain_text("1 of 1,000")
    inbox.press(*"j" * 55)
    expect(inbox.chosen).to_contain_text("56 of 1,000")
    expect(inbox.rows.nth(55)).to_be_focused()
    expect(inbox.rows.nth(55)).to_be_in_viewport()
    expect(inbox.rows.nth(55)).to_contain_text("N-00")
    drawn = inbox.rows.count()
    inbox.rows.last.scroll_into_view_if_needed()
    expect(inbox.rows.nth(drawn)).to_contain_text("N-0")

    inbox.press("/")
    inbox.page.keyboard.type("n-0987")
    expect(inbox.rows).to_have_count(1)
    inbox.press("Enter")
    expect(inbox.approval).to_contain_text("N-0987")
    inbox.press("Control+Enter")
    expect(inbox.outcome).to_contain_text("carried out")
    assert site.effects() == ["refund N-0987 500 slow"]

    inbox.page.goto(f"{site.url}/console#inbox/int_unknown")
    expect(inbox.chosen).to_contain_text("There is no such request")
    inbox.button("Skip to the content").focus()
    inbox.press("Enter")
    expect(inbox.page.locator("agui-inbox:focus-visible")).to_have_css("outline-style", "none")
    inbox.press("Tab")
    expect(inbox.button("For me")).to_be_focused()


@pytest.mark.databases("sqlite")
def test_the_inbox_works_in_firefox(branch, database):
    for number in (1, 2):
        body = {"content": f"Pay ${number}0 to Fibernet"}
        httpx.post(
            f"{branch.url}/threads/t{number}/messages", json=body, headers=bearer(token("ana")), timeout=60
        )
    with firefox() as tab:
        tab.open(f"{branch.url}/console#inbox")
        tab.type("[name=key]", token("fay", "finance") + ENTER)
        tab.see(".exchange", "Pay $10 to Fibernet")
        tab.click(".asking button", "Approve")
        tab.see(".outcome", "carried out")
        tab.press("j")
        tab.see(".asking", "$20.00")
        tab.press("d")
        tab.see("[name=reason]:focus")
        tab.press("Not ours")
        tab.reload()
        tab.type("[name=reason]", ENTER)
        tab.see(".outcome", "Not ours")
        tab.click("button", "Decided")
        agrees(lambda: tab.texts(".row .pill")[::-1], database, tool="pay", expected=["Done", "Declined"])
