import asyncio
import sqlite3
from contextlib import closing
from datetime import timedelta

import asyncpg
import pytest

from agui_server import Ask, Deny, tool
from agui_server.core.base import ids
from agui_server.runtime.ops import maintenance
from agui_server.testing import ScriptedModel, call
from tests.access.office import decide
from tests.support.databases import sql
from tests.support.server import until

pytestmark = pytest.mark.databases("sqlite", "postgres")


async def test_trail_tells_who_did_what_and_can_be_filtered(office):
    await office.open(lambda cents: Deny("Too much") if cents > 100 else Ask("Check", role="finance"))
    await decide(office.fay, await office.ask(), approved=True, editedArgs={"cents": 4}, reason="a\u2028b")
    await office.ana.settled()
    await office.eve.say("pay 500", "other")
    trail = await office.audit()
    assert [(entry["action"], entry.get("user"), entry["args"]["cents"]) for entry in trail] == [
        ("proposed", "ana", 5),
        ("awaiting", None, 5),
        ("edited", "fay", 4),
        ("decision", "fay", 4),
        ("ready", None, 4),
        ("started", None, 4),
        ("succeeded", None, 4),
        ("proposed", "eve", 500),
        ("denied", None, 500),
    ]
    assert trail[2]["detail"]["before"] == {"cents": 5}
    assert "Too much" in trail[8]["detail"]["reason"]

    async def read(api, **params):
        page = (await api.get("/audit", params={"limit": 4, **params})).raise_for_status().json()
        rest = await read(api, **params | {"cursor": page["nextCursor"]}) if "nextCursor" in page else []
        return page["items"] + rest

    assert await read(office.aud) == trail
    assert await read(office.aud, order="newest") == trail[::-1]
    assert await read(office.aud, user="fay", tool="pay") == trail[2:4]
    assert await read(office.aud, since=trail[7]["at"]) == trail[7:]
    assert await read(office.aud, until=trail[7]["at"].removesuffix("Z")) == trail[:7]
    assert (await read(office.eve), await read(office.eve, threadId="t")) == (trail[7:], [])
    assert (await office.aud.get("/threads/t")).status_code == 404


@pytest.mark.databases("sqlite")
async def test_filter_means_what_was_typed_or_is_refused(office):
    await office.open()
    await office.ask()
    for query, count in {
        "since=20990131": 0,
        "until=2099-01-31T09:00:00+01:00": 2,
        "action=awaiting": 1,
    }.items():
        assert len((await office.aud.get(f"/audit?{query}")).json()["items"]) == count, query
    for query, hint in {"until=2099": "such as 2025-01-31", "action=approved": "'decision'"}.items():
        assert hint in (await office.aud.get(f"/audit?{query}")).json()["error"]["message"]


async def test_trail_outlives_its_thread_and_cannot_be_changed(office, database, database_kind, tmp_path):
    await office.open()
    await office.ask()
    await office.ana.post("/threads/t/external", json={"messageType": "x", "textContent": "PRIVATE"})
    await office.ana.say("PRIVATE")
    await office.ask(6)
    await office.ana.delete("/threads/t")
    trail = await office.audit(threadId="t")
    assert [(entry["action"], entry.get("user")) for entry in trail[-3:]] == [
        ("decision", "ana"),
        ("cancelled", None),
        ("thread_deleted", "ana"),
    ]
    await office.eve.post("/threads", json={"id": "t"})
    assert (await office.eve.get("/audit")).json() == {"items": []}
    for statement in ("DELETE FROM audit", "UPDATE audit SET action = 'x'"):
        if database_kind == "postgres":
            with pytest.raises(asyncpg.RaiseError, match="append-only"):
                await sql(database, statement)
        else:
            with (
                closing(sqlite3.connect(tmp_path / "agui.db")) as db,
                pytest.raises(sqlite3.Error, match="append"),
            ):
                db.execute(statement)
    await office.serve.stack.aclose()
    if database_kind == "sqlite":
        assert b"private" not in b"".join(file.read_bytes().lower() for file in tmp_path.glob("agui.db*"))


@pytest.mark.parametrize("retention", [None, timedelta(days=30)])
async def test_old_threads_are_deleted_only_with_retention(office, monkeypatch, retention):
    await office.open(server={"retention": retention})
    await office.ask(5, "waiting")
    await office.ana.say("hi", "archived")
    await office.ana.patch("/threads/archived", json={"archived": True})
    await office.ana.say("hi", "recent")
    cutoff = ids.now()
    await office.ana.say("still here", "recent")
    monkeypatch.setattr(maintenance, "now", lambda: cutoff + 30 * 86_400_000)
    await maintenance.tidy(office.serve.server._rt)
    kept = [
        name
        for name in ("waiting", "archived", "recent")
        if (await office.ana.get(f"/threads/{name}")).is_success
    ]
    deleted = {entry["threadId"] for entry in await office.audit(action="thread_deleted")}
    assert (kept, deleted) == (
        (["recent"], {"waiting", "archived"}) if retention else (["waiting", "archived", "recent"], set())
    )


@pytest.mark.databases("postgres")
@pytest.mark.parametrize("path", ["/audit", "/audit?order=newest", "/audit/export"])
async def test_entry_that_commits_after_a_later_one_is_not_skipped(office, database, path, monkeypatch):
    await office.open()
    slow = await asyncpg.connect(database)
    db, reads = office.serve.server._rt.db, []
    try:
        async with slow.transaction():
            await slow.execute(
                "INSERT INTO audit (at, thread_id, agent, owner, action) VALUES (1, 'slow', 'agent', 'ana', 'steered')"
            )
            await office.ask()
            monkeypatch.setattr(db, "read", lambda work, read=db.read: reads.append(work) or read(work))
            reading = asyncio.create_task(office.olga.get(path))
            await until(lambda: reading.done() or len(reads) > 3)
            # A reader who waits holds up no writer.
            await office.ask(6, "other")
        assert '"slow"' in (await reading).text
    finally:
        await slow.close()


async def test_trail_is_searched_in_any_case_and_exported_as_it_is_listed(office):
    @tool(approval=True)
    def Wire(payee: str) -> None: ...

    payees = 'Müller "Bau" 100%', "Acme"
    await office.open(
        model=ScriptedModel([call("Wire", payee=each) for each in payees], "Done."), tools=[Wire]
    )
    first, second = (await office.ana.say("Go")).interrupts
    await decide(office.olga, first, approved=True)
    await decide(office.ana, second, approved=False, reason='{"decision":"approved"} is Suspicious')
    await office.ana.settled()

    for filters, expected in (
        ({"decision": "approved"}, [payees[0]]),
        ({"tool": "wIRE", "user": "OLGA"}, [payees[0]]),
        ({"q": 'müller "BAU"', "action": "proposed"}, [payees[0]]),
        ({"q": "%", "action": "proposed"}, [payees[0]]),
        ({"q": "suspicious", "action": "decision"}, [payees[1]]),
        ({"q": "wire", "action": "decision", "order": "newest"}, [payees[1], payees[0]]),
        ({"q": "acme müller"}, []),
    ):
        listed = (await office.olga.get("/audit", params=filters)).json()["items"]
        assert [entry["args"]["payee"] for entry in listed] == expected, filters
        assert await office.audit(**filters) == listed
    assert (await office.eve.get("/audit?q=acme")).json()["items"] == []
