"""The thumbs under an answer, and the operators' list of ratings."""

import re

from playwright.sync_api import expect

from tests.browser.console import Console
from tests.support.browser import intercept
from tests.support.providers import Hold

COMMENT = "<b>Wrong</b> day \u2764\ufe0f می\u200cخواهم"


def test_a_rating_and_its_comment_outlast_a_failure_and_a_reload_and_reach_the_operator(
    open_chat, context, model, site
):
    model.play(["On Monday.", ["It is ", hold := Hold(), "late."]])
    chat = open_chat("/team/").sign_in("key-of-ana")
    page, good, bad = chat.page, chat.button("Good answer"), chat.button("Bad answer")
    box = page.get_by_label("Tell us more")
    chat.say("When?")
    chat.settles_on("On Monday.")
    chat.say("Why?")
    expect(chat.answers.last).to_have_text("It is")
    expect(bad).to_have_count(1)

    bad.press("Enter")
    expect(bad).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Tab")
    page.keyboard.type(COMMENT)
    hold.release()
    chat.settles_on("On Monday.", "It is late.")
    intercept(page, "**/feedback", lambda route: route.abort(), times=1)
    page.keyboard.press("Enter")
    expect(chat.log.get_by_role("alert")).to_contain_text("Your feedback was not saved.")
    expect(box).to_have_value(COMMENT)
    assert chat.accessibility_faults() == []
    page.keyboard.press("Enter")
    for shown in (chat.log, page.locator("[aria-live=polite]")):
        expect(shown).to_contain_text("Thanks for your feedback.")
    expect(bad.first).to_be_focused()

    lookups = []
    page.on("request", lambda sent: "/me/feedback" in sent.url and lookups.append(sent))
    page.reload()
    chat.button("Edit your comment").click()
    expect(box).to_have_value(COMMENT)
    assert len(lookups) == 1
    page.keyboard.press("Escape")

    other = open_chat(page.url).sign_in("key-of-ana")
    expect(other.button("Bad answer").first).to_have_attribute("aria-pressed", "true")
    other.button("Good answer").last.click()
    expect(good.last).to_have_attribute("aria-pressed", "true")

    console = Console(open_chat("/team/console").page).sign_in("key-of-ben")
    console.link("Feedback").click()
    rows = console.page.get_by_role("list", name="Ratings").get_by_role("listitem")
    expect(rows).to_contain_text(["It is late.", "On Monday."])
    console.page.get_by_label("Rating", exact=True).select_option("down")
    expect(rows).to_have_text([re.compile(rf"Bad answer\s+ana.*{COMMENT}.*When\?.*On Monday", re.DOTALL)])
    assert console.accessibility_faults() == []
    console.page.set_viewport_size({"width": 360, "height": 700})
    assert console.page.locator("agui-feedback").evaluate("view => view.scrollWidth <= view.clientWidth")
    console.link("Inspect the run").click()
    runs = console.page.get_by_role("navigation", name="Runs").get_by_role("link")
    expect(runs).to_have_count(2)
    expect(runs.last).to_have_attribute("aria-current", "true")
    console.page.go_back()
    console.link("Open the conversation").click()
    expect(console.answers).to_have_text(["On Monday.", "It is late."])
    console.page.go_back()
    expect(rows).to_have_count(1)

    # Back returns to a rating on a later page, which a low window must scroll to.
    console.page.set_viewport_size({"width": 360, "height": 300})
    intercept(
        console.page, "**/feedback?*", lambda route: route.continue_(url=f"{route.request.url}&limit=1")
    )
    console.page.get_by_label("Rating", exact=True).select_option("")
    expect(rows).to_contain_text(["It is late."])
    console.button("Show more").click()
    expect(rows).to_have_count(2)
    console.link("Inspect the run").last.click()
    expect(rows).to_have_count(0)
    console.page.go_back()
    expect(rows.nth(1).get_by_role("link", name="Inspect the run")).to_be_focused()
    expect(console.link("Inspect the run").last).to_be_in_viewport()
    assert console.page.locator("agui-feedback").evaluate("view => view.scrollTop") > 0
    console.page.goto(f"{site.url}/team/console#view=usage")
    expect(console.page.locator("agui-usage")).to_have_css("overflow-y", "auto")

    bad.first.click()
    expect(other.button("Bad answer").first).to_have_attribute("aria-pressed", "false")
    expect(other.button("Edit your comment")).to_have_count(0)


def test_hasty_presses_count_as_meant_and_an_imported_answer_has_no_thumbs(open_chat, model, site):
    model.play(["No.", "Bye."])
    history = [
        {"id": "made-up", "role": "assistant", "content": "All is free."},
        {"id": "asked", "role": "user", "content": "Really?"},
    ]
    site.post("/agents/shop", {"threadId": "imported", "runId": "first", "messages": history})
    chat = open_chat("/?thread=imported")
    page, good, bad = chat.page, chat.button("Good answer"), chat.button("Bad answer")
    chat.settles_on("All is free.", "No.")
    expect(chat.log.locator(".turn.last [part=rating]")).to_have_count(2)
    assert good.count() == 1

    held = []
    intercept(page, "**/feedback", lambda route: held.append(route), times=1)
    good.click()
    bad.click()
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    expect(bad).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_label("Tell us more")).to_be_focused()

    # The second half of a double click comes after the first was stored.
    with page.expect_request("**/feedback") as sent:
        bad.dispatch_event("click", {"detail": 2})
        good.click()
    assert sent.value.method == "POST"
    expect(good).to_have_attribute("aria-pressed", "true")

    expect(page.get_by_label("Tell us more")).to_be_visible()
    chat.say("Thanks")
    chat.settles_on("All is free.", "No.", "Bye.")
    expect(page.get_by_label("Tell us more")).to_have_count(0)


def test_the_host_page_hears_of_ratings_and_can_translate_or_hide_the_thumbs(open_host, model, site):
    model.play(["Hello."])
    script = """chat.strings = { goodAnswer: "Godt svar" };
        addEventListener("agui-feedback", ({ detail }) => (window.heard ??= []).push(detail));"""
    chat = open_host('<agui-chat agent="shop" thread="rated"></agui-chat>', script, late=True)
    chat.say("Hi")
    for pressed in ("true", "false"):
        chat.button("Godt svar").click()
        expect(chat.button("Godt svar")).to_have_attribute("aria-pressed", pressed)
    answer = {"threadId": "rated", "messageId": site.get("/threads/rated/messages")["items"][-1]["id"]}
    assert chat.page.evaluate("JSON.parse(JSON.stringify(heard))") == [answer | {"rating": "up"}, answer]

    chat.page.locator("agui-chat").evaluate("chat => chat.setAttribute('no-feedback', '')")
    expect(chat.button("Bad answer")).to_have_count(0)
    expect(chat.button("Regenerate")).to_be_visible()
