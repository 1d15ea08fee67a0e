"""A tab with one of the React examples, as a user works it."""

from playwright.sync_api import expect

from tests.examples.bank import KEYS
from tests.support.fates import agrees


class Screen:
    def __init__(self, page, bank):
        self.page, self._bank = page, bank
        self.chat, self.dialog = page.get_by_role("main"), page.get_by_role("dialog")
        self.threads = page.get_by_role("navigation")
        self.composer = page.locator("main textarea:not(dialog *)").first
        self.approval = page.get_by_role("region", name="Approval")
        self.unsent = page.get_by_role("region", name="Unsent message")
        self.alert = self.chat.get_by_role("alert")
        self._send = page.get_by_test_id("copilot-send-button").or_(self.button("Send"))
        self.stop = page.get_by_test_id("copilot-send-button").or_(self.button("Stop"))

    @property
    def thread(self):
        return self.page.url.partition("#thread=")[2]

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def sign_in(self, who="ana"):
        self.dialog.get_by_label("Key or token").fill(KEYS.get(who, who))
        self.button("Sign in").click()
        return self

    def settle(self):
        expect(self.composer).to_be_visible()
        expect(self.page.locator(".footer")).to_have_attribute("aria-busy", "false")

    def say(self, text):
        self.settle()
        self.composer.fill(text)
        self._send.click()
        expect(self.composer).to_have_value("")

    def attach(self, name, media_type, data):
        self.settle()
        with self.page.expect_response("**/attachments?links=true") as uploaded:
            file = {"name": name, "mimeType": media_type, "buffer": data}
            if self.button("Attach").count():
                with self.page.expect_file_chooser() as chooser:
                    self.button("Attach").click()
                chooser.value.set_files(file)
            else:
                self.page.locator("input[type=file]").set_input_files(file)
        uploaded.value.finished()
        self.has_attached()

    def has_attached(self):
        expect(self.page.get_by_role("button", name="Remove")).to_be_visible()

    def revise(self, action):
        """Press the last Edit or Regenerate."""
        self.settle()
        self.chat.get_by_role("button", name=action).last.click()

    def shows(self, text):
        expect(self.chat).to_contain_text(text)

    def shows_pictures(self, *widths):
        loaded = (
            "widths => String([...document.querySelectorAll('main img')].map(i => i.naturalWidth)) == widths"
        )
        self.page.wait_for_function(loaded, arg=list(widths))

    def agrees(self, *fates, tool="pay", spent):
        """The screen, the server's ledger and the bank's books all tell the same of the tool's calls."""
        calls = self.page.locator(".call:not(dialog *) summary")

        def read():
            name = f"{tool.capitalize().replace('_', ' ')} "
            return [line.removeprefix(name) for line in calls.all_text_contents() if line.startswith(name)]

        agrees(read, self._bank.database, self.thread, tool, expected=list(fates))
        assert self._bank.spent == spent
