"""What was typed, attached or said stays within reach, and what the screen says stays true."""

import re

from playwright.sync_api import expect

from tests.support.browser import wait_until
from tests.support.providers import Call, Hold, Refuse

REFUND = Call("refund", {"order": "A-1", "cents": 500})


def test_later_turns_can_be_reached_after_a_regeneration_that_says_nothing(chat, model):
    model.play(["One.", "Two.", Refuse(401, "Bad key")])
    chat.say("First")
    chat.settles_on("One.")
    chat.say("Second")
    chat.settles_on("One.", "Two.")

    chat.button("Regenerate").first.click()
    expect(chat.button("Try again")).to_be_visible()
    chat.page.reload()
    chat.button("Previous version").click()

    chat.settles_on("One.", "Two.")


def test_the_list_follows_a_conversation_that_was_left(chat, model):
    model.play([[hold := Hold(), REFUND]])
    chat.say("Refund A-1")
    chat.button("New chat").click()
    left = chat.threads.get_by_role("listitem").filter(has_text="Refund A-1")

    expect(left.get_by_role("img", name="Running")).to_be_visible()
    hold.release()
    expect(left.get_by_role("img", name="Waiting")).to_be_visible()


def test_a_message_queued_before_an_approval_outlives_a_reload_and_leaves_the_approval_open(
    chat, model, site
):
    model.play([[hold := Hold(), REFUND], "Refunded."])
    chat.say("Refund A-1")
    assert hold.reached.wait(30)
    chat.say("thanks")
    expect(chat.log).to_contain_text("Waiting for its turn")

    chat.page.reload()
    expect(chat.said).to_have_text(["Refund A-1", "thanks"])
    hold.release()
    expect(chat.status).to_have_text("Waiting for approval")
    chat.button("Approve").click()

    chat.settles_on("Refunded.")
    expect(chat.said).to_have_text(["Refund A-1", "thanks"])
    assert site.effects() == ["refund A-1 500 slow"]


def test_a_first_message_sent_offline_is_listed_and_the_outage_is_forgotten(chat, context, model):
    model.play(["Hello."])
    context.set_offline(True)
    chat.say("Are you there?")
    chat.button("New chat").click()
    unsent = chat.threads.get_by_role("button", name=re.compile("^Are you there.*Not sent"))
    unsent.click()
    expect(chat.log).to_contain_text("The server cannot be reached.")

    context.set_offline(False)
    expect(chat.page.get_by_text("cannot be reached")).to_have_count(0)
    # The first attempt may still be trying, and get through by itself.
    chat.log.get_by_role("button", name="Try again").evaluate_all("(found) => found[0]?.click()")

    chat.settles_on("Hello.")
    expect(chat.said).to_have_text(["Are you there?"])
    expect(chat.threads.get_by_role("listitem")).to_have_text(["Are you there?"])


def test_a_hosts_shortcuts_get_no_key_that_is_typed_into_the_chat(open_host, site):
    script = """window.heard = [];
        for (const type of ["keydown", "keypress", "keyup"]) addEventListener(type, (event) => {
            heard.push(event.key);
            if (event.key === "/") event.preventDefault();
        });"""
    chat = open_host(f'<agui-chat server="{site.url}"></agui-chat>', script)

    chat.input.press_sequentially("1/2")
    expect(chat.input).to_have_value("1/2")
    assert chat.page.evaluate("heard") == []
    chat.input.press("Control+k")
    assert "k" in chat.page.evaluate("heard")


def test_a_suggestion_takes_the_file_along_and_a_rename_leaves_the_focus_alone(chat, model):
    model.play(["Read."])
    chat.pick({"name": "order.txt", "mimeType": "text/plain", "buffer": b"Order A-1"})
    chat.button("Where is my order?").click()
    chat.settles_on("Read.")
    expect(chat.log).to_contain_text("order.txt")

    chat.threads.get_by_role("listitem").hover()
    chat.button("Rename Where is my order?").click()
    chat.page.get_by_label("Title").fill("My order")
    chat.input.click()
    expect(chat.threads.get_by_role("listitem")).to_have_text(["My order"])
    expect(chat.input).to_be_focused()


def test_a_slow_refusal_from_before_signing_in_does_not_sign_the_reader_out(context, open_chat):
    # After a refused request, the page asks whether guests are taken before it shows the dialog.
    held = []
    context.route("**/guests", lambda route: held.append(route))
    chat = open_chat("/team/")
    dialog = chat.page.get_by_role("dialog")

    def answer_one():
        with chat.page.expect_response("**/guests") as answer:
            held.pop(0).continue_()
        answer.value.finished()
        chat.page.evaluate("fetch('assets/icon.svg').then(() => {})")

    wait_until(lambda: dialog.count() or (held and answer_one()))
    chat.sign_in("key-of-ana")
    expect(chat.button("Where is my order?")).to_be_visible()
    while held:
        answer_one()

    assert dialog.count() == 0
