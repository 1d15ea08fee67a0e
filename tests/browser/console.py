"""The console as an operator finds it."""

import re

from playwright.sync_api import expect

from tests.browser.chat import Chat


class Console(Chat):
    def __init__(self, page):
        super().__init__(page)
        self.graph = page.get_by_role("group", name="Task graph")
        self.nodes = self.graph.get_by_role("button")
        self.inspector = page.get_by_role("region", name="Task", exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name)

    def node(self, name):
        return self.graph.get_by_role("button", name=re.compile(rf"^{name} "))

    def launch(self, objective):
        self.page.get_by_role("textbox", name="Objective").fill(objective)
        self.button("Launch").click()

    def inspect(self, name, status):
        expect(self.node(name)).to_contain_text(status)
        self.node(name).click()
        expect(self.inspector.get_by_role("heading", name=name)).to_be_visible()

    def direct(self, label, text):
        self.button(label).click()
        self.page.get_by_role("form", name=label).get_by_role("textbox").fill(text)
        self.page.keyboard.press("Enter")

    def command(self, text):
        self.page.keyboard.press("Control+k")
        self.page.get_by_role("combobox", name="Command").fill(text)
        self.page.keyboard.press("Enter")


class Inbox(Console):
    def __init__(self, page):
        super().__init__(page)
        self.rows = page.get_by_role("region", name="Requests").get_by_role("link")
        self.chosen = page.get_by_role("region", name="Chosen request")
        self.outcome = page.get_by_role("status", name="Outcome")
        self.reason = page.get_by_label("Tell the agent why")
        self.search = page.get_by_label("Search the inbox")

    def fates(self):
        """What the rows say of their calls. An open one has no label."""
        return self.rows.evaluate_all(
            "rows => rows.map((row) => row.querySelector('.pill')?.textContent ?? 'Waiting')"
        )

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)


def poll_quickly(context):
    """Makes the console ask for news several times a second, so that a test does not wait for its timer."""
    context.add_init_script(
        "{ const usual = setInterval; window.setInterval = (run, ms) => usual(run, ms === 3000 ? 400 : ms); }"
    )
