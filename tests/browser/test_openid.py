"""The pages with an OpenID Connect provider."""

import httpx
from playwright.sync_api import expect

from tests.browser.console import Inbox
from tests.support.openid import Provider
from tests.support.process import Blocking, ServerProcess


def test_a_link_to_an_approval_outlasts_the_sign_in_and_a_sign_out_ends_it(open_chat, tmp_path):
    process = ServerProcess("tests.browser.branch:with_openid", database=f"sqlite:///{tmp_path}/agui.db")
    with Provider() as provider:
        provider.callback = f"{process.url}/auth/callback"
        process.env |= {
            "BRANCH_FOLDER": str(tmp_path),
            "BRANCH_ISSUER": provider.url,
            "BRANCH_URL": process.url,
        }
        with Blocking(process) as branch:
            chat = open_chat(branch.url)
            page, enter = chat.page, chat.page.get_by_role("link", name="Continue with localhost")
            expect(enter).to_be_visible()
            expect(page.get_by_label("Access key")).to_have_count(0)
            enter.click()
            chat.say("Pay $20 to Fibernet")
            expect(page.get_by_text("finance").first).to_be_visible()
            cookies = {each["name"]: each["value"] for each in page.context.cookies(branch.url)}
            (asked,) = httpx.get(f"{branch.url}/interrupts?all=true", cookies=cookies).json()["items"]

            other = page.context.new_page()
            other.goto(page.url)
            expect(other.get_by_text("Fibernet").first).to_be_visible()
            chat.button("Sign out").click()
            for tab in (page, other):
                expect(tab.get_by_role("link", name="Continue with localhost")).to_be_visible()
                expect(tab.get_by_text("Fibernet")).to_have_count(0)
            other.close()

            provider.person = {"sub": "fay", "roles": ["finance"]}
            page.goto(asked["url"])
            enter.click()
            fay = Inbox(page)
            expect(fay.chosen).to_contain_text("$20.00")
            assert page.url == asked["url"]
            fay.button("Approve").click()
            expect(fay.outcome).to_contain_text("You approved")
            fay.button("Sign out").click()
            expect(enter).to_be_visible()
            assert len(provider.signed_out) == 2
