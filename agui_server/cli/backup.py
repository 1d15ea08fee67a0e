"""The commands `backup`, which copies a SQLite database, and `restored`, which marks any database as a copy."""

import asyncio
import os
from pathlib import Path
from typing import Annotated

import typer

from agui_server.cli.env_file import EnvFile, read_env_file
from agui_server.cli.target import Database

commands = typer.Typer()

Config = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="The agents.toml that names the database, if not this folder's."),
]


@commands.command()
def backup(
    destination: Annotated[Path, typer.Argument(metavar="FILE", help="The copy. It must not exist yet.")],
    config: Config = None,
    database: Database = None,
    env_file: EnvFile = None,
) -> None:
    """Write a consistent copy of a SQLite database, while its server runs or not."""
    from agui_server.store.sqlite.backup import back_up

    source = back_up(_url(database, config, env_file), destination)
    typer.echo(f"Copied {source} to {destination}.")


@commands.command()
def restored(config: Config = None, database: Database = None, env_file: EnvFile = None) -> None:
    """Mark a database as restored from a copy, so that what was unfinished in it waits for a new decision."""
    from agui_server.store.connect import database_for

    threads = asyncio.run(database_for(_url(database, config, env_file)).mark_restored())
    typer.echo(
        f"Marked the database as restored. It has {threads:,} thread{'' if threads == 1 else 's'}, "
        "and nothing that was unfinished there runs until a person decides anew."
    )


def _url(database: str | None, config: Path | None, env_file: Path | None) -> str:
    """The database that `serve` would use."""
    from agui_server.config.loader import database_in
    from agui_server.store.connect import DEFAULT_URL

    file = config or Path("agents.toml")
    read_env_file(env_file, file.parent)
    database = database or os.environ.get("AGUI_DATABASE")
    if not database and (config or file.exists()):
        database = database_in(file)
    return database or DEFAULT_URL
