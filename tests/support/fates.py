"""Compares what a screen says of each call with the ledger, read straight from the database."""

import asyncio
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import asyncpg

from tests.support.server import PATIENCE

_CALLS = "SELECT id, name, state, effect, thread_id FROM calls ORDER BY thread_id, node, position"
# Written apart from the server's own table, so that a mistake in one shows against the other.
_STATES = {
    "Waiting": ("awaiting", "delegated"),
    "Running": ("proposed", "ready", "started", "supervising"),
    "Done": ("succeeded",),
    "Declined": ("declined", "denied", "cancelled"),
    "Expired": ("expired",),
    "Failed": ("failed",),
    "May have run": ("unknown",),
}


def ledger_fates(database, thread=None, tool=None):
    """Each call's fate as a screen should word it, by call id, in the order of their thread. `database` is a URL."""
    return {
        call_id: _fate(state, effect)
        for call_id, name, state, effect, thread_id in _calls(database)
        if thread in (None, thread_id) and tool in (None, name)
    }


def agrees(read_screen, database, thread=None, tool=None, *, expected):
    """Waits until the screen and the ledger both show the `expected` fates, such as `["Done", "Waiting"]`.

    `read_screen` returns the screen's words for the same calls, from top to bottom.
    """
    deadline = time.monotonic() + PATIENCE
    while True:
        screen, ledger = list(read_screen()), list(ledger_fates(database, thread, tool).values())
        if screen == ledger == expected:
            return
        assert time.monotonic() < deadline, f"Expected {expected}. Screen: {screen}. Ledger: {ledger}."
        time.sleep(0.05)


def _fate(state, effect):
    if effect != "none" and state != "started":
        return "Done" if effect == "done" else "May have run"
    return next(fate for fate, states in _STATES.items() if state in states)


def _calls(database):
    if database.startswith("sqlite"):
        with closing(sqlite3.connect(f"file:{database.removeprefix('sqlite:///')}?mode=ro", uri=True)) as db:
            return db.execute(_CALLS).fetchall()
    # Playwright holds this thread's event loop.
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, _postgres_calls(database)).result()


async def _postgres_calls(database):
    connection = await asyncpg.connect(database)
    try:
        return await connection.fetch(_CALLS)
    finally:
        await connection.close()
