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


def test_migrations_build_the_tables_that_the_code_uses():
    engine = create_engine("sqlite://")
    with engine.begin() as connection:
        migrations.upgrade(connection)
        context = MigrationContext.configure(connection, opts={"version_table": migrations.VERSION_TABLE})
        assert compare_metadata(context, tables.metadata) == []
    engine.dispose()
    assert ScriptDirectory(Path(migrations.__file__).parent).get_current_head() == migrations.HEAD
