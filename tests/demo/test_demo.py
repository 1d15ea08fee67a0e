import re

import pytest

from agui_server.demo import Ledger
from tests.support.command import said, serving
from tests.support.docs import Page, run_program, run_shell
from tests.support.needs import need
from tests.support.process import ROOT


@pytest.fixture
def demo(tmp_path):
    with serving("demo", cwd=tmp_path) as served:
        yield served


@pytest.fixture
def ledger(tmp_path):
    return Ledger(tmp_path / "agui-bank.db")


def test_an_ambiguous_payment_is_asked_about_edited_and_paid_once_across_a_kill(tmp_path, ledger):
    with serving("demo", cwd=tmp_path) as demo:
        assert "rule-based" in demo.process.stdout
        question = demo.say("t", "Pay a bill")
        assert "rule-based" in said(question)
        approval = demo.answer("t", question, answer="Metro Water")
        assert "Pay $31.75 to Metro Water" in approval[-1]["outcome"]["interrupts"][0]["message"]
        assert ledger.balances()["checking"] == 2500

    with serving("demo", cwd=tmp_path) as demo:
        answer = {"approved": True, "editedArgs": {"payee": "Metro Water", "amount": 30}}
        paid = demo.answer("t", approval, **answer)
        demo.answer("t", approval, **answer)
        assert said(paid).startswith("I sent **$30.00** to Metro Water")
        assert {event.get("activityType") for event in paid} >= {"progress", "notification"}
        assert (
            demo.get("/threads/t")["state"]["balances"]
            == ledger.balances()
            == {"checking": 2470, "savings": 8000}
        )


async def test_the_curl_line_in_the_banner_works(demo):
    need("curl")
    assert '"interrupts"' in await run_shell(re.search(r"curl .*", demo.process.stdout)[0])


async def test_the_curl_script_streams_approves_and_declines(demo, ledger):
    need("curl"), need("jq")
    output = await run_program(need("bash"), ROOT / "clients/curl/approve.sh", demo.url)
    assert "I sent **$25.00** to City Power" in output
    assert "You declined, so I sent nothing. Your reason: That is too much." in output
    assert ledger.balances()["checking"] == 2475


async def test_the_quickstarts_requests_pay_the_bill(demo, ledger):
    need("curl"), need("jq")
    blocks = Page("docs/quickstart.md").examples("sh", url=demo.url)
    await run_shell(*(block for block in blocks if "curl" in block))
    assert ledger.balances()["checking"] == 2415.80
