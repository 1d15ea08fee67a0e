"""Ids and times, in the one form that the server uses."""

import os
import re
import time
from datetime import UTC, datetime, timedelta

DAY_MS = 86_400_000

TASK = "task"
"""The prefix of every task's id."""
DIRECT = "direct"
"""The prefix of the id that a direct call shares with its hidden thread."""
GUEST = "guest"
"""The prefix of every guest's id."""
SCHEDULED = "scheduled"
"""The prefix of the id of a schedule's message."""
_GUEST_ID = re.compile(f"{GUEST}_[0-9a-f]{{31}}")
_TASK_ID = re.compile(f"{TASK}_[0-9a-f]{{31}}")
_DIRECT_ID = re.compile(f"{DIRECT}_[0-9a-f]{{24}}")


def new_id(prefix: str) -> str:
    """An unguessable id that sorts by time, which keeps database indexes compact."""
    return f"{prefix}_{now():011x}{os.urandom(10).hex()}"


def is_guest_id(user_id: str) -> bool:
    return _GUEST_ID.fullmatch(user_id) is not None


def is_task_id(thread_id: str) -> bool:
    return _TASK_ID.fullmatch(thread_id) is not None


def is_direct_id(name: str) -> bool:
    return _DIRECT_ID.fullmatch(name) is not None


def now() -> int:
    """Whole milliseconds since 1970."""
    return time.time_ns() // 1_000_000


def in_ms(duration: timedelta) -> int:
    return int(duration.total_seconds() * 1000)


def number_at(moment: int) -> int:
    """A number above all that a counter has given out before this moment, even in a copy that has since been lost.

    No counter rises a thousand times in a millisecond, and JavaScript still reads the number exactly.
    """
    return moment * 1_000


def iso(moment: int) -> str:
    return (
        datetime.fromtimestamp(moment / 1000, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    )


def to_the_minute(moment: int) -> str:
    """A moment as people are told it, such as "2030-12-31 09:30 UTC"."""
    return f"{iso(moment)[:16].replace('T', ' ')} UTC"
