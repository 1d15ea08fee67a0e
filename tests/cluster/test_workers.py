"""Workers that come and go."""

import asyncio
import signal

import psutil
import pytest

from agui_server import tool
from agui_server.dispatch import cluster
from agui_server.runtime.base.lease import FRESH_SECONDS
from agui_server.testing import ScriptedModel, call
from tests.cluster import bank
from tests.cluster.nodes import gauges, jobs, silence_workers
from tests.cluster.processes import WorkerProcess
from tests.support.databases import sql
from tests.support.server import until
from tests.support.tools import Gate


async def send(api, thread, content="Hello"):
    response = await api.post(f"/threads/{thread}/messages?stream=false", json={"content": content})
    assert response.status_code == 202, response.text


async def approve(api):
    (asked,) = (await api.say("pay order 5")).interrupts
    await api.post("/threads/t/resume?stream=false", json={"interruptId": asked["id"], "approved": True})


async def test_without_a_worker_work_waits_and_the_operator_is_told(nodes, monkeypatch, caplog):
    monkeypatch.setattr(cluster, "SWEEP_SECONDS", 0.1)
    nodes.serve(ScriptedModel("Hello."))
    api = await nodes.gateway()
    async with api.live("/threads/t/messages", {"content": "Hello"}) as live:
        await until(lambda: "no worker is alive" in caplog.text)
        seen = await gauges(api)
        assert (seen["agui_workers"], seen["agui_runs_waiting"]) == (0, 1)
        assert seen["agui_longest_wait_seconds"] > 0
        await nodes.worker()
        assert (await live.rest()).text == "Hello."
    seen = await gauges(api)
    assert (seen["agui_workers"], seen["agui_runs_waiting"]) == (1, 0)


async def test_a_worker_takes_no_more_than_its_concurrency(nodes):
    gate = Gate()
    nodes.serve(ScriptedModel(then=[gate, "Hello."]))
    api = await nodes.gateway()
    for thread in "abcde":
        await send(api, thread)
    await nodes.worker(concurrency=1)
    await until(lambda: gate.waiting)
    await nodes.worker(concurrency=2)
    await until(lambda: gate.waiting >= 3)
    assert (gate.waiting, (await gauges(api))["agui_runs_waiting"]) == (3, 2)
    gate.open()
    for thread in "abcde":
        assert (await api.settled(thread))["status"] == "idle"


async def test_heartbeats_keep_a_long_run_with_its_worker(nodes, database):
    gate = Gate()
    nodes.serve(ScriptedModel([gate, "Hello."]))
    await send(await nodes.worker(takeover_after=3), "t")
    # A pick sets both times, and a heartbeat only its own.
    await until(lambda: sql(database, "SELECT 1 FROM agui_pgqueuer WHERE heartbeat > updated"))
    assert (gate.waiting, await sql(database, "SELECT takeovers FROM runs")) == (1, [(0,)])


async def test_a_killed_workers_call_is_put_to_a_person_and_never_run_again(nodes, database, tmp_path):
    nodes.serve(bank.Teller(), [bank.pay])
    api = await nodes.gateway()
    (tmp_path / "hold-tool").touch()
    async with WorkerProcess(database=database, env={"BANK": str(tmp_path)}) as worker:
        await approve(api)
        await until(lambda: bank.noted(tmp_path))
        assert (await worker.api.get("/readyz")).status_code == 200
        assert (await worker.api.get("/threads")).status_code == 404
        assert (await gauges(worker.api))["agui_workers"] == 1
    await silence_workers(database)
    await nodes.worker()
    (asked,) = (await api.settled())["interrupts"]
    assert asked["metadata"]["kind"] == "unknown_outcome"
    assert (await api.resume(asked, approved=False)).outcome == "success"
    assert bank.noted(tmp_path) == [("paid", "order", 5)]


async def test_a_worker_that_froze_just_before_a_tool_does_not_start_it(nodes, database, tmp_path):
    nodes.serve(bank.Teller(), [bank.pay])
    api = await nodes.gateway()
    (tmp_path / "freeze").touch()
    async with WorkerProcess(database=database, env={"BANK": str(tmp_path)}) as worker:
        await approve(api)
        await until(lambda: psutil.Process(worker.child.pid).status() == psutil.STATUS_STOPPED)
        # No real takeover comes sooner than this.
        await asyncio.sleep(FRESH_SECONDS)
        await silence_workers(database)
        await nodes.worker()
        assert (await api.settled())["status"] == "interrupted"
        worker.signal(signal.SIGCONT)
        worker.signal(signal.SIGTERM)
        assert await worker.ended() == 0
    assert bank.noted(tmp_path) == []


async def test_sigterm_lets_a_tool_finish_and_another_worker_go_on(nodes, database, tmp_path):
    nodes.serve(ScriptedModel("From the second worker."), [bank.pay])
    api = await nodes.gateway()
    (tmp_path / "hold-tool").touch()
    async with WorkerProcess(database=database, env={"BANK": str(tmp_path), "BANK_GRACE": "100"}) as worker:
        await approve(api)
        await until(lambda: bank.noted(tmp_path))
        await nodes.worker()
        await until(lambda: _workers_are(api, 2))
        worker.signal(signal.SIGTERM)
        await until(lambda: "Handing" in worker.output)
        (tmp_path / "hold-tool").unlink()
        assert await worker.ended() == 0
    assert (await api.settled())["status"] == "idle"
    assert [message["content"] for message in (await api.messages())[2:]] == [
        "Paid 5",
        "From the second worker.",
    ]


async def _workers_are(api, count):
    return (await gauges(api))["agui_workers"] == count


async def test_any_number_of_planned_restarts_fails_no_run(nodes, database):
    gate = Gate()
    model = ScriptedModel(then=["Half,", gate, "done."])
    nodes.serve(model)
    api = await nodes.gateway()
    async with api.live("/threads/t/messages", {"content": "Hello"}) as live:
        for _ in range(7):
            worker = await nodes.worker()
            await live.until("TEXT_MESSAGE_CONTENT")
            await nodes.stop(worker)
        gate.open()
        await nodes.worker()
        assert (await live.rest()).outcome == "success"
    assert [message["content"] for message in await api.messages()] == ["Hello", "Half,done."]


async def test_the_last_worker_finishes_its_runs_within_the_grace_period(nodes, database):
    gate = Gate()

    @tool
    async def look() -> str:
        """Look."""
        await gate()
        return "Seen"

    nodes.serve(ScriptedModel(call("look"), "Done."), [look], server={"shutdown_grace": 100})
    api, worker = await nodes.gateway(), await nodes.worker()
    await send(api, "t")
    await until(lambda: gate.waiting)
    stopping = asyncio.create_task(nodes.stop(worker))
    await until(lambda: _workers_are(api, 0))
    gate.open()
    await stopping
    assert ((await api.messages())[-1]["content"], await jobs(database)) == ("Done.", [])


@pytest.mark.parametrize("stop", ["cancel", "delete"])
async def test_a_run_that_waits_for_a_worker_can_be_stopped(nodes, stop):
    model = ScriptedModel("Never said.")
    nodes.serve(model)
    api = await nodes.gateway()
    async with api.live("/threads/t/messages", {"content": "Hello"}) as live:
        await (api.post("/threads/t/cancel") if stop == "cancel" else api.delete("/threads/t"))
        await nodes.worker()
        assert (await live.rest()).outcome in ("cancelled", "error")
    assert not model.requests
