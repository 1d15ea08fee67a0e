"""A tenant's lists among 1,000 tenants and 100,000 threads, against one tenant with 1,000."""

from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory

from agui_server import Agent, ApiKeys, Server, User
from agui_server.core.base.call_records import AuditEntry, Call, Interrupt, Requirement
from agui_server.core.base.ids import now
from agui_server.core.base.records import Node
from agui_server.core.base.scope import Scope
from agui_server.core.content.documents import Document
from agui_server.runtime.runs.threads import blank_thread
from agui_server.store import audit, calls, documents, interrupts, messages, threads
from agui_server.store.connect import database_for, is_postgres
from agui_server.store.database import Tx
from benchmarks.harness import Figure, mock_model, server
from benchmarks.harness.lists import median_times, until_idle
from tests.support.databases import sql
from tests.support.postgres import Postgres, find_postgres

TENANT = "tenant-0"
ROLES = {"user-0": (), "approver": ("finance",), "operator": ("operator",)}
LISTS = [
    ("a user's threads", "/threads", "user-0"),
    ("an operator's threads", "/threads", "operator"),
    ("a search of threads", "/threads?q=refund", "operator"),
    ("a user's inbox", "/interrupts", "user-0"),
    ("an approver's inbox", "/interrupts", "approver"),
    ("an operator's inbox", "/interrupts?all=true", "operator"),
    ("a user's audit trail", "/audit", "user-0"),
    ("an operator's audit trail", "/audit?order=newest", "operator"),
    ("an operator's documents", "/documents", "operator"),
]
Size = tuple[int, int]
"""How many tenants, and how many threads in all."""


def app(api_base: str) -> Server:
    keys = {f"benchmark-key-of-{name}": User(name, roles, tenant=TENANT) for name, roles in ROLES.items()}
    return Server([Agent("agent", model="openai/mock", api_base=api_base)], auth=ApiKeys(keys))


async def measure(quick: bool) -> AsyncIterator[Figure]:
    sizes, rounds = ([(1, 100), (10, 1_000)], 3) if quick else ([(1, 1_000), (1_000, 100_000)], 100)
    with TemporaryDirectory() as folder:
        async for figure in _on("SQLite", [f"sqlite:///{folder}/{name}.db" for name in "ab"], sizes, rounds):
            yield figure
    if find_postgres():
        with Postgres() as postgres:
            for name in "ab":
                await sql(postgres.url(), f"CREATE DATABASE {name}")
            async for figure in _on("PostgreSQL", [*map(postgres.url, "ab")], sizes, rounds):
                yield figure


async def _on(name: str, urls: list[str], sizes: list[Size], rounds: int) -> AsyncIterator[Figure]:
    for url, size in zip(urls, sizes, strict=True):
        await _fill(url, size)
    async with (
        mock_model() as model,
        server(model, "benchmarks.tenants:app", database=urls[0]) as first,
        server(model, "benchmarks.tenants:app", database=urls[1]) as second,
    ):
        await until_idle(first)
        await until_idle(second)
        for title, path, who in LISTS:
            before, after = await median_times(first, second, path, f"benchmark-key-of-{who}", rounds)
            yield Figure(f"{name}, {title}, {sizes[1][0]:,} tenants", after * 1e3, "ms")
            yield Figure("  against one tenant", after / before, "times", limit=1.5)


async def _fill(url: str, size: Size) -> None:
    tenants, count = size
    db = database_for(url)
    await db.open()
    for start in range(0, count, 1_000):
        await db.write(partial(_add, range(start, min(start + 1_000, count)), tenants))
    await db.close()
    if is_postgres(url):
        await sql(url, "ANALYZE")


def _add(numbers: range, tenants: int, tx: Tx) -> None:
    """The tenants take turns, so each one's rows are spread out. All use the same user ids, thread ids and roles."""
    made = []
    for number in numbers:
        place, tenant = divmod(number, tenants)
        user = User(f"user-{place % 4}", tenant=f"tenant-{tenant}")
        thread = blank_thread(Scope.of(user).thread_key(f"thread-{place}"), "agent", user, f"Refund {place}")
        made.append((number, place % 4, replace(thread, leaf=1, counter=1)))
    threads.rows.insert(tx, *(thread for _, _, thread in made))
    said = {"id": "u", "role": "user", "content": "Refund my order."}
    messages.rows.insert(
        tx, *(Node(thread_id=each.id, key=1, id="u", role="user", data=said) for *_, each in made)
    )

    proposed, asked, entries = [], [], []
    for number, kind, thread in made:
        call = Call(
            id=f"call-{number}",
            thread_id=thread.id,
            node=1,
            position=0,
            name="refund",
            requester=thread.actor,
            args={},
        )
        entries.append(_entry(call))
        # A quarter of the threads wait for their owner, a quarter for an approver, and a quarter have a document.
        if kind < 2:
            proposed.append(call)
            asked.append(_interrupt(call, "finance" if kind else ""))
        elif kind == 2:
            document = Document(
                id=f"doc-{number}",
                tenant=thread.tenant,
                agent="agent",
                title="Policy",
                length=4,
                created_at=number,
                updated_at=number,
            )
            documents.add(tx, document, "Text", [])
    calls.rows.insert(tx, *proposed)
    interrupts.rows.insert(tx, *asked)
    audit.rows.insert(tx, *(audit.stored(entry, new_args=True) for entry in entries))


def _interrupt(call: Call, role: str) -> Interrupt:
    return Interrupt(
        id=f"int-{call.id}",
        thread_id=call.thread_id,
        call_id=call.id,
        agent="agent",
        owner=call.requester.key,
        requester=call.requester.key,
        tool=call.name,
        role=role,
        kind="approval",
        created_at=now(),
        requirement=Requirement(roles=(role,) if role else ()),
        args={},
        parameters={},
    )


def _entry(call: Call) -> AuditEntry:
    return AuditEntry(
        at=now(),
        thread_id=call.thread_id,
        run_id=None,
        agent="agent",
        owner=call.requester.key,
        call_id=call.id,
        tool=call.name,
        action="proposed",
        user=call.requester.key,
        args={},
        detail=None,
    )
