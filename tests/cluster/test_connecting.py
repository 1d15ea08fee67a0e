"""The addresses that people are given for PostgreSQL: with libpq's options, behind a pooler, and shared."""

import asyncio
import os
import shutil
import socket
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from agui_server import ConfigError
from agui_server.store.connect import database_for
from agui_server.store.postgres import pooler
from agui_server.testing import ScriptedModel
from tests.cluster.nodes import Nodes, gauges
from tests.support.databases import sql
from tests.support.needs import need
from tests.support.postgres import Postgres
from tests.support.server import until


@contextmanager
def pgbouncer(postgres, database, mode):
    """A real PgBouncer in front of the database, on a socket in PostgreSQL's folder. Gives its URL."""
    program, folder = need("pgbouncer", "/usr/sbin/pgbouncer"), postgres.folder
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\npooled = host={folder} user=postgres dbname={urlsplit(database).path[1:]}\n"
        f"[pgbouncer]\nunix_socket_dir = {folder}\nlisten_port = 6432\nauth_type = any\npool_mode = {mode}\n"
        "default_pool_size = 50\n"
    )
    with subprocess.Popen(
        [program, "--quiet", "pgbouncer.ini"], user=folder.stat().st_uid, cwd=folder
    ) as child:
        try:
            yield f"{postgres.url('pooled')}&port=6432"
        finally:
            child.kill()
    (folder / ".s.PGSQL.6432").unlink()


async def pooler_is_up(postgres):
    await until((postgres.folder / ".s.PGSQL.6432").exists)


async def test_a_pooler_in_transaction_mode_is_named_at_start_up(postgres, database, monkeypatch):
    monkeypatch.setattr(pooler, "NOTICE_SECONDS", 0.5)
    with pgbouncer(postgres, database, "transaction") as url:
        await pooler_is_up(postgres)
        with pytest.raises(ConfigError, match="pooler in transaction mode"):
            await database_for(url).open()


async def test_a_pooler_in_session_mode_serves_a_schema_of_the_servers_own(postgres, database, nodes):
    with pgbouncer(postgres, database, "session") as url:
        await pooler_is_up(postgres)
        nodes.database = f"{url}&schema=agui"
        api, _ = await nodes.trio(ScriptedModel("Hello."))
        assert (await api.say("Hello")).text == "Hello."
        await nodes.stop()
    assert await sql(database, "SELECT id FROM agui.threads") == [("t",)]


async def test_a_host_applications_table_is_named_and_a_schema_avoids_it(new_postgres_database, nodes):
    shared = new_postgres_database("template0")
    await sql(shared, "CREATE TABLE messages AS SELECT 'theirs' AS body")
    with pytest.raises(ConfigError, match=r'"messages" already exists.*\?schema=agui'):
        await database_for(shared).open()
    nodes.database = f"{shared}&schema=agui"
    api, _ = await nodes.trio(ScriptedModel("Hello."))
    assert (await api.say("Hello")).text == "Hello."
    assert await sql(shared, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == [("messages",)]
    assert await sql(shared, "SELECT * FROM messages") == [("theirs",)]


async def test_installations_in_two_schemas_do_not_hear_or_count_each_other(nodes, database):
    others = Nodes(f"{database}&schema=other")
    others.serve(ScriptedModel("Theirs."))
    nodes.serve(ScriptedModel(then="Ours."))
    ours, theirs = await asyncio.gather(nodes.worker(), others.worker())
    try:
        assert ((await ours.say("Hello")).text, (await theirs.say("Hello")).text) == ("Ours.", "Theirs.")
        assert (await gauges(ours))["agui_workers"] == (await gauges(theirs))["agui_workers"] == 1
        async with ours.live("/threads/t/events") as feed:
            await feed.until("RUN_FINISHED")
            await theirs.delete("/threads/t")
            await others.stop()
            await ours.say("Again")
            assert (await feed.until("TEXT_MESSAGE_CONTENT"))["delta"] == "Ours."
    finally:
        await others.stop()


async def test_libpqs_options_are_taken(database):
    options = "connect_timeout=5&keepalives=1&keepalives_idle=30&gssencmode=disable&channel_binding=prefer"
    db = database_for(f"{database}&{options}&application_name=shop&options=-c%20work_mem%3D5MB")
    await db.open()
    assert await db.pool.run(lambda connection: connection.fetchval("SHOW work_mem")) == "5MB"
    await db.close()


@pytest.mark.parametrize(
    "option", ["gssencmode=require", "connect_timeout=soon", "schema=a%22b", "channel_binding=yes"]
)
async def test_an_option_that_cannot_be_honoured_is_named(database, option):
    with pytest.raises(ConfigError, match=f"`{option.partition('=')[0]}`"):
        await database_for(f"{database}&{option}").open()


async def test_channel_binding_makes_the_servers_certificate_count(postgres, tmp_path, monkeypatch):
    def certificate(name):
        names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1"]
        key = [
            "-newkey",
            "ec",
            "-pkeyopt",
            "ec_paramgen_curve:prime256v1",
            "-nodes",
            "-keyout",
            f"{name}.key",
        ]
        command = [need("openssl"), "req", "-x509", *names, *key, "-out", f"{name}.crt"]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
        return str(tmp_path / f"{name}.crt")

    right, wrong = certificate("server"), certificate("stranger")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with Postgres() as secure:
        secure.stop()
        for name in ("server.crt", "server.key"):
            os.chown(shutil.copy(tmp_path / name, secure.folder / "data"), secure.folder.stat().st_uid, -1)
        secure.settings |= {"ssl": "on", "listen_addresses": "127.0.0.1", "port": str(port)}
        secure.start()
        url = f"postgresql://postgres@127.0.0.1:{port}/postgres?sslmode=require"
        for option in ("channel_binding=require", "sslrootcert=system"):
            monkeypatch.setenv("SSL_CERT_FILE", wrong)
            with pytest.raises(ConfigError, match="certificate was refused"):
                await database_for(f"{url}&{option}").open()
            monkeypatch.setenv("SSL_CERT_FILE", right)
            db = database_for(f"{url}&{option}")
            await db.open()
            await db.close()
