"""Transactions that overlap, as they never do on SQLite."""

import asyncio
from functools import partial

import asyncpg

from agui_server import Limits, User
from agui_server.core.base.events import Logged
from agui_server.core.content.attachments import Contents, StoredFile
from agui_server.runtime.runs.threads import blank_thread
from agui_server.store import attachments, events, recent_calls, threads
from agui_server.store.postgres.pool import Pool
from agui_server.testing import ScriptedModel
from tests.support.databases import sql
from tests.support.server import until
from tests.support.tools import Gate

WAITING = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"


async def test_a_file_that_is_uploaded_again_while_it_is_purged_stays(db, database):
    file = StoredFile(id="f", owner="ana", filename="a.txt", media_type="text/plain", size=1, keep_until=1)
    await db.write(lambda tx: attachments.add(tx, file, Contents(b"a", "a", {})))
    gate = Gate()

    def upload_again(tx):
        assert attachments.keep(tx, "f", "a.txt", until=100)
        tx.wait(gate())

    uploading = db.write(upload_again)
    await until(lambda: gate.waiting)
    purging = db.write(partial(attachments.purge, before=50))
    await until(lambda: purging.done() or sql(database, WAITING))
    gate.open()
    await asyncio.gather(uploading, purging)
    assert (await db.read(partial(attachments.get, attachment_id="f"))).keep_until == 100


async def test_connections_go_to_those_who_have_waited_longest(database):
    pool, gate, served = Pool(database, "pool", 1), Gate(), []

    async def note(number, connection):
        served.append(number)

    await pool.open()
    asking = [asyncio.create_task(pool.run(lambda connection: gate()))]
    await until(lambda: gate.waiting)
    # A newcomer at each turn of the loop, so that one comes just as the connection is freed.
    for number in range(50):
        asking.append(asyncio.create_task(pool.run(partial(note, number))))
        await asyncio.sleep(0)
        if number == 5:
            gate.open()
    await asyncio.gather(*asking)
    await pool.close()
    assert served == list(range(50))


async def test_of_two_equal_calls_that_start_at_once_the_second_sees_the_first(db, database):
    """Neither has a row yet, as after an edit, an upgrade or a wait of more than a day."""
    gate = Gate()

    def start(call_id, tx):
        found = recent_calls.equal(tx, "same", since=0, limit=10)
        recent_calls.put(tx, call_id, "same", "started", at=1)
        if call_id == "first":
            tx.wait(gate())
        return [each.call_id for each in found]

    first = db.write(partial(start, "first"))
    await until(lambda: gate.waiting)
    second = db.write(partial(start, "second"))
    await until(lambda: second.done() or sql(database, WAITING))
    gate.open()
    assert await asyncio.gather(first, second) == [[], ["first"]]


async def test_an_admission_that_is_held_up_holds_up_no_other_of_its_agent(nodes, database):
    nodes.serve(
        ScriptedModel(then="Hello."), limits=Limits(runs_per_minute=6_000, agent_runs_per_minute=6_000)
    )
    api = await nodes.gateway(connections=30)

    def send(thread):
        return api.post(f"/threads/{thread}/messages?stream=false", json={"content": "Hello"})

    await send("first")
    # These are the shared rows that an admission locks until its commit.
    holder = await asyncpg.connect(database)
    await holder.execute("BEGIN; SELECT FROM rates FOR UPDATE; SELECT FROM storage FOR UPDATE")
    others = [asyncio.create_task(send(f"t{number}")) for number in range(20)]
    await until(lambda: sum(other.done() for other in others) >= 10)
    await holder.close()
    assert {(await other).status_code for other in others} == {202}


async def test_what_was_read_before_a_threads_lock_is_read_again_after_it(db):
    await db.write(partial(threads.create, thread=blank_thread("t", "agent", User("ana"))))

    def transaction(tx):
        before = events.after(tx, "t", 0)
        tx.wait(db.write(lambda other: events.add(other, "t", [Logged(1, "r", "CUSTOM", "{}")])))
        threads.lock(tx, "t")
        return len(before), len(events.after(tx, "t", 0))

    assert await db.write(transaction) == (0, 1)
