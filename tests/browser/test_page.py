"""The page at `/`: its threads, its address and its sign-in."""

import httpx
from playwright.sync_api import expect

from tests.support.browser import intercept


def test_threads_can_be_made_switched_searched_renamed_and_deleted(chat, model, site):
    def entry(title):
        return chat.threads.get_by_role("button", name=title, exact=True)

    model.play(["About quinces.", "About medlars."])
    chat.say("Quince")
    chat.settles_on("About quinces.")
    chat.button("New chat").click()
    chat.say("Medlar")
    chat.settles_on("About medlars.")
    expect(entry("Medlar")).to_have_attribute("aria-current", "true")

    entry("Quince").click()
    chat.settles_on("About quinces.")
    chat.page.go_back()
    chat.settles_on("About medlars.")

    chat.page.get_by_role("searchbox").fill("medlars")
    expect(chat.threads.get_by_role("listitem")).to_have_text(["Medlar"])
    entry("Medlar").hover()
    chat.button("Rename Medlar").click()
    chat.page.keyboard.type("Odd fruit\n")
    expect(entry("Odd fruit")).to_be_focused()
    address = f"{site.url}/threads/{chat.thread}"
    assert httpx.get(address).json()["title"] == "Odd fruit"

    chat.button("Delete Odd fruit").click()
    chat.button("Delete").click()
    expect(chat.page.get_by_role("heading", name="How can I help?")).to_be_visible()
    expect(entry("Odd fruit")).to_have_count(0)
    assert httpx.get(address).status_code == 404
    assert "thread=" not in chat.page.url


def test_a_thread_deleted_elsewhere_gives_way_to_a_new_chat(chat, model, site):
    model.play(["Hello."])
    chat.say("Soon gone")
    chat.settles_on("Hello.")
    expect(chat.button("Soon gone")).to_be_visible()

    httpx.delete(f"{site.url}/threads/{chat.thread}").raise_for_status()

    expect(chat.page.get_by_role("heading", name="How can I help?")).to_be_visible()
    expect(chat.button("Soon gone")).to_have_count(0)


def test_a_message_that_is_sent_before_the_agents_are_known_goes_to_the_first(open_chat, context, model):
    model.play(["Hello."])
    held = []
    context.route("**/agents", lambda route: route.fallback() if held else held.append(route))
    chat = open_chat("/")
    chat.say("Hi")
    chat.settles_on("Hello.")
    expect(chat.page.get_by_role("combobox", name="Agent")).to_have_value("shop")


def test_the_picked_agent_answers_and_stays_with_its_thread(chat, model):
    model.play(["Page 4.", "Page 5."])
    picker = chat.page.get_by_role("combobox", name="Agent")
    picker.select_option("manual")
    chat.say("Which page?")
    chat.settles_on("Page 4.")

    # The message must find its agent even if it is sent before the page has learnt about the thread.
    intercept(chat.page, "**/branches", lambda route: route.abort())
    chat.page.reload()
    expect(picker).to_be_visible()
    chat.say("And then?")
    chat.settles_on("Page 4.", "Page 5.")

    chat.page.unroute("**/branches")
    chat.page.reload()
    expect(picker).to_have_value("manual")
    assert all("You explain the manual." in request["messages"][0]["content"] for request in model.requests)


def test_under_a_prefix_the_page_asks_for_a_key_and_keeps_it_out_of_addresses(open_chat, model, context):
    addresses = []
    context.on("request", lambda request: addresses.append(request.url))
    model.play(["Welcome."])
    chat = open_chat("/team/")
    key = chat.page.get_by_label("Access key")

    key.fill("wrong")
    key.press("Enter")
    expect(chat.page.get_by_text("The server did not accept that key.")).to_be_visible()
    assert chat.accessibility_faults() == []
    key.fill("key-of-ana")
    key.press("Enter")
    expect(chat.button("Where is my order?")).to_be_visible()
    chat.say("Hi")
    chat.settles_on("Welcome.")
    chat.page.reload()
    chat.settles_on("Welcome.")

    assert all("/team/" in address and "key-of" not in address for address in addresses)
    assert "key-of" not in chat.page.evaluate("JSON.stringify(localStorage) + document.cookie")
    chat.button("Sign out").click()
    expect(key).to_be_visible()
