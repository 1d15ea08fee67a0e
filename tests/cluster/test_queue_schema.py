"""PgQueuer's tables are created and upgraded at start-up, apart from any queue of the application's own."""

import runpy
from pathlib import Path

import asyncpg
import pytest
from pgqueuer import Queries

from agui_server.dispatch import jobs
from agui_server.testing import ScriptedModel
from tests.support.databases import sql

RECORDED = Path(__file__).parents[1] / "upgrade/formats/0001/postgres.sql"

# 0.1.0 replaced PgQueuer's trigger with this one.
OWN_TRIGGER = """
DROP TRIGGER agui_tg_pgqueuer_changed ON public.agui_pgqueuer;
CREATE TRIGGER agui_tg_pgqueuer_changed AFTER INSERT ON public.agui_pgqueuer
    FOR EACH ROW EXECUTE FUNCTION public.agui_fn_pgqueuer_changed();
"""
# Some of the ways in which PgQueuer's earlier tables differ.
OLDER_PGQUEUER = """
ALTER TABLE public.agui_pgqueuer DROP slot, DROP attempts, ALTER id TYPE integer;
DROP INDEX public.agui_pgqueuer_picked_heartbeat_idx;
"""


@pytest.fixture
def database(new_postgres_database):
    return new_postgres_database("template0")


@pytest.fixture
async def connection(database):
    connection = await asyncpg.connect(database)
    yield connection
    await connection.close()


async def queue_schema(url):
    columns = (
        "SELECT table_name, column_name, data_type FROM information_schema.columns"
        " WHERE table_name LIKE 'agui_pgqueuer%'"
    )
    indexes = "SELECT indexdef FROM pg_indexes WHERE tablename LIKE 'agui_pgqueuer%'"
    return {*await sql(url, columns), *await sql(url, indexes)}


@pytest.mark.parametrize("changes", [OWN_TRIGGER, OLDER_PGQUEUER], ids=["0.1.0", "older PgQueuer"])
async def test_processes_that_start_together_upgrade_the_queue(
    nodes, database, connection, new_postgres_database, changes
):
    await connection.execute(RECORDED.read_text(encoding="utf-8") + changes)
    api, _ = await nodes.trio(ScriptedModel("Hello."))
    assert (await api.say("Hello")).text == "Hello."
    assert await queue_schema(database) == await queue_schema(new_postgres_database())


async def test_the_applications_own_queue_is_left_alone(nodes, connection):
    theirs = Queries.from_asyncpg_connection(connection)
    await theirs.install()
    await theirs.enqueue("run", b"theirs")
    nodes.serve(ScriptedModel("Hello."))
    assert (await (await nodes.worker()).say("Hello")).text == "Hello."
    assert [(job.payload, job.status) for job in await theirs.browse_queue()] == [(b"theirs", "queued")]


def test_the_environment_does_not_rename_the_queue(monkeypatch):
    for name in ("CHANNEL", "PGQUEUER_CHANNEL", "PGQUEUER_PREFIX"):
        monkeypatch.setenv(name, "other")
    settings = runpy.run_path(jobs.__file__)["_SETTINGS"]
    assert (settings.channel, settings.queue_table) == ("agui_ch_pgqueuer", "agui_pgqueuer")
