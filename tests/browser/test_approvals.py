import re

import httpx
from playwright.sync_api import expect

from tests.support.providers import Call

REFUND = Call("refund", {"order": "A-1", "cents": 500})
LATER = Call("refund", {"order": "later", "cents": 500})


def told(model):
    return model.requests[-1]["messages"][-1]["content"]


def test_a_call_runs_once_and_only_after_approval(chat, model, site):
    model.play([REFUND, "Refunded."])
    chat.say("Refund A-1")
    expect(chat.approval.locator(".sheet dd")).to_have_text(["A-1", "500", "slow"])
    expect(chat.status).to_have_text("Waiting for approval")
    assert site.effects() == []

    chat.button("Approve").dblclick()

    chat.settles_on("Refunded.")
    expect(chat.approval).to_have_count(0)
    expect(chat.input).to_be_focused()
    assert site.effects() == ["refund A-1 500 slow"]


def test_a_filed_request_shows_its_true_fate_once_it_is_decided_elsewhere(open_chat, model, site):
    model.play([LATER, "I have asked.", "It is declined."])
    chat = open_chat("/team/").sign_in("key-of-ana")
    with chat.page.expect_response("**/interrupts/*") as read:
        chat.say("Refund it")
    chat.settles_on("I have asked.")
    expect(chat.tools).to_contain_text("It waits for someone with the role finance")
    expect(chat.approval).to_have_count(0)

    httpx.post(read.value.url, json={"approved": False}, headers={"Authorization": "Bearer key-of-ben"})

    chat.settles_on("I have asked.", "It is declined.")
    assert (chat.fates(), site.effects()) == (["Declined"], [])


def test_a_filed_request_is_answered_in_the_chat_which_goes_on_meanwhile(chat, model, site):
    large = Call("refund", {"order": "large", "cents": 500})
    model.play([LATER, "I have asked.", "You are welcome.", "It is refunded.", large])
    chat.say("Refund it")
    chat.settles_on("I have asked.")
    expect(chat.approval.locator(".sheet dd")).to_have_text(["later", "500", "slow"])
    chat.say("Thanks")
    chat.settles_on("I have asked.", "You are welcome.")
    assert (chat.fates(), site.effects()) == (["Waiting"], [])

    chat.page.reload()
    with site.holding_tools():
        chat.button("Approve").dblclick()
        expect(chat.tools).to_contain_text("It is under way.")
        assert chat.fates() == ["Running"]

    chat.settles_on("I have asked.", "You are welcome.", "It is refunded.")
    assert (chat.fates(), site.effects()) == (["Done"], ["refund later 500 slow"])
    chat.say("Now the large one")
    expect(chat.approval).to_contain_text("Needs finance or director")


def test_declining_passes_the_feedback_to_the_model(chat, model, site):
    model.play([REFUND, "Understood."])
    chat.say("Refund A-1")

    chat.button("Decline").click()
    chat.page.keyboard.type("Wrong order")
    chat.page.keyboard.press("Enter")

    chat.settles_on("Understood.")
    expect(chat.tools).to_contain_text("Declined")
    assert "Wrong order" in told(model)
    assert site.effects() == []


def test_edited_arguments_are_checked_and_are_what_runs(chat, model, site):
    model.play([REFUND, "Refunded."])
    chat.say("Refund A-1")
    chat.button("Edit").click()
    cents = chat.page.get_by_label("Cents")

    cents.fill("2,50")
    expect(chat.approval.get_by_role("alert")).to_have_text("Cents: Enter a whole number.")
    expect(chat.button("Approve with changes")).to_be_disabled()
    cents.fill("-1")
    expect(chat.approval.get_by_role("alert")).to_contain_text("Cents must be more than 0.")
    expect(chat.button("Approve with changes")).to_be_disabled()
    cents.fill("250")
    chat.page.get_by_label("Speed").select_option(label="fast")
    with site.holding_tools():
        chat.button("Approve with changes").click()
        for _ in range(2):
            expect(chat.tools).to_contain_text(re.compile(r"Running.*as edited.*250.*fast", re.S))
            expect(chat.tools).not_to_contain_text("500")
            chat.page.reload()

    chat.settles_on("Refunded.")
    assert site.effects() == ["refund A-1 250 fast"]
    expect(chat.tools).to_contain_text(re.compile(r"as edited.*250", re.S))


def test_arguments_are_shown_and_sent_back_faithfully(chat, model, site):
    order = "A-\u202e1\u200b\U000e0041" + "\n" * 40 + "and all others"
    model.play([Call("refund", {"order": order, "cents": 12345678901234567891}), "Refunded."])
    chat.say("Refund A-1")

    expect(chat.approval.locator(".unseen:visible")).to_have_text(["U+202E", "U+200B", "U+E0041"])
    expect(chat.approval).to_contain_text("12345678901234567891")
    chat.approval.get_by_text("Show all 41 lines").click()
    assert "and all others" in chat.approval.inner_text()
    chat.button("Edit").click()
    chat.page.get_by_label("Speed").select_option(label="fast")
    chat.button("Approve with changes").click()

    chat.settles_on("Refunded.")
    assert "\n".join(site.effects()) == f"refund {order} 12345678901234567891 fast"


def test_allowing_for_the_thread_stops_the_asking(chat, model, site):
    model.play([REFUND, Call("refund", {"order": "B-2", "cents": 1}), "Both refunded."])
    chat.say("Refund both")

    chat.page.get_by_label("Allow for this conversation").check()
    chat.button("Approve").click()

    chat.settles_on("Both refunded.")
    assert site.effects() == ["refund A-1 500 slow", "refund B-2 1 slow"]


def test_answering_one_of_two_approvals_keeps_what_was_typed_in_the_other(chat, model, site):
    model.play([[REFUND, Call("refund", {"order": "B-2", "cents": 1})], "One refunded."])
    chat.say("Refund both")
    chat.button("Decline").last.click()
    chat.page.keyboard.type("Not this one")

    chat.button("Approve").click()
    expect(chat.tools).to_contain_text("Done")
    expect(chat.status).to_have_text("Waiting for approval")
    chat.button("Decline").click()

    chat.settles_on("One refunded.")
    assert "Not this one" in told(model)
    assert site.effects() == ["refund A-1 500 slow"]


def test_a_card_that_slides_under_the_pointer_takes_no_click_at_first(context, open_chat, model, site):
    context.clock.install()
    model.play([[REFUND, Call("refund", {"order": "B-2", "cents": 1})], "Done."])
    chat = open_chat("/")
    chat.say("Refund both")
    expect(chat.approval).to_have_count(2)
    first = site.get("/interrupts")["items"][0]["id"]
    # The test's own pace must not end the moment.
    chat.page.evaluate(
        "() => { const real = setTimeout; setTimeout = (call, ms) => real(call, ms === 600 ? 6e4 : ms) }"
    )

    site.post(f"/interrupts/{first}", {"approved": False})
    expect(chat.approval).to_have_count(1)
    chat.button("Approve").click(force=True)

    expect(chat.approval).to_have_attribute("aria-busy", "false")
    context.clock.fast_forward(60_000)
    assert site.effects() == []
    chat.button("Approve").click()
    chat.settles_on("Done.")


def test_typing_instead_of_answering_warns_first_and_then_declines_the_call(chat, model, site):
    model.play([REFUND, "Left as it was."])
    chat.say("Refund A-1")
    expect(chat.approval).to_be_visible()

    chat.say("No, stop")
    expect(chat.page.get_by_role("alert").filter(has_text="not an approval")).to_be_visible()
    chat.input.press("Enter")
    expect(chat.input).to_have_value("No, stop")
    assert len(site.get("/interrupts")["items"]) == 1
    chat.button("Decline and send").click()

    chat.settles_on("Left as it was.")
    expect(chat.tools).to_contain_text(re.compile("Declined.*A message was sent in place of an answer", re.S))
    expect(chat.said).to_have_text(["Refund A-1", "No, stop"])
    assert site.effects() == []


def test_a_card_shows_the_reviewers_details_and_terms(chat, model):
    model.play([Call("deploy", {"argv": ["ship", "--note", "it's new"]})])
    chat.say("Deploy")

    expect(chat.page.get_by_role("group", name="Command")).to_have_text("ship --note 'it'\\''s new'")
    expect(chat.approval.locator(".added")).to_have_text("+new")
    expect(chat.approval.locator(".removed")).to_have_text("-old")
    expect(chat.approval).to_contain_text(re.compile(r"This reaches customers.*OPS-7", re.S))
    expect(chat.approval.locator(".terms li")).to_have_text(["Needs release", "Expires in 5 hours"])


def test_an_argument_that_the_diff_shows_is_folded_away_but_can_be_read(chat, model):
    model.play([Call("write_page", {"path": "hours.txt", "content": "Open"})])
    chat.say("Open the shop")

    expect(chat.approval.locator(".added")).to_have_text("+Open")
    expect(chat.approval.locator("dd:visible")).to_have_text(["hours.txt"])
    chat.approval.get_by_text("Arguments").click()
    expect(chat.approval.locator("details dd:visible")).to_have_text(["hours.txt", "Open"])


def test_a_card_says_whom_it_waits_for_as_a_quorum_gathers(open_chat, model, site):
    def sign_in(name, address):
        return open_chat(address).sign_in(f"key-of-{name}")

    model.play([REFUND, "Refunded."])
    ana = sign_in("ana", "/team/")
    expect(ana.button("Where is my order?")).to_be_visible()
    ana.say("Refund A-1")
    terms, waits_for = ana.approval.locator(".terms li"), ["Needs finance", "Needs someone other than ana"]
    expect(terms).to_have_text([*waits_for, "0 of 2 approvals"])
    expect(ana.status).to_have_text("Waiting for finance")
    expect(ana.approval.get_by_role("button")).to_have_count(0)
    expect(ana.button("Stop")).to_be_visible()

    ben = sign_in("ben", ana.page.url)
    ben.button("Approve").click()
    expect(ben.approval).to_contain_text("Waiting for someone else")
    expect(terms).to_have_text([*waits_for, "1 of 2 approvals", "Approved by ben"])
    assert site.effects() == []
    sign_in("cy", ana.page.url).button("Approve").click()

    ana.settles_on("Refunded.")
    assert site.effects() == ["refund A-1 500 slow"]


def test_a_card_shows_why_another_clients_answer_was_not_taken(chat, model, site):
    model.play([REFUND])
    chat.say("Refund A-1")
    expect(chat.approval).to_be_visible()
    [interrupt] = httpx.get(f"{site.url}/threads/{chat.thread}").json()["interrupts"]

    answer = {"interruptId": interrupt["id"], "status": "resolved", "payload": {"approved": "yes"}}
    site.post("/agents/shop", {"threadId": chat.thread, "runId": "r", "messages": [], "resume": [answer]})

    expect(chat.approval.get_by_role("alert")).to_contain_text("The answer is not valid")
    assert chat.approval.inner_text().count("The answer is not valid") == 1


def test_a_question_takes_an_option_or_any_text(chat, model):
    question = Call("ask_user", {"question": "Which size?", "options": ["Small", "Large"]})
    model.play([question, Call("ask_user", {"question": "Which colour?"}), "Ordered."])
    chat.say("Order a shirt")

    expect(chat.status).to_have_text("Waiting for your answer")
    chat.button("Large").click()
    chat.page.get_by_role("textbox", name="Your answer").fill("Teal")
    assert "Large" in told(model)
    chat.page.keyboard.press("Enter")

    chat.settles_on("Ordered.")
    assert "Teal" in told(model)
    expect(chat.page.locator("[part~=question]").first).to_have_text(re.compile(r"Which size.*Large", re.S))
