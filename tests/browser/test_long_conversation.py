"""One long visit to the demo's bank, with one mishap after another. The screen agrees with the ledger throughout."""

import pytest
from playwright.sync_api import expect

from agui_server.demo import Ledger
from tests.support.fates import agrees
from tests.support.pdfs import invoice
from tests.support.process import Blocking, ServerProcess


class Visit:
    def __init__(self, folder):
        self.folder, self.database = folder, f"sqlite:///{folder}/agui.db"
        self.accept("first-key")
        self.server = Blocking(
            ServerProcess("tests.browser.bank:app", database=self.database, env={"BANK": str(folder)})
        )
        self.tabs, self.settled, self.spent = [], [], 0

    def accept(self, key):
        (self.folder / "key").write_text(key)

    def shows(self, *ended, then=(), spent=0, reload=True):
        """The calls that have `ended` since the last step, `then` those still open: in each tab, and after a reload."""
        self.settled += ended
        self.spent += spent
        for tab in self.tabs:
            agrees(tab.fates, self.database, expected=[*self.settled, *then])
        if reload:
            self.tabs[0].page.reload()
            agrees(self.tabs[0].fates, self.database, expected=[*self.settled, *then])
        assert Ledger(self.folder / "bank.db").balances()["checking"] == pytest.approx(2500 - self.spent)


def test_the_screen_agrees_with_the_ledger_through_a_long_and_troubled_visit(open_chat, tmp_path):
    visit = Visit(tmp_path)
    with visit.server as server:
        # A refused sign-in at load.
        chat = open_chat(server.url).sign_in("wrong-key")
        expect(chat.page.get_by_role("dialog")).to_contain_text("did not accept")
        chat.sign_in("first-key")
        visit.tabs = [chat]
        chat.button("What is my balance?").click()
        visit.shows("Done")

        # A look-up and a question before an approval, which a second tab gives.
        chat.say("Pay a bill")
        visit.shows("Done", then=["Waiting"])
        chat.button("City Power").click()
        visit.shows("Done", then=["Waiting"])
        expect(chat.approval.locator("dd")).to_have_text(["City Power", "$84.20", "checking"])
        other = open_chat(chat.page.url).sign_in("first-key")
        visit.tabs.append(other)
        other.button("Approve").click()
        visit.shows("Done", spent=84.20)
        expect(chat.tools.last.locator("summary")).to_contain_text("$84.20")

        # A refused sign-in at Approve.
        chat.say("Pay my water bill")
        visit.shows("Done", then=["Waiting"])
        visit.accept("second-key")
        chat.button("Approve").click()
        chat.sign_in("second-key")
        other.page.reload()
        other.sign_in("second-key")
        visit.shows(then=["Waiting"])

        # The server is down at Approve.
        with server.down():
            chat.button("Approve").click()
            expect(chat.approval.get_by_role("alert")).to_contain_text("cannot be reached")
            visit.shows(then=["Waiting"], reload=False)
        expect(chat.approval.get_by_role("alert")).to_contain_text("did not get through")
        expect(chat.page.get_by_text("cannot be reached")).to_have_count(0)
        visit.shows(then=["Waiting"], reload=False)

        # The model fails after the payment.
        (tmp_path / "model-down").touch()
        chat.button("Approve").click()
        visit.shows("Done", spent=31.75)
        expect(chat.log).to_contain_text("The model is down.")
        (tmp_path / "model-down").unlink()
        other.button("Try again").click()
        expect(chat.answers.last).to_contain_text("I sent $31.75")
        visit.shows(reload=False)

        # A payment that the bank refuses, and one that "yes" does not approve.
        chat.say("Pay $9000 to Fibernet")
        chat.button("Approve").click()
        visit.shows("Done", "Failed")
        expect(chat.tools.last.locator(".tool-why")).to_contain_text("Insufficient funds")
        other.say("Pay my internet bill")
        visit.shows("Done", then=["Waiting"], reload=False)
        chat.say("yes")
        visit.shows(then=["Waiting"], reload=False)
        chat.button("Decline and send").click()
        visit.shows("Declined")

        # An invoice, paid in two parts.
        chat.pick({"name": "may.pdf", "mimeType": "application/pdf", "buffer": invoice()})
        chat.say("Pay this invoice")
        visit.shows(then=["Waiting"])
        expect(chat.approval.locator("dd")).to_have_text(
            ["may.pdf", "Northwind Supplies", "$216.40", "checking"]
        )
        chat.button("Edit").click()
        chat.page.get_by_label("Amount").fill(".505")
        expect(chat.approval.get_by_role("alert")).to_contain_text(
            "Amount: an amount has at most two decimals."
        )
        chat.page.get_by_label("Amount").fill(".5")
        expect(chat.approval.get_by_role("cell", name="$0.50")).to_be_visible()
        for hidden in ("att_", "The file's id", "US dollars"):
            assert hidden not in chat.approval.inner_text()
        chat.button("Approve with changes").click()
        visit.shows("Done", spent=0.5)
        other.say("Pay the rest")
        expect(chat.approval).to_contain_text("Pay $215.90")
        chat.button("Approve").click()
        visit.shows("Done", spent=215.90)
        assert "att_" not in chat.log.text_content()
