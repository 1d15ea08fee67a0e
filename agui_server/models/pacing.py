"""Lets the code that consumes an answer choose when the model's socket is read.

A model sends a packet for each token, and waking up for one costs more than parsing it. Text is shown only when it
is committed, so nothing is lost by leaving the packets in the socket until just before the next commit.

A pause raises the socket's low-water mark. The transport's own `pause_reading` will not do: over TLS the event loop
would still wake for each packet, and would drop what it had buffered if the provider hung up during the pause.
"""

import socket
import sys
from asyncio import BaseTransport
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar

WAKE_BYTES = 65_536

after_read: ContextVar[Callable[[BaseTransport], None] | None] = ContextVar("after_read", default=None)
"""Gets the connection once all that was read from it has been passed on. If it calls `pause`, it must `resume`."""


def pause(connection: BaseTransport) -> None:
    """Wake for this connection only if it closes, or if `WAKE_BYTES` are waiting."""
    _wake_at(connection, WAKE_BYTES)


def resume(connection: BaseTransport) -> None:
    _wake_at(connection, 1)


def _wake_at(connection: BaseTransport, waiting: int) -> None:
    # Linux reports the bytes that are already waiting when the mark is lowered. Other systems need not.
    if sys.platform == "linux" and not connection.is_closing():
        with suppress(OSError):
            if (raw := connection.get_extra_info("socket")) is not None:
                raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVLOWAT, waiting)
