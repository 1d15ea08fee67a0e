"""What becomes of an answer that is empty, has sources, or comes with a notice."""

import pytest

from agui_server import Limits, tool
from agui_server.models import Citation, Finish
from agui_server.testing import Reasoning, ScriptedModel, call
from tests.support.server import Tab

pytestmark = pytest.mark.databases("sqlite")
SOURCE = {"url": "https://bank.example/fees", "title": "Fees"}


@tool(read_only=True)
def balance() -> int:
    return 12


@pytest.mark.parametrize("empty", ["", " \n", Reasoning("Nothing to add.")])
async def test_an_empty_answer_after_a_tool_gets_one_more_try(serve, empty):
    model = ScriptedModel(call("balance"), empty, "You have 12.", "Bye.")
    tab = Tab(api := await serve(model, [balance]))
    run = await tab.say("Balance?")
    assert (run.outcome, run.text.strip(), run.notices) == ("success", "You have 12.", [])
    assert run.events[-1]["usage"][0]["inputTokens"] == 1 + 2 + 2
    assert tab.messages == await api.messages()

    await tab.say("Thanks")
    again, later = (request.append_only().messages for request in model.requests[2:])
    assert "was empty" in again[-1].text
    assert later[: len(again)] == again


async def test_a_second_empty_answer_ends_in_a_notice(serve):
    model = ScriptedModel(call("balance"), "", "", "You have 12.")
    api = await serve(model, [balance])
    run = await api.say("Balance?")
    assert (len(model.requests), run.results) == (3, ["12"])
    assert ["gave no answer" in notice for notice in run.notices] == [True]
    assert (await api.say("Well?")).text == "You have 12."


async def test_the_second_try_stays_within_the_runs_limits(serve):
    model = ScriptedModel(then="")
    run = await (await serve(model, limits=Limits(turns=1))).say("Hello")
    assert (run.events[-1]["metadata"], len(model.requests)) == ({"reason": "turn_limit"}, 1)


async def test_a_message_from_outside_may_go_unanswered(serve):
    model = ScriptedModel("Hello.", "")
    api = await serve(model)
    await api.say("Hello")
    await api.post("/threads/t/external", json={"messageType": "ci", "textContent": "Green"})
    await api.settled()
    assert len(model.requests) == 2


async def test_sources_reach_the_client_once_and_only_as_web_addresses(serve):
    cited = [
        Citation(**SOURCE),
        Citation("javascript:alert(1)"),
        Citation("http://plain.example"),
        Citation(**SOURCE),
    ]
    tab = Tab(api := await serve(ScriptedModel(["It is free [1].", *cited])))
    run = await tab.say("Fees?")
    expected = {"citations": [SOURCE, {"url": "http://plain.example"}]}
    assert run.of("TEXT_MESSAGE_END")[0]["metadata"] == (await api.messages())[-1]["metadata"] == expected


@pytest.mark.parametrize("order", [(0, 1, 2), (0, 2, 1)], ids=["before the call", "after the call"])
async def test_the_sources_of_a_text_with_a_call_reach_the_client(serve, order):
    parts = ["It is free [1].", Citation(**SOURCE), call("balance")]
    tab = Tab(await serve(ScriptedModel([parts[at] for at in order], "Done."), [balance]))
    await tab.say("Fees?")
    assert tab.messages[1]["metadata"] == {"citations": [SOURCE]}


async def test_a_models_notice_is_shown_in_the_chat(serve):
    api = await serve(ScriptedModel(["Hello.", Finish(notices=["cat.png was left out."])]))
    assert (await api.say("Look")).notices == ["cat.png was left out."]
