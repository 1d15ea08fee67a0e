"""What a quota counts is what is stored, whatever has been streamed, replaced, trimmed and deleted."""

import random

import pytest
from sqlalchemy import Text, select

from agui_server import Agent, Context, Limits, tool, update_state
from agui_server.runtime.runs import advance
from agui_server.store import storage, tables
from agui_server.store.database import Query
from benchmarks.harness import loads

pytestmark = [pytest.mark.slow, pytest.mark.databases("sqlite", "postgres")]

WHOLE_ROWS = (
    "threads",
    "messages",
    "inbox",
    "briefings",
    "runs",
    "calls",
    "interrupts",
    "tasks",
    "audit",
    "feedback",
)


@tool(read_only=True)
async def count_up(ctx: Context, words: int) -> str:
    await ctx.progress(1, 2, "é" * words)
    return "Counted"


def rows_of(tx, name):
    table = tables.metadata.tables[name]
    return [dict(zip(table.c.keys(), row, strict=True)) for row in tx.all(Query(select(table)))]


def length(*texts):
    return sum(len(text.encode()) for text in texts if text)


def recount(tx):
    """The bytes of all that is stored for the threads that exist."""
    alive = {row["id"] for row in rows_of(tx, "threads")}
    total = 0
    for name in (*WHOLE_ROWS, "timeline_parts"):
        texts = [column.name for column in tables.metadata.tables[name].c if isinstance(column.type, Text)]
        rows = [row for row in rows_of(tx, name) if name != "audit" or row["thread_id"] in alive]
        total += sum(100 + length(*map(row.get, texts)) for row in rows)
    total += sum(100 + length(row["data"]) for row in rows_of(tx, "events"))
    total += sum(100 + row["size"] for row in rows_of(tx, "states"))
    total += sum(length(row["data"]) for row in rows_of(tx, "setup_parts"))
    return total + sum(
        1_000 + 3 * length(row["content"]) for row in rows_of(tx, "documents") if row["thread_id"]
    )


def check(tx):
    threads = rows_of(tx, "threads")
    assert sum(row["stored"] for row in threads) == recount(tx)
    assert storage.used(tx, "local") == sum(storage.in_blocks(row["stored"]) for row in threads)


async def approve(thread, size):
    outcome = await thread.say(loads.payments(1))
    await thread.tell(2)
    await thread.approve_all(outcome, 1)


async def delegate_and_cancel(thread, size):
    await thread.say(loads.plan([[["append", {"item": size}]], loads.payments(1)]))
    await thread.ask("POST", "cancel")


async def edit(thread, size):
    first = next(each for each in (await thread.ask("GET", "messages"))["items"] if each["role"] == "user")
    await thread.say(f"Instead {size}", replaces=first["id"])


async def document(thread, size):
    made = await thread.ask(
        "POST", "/documents", {"title": "Notes", "content": "é" * size, "threadId": thread.name}
    )
    await thread.ask("PATCH", f"/documents/{made['id']}", {"content": "x" * (size // 2)})


async def rate(thread, size):
    await thread.say("Hello")
    answer = [each for each in (await thread.ask("GET", "messages"))["items"] if each["role"] == "assistant"][
        -1
    ]
    where = f"messages/{answer['id']}/feedback"
    await thread.ask("POST", where, {"rating": "up", "comment": "é" * size})
    await thread.ask("DELETE", where)
    await thread.ask("POST", where, {"rating": "up", "comment": "é" * size})
    await thread.ask("POST", where, {"rating": "down", "comment": "x" * (size // 2)})


async def start_again(thread, size):
    await thread.ask("DELETE", "")
    thread.name += "x"
    thread.path += "x"
    await thread.say("Hello")


STEPS = [
    lambda thread, size: thread.say(str(size)),
    lambda thread, size: thread.say("ü" * size * 10, state={"text": "ß" * size * 10}),
    lambda thread, size: thread.say("Look", context=[{"description": "Page", "value": "ä" * size * 30}]),
    lambda thread, size: thread.say([["count_up", {"words": size}]]),
    lambda thread, size: thread.say([["update_state", {"patch": {"size": size}}]]),
    approve,
    delegate_and_cancel,
    edit,
    document,
    rate,
    start_again,
]


async def test_the_count_equals_a_recount_after_every_step(serve, monkeypatch):
    monkeypatch.setattr(advance, "KEPT_EVENTS", 10)
    options = {
        "model": loads.Obedient(),
        "tools": [loads.pay, loads.append, count_up, update_state],
        "limits": Limits(runs_per_minute=1_000),
    }
    agent = Agent("agent", subagents=[Agent("worker", **options)], **options)
    thread, chance = loads.Thread(await serve.agents([agent]), "t"), random.Random(1)
    await thread.say("Hello")
    for step in chance.sample(STEPS * 3, 3 * len(STEPS)):
        await step(thread, chance.randrange(10, 500))
        await thread.until_at_rest()
        await serve.server._rt.db.read(check)
