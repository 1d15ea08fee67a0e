import asyncio
import json

import pytest

from agui_server import Agent, ConfigError, Context, PredictState, tool, update_state
from agui_server.models import CallArgs, CallStart
from agui_server.runtime.content.state_prediction import Forecast
from agui_server.testing import ScriptedModel, call
from tests.support.official import official_client
from tests.support.server import Tab, new_id, until

SCHEMA = {"type": "object", "properties": {"count": {"type": "integer"}}}
PREDICT = [PredictState("draft", "publish", "text")]
OLD = {"draft": "old", "other": 1}


@tool(approval=True)
def publish(text: str) -> str:
    return "Published."


async def test_update_state_applies_a_whole_patch_or_nothing(serve):
    add = {"op": "add", "path": "/list/-", "value": 2}
    good = [[add, {"op": "move", "from": "/old", "path": "/new"}], {"gone": None, "deep": {"b": 2}}]
    bad = [
        [add, {"op": "remove", "path": "/missing"}],
        [{"op": "add", "path": "no-slash", "value": 1}],
        [{"op": "add", "path": "/list/0/x", "value": 1}],
        [{"op": "replace", "path": "", "value": []}],
        [{"op": "copy", "from": "/list", "path": "/list/-"}] * 40,
        {"count": "three"},
    ]
    turns = [call("update_state", patch=patch) for patch in good + bad]
    tab = Tab(await serve(ScriptedModel(*turns, "Done."), [update_state], state_schema=SCHEMA))
    run = await tab.say("Go", state={"list": ["x" * 1000], "old": 0, "gone": 0, "deep": {"a": 1}})
    refused = [result.startswith("Error: The state is unchanged") for result in run.results]
    assert refused == [False] * len(good) + [True] * len(bad)
    assert tab.state == {"list": ["x" * 1000, 2], "new": 0, "deep": {"a": 1, "b": 2}}


async def test_a_tools_bad_change_is_dropped_and_spoils_no_other(serve):
    @tool
    def put(ctx: Context, key: str) -> str:
        ctx.state[key] = "text"
        return "Put."

    model = ScriptedModel(call("put", key="count"), call("put", key="name"), "Done.")
    api = await serve(model, [put], state_schema=SCHEMA)
    (notice,) = (await api.say("Go")).notices
    assert "$.count" in notice
    assert notice in model.requests[1].messages[-1].text
    assert (await api.thread())["state"] == {"name": "text"}


async def test_a_clients_bad_state_is_not_taken(serve, model):
    api = await serve(model, state_schema=SCHEMA)
    await (tab := Tab(api)).say("One", state={"count": 1})
    refused = await api.post("/threads/t/messages", json={"content": "Two", "state": {"count": "x"}})
    assert (refused.status_code, refused.json()["error"]["code"]) == (400, "invalid_state")
    run = await tab.say("Two", state={"count": "x"})
    assert (run.outcome, tab.state) == ("success", {"count": 1})
    assert "$.count" in run.notices[0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"state_schema": {"type": "thing"}}, "not a JSON Schema"),
        ({"state_schema": "schema.json"}, "or a pydantic model"),
        ({"predict_state": PREDICT[0]}, "`predict_state` must be a list"),
        ({"predict_state": [PredictState("draft", "publish", "txt")]}, "Did you mean 'text'"),
    ],
)
def test_a_wrong_setting_is_refused_at_once(options, cause):
    with pytest.raises(ConfigError, match=cause):
        Agent("a", model="openai/x", tools=[publish], **options)


@pytest.mark.databases("sqlite", "postgres")
@pytest.mark.parametrize(
    ("answer", "draft"),
    [
        ({"approved": True}, "new"),
        ({"approved": True, "editedArgs": {"text": "edited"}}, "edited"),
        ({"approved": False}, "old"),
    ],
)
async def test_a_prediction_ends_as_its_call_does_across_a_restart(serve, model, answer, draft):
    model.turns.append(call("publish", text="new"))
    tab = Tab(await serve(model, [publish], predict_state=PREDICT))
    (interrupt,) = (await tab.say("Write", state=OLD)).interrupts
    assert tab.state["draft"] == "new"
    tab.api = await serve(model, [publish], predict_state=PREDICT)
    await tab.resume(interrupt, **answer)
    assert tab.state == (await tab.api.thread())["state"] == OLD | {"draft": draft}


@pytest.mark.parametrize(
    ("approvals", "draft"), [((0, 0), None), ((1, 0), "a"), ((0, 1), "b"), ((1, 1), "b")]
)
async def test_two_calls_for_one_key(serve, model, approvals, draft):
    model.turns.append([call("publish", text="a"), call("publish", text="b")])
    tab = Tab(await serve(model, [publish], predict_state=PREDICT))
    for interrupt, approved in zip((await tab.say("Write")).interrupts, approvals, strict=True):
        await tab.resume(interrupt, approved=bool(approved))
    assert tab.state == ({"draft": draft} if draft else {})


async def test_a_rollback_spares_what_the_user_has_written_since(serve, model):
    model.turns.append(call("publish", text="new"))
    api = await serve(model, [publish], predict_state=PREDICT)
    async with official_client(api) as client:
        (interrupt,) = (await client.say("Write", state=OLD)).interrupts
        await client.send(
            state={"draft": "mine"}, resume=[{"interruptId": interrupt["id"], "status": "cancelled"}]
        )
    assert (await api.thread())["state"] == {"draft": "mine"}


async def test_a_front_end_call_that_fails_is_rolled_back(serve, model):
    model.turns.append(call("publish", text="new"))
    tab = Tab(await serve(model, predict_state=PREDICT), tools=[{"name": "publish", "description": ""}])
    (pending,) = (await tab.say("Write", state=OLD)).events[-1]["outcome"]["pendingToolCallIds"]
    tab.messages.append(
        {"id": new_id(), "role": "tool", "toolCallId": pending, "content": "", "error": "No."}
    )
    await tab.run()
    assert tab.state == OLD


@pytest.mark.parametrize("ending", ["cancel", "restart"])
async def test_half_written_arguments_show_and_then_go(serve, model, ending):
    model.turns.append(
        [CallStart(0, "publish"), CallArgs(0, '{"text": "Dear re'), lambda _: asyncio.Event().wait()]
    )
    api = await serve(model, [publish], predict_state=PREDICT)
    async with api.live("/threads/t/messages", {"content": "Write", "state": OLD}) as live:
        assert (await live.until("STATE_DELTA"))["delta"] == [
            {"op": "add", "path": "/draft", "value": "Dear re"}
        ]
    if ending == "cancel":
        await api.post("/threads/t/cancel")
    else:
        api = await serve(model, [publish], predict_state=PREDICT)
        await until(lambda: len(model.requests) == 2)
    async with api.live("/threads/t/events", checker=live.checker, params={"after": live.last_id}) as rest:
        await rest.until("RUN_FINISHED")
    assert [event["snapshot"] for event in rest.events if event["type"] == "STATE_SNAPSHOT"] == [OLD]
    assert (await api.thread())["state"] == OLD


def test_predictions_stay_in_proportion_to_the_text():
    forecast, text = Forecast(PREDICT), 'é "word" 😀\n' * 1_000
    forecast.announce("c", "publish")
    written = json.dumps({"text": text})
    events = [
        event
        for end in range(0, len(written), 7)
        for event in forecast.deltas("c", "publish", [written[:end]])
    ]
    values = [event.delta[0].value for event in events]
    assert all(map(text.startswith, values))
    assert len(values) > 50
    assert sum(map(len, values)) < 25 * len(text)
