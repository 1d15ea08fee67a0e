"""The `database` fixture, and which tests get it on PostgreSQL too.

Tests in `tests/store` and `tests/runtime` run on both databases, and the rest on SQLite.
`@pytest.mark.databases("sqlite", "postgres")` chooses otherwise, and `--database=postgres` moves the rest there.
"""

import asyncio
import shutil
import uuid
from concurrent.futures import ThreadPoolExecutor

import asyncpg
import pytest

from agui_server.dispatch import jobs
from agui_server.store.connect import database_for
from agui_server.store.tables import location
from tests.support.needs import missing
from tests.support.postgres import Postgres, find_postgres

ON_BOTH = {"store", "runtime"}


def pytest_addoption(parser):
    parser.addoption("--database", choices=["sqlite", "postgres"], default="sqlite")


def pytest_configure(config):
    config.addinivalue_line("markers", "databases(*names): run on each of `sqlite` and `postgres`")


def pytest_generate_tests(metafunc):
    if "database_kind" not in metafunc.fixturenames:
        return
    if marker := metafunc.definition.get_closest_marker("databases"):
        metafunc.parametrize("database_kind", marker.args)
    elif metafunc.definition.path.parent.name in ON_BOTH:
        metafunc.parametrize("database_kind", ["sqlite", "postgres"])


async def sql(url, statement, *values):
    """The rows of one statement on PostgreSQL."""
    connection = await asyncpg.connect(url)
    try:
        return [tuple(row) for row in await connection.fetch(statement, *values)]
    finally:
        await connection.close()


def _wait(coroutine):
    """Sync tests need a database too, and async ones have a loop in this thread already."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, coroutine).result()


async def _migrate(url):
    db = database_for(url)
    await db.open()
    await db.close()


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    """A SQLite file with the schema and no rows. Copying it is far quicker than migrating for each test."""
    path = tmp_path_factory.mktemp("migrated") / "agui.db"
    _wait(_migrate(f"sqlite:///{path}"))
    return path


async def _make_template(server):
    await sql(server.url(), "CREATE DATABASE migrated")
    db = database_for(server.url("migrated"))
    await db.open()
    await db.pool.run(jobs.upgrade_schema)
    await db.close()
    await forget_location(server.url("migrated"))


async def forget_location(url):
    """Make a copy of this PostgreSQL database pass for the original, so that it does not count as restored."""
    await sql(url, f"DO $$ BEGIN DELETE FROM {location.name}; EXCEPTION WHEN undefined_table THEN END $$")


@pytest.fixture(scope="session")
def postgres():
    """One server for each test process."""
    if find_postgres() is None:
        missing("PostgreSQL is not installed.")
    with Postgres(full_page_writes="off", autovacuum="off") as server:
        _wait(_make_template(server))
        yield server


@pytest.fixture
def new_postgres_database(postgres):
    """Makes a database and gives its URL. It has the schema, unless the template is `template0`."""
    names = []

    def create(template="migrated"):
        names.append(f"test_{uuid.uuid4().hex}")
        _wait(sql(postgres.url(), f"CREATE DATABASE {names[-1]} TEMPLATE {template}"))
        return postgres.url(names[-1])

    yield create
    for name in names:
        _wait(sql(postgres.url(), f"DROP DATABASE {name} WITH (FORCE)"))


@pytest.fixture
def database_kind(request):
    return request.config.getoption("--database")


@pytest.fixture
def database(request, database_kind, tmp_path):
    """The URL of a database with the schema and no rows. A test of the first start names a new file instead."""
    if database_kind == "postgres":
        return request.getfixturevalue("new_postgres_database")()
    return f"sqlite:///{shutil.copy(request.getfixturevalue('migrated_sqlite'), tmp_path)}"
