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
