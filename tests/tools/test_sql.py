import json
import sqlite3
from contextlib import closing

import asyncpg
import pytest

from agui_server import Agent, ConfigError, Server, SqlDatabase
from agui_server.testing import ScriptedModel

SHOP = """
CREATE TABLE orders (id INTEGER PRIMARY KEY, item TEXT NOT NULL, price NUMERIC);
INSERT INTO orders VALUES (1, 'Café', 4.5), (2, 'Tea', NULL), (3, 'Cake', 3);
CREATE VIEW cheap AS SELECT item FROM orders WHERE price < 4;
"""
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT {} FROM n"


async def as_reader(url, script):
    """The address for a role that is no superuser, but may write: only the transaction can stop it."""
    connection = await asyncpg.connect(url)
    role = await connection.fetchval("SELECT current_database()")
    await connection.execute(
        f"{script}; CREATE ROLE {role} LOGIN; GRANT ALL ON SCHEMA public TO {role};"
        f"GRANT ALL ON ALL TABLES IN SCHEMA public TO {role}; GRANT ALL ON ALL SEQUENCES IN SCHEMA public TO {role}"
    )
    await connection.close()
    return url.replace("//postgres@", f"//{role}@")


@pytest.fixture
def file(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "shop #1 é?.db")) as db:
        db.executescript(SHOP)
    return path


@pytest.fixture
def empty_postgres(new_postgres_database):
    return new_postgres_database("template0")


@pytest.fixture(params=["sqlite", "postgres"])
def address(request):
    if request.param == "sqlite":
        return f"sqlite:///{request.getfixturevalue('file')}"
    return request.getfixturevalue("empty_postgres")


@pytest.fixture
async def url(address):
    return address if address.startswith("sqlite") else await as_reader(address, SHOP)


async def query(chat, sql):
    result = await chat.result("query_database", sql=sql)
    assert result.startswith("{"), result
    return json.loads(result)


async def test_the_schema_comes_on_request_and_rows_keep_their_types(start, url):
    chat = await start(SqlDatabase(url))
    schema = (await chat.result("query_database")).lower()
    assert all(part in schema for part in ("table orders", "item text not null", "primary key", "view cheap"))
    assert "PRIMARY" not in await chat.result("query_database", table="cheap")
    assert "Did you mean 'orders'" in await chat.result("query_database", table="order")
    assert await query(chat, "SELECT id, item, price, id FROM orders ORDER BY 1 DESC; -- that's all") == {
        "columns": ["id", "item", "price", "id"],
        "rows": [[3, "Cake", 3, 3], [2, "Tea", None, 2], [1, "Café", 4.5, 1]],
    }
    assert (await query(chat, "SELECT '; -- x' -- text"))["rows"] == [["; -- x"]]
    assert "nope" in await chat.result("query_database", sql="SELECT nope FROM orders")


async def test_a_misspelt_name_in_double_quotes_is_an_error_and_not_a_string(start, url):
    chat = await start(SqlDatabase(url))
    wrong = await chat.result("query_database", sql='SELECT count(*) FROM orders WHERE "prize" > 4')
    assert wrong.startswith("Error: ")
    assert "prize" in wrong
    sql = """SELECT "item" AS "a ""b"" `c`", '"d"' AS e /* it's */ FROM "orders" WHERE "price" > 4"""
    assert await query(chat, sql) == {"columns": ['a "b" `c`', "e"], "rows": [["Café", '"d"']]}


async def test_the_database_refuses_every_write(start, url, tmp_path):
    chat = await start(SqlDatabase(url))
    for sql in [
        "DELETE FROM orders",
        "DELETE FROM orders RETURNING id",
        "WITH gone AS (DELETE FROM orders RETURNING id) SELECT * FROM gone",
        "DROP VIEW cheap",
        "CREATE TEMP TABLE scratch (a INTEGER)",
        "COMMIT; DELETE FROM orders",
        "SELECT 1; DELETE FROM orders",
        "PRAGMA query_only = OFF",
        f"ATTACH '{tmp_path}/other.db' AS other",
        f"VACUUM INTO '{tmp_path}/other.db'",
    ]:
        assert (await chat.result("query_database", sql=sql)).startswith("Error: "), sql
    assert (await query(chat, "SELECT count(*) FROM orders, cheap"))["rows"] == [[3]]
    assert not (tmp_path / "other.db").exists()


async def test_rows_values_and_time_are_limited(start, url):
    chat = await start(SqlDatabase(url, max_rows=40), SqlDatabase(url, timeout=1, name="hasty"))
    many = await query(chat, ENDLESS.format("i"))
    assert many["rows"] == [[n] for n in range(1, 41)]
    assert "more than these 40 rows" in many["note"]
    wide = await query(chat, ENDLESS.format(f"'{'x' * 3000}'"))
    assert wide["rows"] == [["x" * 2000 + "[… cut]"]] * 24
    widest = "SELECT " + ", ".join([f"'{'x' * 2000}'"] * 25)
    assert "Select fewer columns" in await chat.result("query_database", sql=widest)
    assert "stopped after 1 s" in await chat.result("hasty", sql=ENDLESS.format("count(*)"))


async def test_sqlite_reads_full_text_tables_blobs_and_a_live_write_ahead_log(start, file):
    chat = await start(SqlDatabase(f"sqlite:///{file}"))
    with closing(sqlite3.connect(file)) as db:
        db.executescript(
            "PRAGMA journal_mode = WAL; CREATE VIRTUAL TABLE notes USING fts5(body); INSERT INTO notes VALUES ('a b')"
        )
        found = await query(
            chat, "SELECT body, x'00ff', CAST(x'e9' AS TEXT) FROM notes WHERE notes MATCH 'b'"
        )
    assert found["rows"] == [["a b", "[2 bytes]", "\ufffd"]]


async def test_postgres_keeps_exact_values_and_refuses_a_function_that_writes(start, empty_postgres):
    writer = "CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM orders RETURNING id'"
    chat = await start(SqlDatabase(await as_reader(empty_postgres, SHOP + writer)))
    assert "read-only transaction" in await chat.result("query_database", sql="SELECT wipe()")
    found = await query(
        chat, "SELECT true, 12345678901234567.89, 'NaN'::float, DATE '2025-01-02', 'ab'::bytea"
    )
    assert found["rows"] == [[True, "12345678901234567.89", "NaN", "2025-01-02", "[2 bytes]"]]


async def test_postgres_refuses_a_superuser_and_a_reader_of_the_threads(start, new_postgres_database):
    url = new_postgres_database()
    with pytest.raises(ConfigError, match="superuser"):
        await start(SqlDatabase(url))
    with pytest.raises(ConfigError, match="server's own tables"):
        await start(SqlDatabase(await as_reader(url, "")))


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("sqlite:///{}/agui.db", "server's own database"),
        ("sqlite:///{}/typo.db", "there is no database"),
        ("sqlite:///{}/notes.txt", "not a database"),
        ("mysql://reader:classified@localhost/shop", "must look like"),
        ("postgresql://reader:classified@/shop?host={}", "Cannot connect"),
    ],
)
async def test_a_wrong_database_stops_start_up(tmp_path, url, cause):
    (tmp_path / "notes.txt").write_text("Some notes. " * 20)
    agent = Agent("a", model=ScriptedModel(), tools=[SqlDatabase(url.format(tmp_path))])
    with pytest.raises(ConfigError, match=cause) as refusal:
        async with Server([agent], database=f"sqlite:///{tmp_path}/agui.db").lifespan():
            pass
    assert "classified" not in str(refusal.value)
