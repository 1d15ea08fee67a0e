"""Gives a SQLite file the tables of this version.

An empty file gets them from `schema.sql`, which `just schemas` writes from the migrations. That spares a first start,
and each test on a throwaway database, the time and memory that Alembic takes.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import URL, create_engine
from sqlalchemy.exc import DBAPIError

from agui_server.store import migrations

SCRIPT = Path(__file__).with_suffix(".sql")


def bring_up_to_date(path: Path) -> None:
    with closing(sqlite3.connect(path)) as connection:
        if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
            connection.executescript(f"BEGIN IMMEDIATE;\n{SCRIPT.read_text(encoding='utf-8')}COMMIT;")
    migrate(path)


def migrate(path: Path) -> None:
    engine = create_engine(URL.create("sqlite", database=str(path)), connect_args={"isolation_level": None})
    try:
        with engine.begin() as connection:
            # The driver would commit each CREATE by itself, and a crash would leave half a schema.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            migrations.upgrade(connection)
    except DBAPIError as error:
        raise error.orig or error from None
    finally:
        engine.dispose()
