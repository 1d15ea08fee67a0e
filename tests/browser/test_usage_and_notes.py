"""The console's page of usage, and a user's notes in the chat."""

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.console import Console
from tests.support.process import Blocking, ServerProcess


@pytest.fixture(scope="module")
def accounts(web_tools):
    with Blocking(ServerProcess("tests.browser.accounts:app")) as server:
        yield server.url


def test_the_console_charts_cost_by_day_and_says_what_has_no_price(open_chat, accounts):
    console = Console(open_chat(f"{accounts}/console#view=usage").page)
    page = console.page

    def spend(*texts):
        for text in texts:
            httpx.post(f"{accounts}/threads/spending/messages", json={"content": text}).raise_for_status()
        page.reload()

    spend("10")
    expect(page.get_by_role("heading", name="Tokens by day")).to_be_visible()
    expect(page.get_by_role("definition").first).to_have_text("Unknown")

    spend("2 150", "2 50", "0 100", "60 0.04")
    expect(page.get_by_role("definition").first).to_have_text("≥ $3.00")
    expect(page.get_by_role("main")).to_contain_text("missing from the cost")
    days = page.get_by_role("img", name="Cost by day").locator("[title]")
    expect(days).to_have_count(30)
    heights = [days.nth(at).locator("div").bounding_box()["height"] for at in (27, 29)]
    assert heights[0] == pytest.approx(2 * heights[1], abs=1)
    assert console.accessibility_faults() == []

    page.get_by_label("Period").select_option("90")
    page.get_by_label("Group", exact=True).select_option("day")
    expect(page.locator("tbody td:first-of-type")).to_contain_text(["$1.00", "$2.00", "Unknown", "$0.0004"])
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.get_by_role("main").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_a_user_reads_and_deletes_their_notes_in_the_chat(open_chat, accounts):
    chat = open_chat(accounts)
    chat.page.get_by_text("Notes about you").click()
    notes = chat.page.locator("[part=notes]")
    expect(notes).to_contain_text("saved nothing")
    chat.say("remember <b>I am vegan</b>")
    expect(notes.get_by_role("listitem")).to_have_text(["<b>I am vegan</b>"])
    assert chat.accessibility_faults() == []
    chat.button("Delete the note: <b>I am vegan</b>").click()
    expect(notes).to_contain_text("saved nothing")
    assert httpx.get(f"{accounts}/me/notes").json() == {"items": []}
