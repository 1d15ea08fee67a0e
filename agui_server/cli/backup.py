"""The `backup` command, which copies a SQLite database."""

from pathlib import Path
from typing import Annotated

import typer

from agui_server.cli.target import Database

commands = typer.Typer()


@commands.command()
def backup(
    destination: Annotated[Path, typer.Argument(metavar="FILE", help="The copy. It must not exist yet.")],
    config: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The agents.toml that names the database, if not this folder's."),
    ] = None,
    database: Database = None,
) -> None:
    """Write a consistent copy of a SQLite database, while its server runs or not."""
    from agui_server.config.loader import database_in
    from agui_server.store.connect import DEFAULT_URL
    from agui_server.store.sqlite.backup import back_up

    file = config or Path("agents.toml")
    if not database and (config or file.exists()):
        database = database_in(file)
    source = back_up(database or DEFAULT_URL, destination)
    typer.echo(f"Copied {source} to {destination}.")
