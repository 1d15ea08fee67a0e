"""A backup is restored under an open chat, with the real commands and processes."""

from playwright.sync_api import expect

from agui_server.demo import Ledger
from tests.support.command import run_command, serving


def test_a_payment_from_a_backup_is_asked_about_again_and_the_card_says_why(open_chat, web_tools, tmp_path):
    with serving("demo", cwd=tmp_path) as demo:
        chat = open_chat(demo.url)
        chat.button("Pay my electricity bill").click()
        expect(chat.approval).to_contain_text("$84.20")
        run_command("backup", "copy.db", cwd=tmp_path).check_returncode()
        chat.button("Approve").click()
        expect(chat.answers.last).to_contain_text("$84.20")
        paid_once = Ledger(tmp_path / "agui-bank.db").balances()

        with demo.down():
            for name in ("agui.db-wal", "agui.db-shm"):
                (tmp_path / name).unlink(missing_ok=True)
            (tmp_path / "copy.db").replace(tmp_path / "agui.db")

        expect(chat.approval).to_contain_text("The database was restored on")
        expect(chat.approval).to_contain_text("may already have run")
        assert chat.approval.inner_text().count("restored") == 1
        assert Ledger(tmp_path / "agui-bank.db").balances() == paid_once
        chat.page.goto("about:blank")
