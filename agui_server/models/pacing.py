"""Lets the code that consumes an answer choose when the model's socket is read.

A model sends a packet for each token, and waking up for one costs more than parsing it. Text is shown only when it
is committed, so nothing is lost by leaving the packets in the socket until just before the next commit.
"""

from asyncio import ReadTransport
from collections.abc import Callable
from contextvars import ContextVar

after_read: ContextVar[Callable[[ReadTransport], None] | None] = ContextVar("after_read", default=None)
"""Gets the socket once all that was read from it has been passed on. If it pauses the socket, it must resume it."""
