"""The steps of a scripted answer."""

import asyncio
import json
import threading
from dataclasses import dataclass, field


@dataclass
class Call:
    name: str
    arguments: dict | str | tuple = field(default_factory=dict)
    """A string is sent as it is, so it need not parse. A tuple holds the pieces in which to send such a string."""
    id: str | None = None
    signature: str | None = None
    during: list = field(default_factory=list)
    """Steps such as `Hold` or `Ping` that come after the first piece of the arguments."""

    @property
    def text(self):
        return json.dumps(self.arguments) if isinstance(self.arguments, dict) else "".join(self.arguments)

    @property
    def pieces(self):
        if isinstance(self.arguments, tuple):
            return self.arguments
        return self.text[: len(self.text) // 2], self.text[len(self.text) // 2 :]


class Interleaved:
    """Calls whose pieces alternate. Anthropic and Gemini never do that, and send them one after another."""

    def __init__(self, *calls):
        self.calls = calls


@dataclass
class Think:
    text: str
    signature: str | None = None
    redacted: bool = False
    during: list = field(default_factory=list)
    """Steps such as `Hold` or `Ping` that come while the thought is open, before its text."""


@dataclass
class Cite:
    """A web page that is the source of the text before this step."""

    url: str
    title: str = "A page"


@dataclass
class Phase:
    """In the Responses API, the text that follows is a new message: `commentary` or `final_answer`."""

    name: str


class Ping:
    """The provider's sign of life: a `ping` event from Anthropic, a comment from OpenAI, an empty line from Gemini."""


@dataclass
class Usage:
    """Replaces the default counts. `Usage(None)` reports none. The parts are included in the totals."""

    input: int | None = 10
    output: int = 5
    cached: int = 0
    reasoning: int = 0
    written: int = 0
    """Input tokens that were written to the cache."""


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
    """Keep the stream open and silent until `release()`, or until the client hangs up.

    Meanwhile `keep_alive` sends comments, and `pings` sends the provider's `Ping`.
    """

    def __init__(self, keep_alive=False, pings=False):
        self.keep_alive, self.pings = keep_alive, pings
        self.reached, self.released, self.hung_up = Signal(), Signal(), Signal()

    def release(self):
        self.released.set()
