"""The examples in docs/guides/providers.md and output.md."""

import re

import pytest

from agui_server import Agent, ConfigError
from agui_server.config import load
from agui_server.models import build_model, catalog
from agui_server.testing import Harness
from tests.support.docs import Page, run_python
from tests.support.process import ROOT

GUIDE = Page("docs/guides/providers.md")
CONFIGURATIONS = GUIDE.examples("toml")


@pytest.mark.parametrize("example", CONFIGURATIONS, ids=range(len(CONFIGURATIONS)))
def test_each_configuration_builds_its_models(example, tmp_path, monkeypatch):
    for name in re.findall(r"[A-Z_]+_KEY", GUIDE.text):
        monkeypatch.setenv(name, "a-key")
    (path := tmp_path / "agents.toml").write_text(example)
    assert [build_model(agent) for agent in load(path).agents]


@pytest.mark.parametrize(("model", "key"), re.findall(r"\| `(\w+/\S+)` \| `(\w+_KEY)` \|", GUIDE.text))
def test_each_provider_needs_the_key_that_the_table_names(model, key, monkeypatch):
    with pytest.raises(ConfigError, match=key):
        build_model(Agent("a", model=model))
    monkeypatch.setenv(key, "a-key")
    assert build_model(Agent("a", model=model)).target.key == "a-key"


async def test_the_model_of_your_own_answers():
    async with Harness(run_python(GUIDE.example("python")).agent) as chat:
        assert (await chat.send("Hello")).text == "Hello"


def test_the_docs_and_examples_name_only_current_models_and_mostly_one():
    files = [
        ROOT / "README.md",
        *ROOT.glob("docs/**/*.md"),
        *ROOT.glob("examples/*/*.*"),
        *ROOT.glob("*.yaml"),
    ]
    files += [*ROOT.glob("agui_server/**/*.py"), *ROOT.glob("agui_server/**/*.toml")]
    hosted = re.compile(r"\b(?:openai/gpt|anthropic/claude|gemini/gemini|deepseek/deepseek)-[\w.-]*\w")
    elsewhere = {
        name for file in files if file.name != "providers.md" for name in hosted.findall(file.read_text())
    }
    assert elsewhere == {catalog.EXAMPLE}
    for name in hosted.findall(GUIDE.text):
        facts = catalog.facts(*name.split("/"))
        assert ("litellm_provider" in facts, facts.get("deprecation_date")) == (True, None), name


async def test_the_typed_agent_corrects_a_wrong_answer():
    await run_python(Page("docs/guides/output.md").example("python")).test_a_wrong_answer_is_corrected()


@pytest.mark.parametrize("written", ['"invoice.json"', '{ import = "typed_shop:Invoice" }'])
def test_a_configuration_names_its_output_schema_by_a_path_or_an_import(written, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "invoice.json").write_text('{"required": ["payee", "cents"]}')
    (tmp_path / "typed_shop.py").write_text(Page("docs/guides/output.md").example("python"))
    (path := tmp_path / "agents.toml").write_text(
        f'[agents.a]\nmodel = "openai/m"\noutput_schema = {written}'
    )
    (agent,) = load(path).agents
    assert agent.output_rules.schema.json["required"] == ["payee", "cents"]
