"""The date, the context and the state reach the model between the messages, so that its prompt only grows."""

import json
import random
from datetime import UTC, datetime
from itertools import pairwise

import pytest

from agui_server import Context, Limits, Window, tool
from agui_server.core.responders import briefing
from agui_server.models import ContextOverflow, UserMessage
from agui_server.runtime.responders.model import request as building
from agui_server.store import briefings
from agui_server.testing import ScriptedModel, call
from tests.support.server import Tab

sqlite_only = pytest.mark.databases("sqlite")


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    times = [datetime(2027, 3, 5, 23, 40, tzinfo=UTC)]
    monkeypatch.setattr(building, "now", lambda: int(times[-1].timestamp() * 1000))
    return times


@tool
def put(ctx: Context, key: str, value: str | None) -> None:
    if value is None:
        ctx.state.pop(key, None)
    else:
        ctx.state[key] = value


def told(request):
    """The data of each briefing in the request that a provider gets."""
    texts = [message.text for message in request.append_only().messages if isinstance(message, UserMessage)]
    return [json.loads(text.split("\n")[1]) for text in texts if text.startswith("[From the server, not")]


def believed_state(request):
    state = {}
    for facts in told(request):
        state |= facts.get("sharedState", {})
        for name in facts.get("removed", ()):
            state.pop(name.removeprefix("sharedState."), None)
    return state


def extends(before, after):
    before, after = before.append_only(), after.append_only()
    return (
        before.instructions == after.instructions
        and after.messages[: len(before.messages)] == before.messages
    )


async def test_only_what_changed_is_added_and_a_restart_forgets_nothing(serve, clock):
    model = ScriptedModel(call("put", key="cart", value="tea"), then="Done.")
    page = [{"description": "Page", "value": "Shop"}]
    api = await serve(model, [put], instructions="Sell tea.")
    await api.say("Add tea", state={"user": "u1"}, context=page)
    api = await serve(model, [put], instructions="Sell tea.")
    await api.say("Thanks")
    clock.append(datetime(2027, 3, 6, 0, 5, tzinfo=UTC))
    await api.say("Book it for tomorrow", context=[])

    last = model.requests[-1]
    assert told(last) == [
        {
            "now": "Friday 2027-03-05, between 23:00 and 23:59 UTC",
            "context": page,
            "sharedState": {"user": "u1"},
        },
        {"sharedState": {"cart": "tea"}},
        {"now": "Saturday 2027-03-06, between 00:00 and 00:59 UTC", "removed": ["context"]},
    ]
    assert (last.append_only().instructions, last.append_only().messages[-1].text) == (
        "Sell tea.",
        "Book it for tomorrow",
    )
    assert all(extends(*pair) for pair in pairwise(model.requests))


@sqlite_only
async def test_a_model_of_ones_own_finds_the_present_facts_in_its_instructions(serve):
    model = ScriptedModel(call("put", key="cart", value="coffee"), "Done.")
    await (await serve(model, [put])).say("Swap it", state={"cart": "tea"})
    request = model.requests[-1]
    assert [word in request.instructions for word in ("2027-03-05", "coffee", "tea")] == [True, True, False]
    assert [message.text for message in request.messages] == ["Swap it", "", "null"]


@sqlite_only
@pytest.mark.parametrize("memory", ["summary", "stateless", Window(4)], ids=str)
async def test_the_model_always_knows_the_present_state(serve, memory):
    """Through changes by tools and by the client, edits, overflows and outdated briefings."""
    chance, model = random.Random(7), ScriptedModel(then="Done.")
    tab = Tab(api := await serve(model, [put], memory=memory, limits=Limits(runs_per_minute=100)))
    for turn in range(30):
        value = chance.choice([None, str(turn), str(turn) * 20_000])
        match chance.choice(["tool", "tool", "client", "edit", "overflow"]):
            case "tool":
                model.turns.append(call("put", key=chance.choice("abc"), value=value))
            case "client":
                tab.state = {**tab.state, chance.choice("abc"): value}
            case "edit" if turn:
                said = [at for at, message in enumerate(tab.messages) if message["role"] == "user"]
                del tab.messages[chance.choice(said) :]
            case "overflow" if len(told(model.requests[-1]) if turn else ()) > 1 and memory == "summary":
                model.turns.append(ContextOverflow("Too long."))
        assert (await tab.say(f"Turn {turn}")).outcome == "success"
        state = (await api.thread())["state"]
        assert believed_state(model.requests[-1]) == state
        stored = await serve.server._rt.db.read(lambda tx: briefings.of_thread(tx, "t"))
        size = sum(len(json.dumps(each.facts)) for each in stored)
        assert size < len(json.dumps(state)) + briefing.OUTDATED_LENGTH + 2_000
