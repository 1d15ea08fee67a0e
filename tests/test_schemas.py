import json
from pathlib import Path

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine

from agui_server.store import migrations, tables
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
