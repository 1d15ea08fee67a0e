"""Keeps Python's garbage collector from stopping the streams of a process that only serves agents.

With its default settings and 450 streams, it stops everything for 150 ms about every two seconds.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

NEW_OBJECTS = 20_000
"""How far the number of objects may grow before a collection. One tick of many streams makes and frees fewer."""


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Enter this after start-up. What is loaded by then is never garbage, so no collection scans it."""
    first, *others = gc.get_threshold()
    # The program may have turned collections off or made them rare itself, and so may another server in it.
    if not 0 < first < NEW_OBJECTS:
        yield
        return
    gc.freeze()
    gc.set_threshold(NEW_OBJECTS, *others)
    try:
        yield
    finally:
        gc.set_threshold(first, *others)
        gc.unfreeze()
