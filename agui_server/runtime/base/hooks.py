"""The two places where a lower layer of the runtime calls up into a higher one.

`Server` supplies both, so the lower layers import neither tasks nor the chat. `J` is always `Journal`, which
cannot be imported here because it imports this module.
"""

from collections.abc import Sequence
from typing import Protocol, TypeVar

from agui_server.core.base.call_records import Call
from agui_server.core.base.records import Node, Run
from agui_server.core.base.request import RunRequest
from agui_server.core.base.state import Change
from agui_server.core.base.text import Json
from agui_server.core.base.user import User
from agui_server.core.calls.approval import Reviewed, ReviewedEdits
from agui_server.core.calls.interrupts import TakenAnswers
from agui_server.core.calls.results import Result

J = TypeVar("J", contravariant=True)


class ChatHooks(Protocol[J]):
    """How the gate tells a conversation about its calls. `runs/results.py` implements it."""

    def call_reported(self, j: J, activity: Json) -> None:
        """A running call has a notice, progress or an edit to show."""

    def call_in_background(self, j: J, call: Call) -> None:
        """An unfinished call has gone to the background, or has moved on there."""

    def call_ended(self, j: J, call: Call, result: Result) -> None:
        """This runs in the transaction that ends the call, so the ledger and the chat always agree."""


class TaskHooks(Protocol[J]):
    """What task graphs add to a thread's transactions. Each journal has its own, made by `tasks/hooks.py`."""

    def messages_added(self, nodes: Sequence[Node]) -> None: ...

    def run_saved(self, before: Run | None, after: Run) -> None: ...

    def state_changed(self, change: Change) -> None:
        """A task has changed the state, which its root is to store."""

    def plan_accepted(self, call: Call) -> None:
        """A `delegate` call has passed the gate, so its tasks are to be made."""

    def user_stopped(self, user: User | None) -> None: ...

    def cancel_some(self, j: J, user: User | None) -> bool:
        """Cancel some tasks if the thread has too many to stop in one transaction. False if it has not."""

    def is_paused(self, j: J) -> bool:
        """Whether the thread is a paused task, in which nothing new may start."""

    def is_withdrawn(self, j: J, call: Call) -> bool:
        """Whether a directive paused or ended this call while it was being reviewed."""

    def review_repeat(self, j: J, call: Call, reviewed: Reviewed) -> Reviewed | None:
        """A stricter review if the call would repeat an effect of a retried task, or else None."""

    def invocation(self, j: J) -> str | None:
        """The `subagentRunId` under which clients see this thread, if it is a task."""

    def take_answers(self, j: J, request: RunRequest, user: User, edited: ReviewedEdits) -> TakenAnswers:
        """Record each of a request's answers, in this thread or in the task that asked."""

    def run_ending(self, j: J) -> None:
        """The live run is about to write its last event."""

    def before_write(self, j: J) -> None:
        """The journal's block has ended, and nothing is written yet."""

    def after_write(self, j: J, *, changed: bool) -> None: ...
