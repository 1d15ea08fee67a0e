"""What SQLite shares a commit for: the deltas of many streams, and a transaction's follow-up."""

import asyncio
from dataclasses import replace

import pytest

from agui_server import User
from agui_server.core.base.events import Encoded, Logged
from agui_server.core.base.records import Ticket
from agui_server.dispatch.local import LocalDispatcher
from agui_server.runtime.runs.threads import blank_thread
from agui_server.store import events, threads

pytestmark = pytest.mark.databases("sqlite")

ODD = 'a "thread" \\u0000 é 😀'


def create(tx, name):
    threads.create(tx, replace(blank_thread(name, "agent", User("ana")), run="r", epoch=2, seq=10))


async def stored(db, name):
    return await db.read(lambda tx: (threads.get(tx, name).seq, events.after(tx, name, 0)))


async def test_a_batch_numbers_each_thread_and_refuses_stale_tickets(db):
    await db.write(lambda tx: [create(tx, name) for name in ("1", ODD, "taken")])
    dispatcher, piece = LocalDispatcher(), Encoded("X", '{"delta":"\\u0000 \\"é\\" 😀\\n"}')
    tail = dispatcher.hub.tail(ODD)
    tickets = [
        ("1", "r", 2),
        (ODD, "r", 1),
        (ODD, "r", 2),
        ("taken", "old", 2),
        ("gone", "r", 2),
        ("1", "r", 2),
    ]

    written = await asyncio.gather(*(dispatcher.append(db, Ticket(*each), [piece] * 2) for each in tickets))

    assert written == [True, False, True, False, False, True]
    logged = [Logged(seq, "r", *piece) for seq in range(11, 15)]
    assert await stored(db, "1") == (14, logged)
    assert await stored(db, ODD) == (12, logged[:2])
    assert await stored(db, "taken") == (10, [])
    assert tail.after(10) == logged[:2]


async def test_one_bad_stream_does_not_fail_the_others(db):
    await db.write(lambda tx: [create(tx, name) for name in ("bad", "good")])
    dispatcher = LocalDispatcher()
    bad = dispatcher.append(db, Ticket("bad", "r", 2), [Encoded("X", None)])
    good = dispatcher.append(db, Ticket("good", "r", 2), [Encoded("X", "{}")])

    assert await good
    with pytest.raises(Exception, match="NOT NULL"):
        await bad
    assert await stored(db, "good") == (11, [Logged(11, "r", "X", "{}")])
    assert await stored(db, "bad") == (10, [])


async def test_a_follow_up_commits_with_its_transaction_and_fails_alone(db):
    called = []

    def step(name, *follow_ups, fails=False):
        def transaction(tx):
            create(tx, name)
            tx.after_commit(lambda: called.append(name))
            for follow_up in follow_ups:
                tx.then(follow_up)
            if fails:
                raise ValueError(name)

        return transaction

    await db.write(step("a", step("bad", step("never"), fails=True), step("b", step("c"))))

    found = await db.read(
        lambda tx: [name for name in ("a", "bad", "never", "b", "c") if threads.get(tx, name)]
    )
    assert found == called == ["a", "b", "c"]
