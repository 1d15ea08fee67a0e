"""The README's agent and the guide's command for hosted models, with stand-ins in the place of the services."""

import sys

from agui_server.models import build_model
from tests.providers.dialects import KEY, only, signed_call, signed_in
from tests.support.docs import Page, run_program, run_python
from tests.support.process import ROOT
from tests.support.providers import GatewayMock
from tests.support.server import Api, Tab, running


def readmes_app():
    return run_python(Page("README.md").example("python", "Server(")).app


async def test_the_readmes_agent_completes_an_approval(database, monkeypatch):
    turns = [signed_call("refund", "refund", order_id="A1", cents=5), "Refunded."]
    with GatewayMock(turns, lifelike=True, key=KEY) as provider:
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
        monkeypatch.setenv("AGUI_DATABASE", database)
        async with running(readmes_app()) as url, Api(url) as api:
            tab = Tab(api, "support")
            (interrupt,) = (await tab.say("Refund A1")).interrupts
            run = await tab.resume(interrupt, approved=True)
    assert (run.results, run.text) == (["Refunded 5 cents of order A1."], "Refunded.")
    assert signed_in(provider.requests[-1], "refund") == ["refund"]
    # At an address that is not OpenAI's, the server learns from one refusal which API the model needs.
    assert provider.paths == ["/v1/chat/completions", "/v1/responses", "/v1/responses"]


def test_the_readmes_model_is_listed_and_goes_straight_to_responses_at_openai(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    model = build_model(readmes_app().agents["support"])
    assert (model.target.direct, model.target.api, bool(model.target.prices)) == (True, "responses", True)


@only("anthropic")
async def test_the_live_check_runs_on_a_model_that_the_guide_names(dialect, provider):
    assert f"--model={dialect.model}" in Page("docs/guides/providers.md").example("sh", "just live")
    turns = [[signed_call(n, "send_payment", to="Alice", amount=20), "Very well."] for n in range(2)]
    provider.play([*turns[0], *turns[1]])
    options = f"--model={dialect.model}", f"--api-base={provider.url}"
    env = {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": provider.url}
    printed = await run_program(
        sys.executable, "-m", "pytest", "-m", "live", "tests/live", *options, cwd=ROOT, **env
    )
    assert ("2 passed" in printed, len(provider.requests)) == (True, 4)
