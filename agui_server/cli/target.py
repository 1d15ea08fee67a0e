"""Loads the `Server` that a command's TARGET argument names: an agents.toml, or a Python object."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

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


def load_server(target: str, database: str | None = None) -> "Server":
    from agui_server.server import Server

    path = Path(target)
    if path.is_dir():
        path /= "agents.toml"
    if path.suffix == ".toml" or (path.is_file() and path.suffix != ".py"):
        if not path.exists():
            raise ConfigError(
                f"There is no {path}. Name another target, or write one with `agui-server init`."
            )
        return Server.from_file(path, **({"database": database} if database else {}))
    server = _imported(target)
    if database:
        server.database = database
    return server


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
