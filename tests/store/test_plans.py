"""SQLite plans a query once. A parameter that decides whether a partial index applies makes it plan on every use."""

import asyncio
import sqlite3

from agui_server import Agent
from agui_server.store.sqlite import database
from agui_server.testing import Harness, ScriptedModel, call


async def test_a_later_approval_compiles_no_query(pay, monkeypatch):
    compiled, connect = [], sqlite3.connect

    def note(action, table, *_):
        if action == sqlite3.SQLITE_READ:
            compiled.append(table)
        return sqlite3.SQLITE_OK

    def watched(*args, **options):
        connection = connect(*args, **options)
        connection.set_authorizer(note)  # SQLite asks this only while it compiles a statement.
        return connection

    monkeypatch.setattr(sqlite3, "connect", watched)
    monkeypatch.setattr(database, "READERS", 1)
    # The pause gives each first token a commit of its own, so that the first round uses that statement too.
    reply = ["Paid", lambda _: asyncio.sleep(0.02), "."]
    model = ScriptedModel(*(turn for cents in range(1, 5) for turn in (call("pay", cents=cents), reply)))
    async with Harness(Agent("agent", model=model, tools=[pay])) as chat:
        rounds = []
        for _ in range(4):
            compiled.clear()
            await chat.send("Pay")
            assert (await chat.approve()).text == "Paid."
            rounds.append(set(compiled))
    assert rounds[0]
    # Timing can bring a statement's first use late. One that is planned anew each time shows in every round.
    assert rounds[-1] & rounds[-2] == set()
