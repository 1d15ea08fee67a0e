"""Chooses SQLite or PostgreSQL for a database URL."""

from pathlib import Path

from agui_server.core.base.errors import ConfigError
from agui_server.core.base.extras import require_extra
from agui_server.store.database import Database
from agui_server.store.sqlite.database import SQLite

DEFAULT_URL = "sqlite:///agui.db"
_POSTGRES = ("postgresql", "postgres", "postgresql+asyncpg")


def is_postgres(url: str) -> bool:
    return url.partition("://")[0] in _POSTGRES


def file_of(url: str) -> Path | None:
    if url.startswith("sqlite:///") and url != "sqlite:///:memory:":
        return Path(url.removeprefix("sqlite:///")).expanduser().absolute()
    return None


def database_for(url: str, connections: int = 2) -> Database:
    if url == "sqlite://" or url.startswith("sqlite:///"):
        return SQLite(file_of(url))
    if is_postgres(url):
        require_extra("PostgreSQL", "postgres", modules=["asyncpg", "greenback", "pgqueuer"])
        from agui_server.store.postgres.database import Postgres

        return Postgres(f"postgresql://{url.partition('://')[2]}", connections)
    # The URL is not repeated here: it may hold a password.
    raise ConfigError(
        "The database URL must look like sqlite:///agui.db, sqlite:////absolute/path.db "
        "or postgresql://user:password@host/name."
    )
