"""`server.client(user)` and `Harness` act as that user would over HTTP."""

import asyncio
from contextlib import aclosing
from contextvars import ContextVar
from dataclasses import replace

import httpx
import pytest

from agui_client import Refused
from agui_server import Agent, Approval, ConfigError, Person, Server, ServerLimits, User
from agui_server.api.gateway import IN_PROCESS_USER
from agui_server.testing import Harness, ScriptedModel, call
from tests.host.application import login
from tests.support.server import until
from tests.support.tools import Gate
from tests.tasks.crew import plan, task

CALLER = ContextVar("caller", default=None)


async def test_the_client_streams_and_has_only_its_users_rights(serve, tools, seen, ana, max_):
    gate, callers = Gate(), []
    model = ScriptedModel(
        ["One", gate, lambda _: callers.append(CALLER.get()), call("refund", cents=5)], "Done."
    )
    await serve(model, tools, server={"auth": login, "allowed_hosts": ["shop.example"]})
    CALLER.set("a route")
    async with serve.server.client(ana) as hers, serve.server.client(max_) as his:
        run = hers.send("order.7", "Refund")
        async for event in run:
            if event.type == "TEXT_MESSAGE_CONTENT":
                await gate.reached()
                gate.open()
        (asked,) = run.interrupts
        for refused, status in (
            (lambda: hers.inbox.approve(asked.id), 403),
            (lambda: his.thread("order.7"), 404),
        ):
            with pytest.raises(Refused) as error:
                await refused()
            assert error.value.status == status
        await his.inbox.approve(asked.id)
        await until(lambda: seen)
        part = await hers.upload(b"Some notes.", "notes.txt")
        assert await hers.download(part.metadata["attachmentId"]) == b"Some notes."
    assert (seen[0].id, callers) == ("ana", [None])


async def test_no_request_from_outside_can_name_the_in_process_user(serve, ana):
    api = await serve(ScriptedModel(), server={"auth": login})
    async with serve.server.client(ana) as client:
        response = await client.http.get("/me")
    assert response.json()["id"] == "ana"
    named = {IN_PROCESS_USER: "ana"}
    copied = {**response.request.headers, **named, "cookie": f"{IN_PROCESS_USER}=ana"}
    assert (await api.get("/me", headers=copied, params=named)).status_code == 401


async def test_leaving_a_feed_frees_its_place_and_a_shutdown_ends_the_rest(serve, ana):
    await serve(ScriptedModel("Hi."), server={"auth": login, "limits": ServerLimits(streams_per_user=1)})
    async with serve.server.client(ana) as client:
        await client.send("t", "Hi")

        async def opens():
            async with client.http.stream("GET", "/threads/t/events") as response:
                return response.status_code == 200

        for _ in range(3):
            assert await opens()
        async with aclosing(aiter(client.follow("t"))) as feed:
            await anext(feed)
            assert not await opens()
            await serve.stack.aclose()
            with pytest.raises(ConfigError, match="has not been started"):
                async for _ in feed:
                    pass


async def test_the_client_says_what_is_wrong_with_its_use(ana):
    server = Server([Agent("agent", model=ScriptedModel())], database="sqlite://", auth=login)
    with pytest.raises(ConfigError, match="takes a User"):
        server.client("ana")
    with pytest.raises(ConfigError, match="has not been started"):
        await server.client(ana).agents()
    async with server.lifespan():
        with pytest.raises(ConfigError, match="own event loop"):
            await asyncio.to_thread(asyncio.run, server.client(ana).agents())


async def refusal(action):
    with pytest.raises(httpx.HTTPStatusError) as error:
        await action
    return error.value.response.status_code


async def test_in_the_harness_managers_answer_from_their_inbox(tools, seen, ana, max_):
    model = ScriptedModel(call("refund", cents=5), "Done.")
    agent = Agent(
        "agent", model=model, tools=tools, middleware=[Approval("refund", role="manager", quorum=2)]
    )
    async with Harness(agent, user=ana) as chat:
        (asked,) = (await chat.send("Refund")).interrupts
        assert await refusal(chat.approve()) == 403
        for stranger in (User("bob", tenant="acme"), replace(max_, tenant="globex")):
            chat.user = stranger
            assert await refusal(chat.approve()) == 404

        chat.user = max_
        assert await refusal(chat.messages()) == 404
        (voted,) = (await chat.approve()).interrupts
        assert (voted["metadata"]["approvedBy"], seen) == (["max"], [])
        chat.user = replace(max_, id="mia")
        done = await chat.approve()
        assert (done.results, done.text, seen) == (["Refunded 5."], "Done.", [ana])
        assert ((await chat.approve(asked)).results, seen) == ([], [ana])


async def test_in_the_harness_a_manager_edits_a_tasks_call_and_declines_another(tools, seen, ana, max_):
    turns = call("refund", cents=5), call("refund", cents=6), "Half done."
    worker = Agent("worker", model=ScriptedModel(*turns), tools=tools)
    boss = Agent("agent", model=ScriptedModel(plan(task("a")), "Told."), subagents=[worker])
    async with Harness(boss, user=ana, directory=[Person("ana", ["lead"], tenant="acme")]) as chat:
        await chat.send("Go")
        chat.user = max_
        edited = await chat.approve(edited_args={"cents": 4})
        assert (edited.results, edited.outcome) == (["Refunded 4."], "interrupt")
        assert (await chat.decline("Enough.")).text == "Told."
    assert [user.roles for user in seen] == [("lead",)]
