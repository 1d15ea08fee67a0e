"""The commands that start a server: `demo` and `serve`."""

import sqlite3
from pathlib import Path
from typing import Annotated, Literal

import typer

from agui_server.cli.banner import announce
from agui_server.cli.env_file import EnvFile, read_env_file
from agui_server.cli.target import Database, RecordPrompts, Serving, Target
from agui_server.core.agent import Endpoint
from agui_server.core.base.errors import ConfigError

commands = typer.Typer()

Host = Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs authentication.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free port.")]
LogLevel = Annotated[
    Literal["debug", "info", "warning", "error"], typer.Option(help="Of the server's own log.")
]


@commands.command()
def demo(
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="A model name, such as openai/gpt-6-luna.")
    ] = None,
    api_base: Annotated[
        str | None, typer.Option(metavar="URL", help="The address of that model's API.")
    ] = None,
    api_key_env: Annotated[
        str | None, typer.Option(metavar="VARIABLE", help="The environment variable that holds its key.")
    ] = None,
    cors_origin: Annotated[
        list[str] | None, typer.Option(metavar="ORIGIN", help="Let a page of this origin use the demo.")
    ] = None,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    database: Database = None,
    env_file: EnvFile = None,
    log_level: LogLevel = "info",
) -> None:
    """Serve the example bank assistant. It needs no API key."""
    from agui_server.cli.listen import listen
    from agui_server.demo import SUGGESTIONS, Ledger, bank_agent
    from agui_server.server import Server
    from agui_server.store.connect import DEFAULT_URL

    if (api_base or api_key_env) and not model:
        raise ConfigError(
            "An address or key needs --model, such as openai/NAME for an OpenAI-compatible server."
        )
    # The file is read for a model's key. A database that it names belongs to a project, and not to the demo.
    database = database or DEFAULT_URL
    env_file = read_env_file(env_file, Path())
    ledger = Ledger(_ledger_path(database))
    endpoint = Endpoint(model, api_base=api_base, api_key_env=api_key_env) if model else None
    server = Server(
        [bank_agent(endpoint)],
        database=database,
        deps=ledger,
        cors_origins=cors_origin or (),
        record_prompts=True,
    )

    def begin(url: str) -> None:
        try:
            ledger.create()
        except sqlite3.Error as error:
            raise ConfigError(f"Cannot open the demo's ledger {ledger.path}: {error}.") from None
        stand_in = "rule-based, not a language model. Use --model NAME for a real one."
        rows = {"Model": model or stand_in, "Ledger": f"{ledger.path} (play money)"}
        announce(server, url, env_file, SUGGESTIONS[1], **rows)

    listen(server, host, port, log_level, begin)


@commands.command()
def serve(
    target: Target = "agents.toml",
    reload: Annotated[
        bool,
        typer.Option("--reload", help="Start again after each edit, and record prompts. For development."),
    ] = False,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    database: Database = None,
    no_worker: Annotated[
        bool, typer.Option("--no-worker", help="Be a gateway only, and leave the runs to `worker` processes.")
    ] = False,
    env_file: EnvFile = None,
    record_prompts: RecordPrompts = None,
    log_level: LogLevel = "info",
) -> None:
    """Serve the agents of an agents.toml or a Python module."""
    from agui_server.cli.listen import listen

    if reload and record_prompts is None:
        record_prompts = True
    serving = Serving(target, database, env_file, record_prompts, no_worker, host, log_level)
    if reload:
        from agui_server.cli.reload.parent import serve_and_reload

        serve_and_reload(serving, port)
    else:
        server, was_read = serving.load()
        listen(server, host, port, log_level, lambda url: announce(server, url, was_read))


def _ledger_path(database: str) -> Path:
    """The file of the demo bank's accounts. It lies beside a SQLite database, so that each has its own."""
    if database.startswith("sqlite:///") and not database.endswith(":memory:"):
        threads = Path(database.removeprefix("sqlite:///")).expanduser()
        return threads.parent / f"{threads.stem}-bank.db"
    return Path("agui-bank.db")
