import re

from playwright.sync_api import expect

from tests.support.providers import Call, Hold, Refuse, Stop, Think


def test_a_suggestion_starts_a_thread_whose_answer_streams(chat, model):
    model.play([["It left ", hold := Hold(), "**today**."]])
    chat.button("Where is my order?").click()

    expect(chat.answers).to_have_text(["It left"])
    expect(chat.status).to_have_text("Writing…")
    hold.release()

    chat.settles_on("It left today.")
    expect(chat.answers.locator("strong")).to_have_text("today")
    expect(chat.said).to_have_text(["Where is my order?"])
    expect(chat.page.locator("[aria-live=polite]")).to_have_text("It left today.")
    expect(chat.input).to_be_focused()


def test_enter_sends_but_shift_enter_and_an_input_method_do_not(chat, model):
    model.play(["Noted."])
    chat.input.press_sequentially("one")
    chat.input.press("Shift+Enter")
    chat.input.press_sequentially("two")
    chat.input.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    chat.input.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    expect(chat.input).to_have_value("one\ntwo")

    chat.input.press("Enter")

    chat.settles_on("Noted.")
    assert model.requests[0]["messages"][-1]["content"].rpartition("\n\n")[2] == "one\ntwo"
    expect(chat.input).to_have_value("")


def test_stop_keeps_the_text_so_far_and_hangs_up_on_the_model(chat, model):
    model.play([["Once upon", hold := Hold()], "Next."])
    chat.say("Tell a story")
    expect(chat.answers).to_have_text(["Once upon"])

    chat.button("Stop").click()

    expect(chat.log).to_contain_text("Stopped.")
    assert hold.hung_up.wait(30)
    chat.say("Go on")
    chat.settles_on("Once upon", "Next.")
    expect(chat.log).to_contain_text("This answer is incomplete.")


def test_a_message_typed_during_an_answer_waits_for_its_turn(chat, model):
    model.play([["First", hold := Hold()], "Second"])
    chat.say("One")
    expect(chat.answers).to_have_text(["First"])
    chat.say("Two")
    expect(chat.log).to_contain_text("Waiting for its turn")

    hold.release()

    chat.settles_on("First", "Second")
    expect(chat.said).to_have_text(["One", "Two"])


def test_editing_and_regenerating_make_branches_that_every_tab_can_switch(chat, model, open_chat):
    model.play([[Think("About red"), "Red."], "Blue.", "Navy."])
    chat.say("A warm colour?")
    chat.settles_on("Red.")
    expect(chat.page.get_by_text("About red")).to_be_hidden()
    chat.page.get_by_text("Reasoning").click()
    expect(chat.page.get_by_text("About red")).to_be_visible()
    other = open_chat(chat.page.url)

    chat.button("Edit the message").click()
    chat.page.get_by_role("textbox", name="Edit the message").fill("A cold colour?")
    chat.page.keyboard.press("Enter")
    chat.settles_on("Blue.")
    expect(chat.log).not_to_contain_text("About red")
    chat.button("Regenerate").click()
    chat.settles_on("Navy.")

    expect(chat.button("Previous version")).to_have_count(2)
    chat.button("Previous version").last.click()
    chat.settles_on("Blue.")
    chat.button("Previous version").first.click()
    for tab in (chat, other):
        tab.settles_on("Red.")
        expect(tab.said).to_have_text(["A warm colour?"])
        expect(tab.page.get_by_role("group", name="Version 1 of 2")).to_be_visible()
    expect(chat.button("Previous version")).to_be_focused()


def test_copy_gives_the_markdown_or_just_the_code(chat, model, context):
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    model.play([answer := "Run **this**:\n\n```python\nprint('<hi>')\n```"])
    chat.say("How?")
    expect(chat.button("Regenerate")).to_be_visible()

    chat.button("Copy the code").click()
    assert chat.page.evaluate("navigator.clipboard.readText()") == "print('<hi>')"
    chat.button("Copy").last.click()
    assert chat.page.evaluate("navigator.clipboard.readText()") == answer


def test_scrolling_follows_only_while_the_reader_is_at_the_bottom(chat, model):
    def lines(name):
        return "".join(f"{name} {number}.\n\n" for number in range(60))

    model.play([[lines("Early"), first := Hold(), lines("Middle"), second := Hold(), lines("Late")]])
    chat.say("Count")
    expect(chat.log.get_by_text("Early 59.")).to_be_in_viewport()

    chat.log.evaluate("(log) => log.scrollTo(0, 100)")
    expect(chat.button("Go to the latest message")).to_be_visible()
    first.release()
    expect(chat.log.get_by_text("Middle 59.")).to_be_attached()
    assert chat.log.evaluate("(log) => log.scrollTop") == 100

    chat.button("Go to the latest message").click()
    second.release()
    expect(chat.log.get_by_text("Late 59.")).to_be_in_viewport()


def test_a_long_thread_opens_at_its_end_and_gives_earlier_messages_in_place(open_chat, model, site):
    model.play(["The end."])
    roles = ["user", "assistant"]
    messages = [{"id": f"m{n}", "role": roles[n % 2], "content": f"Message {n}."} for n in range(151)]
    site.post("/agents/shop", {"threadId": "long", "runId": "r", "messages": messages})
    chat = open_chat("/?thread=long")
    expect(chat.log.get_by_text("The end.")).to_be_in_viewport()
    expect(chat.said).to_have_count(50)

    chat.button("Show earlier messages").click()

    expect(chat.said).to_have_count(76)
    expect(chat.log.get_by_text("Message 52.")).to_be_in_viewport()


def test_a_tool_card_shows_progress_and_then_the_result(chat, model, site):
    model.play([Call("find_order", {"order": "A-1"}), "It is on its way."])
    with site.holding_tools():
        chat.say("Where is A-1?")
        expect(chat.status).to_have_text("Find order…")
        expect(chat.tools).to_contain_text(re.compile(r"Running.*Searching the archive\s*25%", re.S))

    chat.settles_on("It is on its way.")
    expect(chat.page.get_by_role("progressbar")).to_have_count(0)
    expect(chat.page.locator("[part=notice]")).to_have_text("Found it in the archive.")
    chat.tools.get_by_text("Done").click()
    expect(chat.tools.get_by_text("Post")).to_be_visible()


def test_a_failed_run_says_why_and_can_be_tried_again(chat, model):
    model.play([Refuse(401, "Bad key"), "Hello."])
    chat.say("Hi")
    cause = chat.log.locator(".notice.error").text_content()
    chat.page.reload()
    expect(chat.log.locator(".notice.error")).to_have_text(cause)

    chat.button("Try again").click()

    chat.settles_on("Hello.")
    expect(chat.said).to_have_text(["Hi"])
    expect(chat.log.locator(".notice.error")).to_have_count(0)


def test_an_answer_cut_by_its_length_limit_says_so(chat, model):
    model.play([["A very", Stop("length")]])
    chat.say("Hi")
    expect(chat.log).to_contain_text("cut off at its length limit")


def test_external_messages_appear_while_the_chat_is_idle(chat, model, site):
    model.play(["I will watch it."])
    chat.say("Watch the build")
    chat.settles_on("I will watch it.")
    run = {
        "repository": "acme/shop",
        "workflow": "CI",
        "runNumber": 412,
        "branch": "main",
        "actor": {"toString": "is no function"},
    }
    run |= {
        "commit": "9fceb02d0ae5",
        "status": "completed",
        "conclusion": "failure",
        "url": "https://ci.test/412",
    }

    for kind, body in (("github.workflow_run", run), ("order_shipped", {"carrier": "Post"})):
        message = {"messageType": kind, "textContent": "It has left.", "body": body, "wake": False}
        site.post(f"/threads/{chat.thread}/external", message)

    cards = chat.page.locator("[part~=external]")
    expect(cards).to_have_text(
        [re.compile(r"acme/shop.*CI #412.*Failed.*main.*9fceb02\s", re.S), re.compile("It has left")]
    )
    expect(cards.get_by_role("link", name="View run")).to_have_attribute("href", "https://ci.test/412")
    assert len(model.requests) == 1
