"""The seam between a transaction that creates work and the process that does it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Protocol

from agui_server.core.events import Logged
from agui_server.core.records import Ticket
from agui_server.dispatch.hub import Hub
from agui_server.store.database import Tx


class Worker(Protocol):
    async def drive(self, ticket: Ticket) -> None:
        """Take the run as far as it goes. A stale or used ticket does nothing."""

    def signal(self, run: str, *, stop: bool) -> None:
        """The run's rows have changed under its driver."""

    async def recover(self) -> None:
        """Take over every live run."""


class Dispatcher(ABC):
    """Each method that takes a `Tx` has its effect only if that transaction commits."""

    def __init__(self) -> None:
        self.hub = Hub()

    @abstractmethod
    async def start(self, worker: Worker) -> None: ...

    @abstractmethod
    async def stop(self, grace: float) -> None:
        """Give live runs this many seconds, and leave the rest for the next worker."""

    @abstractmethod
    def send(self, tx: Tx, ticket: Ticket) -> None: ...

    @abstractmethod
    def signal(self, tx: Tx, run: str, *, stop: bool) -> None: ...

    def publish(self, tx: Tx, thread_id: str, events: Sequence[Logged]) -> None:
        tx.after_commit(lambda: self.hub.publish(thread_id, events))

    def deleted(self, tx: Tx, thread_id: str) -> None:
        tx.after_commit(lambda: self.hub.delete(thread_id))
