"""Moving up from SQLite."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from agui_server import ConfigError
from agui_server.store.connect import database_for
from agui_server.store.copy import TABLES, copy_database
from agui_server.testing import ScriptedModel, call
from tests.support.command import run_command
from tests.support.databases import sql
from tests.support.pdfs import png
from tests.support.server import until
from tests.support.tools import Gate

SAID = "Pay Zoë 💶\t'5' \\N\r\n"


@pytest.fixture
def source(tmp_path):
    return tmp_path / "small.db"


@pytest.fixture
async def small(serve, source, pay):
    """A server on SQLite with an open approval on `t`, and a live run on `live`."""
    gate = Gate()
    model = ScriptedModel(call("pay", cents=5), ["Half,", gate])
    api = await serve(model, [pay], server={"database": f"sqlite:///{source}"})
    api.file = (await api.post("/attachments", files={"file": ("a.png", png())})).json()
    await api.post(
        "/documents", json={"title": "Refunds", "content": "Refunds take a week.", "agent": "agent"}
    )
    await api.say([{"type": "text", "text": SAID}, api.file["part"]], state={"ratio": 0.1})
    await api.post("/threads/live/messages?stream=false", json={"content": "Hello"})
    await until(lambda: gate.waiting)
    return api


async def test_threads_approvals_and_live_runs_go_on_in_the_copy(
    small, serve, source, new_postgres_database, pay, paid, tmp_path
):
    async def seen(api):
        return await api.thread(), await api.messages(), (await api.get("/audit")).json()["items"]

    before = await seen(small)
    await serve.stack.aclose()
    target = new_postgres_database("template0")
    done = await asyncio.to_thread(run_command, "copy-database", source.name, target, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert all(table.name in done.stdout for table in TABLES)

    api = await serve(ScriptedModel(then="Done."), [pay], server={"database": target})
    assert await seen(api) == before
    assert (await api.get(f"/attachments/{small.file['id']}")).content == png()
    await api.post("/documents", json={"title": "More", "content": "A refund is final.", "agent": "agent"})
    assert len((await api.get("/documents", params={"q": "refund"})).json()["items"]) == 2
    run = await api.resume(before[0]["interrupts"][0], approved=True)
    assert (run.text, paid) == ("Done.", [5])
    await api.settled("live")
    assert [message["content"] for message in await api.messages("live")] == ["Hello", "Done."]


async def test_a_source_that_is_being_served_is_refused(small, source, database):
    with pytest.raises(ConfigError, match="Another process is serving"):
        await copy_database(source, database_for(database))


async def test_a_missing_source_is_refused_and_not_created(source, database):
    with pytest.raises(ConfigError, match="There is no database"):
        await copy_database(source, database_for(database))
    assert not source.exists()


async def test_a_target_that_holds_anything_is_refused(small, serve, source, database):
    await serve.stack.aclose()
    await copy_database(source, database_for(database))
    with pytest.raises(ConfigError, match="Copy into an empty one"):
        await copy_database(source, database_for(database))


async def test_a_copy_that_differs_from_its_source_is_undone(small, serve, source, database):
    await serve.stack.aclose()
    spoil = "BEGIN NEW.data = replace(NEW.data, 'Pay', 'Pat'); RETURN NEW; END"
    await sql(database, f"CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql AS $${spoil}$$")
    await sql(
        database, "CREATE TRIGGER spoil BEFORE INSERT ON messages FOR EACH ROW EXECUTE FUNCTION spoil()"
    )
    with pytest.raises(ConfigError, match="copy of messages differs"):
        await copy_database(source, database_for(database))
    assert await sql(database, "SELECT id FROM threads") == []


async def test_a_row_that_postgres_refuses_undoes_the_copy(small, serve, source, database):
    await serve.stack.aclose()
    with closing(sqlite3.connect(source)) as db, db:
        db.execute("UPDATE runs SET thread_id = 'gone' WHERE thread_id = 't'")
    with pytest.raises(ConfigError, match="was undone"):
        await copy_database(source, database_for(database))
    assert await sql(database, "SELECT id FROM threads") == []
