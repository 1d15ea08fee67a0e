"""Lets a waiting child import the slow libraries that the server before it used. LiteLLM alone takes seconds."""

import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from agui_server.cli.env_file import read_env_file
from agui_server.core.base.errors import ConfigError
from agui_server.models.catalog import load_litellm

LITELLM = "litellm"
_SLOW = ("asyncpg", "mcp", LITELLM)
"""aiohttp is left out: its import reads SSL_CERT_FILE, which `.env` or the project's code may set first."""


def slow_libraries() -> tuple[str, ...]:
    """Those that this process has imported."""
    return tuple(name for name in _SLOW if name in sys.modules)


def preload(libraries: tuple[str, ...], env_file: Path | None, folder: Path) -> None:
    # Whatever fails here fails again when the target is loaded, and is reported then.
    with suppress(ConfigError, ImportError):
        for name in libraries:
            if name == LITELLM:
                # It reads settings as it is imported. If the file changes later, the parent discards this child.
                read_env_file(env_file, folder)
                load_litellm()
            else:
                import_module(name)
