"""The README and the Python reference. Each guide's examples are run beside the tests of its feature."""

import inspect
import re
from dataclasses import fields
from pathlib import Path

import pytest

import agui_server
from agui_server import testing
from agui_server.testing import Harness, ScriptedModel, call
from tests.support.docs import Page, run_python

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("[ce]*/*/README.md")])
README, PYTHON = Page("README.md"), Page("docs/reference/python.md")


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.fixture
def run_examples(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    return lambda page: run_python(*page.examples("python"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_architecture_names_every_package():
    text = Page("docs/architecture.md").text
    packages = [path.parent for path in ROOT.glob("agui_server/*/**/__init__.py")]
    assert [each for each in packages if not re.search(rf"[`/]{each.name}/", text)] == []


def test_the_readme_lists_every_page():
    pages = [page.relative_to(ROOT).as_posix() for page in ROOT.glob("docs/**/*.md")]
    assert [page for page in pages if f"({page})" not in README.text] == []


async def test_the_readmes_agent_asks_and_then_refunds(run_examples):
    agent = run_examples(README).app.agents["support"]
    model = ScriptedModel(call("refund", order_id="A1", cents=5), "Done.")
    async with Harness(agent, model=model) as chat:
        assert (await chat.send("Refund A1")).outcome == "interrupt"
        assert (await chat.approve()).results == ["Refunded 5 cents of order A1."]


async def test_the_python_references_test_passes(run_examples):
    await run_examples(PYTHON).test_a_refund_waits_for_approval()


def test_every_public_name_is_in_the_reference():
    reference = PYTHON.text + Page("docs/reference/configuration.md").text
    names = [
        *agui_server.__all__,
        *testing.__all__,
        *inspect.signature(agui_server.Server).parameters,
        *(field.name for record in (agui_server.Agent, agui_server.Limits) for field in fields(record)),
    ]
    assert [name for name in names if not re.search(rf"[`@(]{name}\b", reference)] == []


def test_the_errors_page_lists_exactly_the_servers_codes():
    given = r'(?:\bcode ?= ?|\bCODE = |Fail\(\s*|error_frame\(|return (?="model_))"([a-z_]+)"'
    sources = [path.read_text(encoding="utf-8") for path in ROOT.glob("agui_server/**/*.py")]
    codes = {code for source in sources for code in re.findall(given, source)}
    # The pattern misses a code that Starlette words, and the second of two that a condition chooses between.
    codes |= {"method_not_allowed", "model_timeout"}
    cells = re.findall(r"(?m)^\| (`.*?) \|", Page("docs/reference/errors.md").text)
    assert set(re.findall(r"`(\w+)`", " ".join(cells))) - {"code"} == codes


async def test_the_sample_test_for_contributors_passes(serve, pay, paid):
    imports = "from agui_server.testing import ScriptedModel, call"
    sample = run_python(imports, Page("CONTRIBUTING.md").example("python"))
    await sample.test_a_declined_call_does_not_run(serve, pay, paid)
