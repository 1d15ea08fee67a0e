"""What a dialect has to tell the rest of the responder. Each turn makes an instance of its own."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from agui_server.core.base.text import Json, shorten
from agui_server.runtime.responders.remote.errors import RemoteError

CONFIRM = "confirm"
"""The tool name under which rules and people see a request for approval that concerns no call."""

Ending = Literal["succeeded", "failed", "refused"]
"""How a remote's call ended. It was "refused" if the framework did not take it, as with invalid arguments."""


@dataclass(frozen=True, slots=True)
class Unanswered:
    """A call that the remote has made, and has given no result for."""

    id: str
    name: str
    args: Json | None
    """None if they are not a JSON object."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    """One thing that the remote wants approved."""

    call: str | None
    """The remote's id of the call, if there is one."""
    name: str
    args: Json | None
    message: str = ""
    editable: bool
    handle: Json
    """Whatever the dialect needs in order to answer. It is stored until then."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    handle: Json
    name: str
    approved: bool
    edited: Json | None = None
    reason: str = ""


class Dialect:
    bookkeeping: Collection[str] = ()
    """Names of calls that are no real ones. They are hidden from clients, and left out of the history."""
    mixes_calls = True
    """Whether it takes the result of one of our tools that it called together with one of its own."""

    def standardised(self, event: Json) -> Iterable[Json]:
        """The standard events that this one stands for. Pieces of text do not pass through here."""
        return (event,)

    def requests(self, interrupts: Sequence[Json], calls: Sequence[Unanswered]) -> list[Request]:
        """What a run that has ended wants approved. `interrupts` are those of its outcome."""
        raise NotImplementedError

    def resume(self, decisions: Sequence[Decision]) -> list[Json] | None:
        """The request's `resume`. None if these decisions cannot be put to the remote safely."""
        raise NotImplementedError

    def ending(self, result: Json, following: object) -> Ending:
        """AG-UI's result event cannot say that a call failed, so each framework has a sign of its own.

        `result` is that event, or a snapshot's tool message. `following` is the next event, if one came soon.
        """
        return "failed" if result.get("error") else "succeeded"

    def error(self, event: Json) -> RemoteError:
        """The failure that a RUN_ERROR stands for."""
        return RemoteError(f"The remote agent failed: {shorten(event['message'], 500)}")

    def state_to_send(self, state: Json) -> Json:
        return state

    def state_after(self, before: Json, snapshot: Json) -> Json:
        return snapshot


def plain_answer(decision: Decision) -> Json:
    """A decision in the form that AG-UI recommends."""
    extras = {"editedArgs": decision.edited, "reason": decision.reason or None}
    return {"approved": decision.approved} | {
        key: value for key, value in extras.items() if value is not None
    }


def resolved(interrupt_id: str, payload: Json) -> Json:
    return {"interruptId": interrupt_id, "status": "resolved", "payload": payload}
