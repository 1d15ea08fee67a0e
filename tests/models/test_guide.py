"""The examples in docs/guides/providers.md."""

import re
from pathlib import Path

import pytest

from agui_server import Agent, ConfigError
from agui_server.config import load
from agui_server.models import build_model, catalog
from agui_server.testing import Harness

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/guides/providers.md").read_text(encoding="utf-8")


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize("example", examples("toml"), ids=range(len(examples("toml"))))
def test_each_configuration_builds_its_models(example, tmp_path, monkeypatch):
    for name in re.findall(r"[A-Z_]+_KEY", PAGE):
        monkeypatch.setenv(name, "a-key")
    (path := tmp_path / "agents.toml").write_text(example)
    assert [build_model(agent) for agent in load(path).agents]


@pytest.mark.parametrize(("model", "key"), re.findall(r"\| `(\w+/\S+)` \| `(\w+_KEY)` \|", PAGE))
def test_each_provider_needs_the_key_that_the_table_names(model, key, monkeypatch):
    with pytest.raises(ConfigError, match=key):
        build_model(Agent("a", model=model))
    monkeypatch.setenv(key, "a-key")
    assert build_model(Agent("a", model=model)).target.key == "a-key"


async def test_the_model_of_your_own_answers():
    (example,) = examples("python")
    exec(example, names := {})
    async with Harness(names["agent"]) as chat:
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
    for name in hosted.findall(PAGE):
        facts = catalog.facts(*name.split("/"))
        assert ("litellm_provider" in facts, facts.get("deprecation_date")) == (True, None), name


def test_every_error_code_is_explained():
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("agui_server/models/*.py"))
    assert set(re.findall(r'"(model_(?!prices)\w+)"', source)) == set(re.findall(r"`(model_\w+)`", PAGE))
