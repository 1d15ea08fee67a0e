"""Reading a configuration file."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from agui_server.config.agents import at, build_agent, read_text
from agui_server.config.fields import explain, resolve_sqlite_path
from agui_server.config.imports import import_object
from agui_server.config.tables import File, InstructionsFile
from agui_server.core.agent import Agent
from agui_server.core.base.errors import ConfigError
from agui_server.core.base.limits import ServerLimits
from agui_server.core.base.people import as_directory
from agui_server.core.ops.cluster import Cluster


@dataclass(frozen=True, slots=True)
class Config:
    agents: list[Agent]
    options: dict[str, Any]
    """The keyword arguments of `Server` that the file sets."""
    files: list[Path]
    """The file itself, and those that hold instructions."""


def load(path: str | os.PathLike[str]) -> Config:
    """Read an `agents.toml` and import what it names, or raise `ConfigError`."""
    path = Path(path)
    text = read_text(path)
    folder = path.absolute().parent
    with at(path):
        file = _parse(text)
        agents = [build_agent(name, table, folder) for name, table in file.agents.items()]
        prompts = [table.instructions for table in file.agents.values()]
        named = [folder / each.file for each in prompts if isinstance(each, InstructionsFile)]
        return Config(agents, _options(file, folder), [path.absolute(), *named])


def database_in(path: Path) -> str | None:
    """The database URL in a configuration file. None of the file's imports or secrets are needed for this."""
    text = read_text(path)
    with at(path):
        url = _parse(text).database
    return url and resolve_sqlite_path(url, path.absolute().parent)


def _parse(text: str) -> File:
    try:
        return File.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"this is not valid TOML: {error}.") from None
    except ValidationError as error:
        raise ConfigError(explain(error)) from None


def _options(file: File, folder: Path) -> dict[str, Any]:
    options = file.model_dump(
        include={"cors_origins", "allowed_hosts", "public_url", "github_secret_env", "shutdown_grace"},
        exclude_unset=True,
    )
    if file.database:
        options["database"] = os.environ.get("AGUI_DATABASE") or resolve_sqlite_path(file.database, folder)
    if file.deps:
        with at("deps"):
            options["deps"] = import_object(file.deps, folder)
    if file.deps_factory:
        with at("deps_factory"):
            options["deps_factory"] = import_object(file.deps_factory, folder)
    if file.auth:
        with at("auth"):
            options["auth"] = file.auth.build(folder)
    if file.directory and file.people:
        raise ConfigError("`directory` and `[[people]]` both say who the users are. Keep one.")
    if file.directory:
        with at("directory"):
            options["directory"] = as_directory(import_object(file.directory, folder))
    if "people" in file.model_fields_set and not file.directory:
        with at("people"):
            options["directory"] = as_directory([table.build() for table in file.people])
    if file.webhooks:
        with at("webhooks"):
            options["webhooks"] = [table.build() for table in file.webhooks]
    if file.slack:
        with at("slack"):
            tables = file.slack if isinstance(file.slack, list) else [file.slack]
            options["slack"] = [table.build() for table in tables]
    if file.email:
        with at("email"):
            options["email"] = file.email.build()
    if file.limits:
        options["limits"] = ServerLimits(**dict(file.limits))
    if file.cluster:
        options["cluster"] = Cluster(**dict(file.cluster))
    if file.retention:
        options["retention"] = file.retention
    if file.audit_retention:
        options["audit_retention"] = file.audit_retention
    return options
