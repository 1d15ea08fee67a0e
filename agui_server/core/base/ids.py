"""Ids and times, in the one form that the server uses."""

import os
import time
from datetime import UTC, datetime

TASK = "task"
"""The prefix of every task's id."""


def new_id(prefix: str) -> str:
    """An unguessable id that sorts by time, which keeps database indexes compact."""
    return f"{prefix}_{now():011x}{os.urandom(10).hex()}"


def now() -> int:
    """Whole milliseconds since 1970."""
    return time.time_ns() // 1_000_000


def iso(moment: int) -> str:
    return (
        datetime.fromtimestamp(moment / 1000, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    )
