"""Threads that version 0.1.0 left at an open approval go on, directly and through LiteLLM.

`stored/0.1.0.sql` is the database that it wrote, with a thread and an agent named after each format.
`stored/0.1.0.json` holds the requests that it sent, which the stand-ins answered with `TURNS`.
"""

import json
from hashlib import blake2b
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from agui_server import Agent
from tests.providers.dialects import DIALECTS, FORMATS, KEY_NAME, only, signature, signed_call, signed_in
from tests.providers.shop import tools
from tests.support.providers import Call, Think
from tests.upgrade.test_upgrade import restore

STORED = Path(__file__).with_name("stored")
RECORDED = json.loads((STORED / "0.1.0.json").read_bytes())
TURNS = [
    [Think("About first.", signature("first")), Call("balance", {}, "call_first", signature("first"))],
    [
        Think("About second.", signature("second")),
        "Paying.",
        Call("pay", {"cents": 5}, "call_second", signature("second")),
    ],
]


def issuer(model, url):
    """How 0.1.0 named the model and address that signed an answer."""
    return blake2b(json.dumps([model, urlsplit(url).netloc]).encode(), digest_size=12).hexdigest()


@pytest.fixture
def database(tmp_path):
    return f"sqlite:///{tmp_path}/agui.db"


@pytest.fixture
async def go_on(dialect, provider, database, serve, paid):
    """A function that restores the thread as if this stand-in had signed it, and finishes it on the given model."""
    recorded = RECORDED[dialect.name]
    for turn, request in zip(TURNS, recorded["requests"], strict=True):
        list(provider.stream(turn, request))
    statements = (STORED / "0.1.0.sql").read_text(encoding="utf-8")

    async def go_on(provider, signed_at=provider.url, **settings):
        await restore(database, statements.replace(recorded["issuer"], issuer(recorded["model"], signed_at)))
        provider.play([signed_call("third", "balance"), "Paid."])
        agent = Agent(dialect.name, instructions="Be brief.", tools=tools(paid.append), **settings)
        api = await serve.agents([agent])
        (interrupt,) = (await api.thread(dialect.name))["interrupts"]
        run = await api.resume(interrupt, dialect.name, approved=True)
        assert (run.text, paid) == ("Paid.", [(dialect.name, 5)]), run.events[-1]
        return signed_in(provider.requests[-1], "first", "second", "third")

    return go_on


@pytest.mark.parametrize("via_litellm", [False, True], ids=["direct", "litellm"])
async def test_a_thread_goes_on_with_its_own_model_and_signatures(dialect, provider, go_on, via_litellm):
    settings = {"model": RECORDED[dialect.name]["model"], "api_base": provider.url, "api_key_env": KEY_NAME}
    signed = await go_on(provider, **settings, via_litellm=via_litellm)
    # Claude's thinking is bound to the old system prompt, which held the state, so it may be left out.
    assert dialect.name == "anthropic" or signed == ["first", "second", "third"]


@pytest.mark.parametrize("successor", FORMATS)
async def test_a_thread_goes_on_with_another_provider(go_on, successor):
    with DIALECTS[successor].stand_in() as second:
        assert await go_on(second, **DIALECTS[successor].reach(second.url)) == ["third"]


@only("chat")
async def test_a_thread_from_chat_completions_goes_on_in_responses_at_the_same_address(go_on):
    """That is what happens to OpenAI's own models, whose default API has changed."""
    with DIALECTS["responses"].stand_in() as second:
        settings = DIALECTS["responses"].reach(second.url) | {"model": RECORDED["chat"]["model"]}
        assert await go_on(second, signed_at=second.url, **settings) == ["third"]
