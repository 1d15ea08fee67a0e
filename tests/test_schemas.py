import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine

from agui_server.store import migrations, tables
from agui_server.store.sqlite import schema
from schemas import generate


def test_schemas_folder_matches_the_code():
    stored = {
        path.name: json.loads(path.read_text()) for path in Path(generate.__file__).parent.glob("*.json")
    }
    assert stored == generate.documents(), "run `just schemas`"


def is_not_the_search_index(name, kind, parents):
    return not (kind == "table" and name.startswith("passage_index"))


def test_migrations_build_the_tables_that_the_code_uses():
    engine = create_engine("sqlite://")
    with engine.begin() as connection:
        migrations.upgrade(connection)
        options = {"version_table": migrations.VERSION_TABLE, "include_name": is_not_the_search_index}
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, tables.metadata) == []
    engine.dispose()
    assert ScriptDirectory(Path(migrations.__file__).parent).get_current_head() == migrations.HEAD


def contents(path):
    """Every definition and row. The parts of a definition are sorted, since their order is not always the same."""
    with closing(sqlite3.connect(path)) as connection:
        # An empty search index has other bytes once it has been rebuilt.
        dumped = [each for each in connection.iterdump() if 'INSERT INTO "passage_index_data"' not in each]
    return sorted(sorted("".join(each.split()).split(",")) for each in dumped)


def test_a_new_sqlite_file_is_what_the_migrations_would_make_without_loading_alembic(tmp_path):
    program = (
        "import pathlib, sys; from agui_server.store.sqlite import schema; "
        "schema.bring_up_to_date(pathlib.Path('new.db')); assert 'alembic' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    schema.migrate(tmp_path / "migrated.db")
    assert contents(tmp_path / "new.db") == contents(tmp_path / "migrated.db"), "run `just schemas`"
