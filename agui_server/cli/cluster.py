"""The commands for a cluster on PostgreSQL: `worker` and `copy-database`."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from agui_server.cli.env_file import EnvFile
from agui_server.cli.serve import LogLevel
from agui_server.cli.target import Database, RecordPrompts, Target, load_server
from agui_server.core.base.errors import ConfigError

commands = typer.Typer()


@commands.command()
def worker(
    target: Target = "agents.toml",
    database: Database = None,
    concurrency: Annotated[
        int | None, typer.Option(min=1, help="Runs to drive at once. Else the configuration's, else 200.")
    ] = None,
    health_port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Serve /healthz, /readyz and /metrics here.")
    ] = None,
    health_host: Annotated[
        str, typer.Option(help="Their address. They need no key, so keep it private.")
    ] = "127.0.0.1",
    env_file: EnvFile = None,
    record_prompts: RecordPrompts = None,
    log_level: LogLevel = "info",
) -> None:
    """Run agents for the gateways that share a PostgreSQL database. It serves no API."""
    from dataclasses import replace

    from agui_server.cli.listen import work
    from agui_server.store.connect import is_postgres

    server, was_read = load_server(target, database, env_file, record_prompts)
    if not is_postgres(server.database):
        raise ConfigError(
            "A worker needs PostgreSQL: give --database postgresql://…. For SQLite, use `serve`."
        )
    server.worker = True
    if concurrency:
        server.cluster = replace(server.cluster, concurrency=concurrency)

    def announce(url: str | None) -> None:
        health = f" Its health is at {url}/readyz." if url else ""
        env = f" It has read {was_read}." if was_read else ""
        prompts = " It records prompts." if server.record_prompts else ""
        typer.echo(
            f"The worker is ready for {server.cluster.concurrency} runs at once.{env}{prompts}{health}"
        )

    work(server, health_host, health_port, log_level, announce)


@commands.command()
def copy_database(
    source: Annotated[str, typer.Argument(help="A SQLite file, or its URL. Stop its server first.")],
    destination: Annotated[str, typer.Argument(help="The URL of an empty PostgreSQL database.")],
) -> None:
    """Copy a SQLite database into an empty PostgreSQL one, and verify the copy."""
    from agui_server.store.connect import database_for, is_postgres

    if "://" in source.removeprefix("sqlite:///") or not is_postgres(destination):
        raise ConfigError("Name a SQLite file first, and then a URL such as postgresql://user@host/name.")
    target = database_for(destination)

    from agui_server.store import copy

    path = Path(source.removeprefix("sqlite:///")).expanduser()
    counts = asyncio.run(copy.copy_database(path, target))
    for table, rows in counts.items():
        typer.echo(f"  {table:<20} {rows:>12,}")
    typer.echo(
        f"Copied and verified {sum(counts.values()):,} rows. Keep {path} as a backup. If it is served "
        "again, it counts as restored, and asks before it runs anything that was unfinished."
    )
