"""The environment for a program that a tool starts. It leaves out the server's secrets."""

import os
import sys
from collections.abc import Iterable

from agui_server.core.base.errors import ConfigError

_HARMLESS = ("HOME", "LANG", "LC_ALL", "LC_CTYPE", "LOGNAME", "TMPDIR", "TZ", "USER")


def variable(name: str) -> str:
    """The value of an environment variable that a setting names. It must not be empty."""
    if not (value := os.environ.get(name, "").strip()):
        raise ConfigError(f"the environment variable {name} is not set. Set it, or put it in .env.")
    return value


def child_environment(passed: Iterable[str]) -> dict[str, str]:
    """A few harmless variables, a safe PATH, and the variables named in `passed`."""
    # A relative folder in PATH would find programs in the child's own folder, where an agent may write.
    path = [folder for folder in os.get_exec_path() if os.path.isabs(folder)]
    # The server's virtual environment comes first, so `python` and `pytest` are found without activating it.
    if sys.prefix != sys.base_prefix:
        path.insert(0, os.path.dirname(sys.executable))
    return (
        {name: os.environ[name] for name in _HARMLESS if name in os.environ}
        | {"PATH": os.pathsep.join(path)}
        | {name: variable(name) for name in passed}
    )
