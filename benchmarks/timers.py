"""What 100,000 waiting timers cost an idle server, and how soon it handles 1,000 that fall due together."""

import asyncio
import time
from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory

from agui_server import Agent, Server, User, tool
from agui_server.core.base.call_records import Call, Interrupt, Requirement
from agui_server.core.base.ids import now
from agui_server.core.base.records import Node
from agui_server.runtime.base import timer
from agui_server.runtime.ops.timers import sweep_threads
from agui_server.runtime.runs.threads import blank_thread
from agui_server.store import calls, interrupts, messages, threads, timers
from agui_server.store.connect import is_postgres
from agui_server.store.database import Database, Tx
from agui_server.testing import ScriptedModel
from benchmarks.harness import Figure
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
    model = ScriptedModel(then="Nobody answered.")
    server = Server([Agent("agent", model=model, tools=[pay])], database=url)
    async with server.lifespan():
        rt = server._rt
        assert rt is not None
        ids = [f"due-{number}" for number in range(due)]
        for start in range(0, waiting, 1_000):
            await rt.db.write(partial(_add_waiting, range(start, start + 1_000)))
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

        await rt.db.write(partial(_add_due, ids))
        began = time.perf_counter()
        rt.deadlines.set(now())
        while (await rt.db.read(partial(timers.nearest, limit=1)))[0][0] <= now():  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        yield Figure(f"{name}, {due:,} approvals expire together", time.perf_counter() - began, "s", limit=10)
        await _at_rest(rt.db, ids)
        if len(model.requests) != due:
            raise RuntimeError("The agent was not told of each expiry once.")
        yield Figure("  until the agent has answered in every thread", time.perf_counter() - began, "s")


async def _at_rest(db: Database, ids: list[str]) -> None:
    for thread_id in ids:
        while (found := await db.read(partial(threads.get, thread_id=thread_id))) and found.status != "idle":  # noqa: ASYNC110
            await asyncio.sleep(0.05)


def _add_due(ids: list[str], tx: Tx) -> None:
    """Threads as a run leaves them when it asks for approval."""
    for each in ids:
        thread = replace(blank_thread(each, "agent", USER), status="interrupted", leaf=2, counter=2)
        proposal = {"id": each, "type": "function", "function": {"name": "pay", "arguments": "{}"}}
        said = {"id": "u", "role": "user", "content": "Pay"}
        answered = {"id": "a", "role": "assistant", "toolCalls": [proposal]}
        threads.rows.insert(tx, thread)
        messages.rows.insert(
            tx,
            Node(thread_id=each, key=1, id="u", role="user", data=said),
            Node(thread_id=each, key=2, parent=1, id="a", role="assistant", data=answered),
        )
        call = Call(id=each, thread_id=each, node=2, position=0, name="pay", requester=USER, args={})
        calls.rows.insert(tx, replace(call, state="awaiting", interrupt_id=each))
        interrupts.rows.insert(tx, _interrupt(each, each, deadline=now()))


def _add_waiting(numbers: range, tx: Tx) -> None:
    """Each thousand share a thread, which is quicker to store. Half have a reminder, and half an expiry."""
    thread, later = blank_thread(f"waiting-{numbers[0]}", "agent", USER), now() + 86_400_000
    threads.rows.insert(tx, thread)
    times = ((n, {"deadline" if n % 2 else "notice_at": later + n}) for n in numbers)
    interrupts.rows.insert(tx, *(_interrupt(f"waiting-{n}", thread.id, **due) for n, due in times))


def _interrupt(
    name: str, thread_id: str, deadline: int | None = None, notice_at: int | None = None
) -> Interrupt:
    return Interrupt(
        id=name,
        thread_id=thread_id,
        call_id=name,
        agent="agent",
        owner=USER.key,
        requester=USER.key,
        tool="pay",
        kind="approval",
        created_at=now(),
        deadline=deadline,
        notice_at=notice_at,
        requirement=Requirement(),
        args={},
        parameters={},
    )
