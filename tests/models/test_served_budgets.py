"""Budgets and fallbacks, through a real server."""

import pytest

from agui_server.core.agent import Endpoint
from agui_server.core.base.limits import Limits
from tests.models.wire import only, openai_format
from tests.support.providers import AnthropicMock, Call, Hold, Refuse, Think, Usage

STEP = [Call("balance"), Usage(900, 100)]
BUDGETS = {"token_limit": Limits(tokens=2_500), "cost_limit": Limits(cost=0.03)}
"""Each lasts for two and a half steps."""


def priced(bank):
    return Endpoint(bank.provider.model, input_price=10, output_price=30)


def ending(run):
    return run.outcome, run.events[-1].get("metadata", {}).get("reason")


@only("direct", "litellm", "anthropic", "gemini")
@pytest.mark.parametrize("reason", BUDGETS)
async def test_a_spent_budget_cancels_the_run_and_the_next_run_has_its_own(bank, reason):
    tab = await bank.open(*[STEP] * 4, "Done.", model=priced(bank), limits=BUDGETS[reason])
    run = await tab.say("Go")
    assert (ending(run), len(run.results)) == (("cancelled", reason), 3)
    assert run.events[-1]["usage"][0]["totalTokens"] == 3_000
    assert (await tab.say("Go on")).text == "Done."


@openai_format
@pytest.mark.parametrize("reason", BUDGETS)
async def test_recovery_does_not_reset_a_budget(bank, reason):
    hold = Hold()
    await bank.open(STEP, STEP, hold, *[STEP] * 3, model=priced(bank), limits=BUDGETS[reason])
    async with bank.api.live("/threads/t/messages", {"content": "Go"}):
        await hold.reached
    await bank.restart()
    await bank.api.settled()
    async with bank.api.live("/threads/t/events?after=0") as live:
        finished = await live.until("RUN_FINISHED", "RUN_ERROR")
    assert (finished["metadata"]["reason"], len(bank.ran)) == (reason, 3)


@openai_format
@pytest.mark.parametrize("reason", BUDGETS)
async def test_a_budget_holds_where_the_provider_reports_no_usage(bank, reason):
    silent = [Call("balance"), Usage(None)]
    tab = await bank.open(*[silent] * 25, model=priced(bank), limits=BUDGETS[reason])
    run = await tab.say("Word " * 800)
    assert (ending(run), len(run.results)) == (("cancelled", reason), 3)
    assert "usage" not in run.events[-1]


@only("direct", "litellm", "gemini")
async def test_one_provider_takes_over_another_providers_open_approval(bank):
    with AnthropicMock([[Think("Hm.", "c2lnbmVk"), Call("pay", {"cents": 5})]]) as spare:
        fallbacks = [Endpoint(spare.model, api_base=spare.url)]
        tab = await bank.open(*[Refuse(503)] * 3, "Paid.", fallbacks=fallbacks)
        asked = await tab.say("Pay 5")
        assert asked.events[-1]["usage"][0]["provider"] == "anthropic"
        run = await tab.resume(*asked.interrupts, approved=True)
    assert (run.text, bank.ran, len(spare.requests)) == ("Paid.", [("pay", 5)], 1)
    assert "c2lnbmVk" not in bank.sent
