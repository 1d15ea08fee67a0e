import pytest
from playwright.sync_api import expect

from tests.support.providers import Call, Think

ANSWER = "## Order\n\n| A | B |\n|---|---|\n| 1 | [two](https://shop.test) |\n\n```js\n// Add\nlet a = 'b' + 1\n```"


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 1200), ("light", 360)])
def test_axe_finds_no_fault_in_any_kind_of_card(chat, model, site, scheme, width):
    chat.page.emulate_media(color_scheme=scheme)
    chat.page.set_viewport_size({"width": width, "height": 3000})
    expect(chat.button("Where is my order?")).to_be_visible()
    assert chat.accessibility_faults() == []
    asks = [
        Call("refund", {"order": "A-\u202e1", "cents": 5}),
        Call("deploy", {"argv": ["ship", "x" * 200]}),
        Call("ask_user", {"question": "Which?", "options": ["This"]}),
    ]
    model.play([[Think("Hmm"), Call("find_order", {"order": "A-1"})], ANSWER, asks])
    chat.say("Look")
    expect(chat.button("Regenerate")).to_be_visible()
    run = {"workflow": "CI", "repository": "acme/shop", "conclusion": "success", "url": "https://ci.test"}
    external = {"messageType": "github.workflow_run", "textContent": "Passed", "body": run, "wake": False}
    site.post(f"/threads/{chat.thread}/external", external)
    chat.say("Act")
    chat.button("Edit").first.click()
    chat.tools.get_by_text("Done").click()

    assert chat.accessibility_faults() == []
    assert chat.log.evaluate("(log) => log.scrollWidth <= log.clientWidth")


def test_a_call_can_be_approved_with_the_keyboard_alone(chat, model, site):
    model.play([Call("refund", {"order": "A-1", "cents": 5}), "Refunded."])
    keyboard = chat.page.keyboard
    expect(chat.input).to_be_focused()
    keyboard.type("Refund A-1\n")
    expect(chat.page.locator("[aria-live=polite]")).to_have_text("Approval needed: Refund")
    expect(chat.status).to_have_text("Waiting for approval")

    keyboard.press("Shift+Tab")
    expect(chat.button("Attach files")).to_be_focused()
    keyboard.press("Shift+Tab")
    expect(chat.button("Approve")).to_be_focused()
    keyboard.press("Enter")

    chat.settles_on("Refunded.")
    expect(chat.input).to_be_focused()


def test_on_a_phone_the_thread_list_is_a_drawer(chat):
    chat.page.set_viewport_size({"width": 360, "height": 700})
    expect(chat.threads).to_be_hidden()

    chat.button("Show conversations").click()
    expect(chat.button("Hide conversations")).to_be_focused()
    assert chat.accessibility_faults() == []
    chat.page.keyboard.press("Escape")

    expect(chat.threads).to_be_hidden()
    expect(chat.button("Show conversations")).to_be_focused()
