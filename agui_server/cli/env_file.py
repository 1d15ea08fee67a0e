"""Reads a `.env` file into the environment, so that keys need not be exported before each start."""

import io
import os
import re
from pathlib import Path
from typing import Annotated

import typer

from agui_server.core.base.errors import ConfigError

EnvFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Read environment variables from this file, in place of .env."),
]

_NAME = re.compile(r"[A-Za-z_][\w.-]*", re.ASCII)
_BARE_NAME = re.compile(r"[A-Z_][A-Z0-9_]*")
"""Docker Compose allows a name with no value. Any other word on a line of its own is most likely a pasted key."""


def require_env_file(named: Path | None) -> None:
    if named and not os.path.exists(named):
        raise ConfigError(f"There is no {named}, which --env-file names.")


def read_env_file(named: Path | None, folder: Path) -> Path | None:
    """Read the named file, or else the folder's `.env` if it has one. Returns the file that was read.

    A variable that is set already keeps its value.
    """
    require_env_file(named)
    path = named or folder / ".env"
    # Some people call their virtual environment `.env`.
    if not named and (os.path.isdir(path) or not os.path.exists(path)):
        return None
    for name, value in _variables(path).items():
        os.environ.setdefault(name, value)
    return path


def _variables(path: Path) -> dict[str, str]:
    # `dotenv_values` would skip a line that it cannot parse, and the server would start without that setting.
    from dotenv.parser import parse_stream

    from agui_server.config.agents import read_text

    variables = {}
    for name, value, (text, line), failed in parse_stream(io.StringIO(read_text(path))):
        pattern = _BARE_NAME if value is None else _NAME
        if failed or (name and not pattern.fullmatch(name)) or "\0" in (value or ""):
            # The parser's number is that of the first blank line above the statement.
            line += text.removesuffix(text.lstrip()).count("\n")
            raise ConfigError(f"{path}, line {line}: write NAME=value, and close any quote that you open.")
        if name and value is not None:
            variables[name] = value
    return variables
