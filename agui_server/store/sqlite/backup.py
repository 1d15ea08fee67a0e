"""Backs up a SQLite database that may be in use. A plain file copy would miss the commits in its write-ahead log."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from agui_server.core.base.errors import ConfigError
from agui_server.store.sqlite import copies


def back_up(url: str, destination: Path) -> Path:
    """Write a copy that is marked as one, and return the original's path. The copy appears only when complete."""
    if not url.startswith("sqlite:///"):
        raise ConfigError("This command copies a SQLite file. Back PostgreSQL up with pg_dump.")
    source = Path(url.removeprefix("sqlite:///")).expanduser().absolute()
    if not source.is_file():
        raise ConfigError(f"There is no database at {source}. Name it with --database.")
    if destination.exists():
        raise ConfigError(f"{destination} exists already. Choose another name, or remove it.")
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=destination.parent) as folder:
            partial = Path(folder) / "copy.db"
            partial.touch(mode=0o600)
            with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(partial)) as copy:
                live.backup(copy)
                copies.mark(copy, copies.BACKUP)
            partial.rename(destination)
    except (OSError, sqlite3.Error) as error:
        raise ConfigError(f"Cannot copy {source} to {destination}: {error}.") from error
    return source
