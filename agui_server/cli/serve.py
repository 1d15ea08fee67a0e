"""The commands that start a server: `demo` and `serve`."""

import json
import shlex
import sqlite3
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from agui_server.cli.target import Database, Target, load_server
from agui_server.core.agent import Endpoint
from agui_server.core.base.errors import ConfigError

if TYPE_CHECKING:
    from agui_server.server import Server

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
    log_level: LogLevel = "info",
) -> None:
    """Serve the example bank assistant. It needs no API key."""
    from agui_server.cli.listen import listen
    from agui_server.demo import SUGGESTIONS, Ledger, bank_agent
    from agui_server.server import Server

    if (api_base or api_key_env) and not model:
        raise ConfigError(
            "An address or key needs --model, such as openai/NAME for an OpenAI-compatible server."
        )
    ledger = Ledger(_ledger_path(database))
    endpoint = Endpoint(model, api_base=api_base, api_key_env=api_key_env) if model else None
    server = Server([bank_agent(endpoint)], database=database, deps=ledger, cors_origins=cors_origin or ())

    def announce(url: str) -> None:
        try:
            ledger.create()
        except sqlite3.Error as error:
            raise ConfigError(f"Cannot open the demo's ledger {ledger.path}: {error}.") from None
        stand_in = "rule-based, not a language model. Use --model NAME for a real one."
        _announce(server, url, SUGGESTIONS[1], Model=model or stand_in, Ledger=f"{ledger.path} (play money)")

    listen(server, host, port, log_level, announce)


@commands.command()
def serve(
    target: Target = "agents.toml",
    host: Host = "127.0.0.1",
    port: Port = 8000,
    database: Database = None,
    no_worker: Annotated[
        bool, typer.Option("--no-worker", help="Be a gateway only, and leave the runs to `worker` processes.")
    ] = False,
    log_level: LogLevel = "info",
) -> None:
    """Serve the agents of an agents.toml or a Python module."""
    from agui_server.cli.listen import listen

    server = load_server(target, database)
    if no_worker:
        server.worker = False
    listen(server, host, port, log_level, lambda url: _announce(server, url))


def _ledger_path(database: str | None) -> Path:
    """The file of the demo bank's accounts. It lies beside a SQLite database, so that each has its own."""
    if database and database.startswith("sqlite:///") and not database.endswith(":memory:"):
        threads = Path(database.removeprefix("sqlite:///")).expanduser()
        return threads.parent / f"{threads.stem}-bank.db"
    return Path("agui-bank.db")


def _announce(server: "Server", url: str, prompt: str | None = None, **more: str) -> None:
    offered = [agent for agent in server.agents.values() if not agent.internal]
    talkers = [agent for agent in offered if agent.converses]
    gates = [agent.name for agent in offered if agent.takes_calls]
    rows = [
        ("Chat", f"{url}/") if talkers else ("Inbox", f"{url}/console#inbox"),
        *(("AG-UI", f"{url}/agents/{agent.name}") for agent in talkers),
        *(("Calls", f"{url}/agents/{name}/calls") for name in gates),
        *(("MCP", f"{url}/agents/{name}/mcp") for name in gates if server.agents[name].tools),
        *more.items(),
    ]
    if not server.worker:
        rows.append(("Role", "gateway only: runs wait until `agui-server worker` takes them"))
    if server.auth is None:
        rows.append(("Access", "no authentication: there is one user, `local`, on this machine only"))
    key = "" if server.auth is None else ' -H "Authorization: Bearer $KEY"'
    if talkers:
        first = talkers[0]
        body = {"agent": first.name, "content": prompt or next(iter(first.suggestions), "Hello")}
        curl = f"curl -N {url}/threads/try-{first.name}/messages{key} --json {shlex.quote(json.dumps(body))}"
    else:
        curl = f"curl {url}/agents/{gates[0]}{key}"
    table = "\n".join(f"  {label:<7} {text}" for label, text in rows)
    typer.echo(f"agui-server is ready at {url}\n\n{table}\n\nTry:\n  {curl}\n\nPress Ctrl+C to stop.")
