"""The commands that write and validate a project: `init` and `check`."""

import asyncio
import os
import shlex
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agui_server.cli.env_file import EnvFile
from agui_server.cli.target import Target, load_server
from agui_server.core.base.errors import ConfigError

if TYPE_CHECKING:
    from agui_server.core.agent import Agent
    from agui_server.core.calls.tool import Tool
    from agui_server.server import Server

commands = typer.Typer()

_STARTER = ("agents.toml", "shop.py", "stand_in.py", "test_support.py")
_IGNORED = (".env", "*.db", "*.db-shm", "*.db-wal", "*.db.lock", "__pycache__/")


@commands.command()
def init(directory: Annotated[Path, typer.Argument(help="Made if it does not exist.")] = Path()) -> None:
    """Write a small working project: an agent, its tools and a test."""
    if taken := [name for name in _STARTER if os.path.lexists(directory / name)]:
        raise ConfigError(f"{directory.absolute()} already has {', '.join(taken)}. Nothing was written.")
    try:
        directory.mkdir(parents=True, exist_ok=True)
        for name in _STARTER:
            with (directory / name).open("xb") as file:
                file.write(files(__package__).joinpath("starter", name).read_bytes())
        _ignore_in_git(directory / ".gitignore")
    except OSError as error:
        raise ConfigError(f"Cannot write {error.filename} ({error.strerror}).") from None
    typer.echo(f"Wrote {', '.join(_STARTER)} and .gitignore. Next:\n")
    if directory != Path():
        typer.echo(f"  cd {shlex.quote(str(directory))}")
    typer.echo("  agui-server serve --reload\n  pip install pytest && pytest")
    typer.echo("\nA model's key goes in a file named .env, as in OPENAI_API_KEY=...")


def _ignore_in_git(path: Path) -> None:
    """Keep keys and conversations out of Git. A file that exists gets only the lines that it lacks."""
    with path.open("a+b") as file:
        file.seek(0)
        present = file.read()
        missing = [line for line in map(str.encode, _IGNORED) if line not in present.splitlines()]
        if missing:
            file.write(b"\n" if present and not present.endswith(b"\n") else b"")
            file.writelines(line + b"\n" for line in missing)


@commands.command()
def check(target: Target = "agents.toml", env_file: EnvFile = None) -> None:
    """Validate a configuration, without serving it or opening its database."""
    server, _ = load_server(target, env_file=env_file)
    asyncio.run(_list_agents(server))
    typer.echo(f"{target} is valid.")


async def _list_agents(server: "Server") -> None:
    from agui_server.models.build import build_model, model_warnings

    async with server.open_tools() as tools:
        for agent in server.agents.values():
            typer.echo(f"{agent.name}: {model_name(agent)}")
            for warning in [] if agent.model is None else model_warnings(build_model(agent)):
                typer.echo(f"  Warning: {warning}")
            for tool in tools[agent.name].values():
                typer.echo(f"  {tool.name}{_note(tool, agent)}{' (private)' if tool.private else ''}")
            for pattern in agent.caller_tools:
                typer.echo(f"  {pattern} (needs approval, and its caller runs it)")


def model_name(agent: "Agent") -> str:
    if agent.remote:
        return f"a remote agent ({agent.remote.dialect})"
    if agent.model is None:
        return "no model"
    if agent.chooses_model:
        return "a model chosen for each run"
    name = getattr(agent.model, "model", agent.model)
    return name if isinstance(name, str) else type(agent.model).__name__


def _note(tool: "Tool", agent: "Agent") -> str:
    from agui_server.middleware import Approval

    if rules := [rule for rule in agent.middleware if isinstance(rule, Approval) and rule.covers(tool.name)]:
        return (
            " (needs approval for some arguments)"
            if all(rule.when for rule in rules)
            else " (needs approval)"
        )
    if tool.review:
        return " (has an approval rule of its own)"
    return " (read-only)" if tool.read_only and not tool.question else ""
