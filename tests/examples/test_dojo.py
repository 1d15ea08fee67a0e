"""examples/dojo, driven by the official client with what the Dojo's pages send."""

import json
from dataclasses import replace

import pytest

from agui_server.config import load
from agui_server.testing import ScriptedModel, call
from tests.support.official import ROOT, official_client
from tests.support.server import new_id

STEPS = [{"description": "Pack", "status": "pending"}, {"description": "Launch", "status": "pending"}]
RECIPE = {
    "title": "Soup",
    "skill_level": "Beginner",
    "cooking_time": "15 min",
    "special_preferences": [],
    "ingredients": [],
    "instructions": ["Boil"],
}


@pytest.fixture
async def dojo(serve):
    model = ScriptedModel(then="Done.")
    agents = [replace(agent, model=model) for agent in load(ROOT / "examples/dojo/agents.toml").agents]
    api = await serve.agents(agents)

    def feature(name, *turns):
        model.turns.extend(turns)
        return official_client(api, name)

    feature.requests = model.requests
    return feature


def page_tool(name):
    return [{"name": name, "description": name, "parameters": {"type": "object", "properties": {}}}]


def answer(run, content):
    (pending,) = run.events[-1]["outcome"]["pendingToolCallIds"]
    return [{"id": new_id(), "role": "tool", "toolCallId": pending, "content": json.dumps(content)}]


async def test_agentic_chat(dojo):
    page = {"tools": page_tool("change_background"), "context": [{"description": "Name", "value": "guest-7"}]}
    async with dojo("agentic_chat", call("change_background", background="teal")) as client:
        run = await client.say("Make it teal", **page)
        assert (await client.run(add=answer(run, {"status": "success"}), **page)).text == "Done."
    assert "guest-7" in dojo.requests[0].instructions


async def test_backend_tool_rendering(dojo):
    async with dojo("backend_tool_rendering", call("get_weather", location="Lima")) as client:
        (result,) = (await client.say("Weather in Lima?")).results
    assert set(json.loads(result)) == {"temperature", "conditions", "humidity", "wind_speed", "feels_like"}


async def test_human_in_the_loop(dojo):
    steps = [step | {"status": "enabled"} for step in STEPS]
    tools, kept = page_tool("generate_task_steps"), {"accepted": True, "steps": steps[:1]}
    async with dojo("human_in_the_loop", call("generate_task_steps", steps=steps)) as client:
        run = await client.say("Go to Mars", tools=tools)
        await client.run(add=answer(run, kept), tools=tools)
    assert json.loads(dojo.requests[-1].messages[-1].text) == kept


async def test_agentic_generative_ui(dojo):
    async with dojo("agentic_generative_ui", call("carry_out_steps", steps=STEPS)) as client:
        run = await client.say("Go to Mars")
    assert run.of("STATE_DELTA")[0]["delta"][0]["value"] == STEPS
    assert client.state == {"steps": [step | {"status": "completed"} for step in STEPS]}


async def test_tool_based_generative_ui(dojo):
    haiku = call("generate_haiku", japanese=["雪"], english=["Snow"], image_name="fuji.jpg", gradient="none")
    async with dojo("tool_based_generative_ui", haiku, haiku) as client:
        for wish in ("A haiku", "Another"):
            run = await client.say(wish, tools=page_tool("generate_haiku"))
            assert json.loads(client.messages[-1]["toolCalls"][0]["function"]["arguments"])["japanese"] == [
                "雪"
            ]
            assert run.outcome == "success"


async def test_shared_state(dojo):
    leek = {"icon": "🥬", "name": "Leek", "amount": "2"}
    wrong = call("update_state", patch={"recipe": {"skill_level": "Wizard"}})
    right = call("update_state", patch=[{"op": "add", "path": "/recipe/ingredients/-", "value": leek}])
    async with dojo("shared_state", wrong, right) as client:
        run = await client.say("Add leeks", state={"recipe": RECIPE})
    assert "$.recipe.skill_level" in run.results[0]
    assert client.state == {"recipe": RECIPE | {"ingredients": [leek]}}
    assert '"Intermediate"' in dojo.requests[0].instructions


async def test_predictive_state_updates(dojo):
    tools, old = page_tool("write_document"), {"document": "Once"}
    async with dojo("predictive_state_updates", call("write_document", document="Once more")) as client:
        run = await client.say("Go on", state=old, tools=tools)
        assert client.state == {"document": "Once more"}
        await client.run(add=answer(run, {"accepted": False}), state=old, tools=tools)
    (announced,) = run.of("CUSTOM")
    rule = {"state_key": "document", "tool": "write_document", "tool_argument": "document"}
    assert (announced["name"], announced["value"]) == ("PredictState", [rule])
    assert run.events.index(announced) < run.events.index(run.of("TOOL_CALL_START")[0])
    assert client.state == old
