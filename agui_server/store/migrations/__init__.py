"""Brings a database up to the schema that this version uses."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from agui_server.core.base.errors import ConfigError

HEAD = "0003"
VERSION_TABLE = "agui_version"


def upgrade(connection: Connection) -> None:
    current = None
    if inspect(connection).has_table(VERSION_TABLE):
        current = connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
    if current == HEAD:
        return
    if current is not None and current > HEAD:
        raise ConfigError(
            f"The database has schema {current}, from a newer agui-server; this one knows up to {HEAD}. Upgrade it."
        )
    # Alembic costs memory, so a database that is up to date never loads it.
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    command.upgrade(settings, HEAD)
