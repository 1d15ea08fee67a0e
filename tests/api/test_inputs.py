import json
import re

import pytest

from agui_server import Agent, Limits, User
from agui_server.testing import ScriptedModel, call
from tests.support.server import Tab

VALID = {"threadId": "t", "runId": "r", "messages": [{"id": "u", "role": "user", "content": "hi"}]}
MANY_BAD = [1] * 1_000


@pytest.fixture
async def api(serve):
    return await serve(ScriptedModel(then="Hello."))


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/agents/agent", VALID | {"messages": MANY_BAD}),
        ("/agents/agent", VALID | {"tools": MANY_BAD}),
        ("/agents/agent", VALID | {"context": MANY_BAD}),
        ("/agents/agent", VALID | {"messages": [{"id": "m", "role": "user", "content": MANY_BAD}]}),
        ("/agents/agent", VALID | {"messages": [{"id": "m", "role": "assistant", "toolCalls": MANY_BAD}]}),
        ("/threads/t/messages", {"content": MANY_BAD}),
        ("/threads/t/messages", {"content": "hi", "tools": MANY_BAD}),
    ],
)
async def test_a_long_list_is_checked_only_as_far_as_its_first_bad_item(api, path, body):
    response = await api.post(path, json=body)
    assert response.status_code == 400
    assert re.findall(r"\.(\d+):", response.json()["error"]["message"]) == ["0"]


async def test_a_long_list_of_good_parts_is_accepted(api):
    parts = [{"type": "text", "text": "hi"}] * 200
    response = await api.post(
        "/agents/agent", json=VALID | {"messages": [{"id": "m", "role": "user", "content": parts}]}
    )
    assert '"RUN_FINISHED"' in response.text


async def test_bad_requests_name_the_cause_and_change_nothing(api):
    for path, body, status, cause in [
        ("/agents/agent", "{oops", 400, "not valid JSON"),
        ("/agents/agent", b"\xff\xfe\xfd", 400, "not valid JSON"),
        ("/agents/agent", "[" * 100_000, 400, "nested"),
        ("/agents/agent", json.dumps(VALID | {"runId": None}), 400, "runId"),
        ("/agents/agent", json.dumps(VALID | {"threadId": "a/b"}), 400, "threadId"),
        ("/agents/agent", json.dumps(VALID | {"messages": [{"role": "user", "content": "x"}]}), 400, "id"),
        ("/agents/agent?on_disconnect=maybe", json.dumps(VALID), 400, "continue"),
        ("/agents/agnet", json.dumps(VALID), 404, "Did you mean 'agent'?"),
        ("/threads/t/messages", '{"content": "  "}', 400, "empty"),
        ("/threads/t/messages", '{"content": 5}', 400, "; content: Input should be a valid list"),
        ("/threads/t/messages", '{"text": "hi"}', 400, "content"),
        ("/threads/t/messages", '{"content": "hi", "agent": "other"}', 404, "other"),
        ("/threads/t/resume", '{"approved": true}', 400, "interruptId"),
        ("/threads/t/resume", '{"interruptId": "i", "approved": true}', 404, "thread"),
        ("/nowhere", "{}", 404, "/openapi.json"),
        ("/healthz", "{}", 405, "Method"),
    ]:
        response = await api.post(path, content=body)
        assert (response.status_code, cause in response.json()["error"]["message"]) == (status, True), (
            response.text
        )
    assert (await api.get("/threads")).json() == {"items": []}


async def test_snake_case_and_a_byte_order_mark_are_accepted(api):
    body = {"thread_id": "t", "run_id": "r", "messages": VALID["messages"]}
    response = await api.post("/agents/agent", content=json.dumps(body).encode("utf-8-sig"))
    assert response.headers["content-type"].startswith("text/event-stream")
    assert response.headers["x-accel-buffering"] == "no"
    assert (await api.messages())[-1]["content"] == "Hello."


async def test_unknown_fields_and_parts_never_fail_a_run(api):
    parts = [{"type": "text", "text": "hi", "new": 1}, {"type": "hologram"}]
    body = VALID | {"future": 1, "messages": [{"id": "u", "role": "user", "content": parts, "extra": None}]}
    assert (await api.run("/agents/agent", body)).text == "Hello."
    assert (await api.messages())[0] == {
        "id": "u",
        "role": "user",
        "content": [{"type": "text", "text": "hi"}],
    }


async def test_client_without_a_protocol_version_gets_no_pending_ids(serve):
    api = await serve(ScriptedModel(call("paint")))
    run = await api.run("/agents/agent", VALID | {"tools": [{"name": "paint", "description": ""}]})
    assert run.events[-1]["outcome"] == {"type": "success"}


async def test_agents_are_described_without_their_instructions(serve):
    api = await serve(ScriptedModel(), description="Helps", instructions="Top secret")
    response = await api.get("/agents")
    (agent,) = response.json()["items"]
    assert (agent["name"], agent["description"]) == ("agent", "Helps")
    assert agent["capabilities"]["humanInTheLoop"]["approveWithEdits"]
    assert "secret" not in response.text
    assert (await api.get("/agents/agent")).json() == agent


async def test_thread_stays_with_its_agent(serve):
    api = await serve.agents([Agent(name, model=ScriptedModel(then=name)) for name in ("one", "two")])
    assert (await api.post("/threads/t/messages", json={"content": "hi"})).json()["error"][
        "code"
    ] == "agent_required"
    await api.say("hi", agent="two")
    assert (await api.say("again")).text == "two"
    assert (await api.post("/agents/one", json=VALID)).status_code == 409


async def test_runs_are_limited_for_each_user_and_each_agent(serve):
    limits = Limits(runs_per_minute=2, agent_runs_per_minute=3)
    api = await serve(
        ScriptedModel(then="Hi."), limits=limits, server={"auth": lambda r: User(r.headers["user"])}
    )
    answers = [
        await api.post(f"/threads/{n}/messages", json={"content": "hi"}, headers={"user": user})
        for n, user in enumerate("aaabb")
    ]
    assert [answer.status_code for answer in answers] == [200, 200, 429, 200, 429]
    assert 0 < int(answers[2].headers["retry-after"]) <= 60
    assert len((await api.get("/threads", headers={"user": "a"})).json()["items"]) == 2


async def test_rate_never_refuses_an_answer_but_a_settled_one_buys_no_run(serve, pay):
    api = await serve(
        ScriptedModel(call("pay", cents=5), then="Done."), [pay], limits=Limits(runs_per_minute=1)
    )
    tab = Tab(api)
    (asked,) = (await tab.say("pay")).interrupts
    assert [(await tab.resume(asked, approved=True)).outcome for _ in range(2)] == ["success"] * 2
    body = tab.type("more").body(resume=[{"interruptId": asked["id"], "status": "cancelled"}])
    assert (await api.post(tab.path, json=body)).status_code == 429


async def test_a_message_with_an_unknown_role_is_left_out(serve):
    api = await serve(ScriptedModel("Hello."))
    messages = [{"id": "n", "role": "narrator", "scene": 1}, *VALID["messages"]]
    assert (await api.run("/agents/agent", VALID | {"messages": messages})).outcome == "success"
    assert [message["role"] for message in await api.messages()] == ["user", "assistant"]
