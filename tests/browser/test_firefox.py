"""The chat's main flow in Firefox, with the real demo."""

from agui_server.demo import Ledger
from tests.support.command import serving
from tests.support.fates import agrees
from tests.support.firefox import ENTER, firefox


def test_a_payment_is_edited_approved_and_still_there_after_a_reload(web_tools, tmp_path):
    with serving("demo", cwd=tmp_path) as demo, firefox() as tab:

        def shows(*fates):
            agrees(lambda: tab.texts(".tool-status"), f"sqlite:///{tmp_path}/agui.db", expected=list(fates))

        tab.open(demo.url)
        tab.click(".suggestion", "Pay my electricity bill")
        tab.see("[part~=approval]", "$84.20")
        tab.reload()
        tab.click("[part~=approval] button", "Edit")
        tab.type("[part~=approval] input[inputmode]", "5")
        tab.see("[part=preview]", "$84.25")
        tab.click("[part~=approval] button", "Approve with changes")
        tab.see(".prose", "I sent $84.25")
        shows("Done", "Done")

        tab.type(".composer textarea", f"Move $200 to savings{ENTER}")
        tab.click("[part~=approval] button", "Decline")
        tab.type("[part~=approval] textarea", f"Not now{ENTER}")
        tab.see(".prose", "I sent nothing")
        tab.reload()
        shows("Done", "Done", "Declined")
    assert Ledger(tmp_path / "agui-bank.db").balances()["checking"] == 2500 - 84.25
