"""What only PostgreSQL can meet."""

import asyncio
from functools import partial

import asyncpg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy.ext.asyncio import create_async_engine

from agui_server import Agent, ConfigError, Server, User
from agui_server.core.base.errors import Unavailable
from agui_server.runtime.runs.threads import blank_thread
from agui_server.store import threads
from agui_server.store.connect import database_for
from agui_server.store.postgres import pool as postgres_pool
from agui_server.store.tables import metadata
from agui_server.testing import ScriptedModel
from tests.support.databases import sql

pytestmark = pytest.mark.databases("postgres")


@pytest.fixture
async def db(database):
    db = database_for(database)
    await db.open()
    for name in "ab":
        await db.write(partial(threads.create, thread=blank_thread(name, "agent", User("ana"))))
    yield db
    await db.close()


async def test_the_migrations_give_the_declared_tables(database):
    engine = create_async_engine(
        "postgresql+asyncpg://", async_creator=partial(postgres_pool.connect, database, "test")
    )
    async with engine.connect() as connection:
        found = await connection.run_sync(
            lambda sync: compare_metadata(MigrationContext.configure(sync), metadata)
        )
    await engine.dispose()
    # The queue's tables and the search indexes, with their columns, are not declared there.
    assert [
        change for change in found if change[0] not in ("remove_table", "remove_index", "remove_column")
    ] == []


async def test_servers_that_start_together_take_turns_at_the_schema(new_postgres_database, database_kind):
    url = new_postgres_database("template0")

    async def start():
        async with Server([Agent("agent", model=ScriptedModel())], database=url, shutdown_grace=0).lifespan():
            pass

    await asyncio.gather(*(start() for _ in range(4)))
    assert len(await sql(url, "SELECT * FROM agui_version")) == 1


async def test_a_deadlock_is_run_again(db):
    both_locked = asyncio.Barrier(2)
    attempts = []

    def lock(first, second, tx):
        attempts.append(first)
        threads.lock(tx, first)
        if len(attempts) <= 2:
            tx.wait(both_locked.wait())
        return threads.lock(tx, second).id

    assert await asyncio.gather(db.write(partial(lock, "a", "b")), db.write(partial(lock, "b", "a"))) == [
        "b",
        "a",
    ]
    assert len(attempts) > 2


async def test_a_connection_that_fails_after_its_commit_does_not_repeat_the_write(db, monkeypatch):
    release, writes = asyncpg.Pool.release, []

    async def breaks(pool, connection, **options):
        await release(pool, connection, **options)
        if len(writes) == 1:
            raise ConnectionResetError

    monkeypatch.setattr(asyncpg.Pool, "release", breaks)
    await db.write(writes.append)
    assert len(writes) == 1


async def test_a_long_outage_is_reported_and_then_outlived(db, postgres, monkeypatch):
    await asyncio.to_thread(postgres.stop)
    try:
        with monkeypatch.context() as patch, pytest.raises(Unavailable, match="nothing was changed"):  # noqa: PT012
            patch.setattr(postgres_pool, "RETRY_SECONDS", 0.2)
            await db.write(partial(threads.remove, thread_id="a"))
    finally:
        await asyncio.to_thread(postgres.start)
    assert await db.read(partial(threads.get, thread_id="a"))


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://postgres:hunter2@/absent?host={host}", 'database "absent" does not exist'),
        ("postgres://nobody:hunter2@/postgres?host={host}", 'role "nobody" does not exist'),
        ("postgresql://postgres:hunter2@/postgres?host={host}/absent", "Check that it runs"),
        ("postgresql://postgres:hunter2/x@/postgres?host={host}", "%-encoded"),
    ],
)
async def test_a_bad_url_gets_its_cause_and_never_its_password(postgres, database_kind, url, cause):
    with pytest.raises(ConfigError, match=cause) as refusal:
        await database_for(url.format(host=postgres.folder)).open()
    assert "hunter2" not in str(refusal.value)


async def test_a_database_that_cannot_hold_all_text_is_refused(new_postgres_database, database_kind):
    with pytest.raises(ConfigError, match="encoding is LATIN1"):
        await database_for(new_postgres_database("template0 ENCODING 'LATIN1' LOCALE 'C'")).open()


async def test_a_full_disk_fails_readiness_although_the_usual_trial_write_still_fits(
    serve, database, monkeypatch
):
    """PostgreSQL compresses that write into a page that it has already. The triggers refuse those that need more."""
    monkeypatch.setattr(postgres_pool, "RETRY_SECONDS", 0.3)
    api = await serve(ScriptedModel(then="Hello."))
    for statement in (
        "CREATE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'",
        "CREATE TRIGGER no_space BEFORE INSERT ON threads FOR EACH ROW EXECUTE FUNCTION no_space()",
        "CREATE TRIGGER no_space AFTER INSERT ON probes FOR EACH ROW "
        "WHEN (btrim(NEW.filler) <> '') EXECUTE FUNCTION no_space()",
    ):
        await sql(database, statement)
    assert (await api.get("/readyz")).status_code == 200
    assert (await api.post("/threads/t/messages", json={"content": "Hi"})).status_code == 503
    assert [(await api.get("/readyz")).status_code for _ in range(2)] == [503, 503]
    await sql(database, "DROP FUNCTION no_space CASCADE")
    assert ((await api.get("/readyz")).status_code, (await api.say("Hi")).text) == (200, "Hello.")
