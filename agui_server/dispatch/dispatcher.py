"""The interface between a transaction that creates work and the process that does it.

A ticket names a run and its thread's epoch. The epoch rises whenever the run moves to another worker, which makes
all earlier tickets stale.
"""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from typing import NamedTuple, Protocol

from agui_server.core.base.events import Encoded, Logged
from agui_server.core.base.records import Ticket
from agui_server.dispatch.hub import Hub
from agui_server.store import events
from agui_server.store.database import Database, Tx

Drive = Callable[[], Coroutine[None, None, None]]


class Worker(Protocol):
    """What a dispatcher needs from the code that executes runs."""

    async def drive(self, ticket: Ticket) -> None:
        """Execute the run until it ends or must wait.

        A stale ticket does nothing. If work under this ticket had begun already, the run is recovered as after a crash.
        """

    def claim(self, tx: Tx, ticket: Ticket) -> Drive:
        """Do the first transaction of `drive` in `tx`. Once that is committed, the result does the rest."""

    async def reissue(self, ticket: Ticket, *, planned: bool) -> None:
        """Make the ticket stale and send a new one. Unless `planned`, this counts toward the limit on takeovers."""

    def leave(self) -> None:
        """Hand each run to another worker as soon as it is between two steps."""

    def signal(self, run: str, *, stop: bool) -> None:
        """Tell the run's driver that the run's rows have changed, or that it must stop."""

    async def recover(self) -> list[Ticket]:
        """Continue every run that was live when the last process stopped.

        Returns the tickets of those for which the database could not be written to. They must be reissued.
        """


class Census(NamedTuple):
    """The number of live workers, and of the runs that wait for one."""

    workers: int
    waiting: int
    """Runs that no living worker holds."""
    longest_wait: float
    """Seconds that the oldest of those runs has waited."""


class Dispatcher(ABC):
    """Each method that takes a `Tx` has its effect only if that transaction commits."""

    takes_over = False
    """Whether another process takes this one's runs if it seems to be dead."""

    def __init__(self) -> None:
        self.hub = Hub()

    @abstractmethod
    async def start(self, worker: Worker) -> None: ...

    async def wind_down(self) -> None:  # noqa: B027
        """Take no new runs, because the process was told to stop. `stop` follows once its streams have ended."""

    @abstractmethod
    async def stop(self, grace: float) -> None:
        """Give this process's runs `grace` seconds to end. Then cancel the rest, which another process continues."""

    @abstractmethod
    async def census(self) -> Census: ...

    @abstractmethod
    def send(self, tx: Tx, ticket: Ticket) -> None:
        """Have a worker execute the ticket's run."""

    def hand_back(self, tx: Tx, ticket: Ticket) -> None:
        """As `send`, for a run that this worker cannot execute. Only a dispatcher that `takes_over` has others."""
        raise NotImplementedError

    @abstractmethod
    def signal(self, tx: Tx, run: str, *, stop: bool) -> None:
        """Call `Worker.signal` in whichever process executes the run."""

    def append(self, db: Database, ticket: Ticket, encoded: Sequence[Encoded]) -> Awaitable[bool]:
        """Store a stream's new events and pass them to readers. False if the ticket is stale."""

        def transaction(tx: Tx) -> bool:
            if (logged := events.add_fenced(tx, ticket, encoded)) is not None:
                self.publish(tx, ticket.thread_id, logged)
            return logged is not None

        return db.write(transaction)

    def publish(self, tx: Tx, thread_id: str, events: Sequence[Logged]) -> None:
        """Pass stored events to the thread's readers."""
        tx.after_commit(lambda: self.hub.publish(thread_id, events))

    def deleted(self, tx: Tx, thread_id: str) -> None:
        """Tell the thread's readers that it was deleted."""
        tx.after_commit(lambda: self.hub.delete(thread_id))
