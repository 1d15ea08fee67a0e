"""Writes the files in this folder, and the script that sets up a new SQLite file, from the code.

Run it with `just schemas`.
"""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from agui_server import config
from agui_server.api.app import openapi_document
from agui_server.api.ws import frames
from agui_server.core.base.activities import Activity
from agui_server.core.base.text import Json
from agui_server.core.calls.interrupts import PAYLOADS
from agui_server.store import migrations
from agui_server.store.sqlite import schema

DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def documents() -> dict[str, Json]:
    shapes = {f"answer.{kind}": model for kind, model in PAYLOADS.items()} | {
        f"activity.{model.activity_type}": model for model in Activity.__subclasses__()
    }
    return {
        "openapi.json": openapi_document(),
        "websocket.schema.json": DIALECT | frames.json_schema(),
        "agents.schema.json": config.json_schema(),
        **{f"{name}.schema.json": DIALECT | model.model_json_schema() for name, model in shapes.items()},
    }


def sqlite_script() -> str:
    """The statements that make what the migrations make. A virtual table makes its own shadow tables."""
    with TemporaryDirectory() as folder:
        schema.migrate(path := Path(folder, "agui.db"))
        with closing(sqlite3.connect(path)) as connection:
            made = connection.execute(
                "SELECT sql FROM sqlite_master WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite_%' "
                "AND name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow') ORDER BY rowid"
            ).fetchall()
    version = f"INSERT INTO {migrations.VERSION_TABLE} VALUES ('{migrations.HEAD}')"
    lines = "".join(f"{sql};\n" for (sql,) in [*made, (version,)]).splitlines()
    return "-- Written by `just schemas` from the migrations. Do not edit it.\n" + "".join(
        f"{line.rstrip()}\n" for line in lines
    )


if __name__ == "__main__":
    for name, document in documents().items():
        Path(__file__).with_name(name).write_text(json.dumps(document, indent=2) + "\n")
    schema.SCRIPT.write_text(sqlite_script())
