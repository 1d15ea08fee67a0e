"""assistant-ui's own approvals, on a page that has none of the example's code."""

import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from agui_server.demo.review import OBJECTIVE
from tests.examples.bank import KEYS

# The first run installs the example's packages.
pytestmark = pytest.mark.timeout(900)


@pytest.fixture
def page(build, host, tmp_path):
    example, site = build("assistant-ui"), tmp_path / "site"
    bundle = ["--bundle", "--format=esm", "--jsx=automatic", "--loader=tsx", f"--outfile={site}/main.js"]
    source = Path(__file__).with_name("stock.tsx").read_bytes()
    subprocess.run([example / "node_modules/.bin/esbuild", *bundle], input=source, cwd=example, check=True)
    shutil.copy(example / "src/index.html", site)
    page = host(site)()
    page.goto(f"{page.url}?signed-in#{KEYS['ana']}")
    return page


def test_an_approval_after_a_look_up_pays_and_nothing_is_shown_twice(page, bank):
    # Only the first turn has text before its look-up.
    for turn, payee in enumerate(("Fibernet", "City Power", "Metro Water"), 1):
        page.get_by_role("textbox").fill(f"Pay $1 to {payee}")
        page.get_by_role("button", name="Send").click()
        page.get_by_role("button", name=f"Approve {payee}").click()
        expect(page.get_by_text(f"to {payee} (reference")).to_be_visible()
        expect(page.get_by_role("listitem")).to_have_text(["list_payees", "pay"] * turn)
        assert bank.spent == turn
    expect(page.get_by_text("rule-based stand-in")).to_have_count(1)


def test_specialists_interrupts_can_be_answered(page, bank):
    # After the first turn, the supervisor says nothing before it delegates.
    page.get_by_role("textbox").fill("Hello")
    page.get_by_role("button", name="Send").click()
    expect(page.get_by_text("Hello! I can")).to_be_visible()
    page.get_by_role("textbox").fill(OBJECTIVE)
    page.get_by_role("button", name="Send").click()
    page.get_by_role("button", name="Answer 1").click()
    page.get_by_role("button", name="Answer 3").click()
    expect(page.get_by_text("I have reviewed your bills.")).to_be_visible()
    assert bank.spent == 174.95
