"""The seam between a transaction that creates work and the process that does it."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from typing import NamedTuple, Protocol

from agui_server.core.base.events import Encoded, Logged
from agui_server.core.base.records import Ticket
from agui_server.dispatch.hub import Hub
from agui_server.store import events as log
from agui_server.store.database import Database, Tx

Drive = Callable[[], Coroutine[None, None, None]]


class Worker(Protocol):
    async def drive(self, ticket: Ticket) -> None:
        """Take the run as far as it goes. A stale ticket does nothing, and a used one takes the run over."""

    def claim(self, tx: Tx, ticket: Ticket) -> Drive:
        """Do the first transaction of `drive` in `tx`. Once that is committed, the result does the rest."""

    async def reissue(self, ticket: Ticket, *, planned: bool) -> None:
        """Void the ticket and send a new one. Unless `planned`, that counts against the run."""

    def leave(self) -> None:
        """Hand each run over as soon as it is between two steps."""

    def signal(self, run: str, *, stop: bool) -> None:
        """The run's rows have changed under its driver."""

    async def recover(self) -> None:
        """Take over every live run."""


class Census(NamedTuple):
    workers: int
    waiting: int
    """Runs that no living worker holds."""
    longest_wait: float
    """In seconds."""


class Dispatcher(ABC):
    """Each method that takes a `Tx` has its effect only if that transaction commits."""

    def __init__(self) -> None:
        self.hub = Hub()

    @abstractmethod
    async def start(self, worker: Worker) -> None: ...

    async def wind_down(self) -> None:  # noqa: B027
        """The process has been told to stop. `stop` follows once its streams have ended."""

    @abstractmethod
    async def stop(self, grace: float) -> None:
        """Give live runs this many seconds, and leave the rest for the next worker."""

    @abstractmethod
    async def census(self) -> Census: ...

    @abstractmethod
    def send(self, tx: Tx, ticket: Ticket) -> None: ...

    @abstractmethod
    def signal(self, tx: Tx, run: str, *, stop: bool) -> None: ...

    def append(self, db: Database, ticket: Ticket, encoded: Sequence[Encoded]) -> Awaitable[bool]:
        """Commit and publish a stream's deltas. False if the ticket is stale."""

        def transaction(tx: Tx) -> bool:
            if (logged := log.add_fenced(tx, ticket, encoded)) is not None:
                self.publish(tx, ticket.thread_id, logged)
            return logged is not None

        return db.write(transaction)

    def publish(self, tx: Tx, thread_id: str, events: Sequence[Logged]) -> None:
        tx.after_commit(lambda: self.hub.publish(thread_id, events))

    def deleted(self, tx: Tx, thread_id: str) -> None:
        tx.after_commit(lambda: self.hub.delete(thread_id))
