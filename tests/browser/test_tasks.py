"""Tasks in the element."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.crew import crew, plan, task
from tests.support.providers import Call, Hold

LONG = 12345678901234567891
"""More digits than a JavaScript number holds."""


@pytest.fixture
def lead(open_chat):
    return open_chat("/?agent=lead")


def rows(chat):
    return chat.page.locator(".task > details > summary")


def states(*pairs):
    return [re.compile(pair.replace(":", ".*"), re.S) for pair in pairs]


def test_a_nested_tasks_approval_is_answered_while_another_task_works(lead, model, site):
    hold = Hold()
    script = {
        "Settle it": [
            plan(task("money", "See to the money", agent="foreman"), task("letter", "Write")),
            "Settled.",
        ],
        "See to the money": [plan(task("pay-back", "Refund A-1")), "The money is back."],
        "Refund A-1": [Call("refund", {"order": "A-1", "cents": LONG}), "Refunded five cents."],
        "Write": [[hold, "Dear customer"]],
    }
    model.play(crew(script))
    lead.say("Settle it")

    expect(rows(lead)).to_have_text(states("Money:Running", "Pay back:Waiting", "Letter:Running"))
    expect(lead.page.locator("[aria-live=polite]")).to_have_text("Approval needed: Refund")
    expect(lead.approval).to_contain_text(str(LONG))
    lead.page.reload()
    expect(lead.approval).to_contain_text(str(LONG))
    expect(lead.page.locator(".asker")).to_have_text("Pay back · Clerk")
    expect(lead.status).to_have_text("Waiting for approval")
    lead.button("Approve").click()
    expect(rows(lead)).to_have_text(states("Money:Done", "Pay back:Done", "Letter:Running"))
    expect(lead.approval).to_have_count(0)
    hold.release()

    lead.settles_on("Settled.")
    assert site.effects() == [f"refund A-1 {LONG} slow"]
    expect(lead.log).not_to_contain_text("Refunded five cents.")
    rows(lead).nth(1).click()
    work = lead.page.locator(".task .task .task-work")
    expect(work).to_have_text(re.compile(r"Refund A-1.*Refund.*Done.*Refunded five cents\.\s*$", re.S))
    assert lead.accessibility_faults() == []


def test_a_paused_task_can_be_resumed_from_the_chat(lead, model, site):
    hold = Hold()
    script = {
        "Settle it": [plan(task("first", "Wait"), task("second", "Follow", "first")), "Settled."],
        "Wait": [[hold, "Waited."]],
        "Follow": ["Followed."],
    }
    model.play(crew(script))
    lead.say("Settle it")
    expect(rows(lead)).to_have_text(states("First:Running", "Second:Pending"))
    second = site.get(f"/threads/{lead.thread}/tasks")["items"][1]
    site.post(f"/tasks/{second['id']}/directives", {"command": "pause"})
    hold.release()

    lead.button("Resume").click()

    lead.settles_on("Settled.")
    expect(rows(lead)).to_have_text(states("First:Done", "Second:Done"))
