"""The interface of a channel: one place outside the server to which the outbox delivers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, TypeVar

from agui_server.core.base.text import Json
from agui_server.core.ops.deliveries import Delivery
from agui_server.runtime.base.timer import Timer

R = TypeVar("R")
"""The runtime, which holds the channels and so cannot be imported here."""

RETRY_SECONDS = (2, 5, 15, 30, 60, 120, 300)
"""The waits between tries, unless a channel has its own. The last one repeats."""


class Channel(ABC, Generic[R]):
    """Says which events it wants, and sends one delivery. Order, retries and metrics are the sender's work."""

    at_once: ClassVar[int] = 1
    """How many deliveries, each of another topic, one process sends together."""

    def __init__(self, target: str, name: str) -> None:
        self.target = target
        """Its name in the outbox. No address is stored there, so the database cannot redirect a delivery."""
        self.name = name
        """Its name in the log."""
        self.timer = Timer()

    @abstractmethod
    def hears(self, event: str, tenant: str) -> bool:
        """`event` is a webhook's event, or `call.moved` or `call.ended` for a call that people were asked about."""

    def body(self, event: str, interrupt_id: str | None, whole: Callable[[], Json]) -> Json:
        """What to store for an event. By default it is no one's words: `send` reads how things stand by then."""
        return {"event": event, "interrupt": interrupt_id}

    @abstractmethod
    async def send(self, rt: R, delivery: Delivery) -> Sequence[Delivery]:
        """Deliver it, or raise `Undelivered`. Returns any deliveries that take its place in the outbox."""

    def wait_after(self, attempts: int) -> float | None:
        """The seconds until the next try, when one fails after this many others. None gives the delivery up."""
        return RETRY_SECONDS[min(attempts, len(RETRY_SECONDS) - 1)]

    async def aclose(self) -> None:
        """Release its connections."""
