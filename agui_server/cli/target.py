"""Loads the `Server` that a command's TARGET argument names: an agents.toml, or a Python object."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agui_server.cli.env_file import read_env_file
from agui_server.core.base.errors import ConfigError

if TYPE_CHECKING:
    from agui_server.server import Server

Target = Annotated[
    str,
    typer.Argument(
        help="An agents.toml or its folder, or module:attribute of a Server, an Agent or a list of agents."
    ),
]
Database = Annotated[
    str | None,
    typer.Option(
        envvar="AGUI_DATABASE",
        metavar="URL",
        help="Where threads are kept. Else the configuration's database, else sqlite:///agui.db.",
    ),
]
RecordPrompts = Annotated[
    bool | None,
    typer.Option(
        "--record-prompts/--no-record-prompts",
        help="Keep each request to a model, for operators to read in the console.",
    ),
]


@dataclass(frozen=True)
class Serving:
    """The options of `serve`. With --reload, each new process loads its server from them."""

    target: str
    database: str | None
    env_file: Path | None
    record_prompts: bool | None
    no_worker: bool
    host: str
    log_level: str

    @property
    def env_path(self) -> Path:
        """Where the file of environment variables is, if there is one."""
        return self.env_file or folder_of(self.target) / ".env"

    def load(self) -> tuple["Server", Path | None]:
        server, env_file = load_server(self.target, self.database, self.env_file, self.record_prompts)
        if self.no_worker:
            server.worker = False
        return server, env_file


def load_server(
    target: str, database: str | None = None, env_file: Path | None = None, record_prompts: bool | None = None
) -> tuple["Server", Path | None]:
    """The target's server, and the file of environment variables that was read before it, if there was one."""
    from agui_server.server import Server

    env_file = read_env_file(env_file, folder_of(target))
    database = database or os.environ.get("AGUI_DATABASE")
    if (path := file_of(target)) is None:
        server = _imported(target)
        server.database = database or server.database
    elif path.exists():
        server = Server.from_file(path, **({"database": database} if database else {}))
    else:
        raise ConfigError(f"There is no {path}. Name another target, or write one with `agui-server init`.")
    if env_file:
        server.configuration_files.append(env_file.absolute())
    if record_prompts is not None:
        server.record_prompts = record_prompts
    return server, env_file


def file_of(target: str) -> Path | None:
    """The configuration file that the target names. None for a Python object."""
    path = Path(target)
    if path.is_dir():
        return path / "agents.toml"
    return path if path.suffix == ".toml" or (path.is_file() and path.suffix != ".py") else None


def folder_of(target: str) -> Path:
    """The folder from which the target's modules are imported, and in which its `.env` lies."""
    module = target.rpartition(":")[0]
    return (file_of(target) or Path(module if module.endswith(".py") else "")).parent


def _imported(target: str) -> "Server":
    from agui_server.config import import_object
    from agui_server.core.agent import Agent
    from agui_server.server import Server

    module, _, attribute = target.rpartition(":")
    if not module:
        raise ConfigError(
            f"The target {target!r} must be a .toml file, or module:attribute such as 'app:server'."
        )
    if module.endswith(".py"):
        found = import_object(f"{Path(module).stem}:{attribute}", Path(module).parent)
    else:
        found = import_object(target, Path.cwd())
    if isinstance(found, Server):
        return found
    agents = list(found) if isinstance(found, list | tuple) else [found]
    if not all(isinstance(agent, Agent) for agent in agents):
        raise ConfigError(
            f"{target} must be a Server, an Agent or a list of agents, not {type(found).__name__}."
        )
    return Server(agents)
