"""The interface between the worker and whatever writes an agent's answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from agui_server.core.base.request import RunRequest
from agui_server.core.base.user import User
from agui_server.core.runs import decide
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.lease import Lease
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.runs.follow import Frames

EarlyEnd = decide.Cancel | decide.Fail
"""An outcome that ends a run before its agent has finished."""


class Turn(Protocol):
    """One answer. The driver calls these three in order, and the last two even if `stream` failed."""

    async def stream(self) -> EarlyEnd | None:
        """Get the answer, and emit its events as they come. A stop cancels this."""

    async def close(self, end: EarlyEnd | None) -> None:
        """End whatever the stream left open. `end` is why it broke off, if it did."""

    def store(self, j: Journal) -> EarlyEnd | None:
        """Store the answer, and propose its calls. Returns the outcome if the run must end here."""


@dataclass(frozen=True, slots=True)
class NextTurn:
    """A turn that is ready to start, with whatever it needs from the database."""

    start: Callable[[Lease], Turn]


class Responder(Protocol):
    """Writes one agent's answers."""

    def prepare(self, j: Journal) -> NextTurn:
        """Called in the transaction that finds an answer due. What this writes is committed before the turn starts."""

    def after_crash(self, j: Journal) -> EarlyEnd | None:
        """The run's worker is gone, perhaps in mid-turn. None lets the run go on, and so asks for the turn again."""

    async def suggest(self, rt: Runtime, user: User, request: RunRequest, tool: str | None) -> Frames:
        """Answer once, outside any thread, with calls to the client's own tools."""
