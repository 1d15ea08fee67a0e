"""Guests and tokens, in the element and on the page."""

import time

import jwt
import pytest
from playwright.sync_api import expect


@pytest.fixture
def open_guest(open_host, site):
    def open_page(script=""):
        chat = open_host(f'<agui-chat guest server="{site.url}/open"></agui-chat>', script)
        expect(chat.button("Where is my order?")).to_be_visible()
        return chat

    return open_page


def alter_pass(chat, change):
    """Change it as the page is left, since a page that is still open would act on it too."""
    chat.page.evaluate(
        """(change) => void addEventListener("pagehide", () => {
            const key = Object.keys(localStorage).find((key) => key.startsWith("agui:guest:"));
            localStorage[key] = JSON.stringify({ ...JSON.parse(localStorage[key]), ...change });
        })""",
        change,
    )


def test_a_guest_keeps_their_threads_through_a_renewal_and_starts_anew_when_refused(
    open_guest, model, context
):
    made = []
    context.on("request", lambda request: request.url.endswith("/guests") and made.append(request))
    model.play(["Hello.", "Welcome."])
    chat = open_guest()
    chat.say("Hi")
    chat.settles_on("Hello.")

    alter_pass(chat, {"renewAt": 0})
    chat.page.reload()
    chat.settles_on("Hello.")
    assert ["authorization" in request.headers for request in made] == [False, True]

    alter_pass(chat, {"token": "run-out"})
    chat.page.reload()
    expect(chat.button("Where is my order?")).to_be_visible()
    chat.say("Hi again")
    chat.settles_on("Welcome.")
    expect(chat.threads.get_by_role("listitem")).to_have_text(["Hi again"])


def test_the_hosts_token_outranks_the_guest_and_the_next_user_starts_anew(open_guest, model, site):
    claims = {"iss": "shop", "aud": "chat", "sub": "ana", "exp": time.time() + 600}
    model.play(["Hello.", "Hello, Ben."])
    chat = open_guest(f'chat.headers = {{ Authorization: "Bearer {jwt.encode(claims, site.secret)}" }}')

    # Guests have only one agent, and so nothing to pick.
    chat.page.get_by_role("combobox", name="Agent").select_option("manual")
    chat.say("Hi")

    chat.settles_on("Hello.")
    assert "agui:guest" not in chat.page.evaluate("JSON.stringify(localStorage)")

    first = chat.page.locator("agui-chat").evaluate("chat => chat.thread")
    chat.page.locator("agui-chat").evaluate("chat => chat.newThread()")
    expect(chat.page.locator("[part=welcome]")).to_be_visible()
    chat.page.locator("textarea").fill("Ana's secret")
    chat.page.locator("agui-chat").evaluate("(chat, id) => chat.choose(id)", first)
    chat.settles_on("Hello.")

    headers = {"Authorization": f"Bearer {jwt.encode(claims | {'sub': 'ben'}, site.secret)}"}
    chat.page.locator("agui-chat").evaluate("(chat, headers) => { chat.headers = headers }", headers)
    expect(chat.page.locator("[part=welcome]")).to_be_visible()
    expect(chat.page.locator("textarea")).to_have_value("")
    chat.say("Hi")
    chat.settles_on("Hello, Ben.")
    assert "secret" not in chat.page.evaluate("JSON.stringify(sessionStorage)")


def test_a_server_without_guests_says_so(open_host, site):
    chat = open_host(f'<agui-chat guest server="{site.url}/team"></agui-chat>')
    expect(chat.status).to_have_text("No access")
    expect(chat.page.locator(".dock .notice")).to_contain_text("guest", ignore_case=True)


def test_the_page_offers_to_go_on_as_a_guest_and_remembers_it(open_chat, model):
    model.play(["Hello."])
    chat = open_chat("/open/")
    chat.button("Continue as a guest").click()
    expect(chat.button("Where is my order?")).to_be_visible()
    chat.say("Hi")
    chat.settles_on("Hello.")

    later = open_chat(chat.page.url)

    later.settles_on("Hello.")
    expect(later.button("Sign in")).to_be_visible()
