"""The chat as a person finds it: by roles and labels."""

from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

WEB = Path(__file__).parents[2] / "clients" / "web"


class Chat:
    def __init__(self, page):
        self.page = page
        self.input = page.get_by_role("textbox", name="Message", exact=True)
        self.log = page.get_by_role("log")
        self.status = page.locator("[part=status]")
        self.said = page.locator("[part=user-message]")
        self.answers = page.locator(".turn > .prose")
        self.approval = page.locator("[part~=approval]")
        self.tools = page.locator("[part~=tool]")
        self.threads = page.get_by_role("navigation", name="Conversations")

    @property
    def thread(self):
        return parse_qs(urlsplit(self.page.url).query)["thread"][0]

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def say(self, text):
        self.input.fill(text)
        self.input.press("Enter")

    def pick(self, file, button="Attach files"):
        with self.page.expect_file_chooser() as chooser:
            self.button(button).click()
        chooser.value.set_files(file)

    def sign_in(self, key):
        self.page.get_by_label("Access key").fill(key)
        self.button("Continue").click()
        return self

    def fates(self):
        """What the screen says of each call. An open card counts as waiting, and an answered question as done."""
        cards = self.log.locator(".tool-status, [part~=approval] > .card-head .eyebrow, [part~=question]")
        words = """(cards) => cards.map((card) =>
            card.matches("[part~=question]") ? (card.querySelector("input, textarea") ? "Waiting" : "Done")
                : card.textContent)"""
        meanings = {"Approval needed": "Waiting", "This may or may not have run": "May have run"}
        return [meanings.get(each, each) for each in cards.evaluate_all(words)]

    def settles_on(self, *answers):
        expect(self.answers).to_have_text(list(answers))
        expect(self.status).to_have_text("Ready")

    def accessibility_faults(self):
        self.page.evaluate((WEB / "node_modules" / "axe-core" / "axe.min.js").read_text())
        found = self.page.evaluate("axe.run({preload: false}).then((result) => result.violations)")
        return [
            (fault["id"], fault["nodes"][0]["html"], fault["nodes"][0]["failureSummary"]) for fault in found
        ]
