"""The `gate` command, which puts an existing MCP server behind the gate with no configuration file."""

import json
import os
import secrets
import shlex
from pathlib import Path
from typing import Annotated

import typer

from agui_server.cli.env_file import read_env_file
from agui_server.cli.serve import Host, LogLevel, Port
from agui_server.core.base.errors import ConfigError

commands = typer.Typer()

CALLS_PER_MINUTE = 600
"""An editor's agent reads far more often than a person sends messages."""
APPROVER_KEY = "AGUI_APPROVER_KEY"


@commands.command(context_settings={"allow_interspersed_args": False})
def gate(
    server: Annotated[
        list[str], typer.Argument(metavar="COMMAND... | URL", help="The MCP server. Options go before it.")
    ],
    name: Annotated[str, typer.Option(help="What to call it. Its tools become NAME_TOOL.")] = "gated",
    allow: Annotated[
        list[str] | None,
        typer.Option(metavar="PATTERN", help="Tools that run without asking, such as 'read_*'."),
    ] = None,
    read_only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATTERN",
            help="Tools that only read, where the server does not say so. They are never replayed.",
        ),
    ] = None,
    pass_env: Annotated[
        list[str] | None,
        typer.Option(metavar="VARIABLE", help="An environment variable that the command gets."),
    ] = None,
    api_key_env: Annotated[
        str | None,
        typer.Option(metavar="VARIABLE", help="The environment variable that holds the URL's token."),
    ] = None,
    data: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Where calls and the editor's key are kept.")
    ] = None,
    env_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Read environment variables from this file.")
    ] = None,
    host: Host = "127.0.0.1",
    port: Port = 8000,
    log_level: LogLevel = "warning",
) -> None:
    """Put an MCP server behind the gate, and print what to paste into an editor."""
    from agui_server.api.auth import ApiKeys
    from agui_server.cli.listen import listen
    from agui_server.core.agent import Agent
    from agui_server.core.base.limits import Limits
    from agui_server.core.base.text import digest
    from agui_server.core.base.user import User
    from agui_server.server import Server
    from agui_server.tools import McpServer

    # `.env` is not read unasked: the editor's agent may write in this folder, and could choose the approver's key.
    if env_file:
        read_env_file(env_file, Path())
    is_url = server[0].startswith(("http://", "https://"))
    if is_url and server[1:]:
        raise ConfigError(f"{server[1]!r} follows the URL. Options go before it.")
    toolset = McpServer(
        name,
        url=server[0] if is_url else None,
        command=() if is_url else server,
        allow=allow or (),
        read_only=read_only or (),
        pass_env=pass_env or (),
        api_key_env=api_key_env,
    )
    agent = Agent(name, tools=[toolset], limits=Limits(runs_per_minute=CALLS_PER_MINUTE))
    # Outside the project's folder, in which the editor's agent may write.
    folder = (data or Path(typer.get_app_dir("agui-server"), "gates", name)).absolute()
    editor_key = _editor_key(folder)
    # A call that was approved for one server, or for one folder, must not run in another of the same name.
    database = folder / f"{digest([server, None if is_url else os.getcwd()])}.db"
    # The approver's key is never written to a file, where the agent could read it.
    given = os.environ.get(APPROVER_KEY, "").strip()
    approver_key = given or secrets.token_urlsafe(24)
    if approver_key == editor_key:
        raise ConfigError(
            f"{APPROVER_KEY} holds the editor's key, with which its agent could approve its own calls."
        )
    keys = ApiKeys({editor_key: User("editor"), approver_key: User("approver", ("operator",))})

    def announce(url: str) -> None:
        typer.echo(
            _banner(name, url, editor_key, f"the one in {APPROVER_KEY}" if given else approver_key, database)
        )

    listen(
        Server([agent], database=f"sqlite:///{database}", auth=keys),
        host,
        port,
        log_level,
        announce,
    )


def _editor_key(folder: Path) -> str:
    """The key is kept, so that what was pasted into an editor still works after a restart."""
    file = folder / "editor-key"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(mode=0o600)
        if not (key := file.read_text().strip()):
            file.write_text(key := secrets.token_urlsafe(24))
    except OSError as error:
        raise ConfigError(
            f"Cannot write {error.filename} ({error.strerror}). Choose a folder with --data."
        ) from None
    return key


def _banner(name: str, url: str, editor_key: str, approver_key: str, database: Path) -> str:
    address, bearer = f"{url}/agents/{name}/mcp", f"Bearer {editor_key}"
    entry = {name: {"type": "http", "url": address, "headers": {"Authorization": bearer}}}
    add = [
        "claude",
        "mcp",
        "add",
        "--transport",
        "http",
        name,
        address,
        "--header",
        f"Authorization: {bearer}",
    ]
    return f"""The gate is ready at {address}

1. Give this to your editor, in place of the MCP server's own entry.

   Claude Code:
   {shlex.join(add)}

   Cursor, in .cursor/mcp.json:
   {json.dumps({"mcpServers": entry})}

   VS Code, in .vscode/mcp.json:
   {json.dumps({"servers": entry})}

2. Approve its calls at {url}/console#inbox

   Your key: {approver_key}
   Keep it from the editor. The editor's own key cannot approve.

Calls and their audit trail are kept in {database}.
Press Ctrl+C to stop."""
