"""What the parent and its child tell each other over their pipe."""

import os
import stat
from dataclasses import dataclass
from pathlib import Path

Version = tuple[int, int, int] | None
"""Differs after each save of a file. None stands for no file, and every folder has the same version."""


def version_of(path: Path) -> Version:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return (status.st_mtime_ns, status.st_size, status.st_ino) if stat.S_ISREG(status.st_mode) else (0, 0, 0)


@dataclass(frozen=True)
class Start:
    """From the parent: load the target now, and serve it."""

    with_banner: bool


@dataclass(frozen=True)
class Stop:
    """From the parent: end as soon as that cuts off no work which cannot be repeated."""

    for_good: bool
    """No other child follows, so the wait is limited to the server's `shutdown_grace`."""


@dataclass(frozen=True)
class Used:
    """The server is made from this version of this file."""

    path: Path
    version: Version


@dataclass(frozen=True)
class Unwatched:
    """The server or its agent writes to this file, so a change to it is not an edit."""

    path: Path


@dataclass(frozen=True)
class Loaded:
    """The target has been imported. These are the settings of its server that the parent needs."""

    cors_origins: list[str]
    shutdown_grace: float
    in_workspace: bool
    """Whether an agent's workspace includes the target's folder."""


@dataclass(frozen=True)
class Ready:
    """The server answers requests."""

    slow_libraries: tuple[str, ...]


@dataclass(frozen=True)
class Failed:
    message: str
    traceback: str = ""
    for_pages: str = ""
    """Takes the message's place outside the terminal, since the message may quote a key."""


@dataclass(frozen=True)
class Waiting:
    """The child was told to stop, and this work must end first. It says so again and again, as a sign of life."""

    work: list[str]


@dataclass(frozen=True)
class Closed:
    """The server has closed its database, and only the process is left."""


Report = Used | Unwatched | Loaded | Ready | Failed | Waiting | Closed
