"""What a transaction promises, on each database."""

import asyncio
from dataclasses import replace

import pytest
from sqlalchemy import text

from agui_server import ConfigError, User
from agui_server.core.base.errors import Unavailable
from agui_server.core.base.events import Logged
from agui_server.runtime.runs.threads import blank_thread
from agui_server.store import events, rates, runs, threads
from agui_server.store.connect import database_for
from agui_server.store.database import Query


def create(tx, name="t", title=""):
    return threads.create(tx, blank_thread(name, "agent", User("ana"), title))


async def test_a_failed_transaction_changes_nothing_and_spares_the_others(db):
    called = []

    def work(name, tx):
        create(tx, name)
        tx.after_commit(lambda: called.append(name))
        if name == "bad":
            raise LookupError

    good, bad = db.write(lambda tx: work("good", tx)), db.write(lambda tx: work("bad", tx))
    with pytest.raises(LookupError):
        await bad
    await good
    assert called == ["good"]
    assert await db.read(lambda tx: [bool(threads.get(tx, name)) for name in ("good", "bad")]) == [
        True,
        False,
    ]


async def test_a_write_lands_even_if_its_caller_gives_up(db):
    landed = asyncio.Event()
    db.write(lambda tx: (create(tx), tx.after_commit(landed.set))).cancel()
    await landed.wait()
    assert await db.read(lambda tx: threads.get(tx, "t"))


async def test_of_many_who_create_one_thread_one_succeeds(db):
    assert sum(await asyncio.gather(*(db.write(create) for _ in range(20)))) == 1


async def test_a_rate_is_exact_under_contention(db):
    waits = await asyncio.gather(*(db.write(lambda tx: rates.hit(tx, "r", 7, 0)) for _ in range(20)))
    assert waits.count(None) == 7


async def test_a_key_with_nul_finds_nothing(db):
    await db.write(create)
    assert await db.read(lambda tx: threads.get(tx, "t\0")) is None


async def test_a_closed_database_says_so(db):
    await db.close()
    with pytest.raises(Unavailable, match="shutting down"):
        await db.write(create)


async def test_a_newer_schema_is_refused(db, database):
    await db.write(lambda tx: tx.all(Query(text("UPDATE agui_version SET version_num = '9999'"))))
    await db.close()
    with pytest.raises(ConfigError, match="schema 9999, from a newer agui-server"):
        await database_for(database).open()


@pytest.mark.parametrize("limit", [120, 307])
async def test_a_rate_that_is_split_among_rows_is_exact_and_passes(db, limit):
    waits = await asyncio.gather(
        *(db.write(lambda tx: rates.hit(tx, "r", limit, 0)) for _ in range(limit + 20))
    )
    assert (waits.count(None), set(waits)) == (limit, {None, 60})
    assert await db.read(lambda tx: rates.wait(tx, "r", limit, 45_000)) == 15
    assert await db.read(lambda tx: rates.wait(tx, "r", limit, 60_000)) is None
    assert await db.write(lambda tx: rates.hit(tx, "r", limit, 60_000)) is None


@pytest.mark.parametrize("new", [True, False], ids=["new thread", "locked thread"])
async def test_a_transaction_reads_its_own_writes_after_it_has_read_the_same_rows(db, new):
    if not new:
        await db.write(create)

    def transaction(tx):
        def look():
            return [event.seq for event in events.after(tx, "t", 0)], runs.queue_length(tx, "t")

        assert create(tx) if new else threads.lock(tx, "t")
        seen = [look(), look()]
        events.add(tx, "t", [Logged(seq, "r", "CUSTOM", "{}") for seq in (1, 2)])
        seen.append(look())
        events.trim(tx, "t", 1)
        seen.append(look())
        threads.remove(tx, "t")
        return [*seen, look()]

    assert await db.write(transaction) == [([], 0), ([], 0), ([1, 2], 0), ([2], 0), ([], 0)]


@pytest.mark.parametrize("count", [1, 8, 9])
@pytest.mark.parametrize("saved", [True, False], ids=["thread saved", "thread left alone"])
async def test_every_insert_is_committed(db, count, saved):
    def transaction(tx):
        create(tx)
        for seq in range(1, count + 1):
            events.add(tx, "t", [Logged(seq, "r", "CUSTOM", f'"${seq}"')])
        if saved:
            thread = threads.get(tx, "t")
            threads.save(tx, thread, replace(thread, seq=count))

    await db.write(transaction)
    logged, thread = await db.read(lambda tx: (events.after(tx, "t", 0), threads.get(tx, "t")))
    assert [event.data for event in logged] == [f'"${seq}"' for seq in range(1, count + 1)]
    assert thread.seq == (count if saved else 0)
