"""Real backups: `agui-server backup` on SQLite, and pg_dump with pg_restore on PostgreSQL."""

import pytest

from tests.access.test_commands import command
from tests.restores.scene import postgres_program


@pytest.fixture
def back_up(request, serve, database_kind, tmp_path):
    """A function that backs up the database being served. It gives another, which restores that copy for `serve`."""
    made = []

    async def back_up():
        made.append(file := tmp_path / f"backup-{len(made)}")
        if database_kind == "sqlite":
            await command("backup", str(file), "--database", serve.database)
        else:
            await postgres_program("pg_dump", "-Fc", "-f", file, serve.database)

        async def restore():
            await serve.stack.aclose()
            if database_kind == "sqlite":
                made.append(target := tmp_path / f"restored-{len(made)}.db")
                target.write_bytes(file.read_bytes())
                serve.database = f"sqlite:///{target}"
            else:
                serve.database = request.getfixturevalue("new_postgres_database")("template0")
                await postgres_program("pg_restore", "-1", "-d", serve.database, file)

        return restore

    return back_up
