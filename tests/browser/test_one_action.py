"""What the element and the console say of doubt, edits and permissions."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.console import Console
from tests.browser.crew import crew, plan, task
from tests.support.providers import Call

REFUND = Call("refund", {"order": "A-1", "cents": 500})
LOST = Call("refund", {"order": "lost", "cents": 500})


def test_a_standing_permission_is_seen_and_withdrawn(chat, open_chat, model, site):
    model.play([REFUND, "Refunded.", Call("refund", {"order": "B-2", "cents": 1})])
    chat.say("Refund A-1")
    chat.page.get_by_label("Allow for this conversation").check()
    chat.button("Approve").click()
    chat.settles_on("Refunded.")
    grants = chat.page.get_by_role("group", name="Allowed without asking")
    expect(grants).to_contain_text("Refund")
    assert chat.accessibility_faults() == []

    console = open_chat(f"/console#thread={chat.thread}")
    console.button("Withdraw the permission for Refund").click()
    expect(console.page.get_by_role("group", name="Allowed without asking")).to_have_count(0)
    chat.say("And B-2")

    expect(chat.approval).to_contain_text("B-2")
    expect(grants).to_have_count(0)
    assert site.effects() == ["refund A-1 500 slow"]


def test_a_call_that_is_not_run_again_after_a_crash_may_have_run(chat, model, site):
    model.play([REFUND, "Please check."])
    chat.say("Refund A-1")
    with site.holding_tools():
        chat.button("Approve").click()
        while not site.effects():
            chat.page.wait_for_timeout(20)
        with site.down():
            expect(chat.status).to_have_text("Reconnecting…")
    expect(chat.approval).to_contain_text("This may or may not have run")

    chat.button("Don\u2019t run it again").click()
    chat.page.keyboard.press("Enter")

    chat.settles_on("Please check.")
    expect(chat.tools.locator(".tool-status")).to_have_text("May have run")
    assert site.effects() == ["refund A-1 500 slow"]


def test_doubt_in_a_task_shows_in_its_card_the_graph_the_next_approval_and_the_audit(open_chat, model):
    script = {
        "Settle it": [plan(task("money", "Pay it back")), "Please check."],
        "Pay it back": [LOST, LOST, "It is unclear."],
    }
    model.play(crew(script))
    chat = open_chat("/?agent=lead")
    chat.say("Settle it")
    chat.button("Approve").click()
    expect(chat.approval.locator("[part=effects]")).to_contain_text("May have run")
    expect(chat.page.get_by_label("Allow for this conversation")).to_have_count(0)

    console = Console(open_chat(f"/console#thread={chat.thread}").page)
    console.inspect("Money", "Waiting")
    expect(console.inspector.locator("[part=effects]")).to_contain_text(re.compile("repeat.*lost", re.S))
    console.inspector.get_by_role("button", name="Decline").click()
    console.page.keyboard.press("Enter")

    expect(console.node("Money")).to_contain_text("May have run")
    expect(console.button("1 may have run")).to_be_visible()
    expect(chat.page.locator(".tasks .tool-status")).to_have_text(["0 of 1 done", "May have run"])
    console.page.get_by_role("main").get_by_role("link", name="Audit trail").click()
    expect(console.page.locator(".ledger .pill.warning").get_by_text("may have run").first).to_be_visible()
    expect(console.page.locator(".ledger .pill").get_by_text("failed")).to_have_count(0)


def test_an_edit_supersedes_the_request_and_the_next_approver_sees_it(open_chat, model, site):
    model.play([REFUND, "Refunded."])
    ana = open_chat("/team/").sign_in("key-of-ana")
    expect(ana.button("Where is my order?")).to_be_visible()
    ana.say("Refund A-1")
    ben = open_chat("/team/console#view=inbox").sign_in("key-of-ben")

    ben.button("Edit").click()
    ben.page.get_by_label("Cents").fill("900")
    ben.button("Approve with changes").click()

    expect(ben.page.get_by_role("status", name="Outcome")).to_contain_text("replaced by a new one")
    cy = open_chat("/team/console#view=inbox").sign_in("key-of-cy")
    for reader in (ana, cy):
        edit = reader.approval.locator("[part=edit]")
        expect(edit.get_by_role("row")).to_have_text(
            [re.compile("Before.*Now"), re.compile("Cents.*500.*900")]
        )
        assert reader.approval.inner_text().count("changed the arguments") == 1
        expect(edit).to_contain_text("ben changed")
    assert site.effects() == []
    assert cy.accessibility_faults() == []
    cy.button("Approve").click()
    ana.settles_on("Refunded.")
    assert site.effects() == ["refund A-1 900 slow"]


def test_a_guests_card_waits_for_an_operator(open_chat, model):
    model.play([REFUND])
    chat = open_chat("/open/")
    chat.button("Continue as a guest").click()
    expect(chat.button("Where is my order?")).to_be_visible()

    chat.say("Refund A-1")

    expect(chat.approval).to_contain_text("Waiting for an operator")
    expect(chat.approval.get_by_role("button")).to_have_count(0)


def test_many_repeats_are_folded_so_that_the_call_stays_in_sight(chat, model, site):
    model.play(lambda _: Call("refund", {"order": "often", "cents": 1}))
    for number in range(3):
        site.post(f"/threads/waiting-{number}/messages", {"agent": "shop", "content": "Refund it"})

    chat.say("Refund it")

    repeats = chat.approval.locator("[part=effects]").get_by_role("listitem")
    expect(repeats).to_have_count(2)
    chat.approval.get_by_text("1 more").click()
    expect(repeats).to_contain_text(["Was waiting"] * 3)


def test_the_preview_of_an_edit_lists_the_calls_that_the_edit_may_repeat(chat, model, site):
    model.play(
        [Call("refund", {"order": "twice", "cents": 7}), Call("refund", {"order": "twice", "cents": 8})]
    )
    site.post("/threads/waiting-twice/messages", {"agent": "shop", "content": "Refund it"})
    chat.say("Refund it")
    chat.button("Edit").click()
    repeats = chat.page.get_by_role("group", name="Preview").locator("[part=effects]").get_by_role("listitem")

    chat.page.get_by_label("Cents").fill("7")
    expect(repeats).to_have_text([re.compile("Was waiting.*twice.*7", re.S)])

    chat.page.get_by_label("Cents").fill("9")
    expect(chat.button("Approve with changes")).to_be_enabled()
    expect(repeats).to_have_count(0)


@pytest.mark.parametrize("described", [True, False])
def test_an_operator_writes_in_a_thread_that_they_have_opened(open_chat, context, model, described):
    if not described:
        context.route("**/branches", lambda route: route.abort())
    model.play(["Hello.", "Noted."])
    ana = open_chat("/team/").sign_in("key-of-ana")
    expect(ana.button("Where is my order?")).to_be_visible()
    ana.say("Hi")
    ana.settles_on("Hello.")
    ben = open_chat(f"/team/?thread={ana.thread}").sign_in("key-of-ben")
    ben.settles_on("Hello.")

    ben.say("Be brief")

    ana.settles_on("Hello.", "Noted.")
