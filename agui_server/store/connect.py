"""From a URL to a database."""

from pathlib import Path

from agui_server.core.errors import ConfigError
from agui_server.store.database import Database
from agui_server.store.sqlite import SQLite

DEFAULT_URL = "sqlite:///agui.db"


def database_for(url: str) -> Database:
    if url in ("sqlite://", "sqlite:///:memory:"):
        return SQLite(None)
    if url.startswith("sqlite:///"):
        return SQLite(Path(url.removeprefix("sqlite:///")).expanduser().absolute())
    # The URL is not repeated here: it may hold a password.
    raise ConfigError("The database URL must look like sqlite:///agui.db or sqlite:////absolute/path.db.")
