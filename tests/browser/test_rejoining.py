import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import intercept, wait_until
from tests.support.providers import Call, Hold

REFUND = Call("refund", {"order": "A-1", "cents": 500})


def test_a_reload_in_mid_answer_goes_on_with_the_answer_and_the_draft(chat, model):
    model.play([["One, ", hold := Hold(), "two."]])
    chat.say("Count")
    expect(chat.answers).to_have_text(["One,"])
    chat.input.fill("Half a thought")

    chat.page.reload()

    expect(chat.answers).to_have_text(["One,"])
    hold.release()
    chat.settles_on("One, two.")
    expect(chat.said).to_have_text(["Count"])
    expect(chat.input).to_have_value("Half a thought")


def test_a_reload_restores_an_open_approval(chat, model, site):
    model.play([REFUND, "Refunded."])
    chat.say("Refund A-1")
    expect(chat.approval).to_be_visible()

    chat.page.reload()
    chat.button("Approve").click()

    chat.settles_on("Refunded.")
    assert site.effects() == ["refund A-1 500 slow"]


def test_two_tabs_stay_in_step(chat, model, site, open_chat):
    model.play(["Hello.", REFUND, "Refunded."])
    chat.say("Hi")
    chat.settles_on("Hello.")
    other = open_chat(chat.page.url)

    other.say("Refund A-1")
    expect(chat.said).to_have_text(["Hi", "Refund A-1"])
    expect(other.approval).to_be_visible()
    with site.holding_tools():
        chat.button("Approve").click()
        expect(other.tools).to_contain_text("Running")
        expect(other.approval).to_have_count(0)

    for tab in (chat, other):
        tab.settles_on("Hello.", "Refunded.")
    assert site.effects() == ["refund A-1 500 slow"]


def test_more_tabs_than_the_browser_has_connections_all_keep_working(chat, model, open_chat):
    model.play(["Hello.", ["Still ", hold := Hold(), "here."]])
    chat.say("Hi")
    chat.settles_on("Hello.")
    tabs = [chat, *(open_chat(chat.page.url) for _ in range(7))]
    for tab in tabs:
        tab.settles_on("Hello.")

    tabs[-1].say("Anyone?")
    for tab in tabs:
        expect(tab.answers).to_have_text(["Hello.", "Still"])
    hold.release()

    for tab in tabs:
        tab.settles_on("Hello.", "Still here.")


def test_a_hidden_tab_lets_go_of_its_connection_and_catches_up_when_shown(chat, model, site):
    def set_hidden(hidden):
        chat.page.evaluate(
            """(value) => {
                Object.defineProperty(document, "hidden", { value, configurable: true });
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    model.play(["Hello.", "Again."])
    chat.say("Hi")
    chat.settles_on("Hello.")
    with chat.page.expect_event("requestfailed", lambda request: request.url.endswith("/events")):
        set_hidden(True)
    site.post(f"/threads/{chat.thread}/messages", {"content": "From a script"})

    set_hidden(False)

    chat.settles_on("Hello.", "Again.")


def test_an_answer_goes_on_after_the_server_is_killed(chat, model, site):
    model.play([["Lost words", Hold()], "A whole answer."])
    chat.say("Hi")
    expect(chat.answers).to_have_text(["Lost words"])

    with site.down():
        expect(chat.status).to_have_text("Reconnecting…")

    chat.settles_on("A whole answer.")


def test_a_call_cut_off_by_a_crash_asks_before_it_runs_again(chat, model, site):
    model.play([REFUND, "Please check your statement."])
    chat.say("Refund A-1")
    with site.holding_tools():
        chat.button("Approve").click()
        wait_until(site.effects)
        with site.down():
            pass

    expect(chat.approval).to_contain_text("This may or may not have run")
    chat.button("Don’t run it again").click()
    chat.page.keyboard.press("Enter")

    chat.settles_on("Please check your statement.")
    assert site.effects() == ["refund A-1 500 slow"]


def test_a_connection_that_falls_silent_is_replaced_from_the_last_event(context, open_chat, model):
    context.clock.install()
    model.play([["One, ", hold := Hold(), "two."]])
    chat = open_chat("/")
    chat.say("Count")
    expect(chat.answers).to_have_text(["One,"])

    # To the page, the next ping is long overdue.
    with chat.page.expect_request("**/events") as rejoin:
        context.clock.fast_forward(40_000)

    assert int(rejoin.value.headers["last-event-id"]) > 0
    hold.release()
    chat.settles_on("One, two.")


def test_a_message_whose_receipt_is_lost_is_not_sent_twice(chat, model):
    def lose_the_receipt(route):
        route.fetch()
        route.abort()

    model.play(["Hello."])
    intercept(chat.page, "**/messages?stream=false", lose_the_receipt, times=1)
    chat.say("Hi")

    chat.settles_on("Hello.")
    expect(chat.said).to_have_text(["Hi"])
    assert len(model.requests) == 1


@pytest.mark.parametrize("reload", [False, True])
def test_a_refused_message_is_kept_until_it_is_sent(chat, model, reload):
    model.play(["Hello."])
    refusal = {"error": {"code": "rate_limited", "message": "Try again in 5 s."}}
    intercept(
        chat.page, "**/messages?stream=false", lambda route: route.fulfill(status=429, json=refusal), times=1
    )
    chat.say("Hi")
    expect(chat.log.get_by_role("alert")).to_have_text("Not sent. Try again in 5 s.")
    if reload:
        chat.page.reload()

    chat.button("Try again").click()

    chat.settles_on("Hello.")
    expect(chat.said).to_have_text(["Hi"])


def test_what_happened_while_the_network_was_lost_appears_when_it_returns(chat, model, context, site):
    model.play(["Hello.", REFUND])
    chat.say("Hi")
    chat.settles_on("Hello.")

    context.set_offline(True)
    expect(chat.status).to_have_text("Reconnecting…")
    site.post(f"/threads/{chat.thread}/messages", {"content": "Refund A-1"})
    context.set_offline(False)

    expect(chat.approval).to_be_visible()
    expect(chat.said).to_have_text(["Hi", "Refund A-1"])


def test_a_mistake_under_reload_is_shown_once_as_text_and_goes_when_it_is_fixed(chat, model):
    model.play([REFUND, "Refunded."])
    chat.say("Refund A-1")
    expect(chat.approval).to_be_visible()
    mistake = {"error": {"code": "start_failed", "message": "SyntaxError in <b>shop.py</b>"}}
    intercept(
        chat.page, re.compile("/(agents|me|threads)"), lambda route: route.fulfill(status=503, json=mistake)
    )

    chat.page.reload()
    shown = chat.page.get_by_text("SyntaxError in <b>shop.py</b>")
    expect(shown).to_have_count(1)
    chat.page.unroute_all()

    expect(shown).to_have_count(0)
    chat.button("Approve").click()
    chat.settles_on("Refunded.")
