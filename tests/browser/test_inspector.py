"""The console's run inspector."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.console import Console, poll_quickly
from tests.support.process import Blocking, ServerProcess
from tests.support.providers import Call, Hold, Refuse, Usage

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def inspected(web_tools, model):
    with Blocking(ServerProcess("tests.browser.inspected:app", env={"INSPECTED_MODEL": model.url})) as server:
        yield server


def test_a_run_is_followed_live_and_read_down_to_its_request(context, open_chat, model, inspected):
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    poll_quickly(context)
    page = open_chat(f"{inspected.url}/console#runs").page
    console, run = Console(page), page.get_by_role("region", name="Run", exact=True)
    rows, request = run.locator(".step-row"), page.get_by_role("region", name="Request")
    expect(page.get_by_role("main")).to_contain_text("No run yet")

    looks = [Call("read_fraud_score", {"order_id": MARKUP}), Usage(input=1_000, cached=250)]
    model.play([looks, [hold := Hold(), Call("refund", {"order_id": "A", "cents": 5})], Refuse(400, MARKUP)])
    inspected.post("/threads/a%20b%26c/messages?stream=false", {"content": MARKUP, "runId": "first/1"})
    page.get_by_role("main").get_by_role("link", name=MARKUP).click()
    expect(rows).to_contain_text(["1,000 in", MARKUP, "Answering"])
    rows.last.click()
    expect(request.locator("mark")).to_have_text("[not recorded: a private result]")
    hold.release()
    expect(run.get_by_role("status")).to_have_text("Asked a person")
    expect(rows.last).to_contain_text("Waiting for a person")

    expect(request.locator(".said-role")).to_contain_text(["system", "user", "assistant", "tool"])
    expect(request).to_contain_text(MARKUP)
    console.button("Copy the request").click()
    copied = json.loads(page.evaluate("navigator.clipboard.readText()"))
    assert (copied["tools"], copied["messages"][:-1]) == (
        model.requests[1]["tools"],
        model.requests[1]["messages"][:-1],
    )
    for scheme, width, tab in (("light", 1400, "Messages"), ("dark", 1100, "Tools"), ("light", 360, "JSON")):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 1600})
        request.get_by_role("button", name=tab).click()
        assert console.accessibility_faults() == []
        assert run.evaluate("run => run.scrollWidth <= run.clientWidth && run.clientWidth <= innerWidth")
    expect(request).to_contain_text('"stream": true')

    page.set_viewport_size({"width": 1400, "height": 900})
    rows.last.focus()
    for key in ("Home", "ArrowDown", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(run.get_by_role("group", name="Details")).to_contain_text("250 (25%)")

    (asked,) = inspected.get("/threads/a%20b%26c")["interrupts"]
    inspected.post(
        f"/interrupts/{asked['id']}", {"approved": True, "editedArgs": {"order_id": "A", "cents": 0}}
    )
    expect(run.get_by_role("status")).to_have_text("Failed")
    expect(run.locator(".step-tool.step-failed")).to_contain_text(re.compile("May have run.*Edited by", re.S))
    expect(run.get_by_role("group", name="Details")).to_contain_text("refused the request (HTTP 400)")
    expect(page.get_by_role("img", name="Its last run failed")).to_be_visible()
    page.get_by_role("navigation", name="Runs").get_by_role("link").last.click()
    expect(page).to_have_url(re.compile(r"#runs\?thread=a\+b%26c&run=first%2F1$"))
    expect(rows.last).to_contain_text("Approved by local")
    assert run.locator("img").count() == 0

    console.link("Conversation").click()
    console.link("Last run failed").click()
    expect(run.get_by_role("status")).to_have_text("Failed")


def test_a_messages_link_opens_its_model_call_and_says_how_to_record(open_chat, model, site):
    model.play(["One.", "Two."])
    for text in ("First", "Second"):
        site.post("/threads/t/messages?stream=false", {"content": text, "runId": text, "agent": "manual"})
    page = open_chat("/console#runs?thread=t").page
    run = page.get_by_role("region", name="Run", exact=True)
    expect(run).to_contain_text(re.compile(r"Finished[\s\S]*Second"))
    answer = site.get("/threads/t/messages")["items"][1]
    page.goto(f"{site.url}/console#runs?thread=t&message={answer['id']}")
    expect(run).to_contain_text("First")
    expect(run.get_by_role("group", name="Details")).to_contain_text("--record-prompts")
    page.goto(f"{site.url}/console#runs?thread=t&run=none")
    expect(run).to_contain_text("This thread has no such run.")
