"""Workers that come and go."""

import asyncio
import signal
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from agui_server import Agent, tool
from agui_server.dispatch import cluster
from agui_server.runtime.base.lease import FRESH_SECONDS
from agui_server.runtime.runs import recover
from agui_server.runtime.worker import steps
from agui_server.runtime.worker.worker import Worker
from agui_server.testing import ScriptedModel, call
from tests.cluster import bank
from tests.cluster.nodes import gauges, jobs, silence_workers
from tests.cluster.processes import ServingProcess, WorkerProcess
from tests.support.databases import sql
from tests.support.server import PATIENCE, until
from tests.support.tools import Gate, paying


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


async def test_a_run_waits_a_while_for_a_worker_that_knows_its_agent(nodes, monkeypatch):
    async def handed_back():
        return (await sql(nodes.database, "SELECT epoch FROM threads"))[0][0] > 2

    monkeypatch.setattr(cluster, "HAND_BACK_SECONDS", 0.01)
    monkeypatch.setattr("agui_server.dispatch.jobs.POLL_SECONDS", 0.02)
    nodes.serve(None, agents=[Agent("old", model=ScriptedModel())])
    await nodes.worker()
    nodes.serve(ScriptedModel("Hello."))
    api = await nodes.gateway()
    async with api.live("/threads/t/messages", {"content": "Hello"}) as live:
        await until(handed_back)
        new = await nodes.worker()
        assert (await live.rest()).text == "Hello."
    await nodes.stop(new)

    async with api.live("/threads/t/messages", {"content": "Stop this"}) as live:
        await api.post("/threads/t/cancel")
        assert (await live.rest()).outcome == "cancelled"
    monkeypatch.setattr(steps, "ROLLOUT_MS", 0)
    assert (await api.say("Again", "u")).events[-1]["code"] == "unknown_agent"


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


async def test_a_worker_whose_event_loop_is_blocked_goes_on_sending_heartbeats(nodes, database):
    def heartbeats():
        """Counts them while the event loop stands still, up to more than `takeover_after` holds."""

        async def count():
            seen = set()
            async with asyncio.timeout(PATIENCE):
                while len(seen) < 4:
                    seen.update(await sql(database, "SELECT heartbeat FROM agui_pgqueuer"))
                    await asyncio.sleep(0.1)
            return len(seen)

        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, count()).result()

    @tool
    async def block() -> int:
        """Block."""
        return heartbeats()

    nodes.serve(ScriptedModel(call("block"), "Done."), [block])
    run = await (await nodes.worker(takeover_after=3)).say("Hello")
    assert (run.results, run.text) == (["4"], "Done.")


async def test_a_worker_queues_the_runs_that_it_admits_once_half_its_places_are_taken(nodes, database):
    gate = Gate()
    nodes.serve(ScriptedModel(then=[gate, "Hello."]))
    api = await nodes.worker(concurrency=4)
    await until(lambda: _workers_are(api, 1))
    for thread in "abcdef":
        await send(api, thread)
    await until(lambda: gate.waiting == 4)
    queued = await sql(database, "SELECT 1 FROM agui_pgqueuer_log WHERE status = 'queued'")
    assert 4 <= len(queued) <= 6
    assert (gate.waiting, (await gauges(api))["agui_runs_waiting"]) == (4, 2)
    gate.open()
    for thread in "abcdef":
        assert (await api.settled(thread))["status"] == "idle"


async def test_a_run_that_its_worker_kept_moves_when_that_worker_dies(nodes, database, tmp_path):
    (tmp_path / "hold-model").touch()
    nodes.serve(ScriptedModel("From the second worker."))
    async with ServingProcess(database=database, env={"BANK": str(tmp_path)}) as first:
        async with first.api.live("/threads/t/messages", {"content": "Hello"}) as live:
            await live.until("TEXT_MESSAGE_CONTENT")
        assert await sql(database, "SELECT status FROM agui_pgqueuer_log") == []
    await silence_workers(database)
    api = await nodes.worker()
    await api.settled()
    assert [each["content"] for each in await api.messages()] == ["Hello", "From the second worker."]


async def test_a_run_is_queued_if_claiming_it_at_admission_fails(nodes, monkeypatch):
    failed = []

    def fails(self, tx, ticket):
        failed.append(ticket)
        raise RuntimeError("A fault in the claim")

    monkeypatch.setattr(Worker, "claim", fails)
    nodes.serve(ScriptedModel("Hello."))
    api = await nodes.worker()
    assert ((await api.say("Hello")).text, len(failed), len(await api.messages())) == ("Hello.", 1, 2)


async def test_an_idempotent_tool_is_not_run_beside_itself_when_only_heartbeats_stall(
    nodes, database, monkeypatch
):
    gate, paid, asked, at_work = Gate(), [], [], recover.tool_is_at_work
    monkeypatch.setattr(recover, "tool_is_at_work", lambda j: asked.append(j.run.vouched_at) or at_work(j))
    nodes.serve(ScriptedModel(call("pay", cents=5), then="Done."), [paying(paid, gate, idempotent=True)])
    # With no room, the first worker does not take its own job back.
    api = await nodes.worker(concurrency=1)
    await api.post("/threads/t/messages?stream=false", json={"content": "Pay"})
    await gate.reached()
    await nodes.worker()
    await silence_workers(database)
    await until(lambda: len(set(asked)) > 1 or gate.waiting > 1)
    assert gate.waiting == 1
    gate.open()
    await api.settled()
    assert (paid, (await api.messages())[-1]["content"]) == ([5], "Done.")
