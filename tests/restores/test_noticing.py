"""What counts as a restore, and what does not."""

import asyncio
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import asyncpg
import pytest

from agui_server import AguiError, Server
from agui_server.store.connect import database_for
from agui_server.store.copy import copy_database
from tests.access.test_commands import command
from tests.restores.scene import asked_anew, audit, payer, postgres_program
from tests.support.databases import sql
from tests.support.postgres import Postgres
from tests.support.server import Api, running, until
from tests.support.tools import Gate, paying
from tests.upgrade import scene
from tests.upgrade.test_upgrade import FORMATS, restore

on_postgres = pytest.mark.databases("postgres")


async def causes(api):
    return [entry["detail"]["cause"] for entry in await audit(api, action="restored")]


@pytest.mark.databases("sqlite", "postgres")
async def test_restored_marks_a_database_that_looks_untouched(serve, database, pay, paid):
    (old,) = (await (await serve(payer(), [pay])).say("Pay")).interrupts
    await serve.stack.aclose()
    assert "It has 1 thread," in await command("restored", "--database", database)
    api = await serve(payer(), [pay])
    assert (await api.resume(old, approved=True)).interrupts == [await asked_anew(api)]
    assert (await causes(api), paid) == (["`agui-server restored` was run"], [])


@on_postgres
async def test_restored_takes_effect_at_once_under_a_running_server(serve, database, pay, paid):
    api = await serve(payer(), [pay])
    (old,) = (await api.say("Pay")).interrupts
    await command("restored", "--database", database)
    assert (await api.resume(old, approved=True, remember="thread")).interrupts == [await asked_anew(api)]
    assert (paid, (await api.thread())["grants"]) == ([], [])


@pytest.mark.databases("sqlite")
async def test_restored_refuses_what_is_not_a_database_at_rest(serve, database, new_postgres_database):
    await serve(payer())
    for url, cause in (
        (database, "Another process is serving"),
        (f"{database}x", "no database"),
        (new_postgres_database("template0"), "Restore it first"),
        (new_postgres_database().replace("/test_", "/gone_"), "does not exist"),
    ):
        with pytest.raises(AguiError, match=cause):
            await command("restored", "--database", url)


@pytest.mark.parametrize("made_by", ["0.1.0", "this version"])
@pytest.mark.databases("sqlite")
async def test_a_backup_of_the_first_format_counts_and_its_original_does_not(serve, tmp_path, made_by):
    original, copy = tmp_path / "original.db", tmp_path / "copy.db"
    await restore(f"sqlite:///{original}", (FORMATS[0] / "sqlite.sql").read_text(encoding="utf-8"))
    if made_by == "0.1.0":
        with closing(sqlite3.connect(original)) as live, closing(sqlite3.connect(copy)) as target:
            live.execute("PRAGMA journal_mode=WAL")
            live.backup(target)
    else:
        await command("backup", str(copy), "--database", f"sqlite:///{original}")

    assert await causes(await serve.agents(scene.agents([]), database=f"sqlite:///{original}")) == []
    for _ in range(2):
        api = await serve.agents(scene.agents(paid := []), database=f"sqlite:///{copy}")
    assert await causes(api) == ["it is a backup"]
    for thread in ("chat", "graph"):
        await api.resume(await asked_anew(api, thread), thread, approved=True)
    assert paid == [("Landlord", 90_000), ("Waterworks", 3_175)]


@pytest.mark.databases("sqlite")
async def test_of_a_copied_database_only_the_target_goes_on(
    serve, database, new_postgres_database, pay, paid
):
    (old,) = (await (await serve(payer(), [pay])).say("Pay")).interrupts
    await serve.stack.aclose()
    target = new_postgres_database()
    await copy_database(Path(database.removeprefix("sqlite:///")), database_for(target))
    for url in (target, database):
        api = await serve(payer(), [pay], server={"database": url})
        await api.resume(old, approved=True)
        assert paid == [5]
    await asked_anew(api)


@on_postgres
async def test_a_dump_restored_over_its_own_database_counts_once_for_all_processes(
    serve, database, pay, tmp_path
):
    await (await serve(payer(), [pay])).say("Pay")
    await serve.stack.aclose()
    await postgres_program("pg_dump", "-Fc", "-f", tmp_path / "dump", database)
    await postgres_program("pg_restore", "--clean", "-1", "-d", database, tmp_path / "dump")

    servers = [Server(serve.server.agents.values(), database=database, shutdown_grace=0) for _ in range(3)]
    urls = await asyncio.gather(*(serve.stack.enter_async_context(running(each)) for each in servers))
    async with Api(urls[0]) as api:
        await asked_anew(api)
        assert await causes(api) == ["PostgreSQL has another table OID"]
        assert len(await audit(api, action="decision")) == 1


async def test_a_server_that_refuses_its_identifiers_is_served_with_a_warning(
    serve, new_postgres_database, pay, caplog
):
    owner = new_postgres_database("template0")
    await sql(owner, "CREATE ROLE managed LOGIN")
    await sql(owner, "GRANT CREATE ON SCHEMA public TO managed")
    functions = "pg_control_system, pg_current_wal_lsn"
    serve.database = owner.replace("postgres@", "managed@")
    await sql(owner, f"REVOKE EXECUTE ON FUNCTION {functions} FROM PUBLIC")
    await (await serve(payer(), [pay])).say("Pay")
    assert "does not tell its system identifier or its timeline" in caplog.text
    for change in (
        f"GRANT EXECUTE ON FUNCTION {functions} TO",
        f"REVOKE EXECUTE ON FUNCTION {functions} FROM",
    ):
        await sql(owner, f"{change} PUBLIC")
        assert await causes(await serve(payer(), [pay])) == []


async def test_a_failover_under_a_running_server_counts_and_a_crash_does_not(serve, postgres, paid):
    async def answers():
        try:
            return await sql(own.url(), "SELECT 1")
        except asyncpg.CannotConnectNowError:
            return False

    async def told(thread):
        return any("restored" in each["message"] for each in (await api.thread(thread))["interrupts"])

    def connections():
        return own.log.count("application_name=agui-server pool")

    with Postgres(log_connections="on") as own:
        gate = Gate()
        api = await serve(payer(), [paying(paid, gate, approval=True)], server={"database": own.url()})
        own.stop(crash=True)
        own.start()
        (waiting,) = (await api.say("Pay", "waiting")).interrupts
        (started,) = (await api.say("Pay", "started")).interrupts
        assert await causes(api) == []
        await api.post(
            "/threads/started/resume?stream=false", json={"interruptId": started["id"], "approved": True}
        )
        await gate.reached()

        # This replica hears nothing more from the primary.
        data, replica = own.folder / "data", own.folder / "replica"
        await postgres_program("pg_basebackup", "-d", own.url(), "-D", replica, "-c", "fast", "--no-sync")
        (replica / "standby.signal").touch()
        for path in (replica, *replica.rglob("*")):
            shutil.chown(path, data.stat().st_uid)
        gate.open()
        await api.settled("started")
        for again in (await api.resume(waiting, "waiting", approved=True)).interrupts:
            await api.resume(again, "waiting", approved=True)
        assert paid == [5, 5]

        own.stop(crash=True)
        shutil.rmtree(data)
        replica.rename(data)
        own.start()
        await until(answers)
        # A connection that is made now would outlive the promotion, so the request must wait.
        before = connections()
        reading = asyncio.create_task(api.thread("waiting"))
        await until(lambda: reading.done() or connections() > before + 1)
        assert not reading.done()
        await sql(own.url(), "SELECT pg_promote()")
        await reading

        for thread, old in (("waiting", waiting), ("started", started)):
            await until(lambda thread=thread: told(thread))
            await api.resume(old, thread, approved=True)
            await asked_anew(api, thread)
        assert (await causes(api), paid) == (["PostgreSQL has another timeline"], [5, 5])
        await serve.stack.aclose()
