import json
import re

import pytest
from websockets.asyncio.client import connect

from agui_server import Agent, ConfigError, Server, ToolError, ask_user, tool
from agui_server.core.responders import memory
from agui_server.testing import ScriptedModel, call
from tests.support.providers import Call, OpenAIMock, Refuse
from tests.support.server import Tab
from tests.support.spans import record_spans

SECRET = "xyzzy4711"


@tool(private=True)
def in_code(fault: str = "") -> dict:
    if fault:
        raise {"planned": ToolError, "unplanned": KeyError}[fault](SECRET)
    return {"salary": SECRET}


@tool(approval=True)
def by_rule(n: int) -> str:
    return SECRET


@pytest.mark.databases("sqlite", "postgres")
async def test_a_private_result_reaches_the_model_and_no_client(serve):
    calls = [call("in_code", fault=fault) for fault in ("", "planned", "unplanned")]
    model = ScriptedModel([*calls, call("by_rule", n=1)], then="Done.")
    options = {"tools": [in_code, by_rule], "private": ["by_*"]}
    api = await serve(model, **options)
    tab = Tab(api)
    asked = await tab.say("Look it up")
    done = await tab.resume(asked.interrupts[0], approved=True, editedArgs={"n": 2})
    assert sorted(asked.results + done.results) == [
        *["[private result: failed]"] * 2,
        *["[private result: succeeded]"] * 2,
    ]

    # The model keeps the real results when a client echoes what it was shown, and the rule is gone.
    api = tab.api = await serve(model, [in_code, by_rule])
    seen = [asked.events, done.events, (await tab.say("And now?")).events]
    assert sum(SECRET in message.text for message in model.requests[-1].messages) == 4

    seen.append((await Tab(api).run()).events)
    seen.append((await Tab(api, messages=tab.messages[:1]).run()).events)
    seen.append((await api.say("What became of it?")).events)
    for params, last in (({}, "MESSAGES_SNAPSHOT"), ({"after": 0}, "RUN_FINISHED")):
        async with api.live("/threads/t/events", params=params) as feed:
            await feed.until(last)
            seen.append(feed.events)
    for branch in (await api.get("/threads/t/branches")).json()["items"]:
        seen.append(await api.messages(leaf=branch["leaf"]))
    seen.append((await api.run("/copilotkit/agent/agent/connect", Tab(api).body())).events)
    # With a full queue of unread frames, closing would wait ten seconds.
    async with connect(f"ws{serve.url[4:]}/ws", proxy=None, max_queue=None) as socket:
        await socket.send(json.dumps({"type": "sign_in"}))
        await socket.send(json.dumps({"type": "history", "threadId": "t"}))
        await socket.send(json.dumps({"type": "subscribe", "threadId": "t", "after": 0}))
        while "RUN_FINISHED" not in (frame := await socket.recv()):
            seen.append(frame)
    # Every route that can be read, so that a new one is covered too.
    for path, methods in (await api.get("/openapi.json")).json()["paths"].items():
        if "get" in methods and not path.endswith("/events"):
            for key in ("t", asked.interrupts[0]["id"]) if "{" in path else ("",):
                seen.append((await api.get(re.sub(r"{\w+}", key, path))).text)
    assert "[private result" in str(seen[3:])
    assert SECRET not in str(seen)
    assert (await api.get("/threads", params={"q": SECRET})).json()["items"] == []


async def test_a_private_result_is_in_no_log_or_trace_even_if_the_provider_quotes_it(
    serve, caplog, monkeypatch
):
    exporter = record_spans(monkeypatch)
    caplog.set_level("DEBUG", "agui_server")
    quoting = Refuse(400, f"Invalid message: {SECRET}")
    script = [Call("in_code"), Call("in_code", {"fault": "unplanned"}), quoting, quoting, quoting]
    with OpenAIMock(script) as model:
        api = await serve(model.model, [in_code], api_base=model.url)
        refused = await api.say("Look it up")
        monkeypatch.setattr(memory, "SUMMARISE_ABOVE", 100)
        again = await api.say("Once more, " * 5)
        await serve.stack.aclose()
    spans = "".join(span.to_json() for span in exporter.get_finished_spans())
    assert "may quote a private result" in refused.events[-1]["message"]
    assert "could not be summarised" in caplog.text
    assert "KeyError" in caplog.text
    assert "Look it up" in spans
    assert SECRET not in str([refused.events, again.events, caplog.text, spans])


async def test_a_subagents_private_result_stays_private(serve):
    model = ScriptedModel(call("in_code"), "Looked.")
    clerk = Agent("clerk", model=model, tools=[in_code])
    plan = call("delegate", tasks=[{"id": "a", "agent": "clerk", "goal": "Look"}])
    api = await serve(ScriptedModel(plan, "Done."), subagents=[clerk])
    run = await api.say("Go")
    [task] = (await api.get("/threads/t/tasks")).json()["items"]
    assert SECRET in model.requests[-1].messages[-1].text
    assert "[private result: succeeded]" in run.results
    assert SECRET not in str([run.events, task, await api.messages(), await api.messages(task["threadId"])])


def test_a_tool_that_cannot_be_private_stops_start_up():
    with pytest.raises(ConfigError, match="ask_user cannot be private"):
        Server([Agent("a", model=ScriptedModel(), tools=[ask_user], private=["*"])])


def test_a_misspelt_private_name_stops_start_up():
    with pytest.raises(ConfigError, match=r"`private` 'by_rul' matches no tool. Did you mean 'by_rule'"):
        Server([Agent("a", model=ScriptedModel(), tools=[by_rule], private=["by_rul"])])
