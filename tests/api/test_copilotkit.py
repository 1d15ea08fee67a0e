import asyncio

import pytest

from agui_server import Agent, ApiKeys, Limits, User
from agui_server.api.shutdown import Shutdown
from agui_server.core.base.errors import ModelError
from agui_server.models import Finish
from agui_server.testing import ScriptedModel, call
from tests.support.server import Tab, resolved

SUGGEST = {
    "tools": [{"name": "suggest", "description": "Suggests", "parameters": {"type": "object"}}],
    "forwardedProps": {"toolChoice": {"type": "function", "function": {"name": "suggest"}}},
}


def page(api, action="run", agent="default", **options):
    tab = Tab(api, **options)
    tab.path = f"/copilotkit/agent/{agent}/{action}"
    return tab


async def test_default_is_the_first_agent_unless_one_has_that_name(serve):
    for names, meant in ((["one", "two"], "one"), (["one", "default"], "default")):
        api = await serve.agents(
            [Agent(name, model=ScriptedModel(name), instructions="secret") for name in names]
        )
        info = await api.get("/copilotkit/info")
        assert info.json()["agents"].keys() == {*names, "default"}
        assert info.json()["agents"]["default"]["name"] == meant
        assert info.json()["telemetryDisabled"] is True
        assert "secret" not in info.text
        assert (await page(api, thread=meant).say("hi")).text == meant


async def test_connect_restores_an_open_approval(serve, pay, paid):
    api = await serve(ScriptedModel(call("pay", cents=5), "Done."), [pay])
    asked = (await page(api).say("pay")).interrupts
    reloaded = page(api, "connect")
    assert (await reloaded.run()).interrupts == asked
    assert reloaded.messages == await api.messages()
    invented = {
        "id": "x",
        "role": "tool",
        "toolCallId": asked[0]["toolCallId"],
        "content": '{"approved":true}',
    }
    tab = page(api, messages=[*reloaded.messages, invented])
    await tab.run(resume=[resolved(asked[0], approved=True)])
    assert (paid, tab.messages) == ([5], await api.messages())


@pytest.mark.parametrize("names_the_run", [True, False])
async def test_a_run_outlives_a_reload_and_stop_ends_it(serve, names_the_run):
    api = await serve(ScriptedModel(["Once", lambda _: asyncio.Event().wait()]))
    tab, reloaded = page(api).type("hi"), page(api, "connect")
    async with api.live(tab.path, tab.body(runId="r")) as live:
        await live.until("TEXT_MESSAGE_CONTENT")
    stop = "/copilotkit/agent/default/stop/t"
    async with api.live(reloaded.path, reloaded.body()) as live:
        await live.until("TEXT_MESSAGE_CONTENT")
        assert (await api.post(stop, json={"runId": "earlier"})).json() == {"stopped": False}
        assert (await api.post(stop, json={"runId": "r"} if names_the_run else None)).json() == {
            "stopped": True
        }
        run = await live.rest()
    assert (run.text, run.outcome) == ("Once", "cancelled")
    assert reloaded.apply(run.events).messages == await api.messages()


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        (ModelError("No *credit* is left."), r"> ⚠ No \*credit\* is left."),
        (["Once", Finish("length")], "> ⚠ The answer was cut off at its length limit."),
    ],
)
async def test_a_bad_ending_is_told_in_a_message_that_is_never_stored(serve, fault, told):
    model = ScriptedModel(fault, "Fine.")
    api = await serve(model)
    tab, reloaded = page(api), page(api, "connect")
    await tab.say("Hi")
    await reloaded.run()
    assert [each.messages[-1]["content"] for each in (tab, reloaded)] == [told, told]
    assert (await tab.say("Again")).text == "Fine."
    assert "⚠" not in str(await api.messages()) + str(model.requests)


async def test_a_restart_is_told_in_a_message(serve, monkeypatch):
    shutdown = Shutdown(grace=0)
    monkeypatch.setattr("agui_server.server.Shutdown", lambda _: shutdown)
    api = await serve(ScriptedModel(["Once", lambda _: asyncio.Event().wait()]))
    tab = page(api).type("Hi")
    async with api.live(tab.path, tab.body()) as live:
        await live.until("TEXT_MESSAGE_CONTENT")
        shutdown.begun.set()
        run = await live.rest()
    assert tab.apply(run.events).messages[-1]["content"].startswith("> ⚠ The server is restarting.")
    assert run.events[-1]["code"] == "server_restarting"


async def test_a_refused_sign_in_is_named_where_copilotkit_looks_for_the_cause(serve):
    await serve(ScriptedModel(), server={"auth": ApiKeys({"a-key-that-is-long-enough": User("ana")})})
    stranger = serve.client(headers={"Authorization": "Bearer wrong"})
    for refusal in (await stranger.get("/copilotkit/info"), await stranger.post("/copilotkit")):
        assert refusal.status_code == 401
        assert "not known here" in refusal.json()["message"]
    ana = serve.client(headers={"Authorization": "Bearer a-key-that-is-long-enough"})
    assert "useSingleEndpoint" in (await ana.post("/copilotkit")).json()["message"]


async def test_someone_elses_thread_looks_like_a_new_one(serve):
    await serve(ScriptedModel("Private."), server={"auth": lambda sent: User(sent.headers["who"])})
    await page(serve.client(headers={"who": "ana"})).say("hi")
    ben = serve.client(headers={"who": "ben"})
    for thread in ("t", "unknown"):
        tab = page(ben, "connect", thread=thread)
        response = await ben.post(tab.path, json=tab.body())
        assert (response.status_code, response.text) == (200, "")
    assert (await ben.get("/copilotkit/threads")).json() == {"threads": []}


async def test_threads_are_listed_renamed_archived_and_deleted(serve):
    api = await serve.agents([Agent(name, model=ScriptedModel(then="Hi.")) for name in ("one", "two")])
    for thread, agent in (("a", "one"), ("b", "default"), ("c", "two")):
        await page(api, agent=agent, thread=thread).say(f"about {thread}")

    async def listed(**params):
        return (await api.get("/copilotkit/threads", params={"agentId": "default", **params})).json()

    async def names(**params):
        return sorted(thread["name"] for thread in (await listed(**params))["threads"])

    first = await listed(limit=1)
    assert [(thread["id"], thread["agentId"]) for thread in first["threads"]] == [("b", "default")]
    assert await names(cursor=first["nextCursor"]) == ["about a"]
    await api.patch("/copilotkit/threads/a", json={"agentId": "default", "name": "Taxes"})
    await api.post("/copilotkit/threads/b/archive", json={"agentId": "default"})
    assert (await names(), await names(includeArchived="true")) == (["Taxes"], ["Taxes", "about b"])
    await api.patch("/copilotkit/threads/b", json={"agentId": "default", "archived": False})
    assert (
        await api.request("DELETE", "/copilotkit/threads/a", json={"agentId": "default"})
    ).status_code == 200
    assert await names() == ["about b"]


async def test_suggestions_make_no_thread_and_run_no_server_tool(serve, pay, paid):
    model = ScriptedModel(["Well", call("pay", cents=5), call("suggest", suggestions=["Thanks"])])
    api = await serve(model, [pay], instructions=lambda ctx: f"Serve {ctx.user} in {ctx.thread_id}")
    function = {"name": "pay", "arguments": "{}"}
    history = [
        {"id": "1", "role": "user", "content": "pay"},
        {
            "id": "2",
            "role": "assistant",
            "toolCalls": [{"id": "c", "type": "function", "function": function}],
        },
        {"id": "3", "role": "tool", "toolCallId": "c", "content": "Paid"},
        {"id": "4", "role": "assistant", "content": "Done."},
    ]
    tab = page(api, "suggest", thread="chosen", messages=history, **SUGGEST)
    assert (await tab.say("Suggest")).outcome == "success"
    (suggested,) = tab.messages[-1]["toolCalls"]
    assert suggested["function"] == {"name": "suggest", "arguments": '{"suggestions": ["Thanks"]}'}
    (asked,) = model.requests
    assert ([spec.name for spec in asked.tools], asked.force_tool) == (["suggest"], "suggest")
    assert [message.text for message in asked.messages] == ["pay", "Done.", "Suggest"]
    assert asked.instructions.startswith("Serve local in thread_")
    assert (paid, (await api.get("/threads")).json()) == ([], {"items": []})


async def test_suggestions_fail_clearly_and_have_a_rate_of_their_own(serve):
    api = await serve(ScriptedModel(RuntimeError("secret"), "Hi."), limits=Limits(runs_per_minute=1))
    tab = page(api, "suggest", **SUGGEST).type("Suggest")
    assert (await api.post(tab.path, json=tab.body(tools=[]))).status_code == 400
    failed = (await tab.run()).events[-1]
    assert failed["type"] == "RUN_ERROR"
    assert "secret" not in failed["message"]
    assert (await api.post(tab.path, json=tab.body())).status_code == 429
    assert (await page(api).say("hi")).text == "Hi."
