"""The steps of a scripted answer."""

import asyncio
import threading
from dataclasses import dataclass, field


@dataclass
class Call:
    name: str
    arguments: dict | str = field(default_factory=dict)
    """A string is sent as it is, so it need not parse."""
    id: str | None = None
    signature: str | None = None


@dataclass
class Think:
    text: str
    signature: str | None = None
    redacted: bool = False


@dataclass
class Usage:
    """Replaces the default counts. `Usage(None)` reports none. The parts are included in the totals."""

    input: int | None = 10
    output: int = 5
    cached: int = 0
    reasoning: int = 0


@dataclass
class Stop:
    """Replaces the finish reason, in OpenAI's words: stop, length or content_filter."""

    reason: str


@dataclass
class Raw:
    """An event's data as a dict, or bytes to write as they are."""

    data: dict | bytes


@dataclass
class Error:
    """An error inside a stream that began with a 200."""

    message: str = "Overloaded"


@dataclass
class Refuse:
    """A whole turn: an HTTP error in the provider's format, or with a `body` of your own."""

    status: int
    message: str = "No."
    headers: dict = field(default_factory=dict)
    body: dict | str | None = None


class Cut:
    """End the response cleanly, with no finish reason."""


class Reset:
    """Drop the connection."""


class Signal(threading.Event):
    """An event that can also be awaited."""

    def __await__(self):
        assert (yield from asyncio.to_thread(self.wait, 60).__await__()), "The signal never came."


class Hold:
    """Keep the stream open and silent until `release()`, or until the client hangs up."""

    def __init__(self, keep_alive=False):
        self.keep_alive = keep_alive
        self.reached, self.released, self.hung_up = Signal(), Signal(), Signal()

    def release(self):
        self.released.set()
