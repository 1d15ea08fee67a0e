import json

import pytest

from agui_server import Context, Server, User
from agui_server.demo import Ledger, bank_agent
from agui_server.demo.rules import RuleBasedModel
from agui_server.models import (
    AssistantMessage,
    CallArgs,
    CallStart,
    ModelRequest,
    Text,
    ToolResult,
    UserMessage,
)

TOOLS = {tool.name: tool for tool in Server([bank_agent()]).agents["bank"].tools}


@pytest.fixture(scope="module")
def ctx(tmp_path_factory):
    ledger = Ledger(tmp_path_factory.mktemp("bank") / "bank.db")
    ledger.create()
    return Context(user=User("u"), agent="bank", thread_id="t", run_id="r", state={}, deps=ledger)


async def converse(ctx, text, *answers):
    """What the model ends with, once its look-ups have run and its questions have had `answers`."""
    messages, answers = [UserMessage(text)], list(answers)
    for _ in range(10):
        request = ModelRequest("", messages, [tool.spec for tool in TOOLS.values()])
        deltas = [delta async for delta in RuleBasedModel(pause=0).stream(request)]
        names = [delta.name for delta in deltas if isinstance(delta, CallStart)]
        args = [json.loads(delta.text) for delta in deltas if isinstance(delta, CallArgs)]
        if not names:
            return "".join(delta.text for delta in deltas if isinstance(delta, Text))
        tool = TOOLS[names[0]]
        if tool.review or (tool.question and not answers):
            return [tuple(each.values()) for each in args]
        result = answers.pop(0) if tool.question else json.dumps(await tool.run(args[0], ctx))
        messages += [AssistantMessage(""), ToolResult("id", tool.name, result)]
    pytest.fail("The model does not come to an end.")


POWER, WATER, NET = (
    ("City Power", 84.2, "checking"),
    ("Metro Water", 31.75, "checking"),
    ("Fibernet", 59, "checking"),
)


@pytest.mark.parametrize(
    ("words", "calls"),
    [
        (["Pay my electricity bill"], [POWER]),
        (["could you pay the electric bill please?"], [POWER]),
        (["Send $1,200.50 to Oakwood from savings."], [("Oakwood Apartments", 1200.5, "savings")]),
        (["transfer 20 dollars to city power"], [("City Power", 20, "checking")]),
        (["pay all my bills"], [POWER, NET, WATER]),
        (["pay the water and internet bills"], [NET, WATER]),
        (["Pay a bill", "Fibernet"], [NET]),
        (["Pay a bill", "all of them"], [POWER, NET, WATER]),
        (["pay the utility bill", "water"], [WATER]),
        (["make a payment", "rent", "$1400"], [("Oakwood Apartments", 1400, "checking")]),
        (["Pay $5 to Nobody Inc", "Corner Grocer"], [("Corner Grocer", 5, "checking")]),
        (["pay fifty dollars to fibernet", "50"], [("Fibernet", 50, "checking")]),
        (["pay 1,50 to fibernet", "1.50"], [("Fibernet", 1.5, "checking")]),
        (["pay 50 cents to fibernet"], [("Fibernet", 0.5, "checking")]),
        (["Move $200 to savings"], [(200, "checking", "savings")]),
        (["transfer 2k from savings to checking"], [(2000, "savings", "checking")]),
        (["transfer $30 from savings"], [(30, "savings", "checking")]),
        (["put some money into my savings", "75"], [(75, "checking", "savings")]),
    ],
)
async def test_a_request_becomes_the_calls_that_it_means(ctx, words, calls):
    assert await converse(ctx, *words) == calls


@pytest.mark.parametrize(
    ("words", "reply"),
    [
        (["What is my balance?"], "**$2,500.00** in checking and **$8,000.00** in savings"),
        (["how much money do i have"], "$2,500.00"),
        (["give me my balance"], "$2,500.00"),
        (["what's in savings"], "$8,000.00"),
        (["Show my recent transactions"], "Harbor Coffee, -$6.60"),
        (["savings history"], "Interest, $12.50"),
        (["did I pay the rent?"], "Oakwood Apartments, -$1,400.00"),
        (["how much is my water bill?"], "Metro Water (water): $31.75"),
        (["what do I have to pay?"], "These bills are unpaid"),
        (["who can I pay?"], "Corner Grocer"),
        (["don't pay the water bill"], "I will leave it"),
        (["Pay a bill", "never mind"], "I will leave it"),
        (["Pay a bill", "what", "eh", "hm"], "I have sent nothing"),
        (["hi"], "rule-based stand-in"),
        (["write a poem"], "My rules do not cover that"),
    ],
)
async def test_a_question_is_answered_from_the_ledger(ctx, words, reply):
    assert reply in await converse(ctx, *words)
