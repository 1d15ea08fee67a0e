"""Each feature, with its request at one gateway, its reader at another and its run on a worker."""

import asyncio
import base64
import json
from contextlib import AsyncExitStack
from datetime import timedelta

import asyncpg
import pytest
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route

from agui_server import Approval, Context, Limits, Webhook, tool
from agui_server.dispatch import cluster, wakeups
from agui_server.dispatch.hub import Hub
from agui_server.dispatch.listener import Listener
from agui_server.store.connect import database_for
from agui_server.testing import ScriptedModel, call
from tests.support.databases import sql
from tests.support.server import running, until
from tests.support.tools import Gate
from tests.tasks.crew import Crew, plan, task


@pytest.fixture(params=["by notice", "by poll"])
def either_way(request, monkeypatch):
    """Each way to learn of a change must be enough alone."""
    if request.param == "by notice":
        monkeypatch.setattr(cluster, "POLL_SECONDS", 600)
    else:
        monkeypatch.setattr(cluster, "POLL_SECONDS", 0.05)
        monkeypatch.setattr(wakeups.Wakeups, "on_notice", lambda self, payload: None)


async def test_a_stream_is_rejoined_at_another_gateway(nodes, either_way):
    gate = Gate()
    one, two = await nodes.trio(ScriptedModel(["First,", gate, "second."]))
    async with one.live("/threads/t/messages", {"content": "Hello"}) as before:
        assert (await before.until("TEXT_MESSAGE_CONTENT"))["delta"] == "First,"
    async with two.live(f"/threads/t/events?after={before.last_id}", checker=before.checker) as after:
        gate.open()
        await after.until("RUN_FINISHED")
    assert [event["delta"] for event in after.events if "delta" in event] == ["second."]


async def test_a_cancel_reaches_the_workers_model(nodes, either_way):
    gate = Gate()
    one, two = await nodes.trio(ScriptedModel(["Half,", gate]))
    async with one.live("/threads/t/messages", {"content": "Hello"}) as live:
        await live.until("TEXT_MESSAGE_CONTENT")
        await two.post("/threads/t/cancel")
        run = await live.rest()
    assert (run.outcome, run.text, gate.waiting) == ("cancelled", "Half,", 0)


async def test_a_deletion_ends_the_feeds_of_other_gateways(nodes, either_way):
    one, two = await nodes.trio(ScriptedModel("Hello."))
    await one.say("Hello")
    async with one.live("/threads/t/events") as feed:
        await feed.until("RUN_FINISHED")
        await two.delete("/threads/t")
        await feed.rest()
    assert (await one.get("/threads/t")).status_code == 404


async def test_the_same_approval_at_both_gateways_runs_once(nodes, pay, paid):
    one, two = await nodes.trio(ScriptedModel(call("pay", cents=5), then="Done."), [pay])
    await nodes.worker()
    (asked,) = (await one.say("Pay")).interrupts
    runs = await asyncio.gather(*(api.resume(asked, approved=True) for api in [one, two] * 5))
    assert ({run.outcome for run in runs}, paid) == ({"success"}, [5])


async def test_an_approval_expires_once_although_its_worker_has_left(nodes, pay, paid):
    rule = Approval("pay", expires=timedelta(seconds=1))
    nodes.serve(ScriptedModel(call("pay", cents=5), "It expired."), [pay], middleware=[rule])
    api, worker = await nodes.gateway(), await nodes.worker()
    async with api.live("/threads/t/messages", {"content": "Pay"}) as live:
        await live.rest()
    await nodes.stop(worker)
    await asyncio.gather(nodes.worker(), nodes.worker())

    async def answered():
        return (messages := await api.messages())[-1].get("content") == "It expired." and messages

    results = [
        message["metadata"]["status"] for message in await until(answered) if message["role"] == "tool"
    ]
    assert (results, paid) == (["expired"], [])


async def test_an_external_message_at_both_gateways_reaches_a_live_run_once(nodes):
    gate = Gate()
    model = ScriptedModel([gate, "Hello."], "I saw the news.")
    one, two = await nodes.trio(model)
    news = {
        "json": {"messageType": "ci", "textContent": "The build passed"},
        "headers": {"Idempotency-Key": "k"},
    }
    async with one.live("/threads/t/messages", {"content": "Hello"}) as live:
        await until(lambda: gate.waiting)
        await asyncio.gather(*(api.post("/threads/t/external", **news) for api in (one, two)))
        gate.open()
        await live.rest()
    await two.settled()
    assert ["The build passed" in message.text for message in model.requests[-1].messages].count(True) == 1


async def test_directives_and_answers_reach_tasks_on_other_workers(nodes):
    crew = Crew(plan(task("a", "think a"), task("b", "pay b"), task("c", "say c", "a", "b")))
    nodes.serve(None, agents=[crew.agent])
    crew.api, other, *_ = await asyncio.gather(
        nodes.gateway(), nodes.gateway(), nodes.worker(concurrency=1), nodes.worker(concurrency=1)
    )
    await crew.launch()
    async with other.live("/threads/t/events") as feed:
        await until(lambda: "a" in crew.reached)
        await crew.answer("b", approved=True)
        await crew.reach(a="running", b="succeeded")
        await crew.direct("a", "redirect", "instead: say other")
        tasks = await crew.reach(a="succeeded", c="succeeded")
        assert (await feed.until("RUN_FINISHED"))["outcome"]["type"] == "success"
    assert (tasks["a"]["result"], crew.effects) == ("other", ["b"])


async def test_an_upload_at_one_gateway_reaches_the_worker_and_the_other(nodes):
    @tool
    async def read(ctx: Context) -> str:
        """Read the file."""
        return (await ctx.attachment()).text

    one, two = await nodes.trio(ScriptedModel(call("read"), "Done."), [read])
    file = (await one.post("/attachments", files={"file": ("note.txt", "Grüße".encode())})).json()
    assert (await two.say([file["part"]])).results == ["Grüße"]
    assert (await two.get(f"/attachments/{file['id']}")).content == "Grüße".encode()


async def test_each_webhook_is_sent_by_one_process(nodes, database, pay):
    received = []

    async def hook(request):
        received.append(json.loads(await request.body())["type"])
        return Response()

    async with running(Starlette(routes=[Route("/", hook, methods=["POST"])])) as url:
        webhook = Webhook(f"{url}/", secret=base64.b64encode(bytes(range(32))).decode())
        model = ScriptedModel(call("pay", cents=5), "Done.")
        one, two = await nodes.trio(model, [pay], server={"webhooks": [webhook]})
        (asked,) = (await one.say("Pay")).interrupts
        await two.resume(asked, approved=True)

        async def emptied():
            return not await sql(database, "SELECT 1 FROM outbox")

        await until(emptied)
    assert sorted(received) == ["approval.requested", "approval.settled", "run.ended", "run.ended"]


async def test_gateways_share_a_rate_limit(nodes):
    one, two = await nodes.trio(ScriptedModel(then="Hello."), limits=Limits(runs_per_minute=5))
    sent = [
        api.post(f"/threads/t{number}/messages?stream=false", json={"content": "Hello"})
        for number, api in enumerate([one, two] * 6)
    ]
    assert sorted(response.status_code for response in await asyncio.gather(*sent)) == [202] * 5 + [429] * 7


async def test_connections_do_not_grow_with_streams(nodes, database):
    gate = Gate()
    nodes.serve(ScriptedModel(then=["First,", gate, "second."]), limits=Limits(runs_per_minute=100))
    api, _ = await nodes.gateway(connections=2), await nodes.worker(connections=2)
    async with AsyncExitStack() as stack:
        lives = [
            await stack.enter_async_context(api.live(f"/threads/t{number}/messages", {"content": "Hello"}))
            for number in range(40)
        ]
        await until(lambda: gate.waiting == 40)
        ours = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE 'agui%'"
        assert len(await sql(database, ours)) <= (2 + 3) + (2 + 4)
        gate.open()
        assert {(await live.rest()).text for live in lives} == {"First,second."}


async def test_a_locked_thread_holds_up_no_other_stream(nodes, database):
    gate = Gate()
    one, _ = await nodes.trio(ScriptedModel(then=["First,", gate, "second.", Gate()]))
    async with (
        one.live("/threads/t/messages", {"content": "Hello"}) as locked,
        one.live("/threads/u/messages", {"content": "Hello"}) as free,
    ):
        for live in (locked, free):
            await live.until("TEXT_MESSAGE_CONTENT")
        holder = await asyncpg.connect(database)
        await holder.execute("BEGIN; SELECT FROM threads WHERE id = 't' FOR UPDATE")
        gate.open()
        assert (await free.until("TEXT_MESSAGE_CONTENT"))["delta"] == "second."
        await holder.close()
        assert (await locked.until("TEXT_MESSAGE_CONTENT"))["delta"] == "second."


async def test_more_notices_than_one_payload_holds_all_arrive(database):
    names = [f"{number}{'é' * 100}" for number in range(100)]
    heard = []
    db = database_for(database)
    await db.open()
    sender = wakeups.Wakeups(db, Hub(), None)
    receiver = wakeups.Wakeups(db, Hub(), lambda what, run: heard.append(run))
    listener = Listener(database, wakeups.CHANNEL, receiver.on_notice, receiver.on_listening)
    listening = asyncio.create_task(listener.run())
    await listener.listening.wait()
    for name in names:
        sender.announce(("stop", name))
    await sender.flush()
    await until(lambda: len(heard) == len(names))
    listening.cancel()
    await db.close()
    assert heard == names


async def test_polls_reach_every_quiet_thread_in_turn(nodes, monkeypatch):
    monkeypatch.setattr(cluster, "POLL_SECONDS", 0.05)
    monkeypatch.setattr(wakeups, "POLLED", 1)
    monkeypatch.setattr(wakeups.Wakeups, "on_notice", lambda self, payload: None)
    nodes.serve(ScriptedModel(then="Hello."))
    watcher, other = await nodes.gateway(), await nodes.worker()
    async with AsyncExitStack() as stack:
        feeds = {}
        for thread in "abcd":
            await other.post("/threads", json={"id": thread})
            feeds[thread] = await stack.enter_async_context(watcher.live(f"/threads/{thread}/events"))
        for thread, feed in feeds.items():
            await other.say("Hello", thread)
            assert (await feed.until("TEXT_MESSAGE_CONTENT"))["delta"] == "Hello."
