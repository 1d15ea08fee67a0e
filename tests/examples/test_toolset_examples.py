"""The examples as their READMEs run them, with a mock in the provider's place."""

import json
import runpy
import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from tests.support.browser import chromium
from tests.support.command import said, serving
from tests.support.providers import Call, GatewayMock

EXAMPLES = Path(__file__).parents[2] / "examples"
PATIENCE_MS = 60_000


@contextmanager
def example(folder, script):
    with (
        GatewayMock(script) as model,
        serving("serve", cwd=folder, OPENAI_API_KEY="unused", OPENAI_BASE_URL=model.url) as served,
    ):
        yield served, model


def test_the_site_editor_shows_a_diff_takes_feedback_and_writes_after_approval(tmp_path):
    folder = shutil.copytree(
        EXAMPLES / "site_editor", tmp_path / "editor", ignore=shutil.ignore_patterns("*.db*")
    )
    file = folder / "site/index.html"
    before = file.read_text()
    script = [
        Call("read_file", {"path": "index.html"}),
        Call("edit_file", {"path": "index.html", "old": "We sell bread", "new": "BREAD!!!"}),
        Call("edit_file", {"path": "index.html", "old": "We sell bread", "new": "Warm from the oven"}),
        "The headline is changed.",
    ]
    with example(folder, script) as (served, model), chromium() as browser:
        page = browser.new_page(viewport={"width": 1100, "height": 900})
        page.set_default_timeout(PATIENCE_MS)
        page.goto(served.url)
        diff = page.locator("[part~=approval] .diff")
        page.get_by_role("button", name="Make the headline more inviting").click()
        expect(diff).to_contain_text("<h1>BREAD!!!</h1>", timeout=PATIENCE_MS)
        expect(diff).to_contain_text("<h1>We sell bread</h1>")

        page.get_by_role("button", name="Decline", exact=True).click()
        page.locator("[part~=approval] textarea").fill("Too loud.")
        page.keyboard.press("Enter")
        expect(diff).to_contain_text("<h1>Warm from the oven</h1>", timeout=PATIENCE_MS)
        assert "Too loud." in model.requests[-1]["input"][-1]["output"]
        assert file.read_text() == before
        page.screenshot(path=tmp_path / "second-proposal.png")

        page.get_by_role("button", name="Approve", exact=True).click()
        expect(page.get_by_role("log")).to_contain_text("The headline is changed.", timeout=PATIENCE_MS)
    assert file.read_text() == before.replace("We sell bread", "Warm from the oven")


def test_the_sql_analyst_reads_the_schema_and_answers_from_a_query(tmp_path):
    folder = shutil.copytree(
        EXAMPLES / "sql_analyst", tmp_path / "sql", ignore=shutil.ignore_patterns("*.db*")
    )
    runpy.run_path(folder / "make_database.py")
    sql = """SELECT name, sum(quantity * cents) FROM orders JOIN products ON products.id = product_id
             WHERE status = 'paid' GROUP BY name ORDER BY 2 DESC LIMIT 1"""
    script = [Call("query_database"), Call("query_database", {"sql": sql}), "The desk lamp."]
    with example(folder, script) as (served, model):
        assert said(served.say("t", "Which product brings in the most?")) == "The desk lamp."
    schema, rows = (request["input"][-1]["output"] for request in model.requests[-2:])
    assert "CREATE TABLE orders" in schema
    lamps = sum(n % 4 + 1 for n in range(0, 365, 3) if n % 25)
    assert json.loads(rows)["rows"] == [["Desk lamp", lamps * 4900]]
