"""Both React examples, through long conversations with the demo."""

import re

import pytest
from playwright.sync_api import expect

from agui_server.demo.review import OBJECTIVE
from tests.examples.screen import Screen
from tests.support.browser import intercept
from tests.support.pdfs import invoice, png

# The first run installs the examples' packages.
pytestmark = pytest.mark.timeout(900)


@pytest.fixture(params=["copilotkit", "assistant-ui"])
def example(request):
    return request.param


@pytest.fixture
def open_screen(example, build, host, bank):
    open_tab = host(build(example) / "dist")
    return lambda address=None: Screen(open_tab(address), bank)


def test_payments_stay_true_through_reloads_two_tabs_and_revisions(open_screen, bank):
    ana = open_screen().sign_in("a wrong key")
    expect(ana.dialog).to_contain_text("not known here")
    ana.sign_in().say("What is my balance?")
    expect(ana.chat.get_by_text("$2,500.00", exact=True)).to_be_visible()
    ana.settle()
    with ana.page.expect_response("**/feedback") as rated:
        ana.button("Bad response").last.click()
    assert rated.value.json()["rating"] == "down"
    expect(ana.button("Bad response").last).to_have_attribute("aria-pressed", "true")

    # The payee is looked up first, and neither call comes with any text.
    ana.say("Pay my electricity bill")
    expect(ana.approval).to_contain_text(re.compile(r"Payee\s*City Power\s*Amount\s*\$84\.20"))
    ana.agrees("Done", tool="list_payees", spent=0)
    ana.approval.get_by_label("Reason").fill("Half a thought")
    ana.composer.fill("Thanks")
    ana.page.wait_for_function("key => sessionStorage.getItem(key)", arg=f"composer:{ana.thread}")
    ana.page.reload()
    expect(ana.approval.get_by_label("Reason")).to_have_value("Half a thought")
    expect(ana.composer).to_have_value("Thanks")
    ana.agrees("Waiting", spent=0)
    other = open_screen(ana.page.url).sign_in()
    ana.say("Thanks")
    for tab in (ana, other):
        tab.shows("Your message is held")
        tab.agrees("Waiting", spent=0)

    other.button("Approve").dblclick()
    for tab in (ana, other):
        tab.shows("You are welcome.")
        tab.shows("was sent to City Power")
        tab.agrees("Done", spent=84.20)
        expect(tab.approval).to_have_count(0)
    other.page.close()

    ana.say("Pay a bill")
    ana.button("Fibernet").click()
    ana.approval.get_by_label("Reason").fill(f"Not this month ![]({bank.server.url}/healthz)")
    ana.button("Decline").click()
    # The model repeats the reason, and the picture that it names must not be loaded.
    ana.shows("Your reason: Not this month")
    ana.settle()
    assert not [sent for sent in ana.page.requests() if sent.url.endswith("/healthz")]
    ana.agrees("Done", "Declined", spent=84.20)

    ana.button("New conversation").click()
    expect(ana.chat).not_to_contain_text("City Power")
    ana.say("Pay $11 to Fibernet")
    ana.button("Approve").click()
    ana.shows("I sent $11.00")
    ana.revise("Regenerate")
    expect(ana.dialog).to_contain_text(re.compile(r"does not undo.*Pay Done.*\$11\.00"))
    ana.button("Go back").click()
    ana.agrees("Done", spent=95.20)
    ana.revise("Regenerate")
    ana.button("Continue anyway").click()
    expect(ana.approval.get_by_role("note")).to_contain_text(re.compile(r"repeat.*Done.*\$11\.00"))
    ana.shows(re.compile(r"is not undone.*Pay: Done"))
    ana.button("Decline").click()
    ana.shows("I sent nothing")
    ana.revise("Edit")
    ana.dialog.get_by_label("New text").fill("What is my balance?")
    ana.dialog.get_by_role("button", name="Send").click()
    ana.shows("You have $2,404.80")
    expect(ana.chat).not_to_contain_text("Pay $11")
    ana.shows("is not undone")

    ana.button("Rename Pay $11 to Fibernet").click()
    ana.dialog.get_by_label("Name").fill("Internet")
    ana.button("Rename").click()
    ana.button("Delete Internet").click()
    ana.button("Delete").click()
    expect(ana.threads.get_by_role("link")).to_have_text(["What is my balance?"])
    expect(ana.alert).to_have_count(0)
    ana.threads.get_by_role("link").click()
    ana.agrees("Done", "Declined", spent=95.20)

    ben = open_screen(ana.page.url).sign_in("ben")
    expect(ben.alert).to_contain_text("someone else's")
    ben.say("Show me")
    expect(ben.unsent).to_contain_text("Show me")
    expect(ben.chat).not_to_contain_text("City Power")
    ben.button("Sign out ben").click()
    expect(ben.dialog.get_by_label("Key or token")).to_be_visible()


def test_no_failure_is_hidden_and_none_looks_like_a_payment(open_screen, bank):
    ana = open_screen().sign_in()
    ana.say("Pay $20 to Fibernet")
    expect(ana.approval).to_be_visible()
    with bank.server.down():
        expect(ana.alert).to_contain_text("cannot be reached")
        with ana.page.expect_event("requestfailed", lambda sent: sent.method == "POST"):
            ana.button("Approve").click()
        ana.say("Are you there?")
        expect(ana.unsent).to_contain_text("Are you there?")
        expect(ana.button("Approve")).to_be_enabled()
        ana.agrees("Waiting", spent=0)
    expect(ana.alert).to_have_count(0)

    with bank.fault("key_expired"):
        ana.button("Approve").click()
        expect(ana.dialog).to_contain_text("not known here")
        ana.sign_in("ana again")
        expect(ana.alert).to_contain_text("That was not sent.")
        ana.agrees("Waiting", spent=0)
    with bank.fault("model_fails"):
        ana.button("Approve").click()
        expect(ana.alert).to_contain_text("The model is overloaded.")
        ana.agrees("Done", spent=20)
        ana.page.reload()
        expect(ana.alert).to_contain_text("The model is overloaded.")
    ana.button("Try again").click()
    ana.shows("I sent $20.00")
    ana.agrees("Done", spent=20)
    expect(ana.chat).not_to_contain_text("overloaded")
    ana.button("Send again").click()
    ana.shows("My rules do not cover that.")
    expect(ana.unsent).to_have_count(0)
    expect(ana.chat.get_by_text("Are you there?")).to_have_count(1)

    with bank.fault("model_hangs"):
        ana.say("Show my bills")
        ana.shows("These")
        ana.composer.fill("Typed meanwhile")
        # Enter does not send during a run. In assistant-ui it adds a line.
        ana.composer.press("Enter")
        ana.page.reload()
        ana.shows("These")
        with bank.server.down():
            expect(ana.alert).to_contain_text("cannot be reached")
    ana.shows("These bills are unpaid")
    ana.settle()
    assert ana.chat.inner_text().count("These") == 1
    expect(ana.composer).to_have_value(re.compile(r"^Typed meanwhile\n?$"))

    ana.button("New conversation").click()
    expect(ana.chat).not_to_contain_text("Fibernet")
    with bank.fault("model_hangs"):
        ana.say("Hello")
        expect(ana.threads.get_by_role("link", name="Hello")).to_be_visible()
        ana.stop.click()
        ana.shows("Stopped.")
    with bank.fault("model_is_cut"):
        ana.say("What is my balance?")
        ana.shows("cut off at its length limit")
    ana.say("Pay $9000 to Fibernet")
    ana.button("Approve").click()
    ana.agrees("Failed", spent=20)
    with bank.fault("bank_times_out"):
        ana.say("Pay $5 to Fibernet")
        ana.button("Approve").click()
        ana.agrees("Failed", "May have run", spent=25)
    ana.say("Move $200 to savings")
    ana.agrees("Expired", tool="transfer", spent=25)
    expect(ana.approval).to_have_count(0)

    ana.say("Mail a cheque")
    with bank.fault("post_hangs"):
        ana.button("Approve").click()
        ana.agrees("Running", tool="mail_cheque", spent=25)
        with bank.server.down():
            pass
    expect(ana.approval).to_contain_text(re.compile(r"Fibernet.*may have run already"))
    ana.agrees("May have run", tool="mail_cheque", spent=25)
    ana.button("Run it again").click()
    ana.agrees("Done", tool="mail_cheque", spent=25)


def test_a_front_end_tool_runs_in_one_tab_and_is_never_left_stuck(open_screen):
    ana = open_screen().sign_in()
    ana.say("Hello")
    ana.shows("Hello! I can")
    other = open_screen(ana.page.url).sign_in()
    other.settle()

    # The first tab's result is lost with the tab.
    intercept(
        ana.page,
        "**/*",
        lambda sent: sent.abort() if '"role":"tool"' in (sent.request.post_data or "") else sent.fallback(),
    )
    ana.say("Where am I?")
    expect(ana.alert).to_be_visible()
    ana.page.close()
    expect(other.button("Run it here")).to_be_enabled()
    other.agrees("Waiting", tool="get_time_zone", spent=0)
    other.button("Run it here").click()
    other.agrees("Done", tool="get_time_zone", spent=0)

    other.say("Find me, and pay")
    other.button("Approve").click()
    other.shows("I sent $1.00")
    other.agrees("Done", "Done", tool="get_time_zone", spent=1)
    other.say("Where am I?")
    other.agrees("Done", "Done", "Done", tool="get_time_zone", spent=1)
    expect(other.button("Run it here")).to_have_count(0)


def test_files_state_and_specialists_outlast_a_reload(open_screen, example):
    ana = open_screen().sign_in()
    ana.attach("photo.png", "image/png", png(40))
    ana.say("Hello")
    ana.shows_pictures(40)
    ana.say("Draw a chart")
    ana.shows_pictures(40, 60)
    ana.attach("invoice.pdf", "application/pdf", invoice())
    ana.page.wait_for_function("JSON.stringify(sessionStorage).includes('invoice.pdf')")
    with ana.page.expect_response("**/attachments?links=true"):
        ana.page.reload()
    ana.has_attached()
    ana.say("Pay this invoice")
    expect(ana.approval).to_contain_text("$216.40 to Northwind Supplies")
    expect(ana.approval).not_to_contain_text("att_")
    ana.shows_pictures(40, 60)
    if example == "copilotkit":
        ana.page.get_by_label("Note for the agent").fill("Be frugal")
        expect(ana.page.get_by_role("complementary")).to_contain_text("Saved.")
    ana = open_screen(ana.page.url).sign_in()
    ana.shows_pictures(40, 60)
    ana.button("Approve").click()
    ana.agrees("Done", tool="pay_invoice", spent=216.40)
    if example == "copilotkit":
        expect(ana.page.get_by_role("complementary")).to_contain_text('"checking": 2283.6')
        expect(ana.page.get_by_label("Note for the agent")).to_have_value("Be frugal")
    ana.revise("Edit")
    ana.dialog.get_by_label("New text").fill("What is in this file?")
    ana.button("Continue anyway").click()
    ana.shows("The payee is Northwind Supplies")

    ana.button("New conversation").click()
    expect(ana.chat).not_to_contain_text("Northwind")
    ana.say(OBJECTIVE)
    ana.button("checking").click()
    expect(ana.approval).to_have_count(3)
    ana.approval.filter(has_text="City Power").get_by_role("button", name="Approve").dblclick()
    for left in (2, 1):
        expect(ana.approval).to_have_count(left)
        ana.button("Decline").first.click()
    ana.agrees("Done", "Done", tool="delegate", spent=300.60)
    ana.shows("I have reviewed your bills.")
    ana.shows("to City Power. Done")
    ana.shows("to Fibernet. Not done")
