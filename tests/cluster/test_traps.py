"""Five ways in which a queue in PostgreSQL loses or repeats work."""

import asyncio
import json
import signal
import time

import pytest
from pgqueuer import Queries

from agui_server import Cluster
from agui_server.core.base.errors import Unavailable
from agui_server.core.base.records import Ticket
from agui_server.dispatch import cluster
from agui_server.dispatch.cluster import ClusterDispatcher
from agui_server.dispatch.wakeups import CHANNEL
from agui_server.runtime.worker.worker import Worker
from agui_server.store import threads
from agui_server.store.connect import database_for
from agui_server.store.postgres import pool, queue
from agui_server.testing import ScriptedModel, call
from tests.cluster import bank
from tests.cluster.nodes import NEVER, jobs, silence_workers
from tests.cluster.processes import WorkerProcess
from tests.support.databases import sql
from tests.support.server import PATIENCE, until
from tests.support.tools import Gate, paying


async def test_a_frozen_worker_wakes_to_write_nothing_and_leaves_its_successor_a_job(
    nodes, database, tmp_path
):
    gate = Gate()
    nodes.serve(ScriptedModel(["Second,", gate, "try."]))
    api = await nodes.gateway()
    (tmp_path / "hold-model").touch()
    async with (
        WorkerProcess(database=database, env={"BANK": str(tmp_path)}) as frozen,
        api.live("/threads/t/messages", {"content": "Hello"}) as live,
    ):
        assert (await live.until("TEXT_MESSAGE_CONTENT"))["delta"] == bank.WORDS[0]
        (first,) = await jobs(database)
        frozen.signal(signal.SIGSTOP)
        await silence_workers(database)
        await nodes.worker()
        assert (await live.until("TEXT_MESSAGE_CONTENT"))["delta"] == "Second,"
        held = await jobs(database)

        (tmp_path / "hold-model").unlink()
        frozen.signal(signal.SIGCONT)
        frozen.signal(signal.SIGTERM)
        assert await frozen.ended() == 0
        assert await jobs(database) == [job for job in held if job != first] != []
        gate.open()
        assert (await live.rest()).text == f"{bank.WORDS[0]}Second,try."
    assert [message["content"] for message in await api.messages()] == ["Hello", "Second,try."]


async def test_a_job_that_comes_again_is_replaced_even_if_its_first_holder_had_not_begun(nodes, database):
    gate = Gate()
    nodes.serve(ScriptedModel([gate, "Hello."]))
    api = await nodes.gateway()
    await api.post("/threads/t/messages?stream=false", json={"content": "Hello"})
    (first,) = await jobs(database)
    await sql(database, "UPDATE agui_pgqueuer SET status = 'picked'")
    await sql(
        database,
        "INSERT INTO agui_pgqueuer_log (job_id, status, priority, entrypoint) VALUES ($1, 'picked', 0, 'run')",
        first,
    )
    await silence_workers(database)
    await nodes.worker()
    await until(lambda: gate.waiting)
    assert set(await jobs(database)) - {first}


async def test_a_job_is_rolled_back_with_its_transaction_even_as_the_first_statement(db, database):
    dispatcher = ClusterDispatcher(db, Cluster(), works=False)

    def refused(tx):
        dispatcher.send(tx, Ticket("t", "r", 1))
        raise LookupError

    with pytest.raises(LookupError):
        await db.write(refused)
    assert await jobs(database) == []
    await db.write(lambda tx: dispatcher.send(tx, Ticket("t", "r", 1)))
    assert len(await jobs(database)) == 1


async def test_a_run_whose_job_was_dropped_gets_another_and_a_held_run_does_not(nodes, database, monkeypatch):
    drive, sweep, tickets, sweeps = Worker.drive, ClusterDispatcher.sweep, [], []

    async def fails_once(self, ticket):
        tickets.append(ticket)
        if len(tickets) == 1:
            raise RuntimeError("A fault in the handler")
        await drive(self, ticket)

    async def counted(self):
        sweeps.append(await sweep(self))

    monkeypatch.setattr(Worker, "drive", fails_once)
    monkeypatch.setattr(ClusterDispatcher, "sweep", counted)
    monkeypatch.setattr(cluster, "SWEEP_SECONDS", 0.1)
    gate = Gate()
    nodes.serve(ScriptedModel([gate, "Hello."]))
    api, _ = await nodes.gateway(), await nodes.worker()
    saying = asyncio.create_task(api.say("Hello"))
    await until(lambda: gate.waiting)
    sweeps.clear()
    await until(lambda: len(sweeps) > 1)
    assert len(await jobs(database)) == 1
    gate.open()
    assert (await saying).text == "Hello."


@pytest.mark.parametrize("prepared", [False, True], ids=["between statements", "within a statement"])
async def test_a_process_that_stalls_inside_a_transaction_loses_its_locks(
    nodes, database, monkeypatch, prepared
):
    monkeypatch.setattr(cluster, "EVICT_SECONDS", 0.1)
    nodes.serve(ScriptedModel("Hello."))
    api = await nodes.worker()
    await api.post("/threads", json={"id": "t"})
    monkeypatch.setattr(pool, "STALL_SECONDS", 0.5)
    stalling, gate = database_for(database), Gate()
    await stalling.open()

    def stall(tx):
        threads.lock(tx, "t")
        if prepared:
            # As the driver does before it first runs a statement on a connection.
            tx.wait(tx.connection.prepare("SELECT 1"))
        tx.wait(gate())

    stalled = stalling.write(stall)
    await until(lambda: gate.waiting)
    try:
        assert (await asyncio.wait_for(api.say("Hello"), PATIENCE)).text == "Hello."
    finally:
        gate.open()
        await stalling.close()
    with pytest.raises(Unavailable, match="may or may not"):
        await stalled


async def test_a_job_is_announced_once_and_a_held_run_is_not_offered_again(nodes, db, database):
    gate, heard = Gate(), []
    nodes.serve(ScriptedModel([gate, "Hello."]))
    api, _ = await nodes.gateway(), await nodes.worker()
    listening = await pool.connect(database, "test")
    try:
        await listening.add_listener(
            "agui_ch_pgqueuer", lambda *notice: heard.append('["", ["trigger", ""]]')
        )
        await listening.add_listener(CHANNEL, lambda *notice: heard.append(notice[-1]))
        saying = asyncio.create_task(api.say("Hello"))
        await until(lambda: gate.waiting)
        assert await db.pool.run(queue.runs_without_jobs) == []
        gate.open()
        await saying
        while await jobs(database):
            await asyncio.sleep(0.02)
        # Notices come in order, so this one marks the end.
        await listening.add_listener("last", lambda *notice: heard.append("last"))
        await sql(database, "NOTIFY last")
        await until(lambda: "last" in heard)
    finally:
        await listening.close()
    assert [what for notice in heard[:-1] for what, _ in json.loads(notice)[1:] if what != "grew"] == ["job"]


async def test_a_new_job_wakes_a_worker_and_a_finished_one_does_not(nodes, database, monkeypatch):
    dequeue, taken = Queries.dequeue, []

    async def counted(*args):
        found = await dequeue(*args)
        taken.append(len(found))
        return found

    monkeypatch.setattr(Queries, "dequeue", counted)
    monkeypatch.setattr("agui_server.dispatch.jobs.POLL_SECONDS", NEVER)
    nodes.serve(ScriptedModel(then="Hello."))
    api, _ = await nodes.gateway(), await nodes.worker()
    await until(lambda: taken)
    for _ in range(2):
        assert (await api.say("Hello")).text == "Hello."
        await until(lambda: sql(database, "SELECT 1 WHERE NOT EXISTS (SELECT FROM agui_pgqueuer)"))
    assert taken == [0, 1, 1]


@pytest.mark.parametrize(("silence", "takes_over"), [(NEVER / 4, True), (NEVER, False)])
async def test_a_full_worker_that_was_cut_off_lets_others_send_a_heartbeat_before_it_takes_over(
    nodes, monkeypatch, silence, takes_over
):
    gate, dequeue, timeouts = Gate(), Queries.dequeue, []

    async def noted(*args):
        timeouts.append(args[-1].total_seconds())
        return await dequeue(*args)

    nodes.serve(ScriptedModel([gate, "Hello."]))
    saying = asyncio.create_task((await nodes.worker(concurrency=1)).say("Hello"))
    await until(lambda: gate.waiting)
    monkeypatch.setattr(Queries, "dequeue", noted)
    monkeypatch.setattr("agui_server.dispatch.jobs.monotonic", lambda: time.monotonic() + silence)
    gate.open()
    await saying
    await until(lambda: timeouts)
    assert (timeouts[0] == NEVER) is takes_over


@pytest.mark.parametrize("crash", [False, True])
async def test_a_database_restart_costs_no_stream_no_result_and_no_worker(nodes, postgres, crash):
    gate, paid = Gate(), []
    api, other = await nodes.trio(ScriptedModel(call("pay", cents=1), then="Done."), [paying(paid, gate)])
    async with api.live("/threads/t/messages", {"content": "Pay"}) as live:
        await until(lambda: gate.waiting)
        await asyncio.to_thread(postgres.stop, crash=crash)
        try:
            gate.open()
            sent_meanwhile = asyncio.create_task(other.say("Hello", thread="u"))
            # Longer than the pause between two of a worker's dequeues.
            await asyncio.sleep(1.5)
        finally:
            await asyncio.to_thread(postgres.start)
        run = await live.rest()
    assert (run.results, run.text, paid) == (["Paid 1"], "Done.", [1])
    assert (await sent_meanwhile).text == "Done."
