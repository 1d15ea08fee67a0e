"""A long conversation's prompt grows only at its end, so the provider's cache serves all that came before."""

import json
import sqlite3
from contextlib import closing
from importlib.metadata import distribution
from itertools import pairwise

import pytest

from tests.providers.dialects import signed_call
from tests.providers.shop import tools
from tests.support.server import Tab

pytestmark = pytest.mark.databases("sqlite")

INSTRUCTIONS = "Be brief and kind. " * 1000
"""Long enough for every provider to cache."""


def listed_cost(model, usages):
    """By the prices in LiteLLM's catalog, which is read here as a plain file."""
    path = distribution("litellm").locate_file("litellm/model_prices_and_context_window_backup.json")
    catalog = json.loads(path.read_bytes())
    prices = catalog.get(model) or catalog[model.partition("/")[2]]
    return sum(
        (usage.input - usage.cached - usage.written) * prices["input_cost_per_token"]
        + usage.cached * prices["cache_read_input_token_cost"]
        + usage.written * prices.get("cache_creation_input_token_cost", 0)
        + usage.output * prices["output_cost_per_token"]
        for usage in usages
    )


async def test_twenty_turns_with_changing_state_each_extend_the_request_before(
    dialect, provider, serve, database, paid
):
    turns = [[signed_call(n, "choose", colour=f"tool-{n}."), f"Answer {n}."] for n in range(20)]
    provider.play([turn for pair in turns for turn in pair])
    tab = Tab(await serve(tools=tools(paid.append), instructions=INSTRUCTIONS, **dialect.reach(provider.url)))
    reported = []
    for n in range(20):
        tab.state = {**tab.state, "size": f"client-{n}."}
        run = await tab.say(
            f"Question {n}", context=[{"description": "The page", "value": f"page-{n // 3}."}]
        )
        assert run.text == f"Answer {n}."
        assert all(part in json.dumps(provider.requests[-1]) for part in (f"client-{n}.", f"page-{n // 3}."))
        reported += run.events[-1]["usage"]

    history = {"responses": "input", "gemini": "contents"}.get(dialect.name, "messages")
    assert len(provider.requests) == 40
    for before, after in pairwise(provider.requests):
        start = provider.prompt(before)
        assert provider.prompt(after)[: len(start)] == start
        assert {**after, history: None} == {**before, history: None}

    usages = provider.usages
    assert [usage.cached for usage in usages] == [0, *(usage.input for usage in usages[:-1])]
    assert sum(each["inputTokens"] for each in reported) == sum(usage.input for usage in usages)
    assert sum(each["cachedInputTokens"] for each in reported) == sum(usage.cached for usage in usages)
    with closing(sqlite3.connect(database.removeprefix("sqlite:///"))) as db:
        ((cost,),) = db.execute("SELECT sum(cost) FROM runs")
    assert cost == pytest.approx(listed_cost(dialect.model, usages))
