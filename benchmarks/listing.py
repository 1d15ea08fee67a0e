"""Listing threads and the inbox, as the database grows a hundredfold."""

from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory

from agui_server import Agent, ApiKeys, Server, User
from agui_server.core.base.call_records import Call, Interrupt, Requirement
from agui_server.core.base.records import Node
from agui_server.runtime.runs.threads import blank_thread
from agui_server.store import calls, interrupts, messages, threads
from agui_server.store.connect import database_for
from agui_server.store.database import Tx
from benchmarks.harness import Figure, mock_model, server
from benchmarks.harness.lists import median_times, until_idle

PEOPLE = {
    "owner": User("owner"),
    "approver": User("approver", ("finance",)),
    "operator": User("operator", ("operator",)),
}
LISTS = [
    ("Threads", "/threads", "owner"),
    ("Threads", "/threads", "operator"),
    ("Inbox", "/interrupts", "owner"),
    ("Inbox", "/interrupts", "approver"),
    ("Inbox", "/interrupts", "operator"),
]


def app(api_base: str) -> Server:
    keys = ApiKeys({f"benchmark-key-of-{name}": user for name, user in PEOPLE.items()})
    return Server([Agent("agent", model="openai/mock", api_base=api_base)], auth=keys)


async def measure(quick: bool) -> AsyncIterator[Figure]:
    sizes, rounds = ((300, 1_500), 3) if quick else ((1_000, 100_000), 200)
    with TemporaryDirectory() as folder:
        small, large = [await _filled(f"sqlite:///{folder}/{size}.db", size) for size in sizes]
        async with (
            mock_model() as model,
            server(model, "benchmarks.listing:app", database=small) as first,
            server(model, "benchmarks.listing:app", database=large) as second,
        ):
            await until_idle(first)
            await until_idle(second)
            for title, path, who in LISTS:
                before, after = await median_times(first, second, path, f"benchmark-key-of-{who}", rounds)
                yield Figure(f"{title} of an {who}, {sizes[1]:,} threads", after * 1e3, "ms")
                yield Figure(
                    f"  as a multiple of {sizes[0]:,} threads", after / before, limit=None if quick else 2
                )


async def _filled(url: str, size: int) -> str:
    db = database_for(url)
    await db.open()
    for start in range(0, size, 1_000):
        await db.write(partial(_add, range(start, min(start + 1_000, size)), size))
    await db.close()
    return url


def _add(numbers: range, size: int, tx: Tx) -> None:
    """Every third thread waits for an approval. What the owner and the approver look for is rare, and spread out."""
    for number in numbers:
        rare = number % (size // 100)
        user = PEOPLE["owner"] if rare == 0 else User(f"user-{number % 5_000}")
        role = "finance" if rare == 1 else "" if rare == 0 else "legal"
        waits = rare < 2 or number % 3 == 0
        thread = blank_thread(f"thread-{number}", "agent", user, f"Refund order {number}")
        threads.create(tx, replace(thread, leaf=2, counter=2, status="interrupted" if waits else "idle"))
        said = {"id": "u", "role": "user", "content": thread.title}
        answer = {"id": "a", "role": "assistant", "content": "I will refund it."}
        messages.rows.insert(
            tx,
            Node(thread_id=thread.id, key=1, id="u", role="user", data=said),
            Node(thread_id=thread.id, key=2, parent=1, id="a", role="assistant", data=answer),
        )
        call = Call(
            id=f"call-{number}",
            thread_id=thread.id,
            node=2,
            position=0,
            name="refund",
            requester=user,
            args={},
        )
        calls.rows.insert(tx, call)
        asked = Interrupt(
            id=f"int-{number}",
            thread_id=thread.id,
            call_id=call.id,
            agent="agent",
            owner=user.key,
            requester=user.key,
            tool="refund",
            role=role,
            kind="approval",
            created_at=thread.created_at,
            status="open" if waits else "approved",
            requirement=Requirement(roles=(role,) if role else ()),
            args={"order": number},
            parameters={},
        )
        interrupts.rows.insert(tx, asked)
