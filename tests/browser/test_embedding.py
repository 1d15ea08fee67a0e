"""The element in a page of another origin, under a strict content security policy."""

import json
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.chat import WEB
from tests.support.browser import wait_until
from tests.support.providers import Call, Hold

INLINE = '<agui-chat agent="shop"></agui-chat>'

PAINT = """
chat.tools = [{
  name: "paint",
  description: "Paint the page",
  parameters: { type: "object", properties: { colour: { type: "string" } } },
  async handler({ colour }) {
    localStorage.painted = Number(localStorage.painted ?? 0) + 1;
    sessionStorage.paintedHere = colour;
    if (colour === "slow") await new Promise(() => {});
    if (colour === "plaid") throw new Error("No such paint");
    return { painted: colour };
  },
}];
"""


def test_code_is_coloured_on_a_page_of_another_origin(open_host, site, model):
    model.play(["```python\nreturn 1\n```"])
    chat = open_host(f'<agui-chat server="{site.url}"></agui-chat>')
    chat.say("Show me")
    expect(chat.answers.locator(".hljs-keyword")).to_have_text("return")


def test_the_bubble_opens_approves_and_remembers_its_thread(open_host, model, site):
    model.play([[hold := Hold(), Call("refund", {"order": "A-1", "cents": 5})], "Refunded."])
    chat = open_host('<agui-chat agent="shop" mode="bubble"></agui-chat>')
    expect(chat.input).to_be_hidden()
    chat.button("Open the chat").click()
    chat.page.keyboard.type("Refund A-1\n")
    chat.page.keyboard.press("Escape")
    expect(chat.button("Open the chat")).to_be_focused()

    hold.release()
    expect(chat.button("Open the chat: something new is waiting")).to_be_visible()
    chat.page.reload()
    chat.button("Open the chat: something new is waiting").click()
    expect(chat.approval).to_be_visible()
    assert chat.accessibility_faults() == []
    chat.button("Approve").click()

    chat.settles_on("Refunded.")
    assert site.effects() == ["refund A-1 5 slow"]


def test_the_hosts_headers_context_and_state_go_with_requests(open_host, model, context):
    requests = []
    context.on("request", lambda request: "/threads/" in request.url and requests.append(request))
    model.play([Call("find_order", {"order": "A-1"}), "Found."])
    script = """
        let tokens = 0;
        chat.headers = async () => ({ Authorization: `Bearer token-${++tokens}` });
        let asked = 0;
        chat.context = async () => {
          if (!asked++) throw new Error("The basket is not loaded.");
          return [{ description: "The open page", value: "Checkout" }];
        };
        chat.state = { currency: "NOK" };
        chat.addEventListener("agui-state", ({ detail }) => { document.title = JSON.stringify(detail.state); });
    """
    chat = open_host(INLINE, script)

    chat.say("Where is A-1?")
    expect(chat.log.get_by_role("alert")).to_contain_text("The basket is not loaded.")
    chat.button("Try again").click()

    chat.settles_on("Found.")
    assert json.loads(chat.page.title()) == {"currency": "NOK", "looked_up": "A-1"}
    assert "Checkout" in json.dumps(model.requests[0]["messages"])
    (result,) = (message for message in model.requests[1]["messages"] if message["role"] == "tool")
    assert "NOK" in result["content"]
    tokens = [request.headers["authorization"] for request in requests]
    assert len(set(tokens)) == len(tokens) >= 2


def test_the_page_can_take_back_what_a_tool_put_in_the_state(open_host, model):
    model.play([Call("find_order", {"order": "A-1"}), "Found.", "Forgotten."])
    chat = open_host(INLINE, 'chat.state = { currency: "NOK" }; window.shared = chat;')
    chat.say("Where is A-1?")
    chat.settles_on("Found.")
    assert chat.page.evaluate("shared.state") == {"currency": "NOK", "looked_up": "A-1"}

    chat.page.evaluate('shared.state = { currency: "NOK" }')
    chat.say("Forget it")
    chat.settles_on("Found.", "Forgotten.")
    assert chat.page.evaluate("shared.state") == {"currency": "NOK"}


def test_a_front_end_tool_runs_once_in_the_tab_that_asked(open_host, open_chat, model):
    model.play(["Hello.", Call("paint", {"colour": "teal"}), "Painted."])
    watcher = open_host(INLINE, PAINT)
    watcher.say("Hi")
    watcher.settles_on("Hello.")
    asker = open_chat(watcher.page.url)

    asker.say("Paint it teal")

    for tab in (asker, watcher):
        tab.settles_on("Hello.", "Painted.")
        tab.page.reload()
        tab.settles_on("Hello.", "Painted.")
    assert json.loads(model.requests[-1]["messages"][-1]["content"]) == {"painted": "teal"}
    assert asker.page.evaluate("[localStorage.painted, sessionStorage.paintedHere]") == ["1", "teal"]


def test_a_front_end_tool_cut_short_by_a_reload_does_not_run_again(open_host, model):
    model.play([Call("paint", {"colour": "slow"}), "Is it painted?"])
    chat = open_host(INLINE, PAINT)
    chat.say("Paint it")
    expect(chat.status).to_have_text("Waiting for the page")
    wait_until(lambda: chat.page.evaluate("localStorage.painted"))

    chat.page.reload()

    chat.settles_on("Is it painted?")
    assert "may or may not have taken effect" in model.requests[-1]["messages"][-1]["content"]
    assert chat.page.evaluate("localStorage.painted") == "1"


def test_a_front_end_call_from_elsewhere_waits_to_be_asked_and_reports_its_error(open_host, model, site):
    model.play([Call("paint", {"colour": "plaid"}), "Sorry."])
    tools = [{"name": "paint", "description": "Paint", "parameters": {"type": "object"}}]
    site.post("/threads/elsewhere/messages", {"agent": "shop", "content": "Paint it", "tools": tools})
    chat = open_host('<agui-chat thread="elsewhere"></agui-chat>', PAINT)
    expect(chat.button("Run here")).to_be_visible()
    assert chat.page.evaluate("localStorage.painted") is None

    chat.button("Run here").click()

    chat.settles_on("Sorry.")
    assert "No such paint" in model.requests[-1]["messages"][-1]["content"]


def test_the_host_draws_its_own_cards_and_sets_strings_and_colours(open_host, model, site):
    model.play([Call("find_order", {"order": "<b>A-1</b>"}), "Found."])
    script = """
        chat.style.setProperty("--agui-user-message", "rgb(255, 240, 200)");
        chat.strings = { placeholder: "Skriv her" };
        chat.renderers = {
          tools: { find_order: ({ args, status, result }) => `${args.order} ${status} ${result?.carrier}` },
          external: { parcel: ({ body }) => Object.assign(document.createElement("mark"), { textContent: body.at }) },
        };
    """
    chat = open_host('<agui-chat agent="shop" thread="order-7" theme="dark"></agui-chat>', script)
    expect(chat.input).to_have_attribute("placeholder", "Skriv her")

    with site.holding_tools():
        chat.say("Where is it?")
        expect(chat.page.get_by_text("<b>A-1</b> running undefined")).to_be_visible()
    chat.settles_on("Found.")
    parcel = {"messageType": "parcel", "textContent": "Moved", "body": {"at": "Oslo"}, "wake": False}
    site.post("/threads/order-7/external", parcel)

    expect(chat.page.get_by_text("<b>A-1</b> succeeded Post")).to_be_visible()
    expect(chat.page.locator("agui-chat > div > mark")).to_have_text("Oslo")
    expect(chat.said).to_have_css("background-color", "rgb(255, 240, 200)")
    expect(chat.page.locator("[part=panel]")).to_have_css("background-color", "rgb(24, 24, 27)")
    chat.page.evaluate("document.querySelector('agui-chat').newThread()")
    expect(chat.page.locator("mark")).to_have_count(0)


@pytest.mark.parametrize("framework", ["react", "vue"])
def test_a_framework_passes_properties_and_hears_events(open_host, model, framework):
    esbuild = [WEB / "node_modules/.bin/esbuild", "--bundle", "--minify", WEB / f"test/hosts/{framework}.js"]
    app = subprocess.run(esbuild, capture_output=True, text=True, check=True).stdout
    model.play([Call("count"), Call("find_order", {"order": "A-1"}), "Done.", "Again."])
    chat = open_host("", app, late=True)

    chat.say("Go")
    chat.settles_on("Done.")
    chat.say("More")

    chat.settles_on("Done.", "Again.")
    expect(chat.page.locator("output")).to_have_text("1 A-1")
    assert "count=1" in json.dumps(model.requests[-1]["messages"])
