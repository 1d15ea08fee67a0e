"""What 100,000 waiting timers cost an idle server, and how soon it handles 1,000 that fall due together."""

import asyncio
import time
from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory

from agui_client import Client
from agui_server import Agent, Limits, Server, User, tool
from agui_server.core.base.ids import now
from agui_server.core.base.records import Call, Interrupt, Requirement
from agui_server.runtime.base import timer
from agui_server.runtime.ops.timers import sweep_threads
from agui_server.runtime.runs.threads import blank_thread
from agui_server.store import calls, interrupts, threads, timers
from agui_server.store.connect import is_postgres
from agui_server.store.database import Database, Tx
from agui_server.testing import ScriptedModel, call
from benchmarks.harness import Figure, at_most
from tests.support.databases import sql
from tests.support.postgres import Postgres, find_postgres

USER = User("ana", ("*",))
SWEEPS = 200


@tool(approval=True)
def pay() -> str:
    """Pay."""
    return "Paid"


async def measure(quick: bool) -> AsyncIterator[Figure]:
    waiting, due = (2_000, 50) if quick else (100_000, 1_000)
    with TemporaryDirectory() as folder:
        async for figure in _on("SQLite", f"sqlite:///{folder}/agui.db", waiting, due):
            yield figure
    if find_postgres():
        with Postgres() as postgres:
            await sql(postgres.url(), "CREATE DATABASE timers")
            async for figure in _on("PostgreSQL", postgres.url("timers"), waiting, due):
                yield figure


async def _on(name: str, url: str, waiting: int, due: int) -> AsyncIterator[Figure]:
    model = ScriptedModel(
        then=lambda request: call("pay") if len(request.messages) == 1 else "Nobody answered."
    )
    limits = Limits(runs_per_minute=10**6, agent_runs_per_minute=10**6)
    server = Server([Agent("agent", model=model, tools=[pay], limits=limits)], database=url)
    async with server.lifespan(), server.client(USER) as client:
        rt = server._rt
        assert rt is not None
        ids = [f"due-{number}" for number in range(due)]
        await at_most(20, (_ask(client, each) for each in ids))
        for start in range(0, waiting, 1_000):
            await rt.db.write(partial(_add, range(start, start + 1_000)))
        if is_postgres(url):
            await sql(url, "ANALYZE")

        # An idle server does nothing for timers but this, once in `POLL_SECONDS`. The time includes the database's.
        began = time.perf_counter()
        for _ in range(SWEEPS):
            await rt.db.read(timers.jobs)
            await sweep_threads(rt)
        each = (time.perf_counter() - began) / SWEEPS
        yield Figure(f"{name}, an idle sweep with {waiting:,} waiting timers", each * 1e3, "ms")
        yield Figure("  as a share of the time", each / timer.POLL_SECONDS * 100, "%", limit=0.05)

        await rt.db.write(partial(_make_due, ids))
        began = time.perf_counter()
        rt.deadlines.set(now())
        while (await rt.db.read(partial(timers.nearest, limit=1)))[0][0] <= now():  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        yield Figure(f"{name}, {due:,} approvals expire together", time.perf_counter() - began, "s", limit=10)
        await _at_rest(rt.db, ids)
        if len(model.requests) != 2 * due:
            raise RuntimeError("The agent was not told of each expiry once.")
        yield Figure("  until the agent has answered in every thread", time.perf_counter() - began, "s")


async def _ask(client: Client, thread_id: str) -> None:
    await client.send(thread_id, "Pay")


async def _at_rest(db: Database, ids: list[str]) -> None:
    for thread_id in ids:
        while (found := await db.read(partial(threads.get, thread_id=thread_id))) and found.status != "idle":  # noqa: ASYNC110
            await asyncio.sleep(0.05)


def _make_due(ids: list[str], tx: Tx) -> None:
    for thread_id in ids:
        (asked,) = interrupts.unanswered(tx, thread_id)
        interrupts.rows.save(tx, asked, replace(asked, deadline=now()))


def _add(numbers: range, tx: Tx) -> None:
    """Each thousand share a thread, which is quicker to store. Half have a reminder, and half an expiry."""
    thread, later = blank_thread(f"waiting-{numbers[0]}", "agent", USER), now() + 86_400_000
    threads.rows.insert(tx, thread)
    calls.rows.insert(
        tx,
        *(
            Call(id=f"call-{n}", thread_id=thread.id, node=1, position=n, name="pay", requester=USER, args={})
            for n in numbers
        ),
    )
    asked = (
        Interrupt(
            id=f"int-{n}",
            thread_id=thread.id,
            call_id=f"call-{n}",
            agent="agent",
            owner=USER.key,
            requester=USER.key,
            tool="pay",
            kind="approval",
            created_at=now(),
            deadline=later + n if n % 2 else None,
            notice_at=None if n % 2 else later + n,
            requirement=Requirement(),
            args={},
            parameters={},
        )
        for n in numbers
    )
    interrupts.rows.insert(tx, *asked)
