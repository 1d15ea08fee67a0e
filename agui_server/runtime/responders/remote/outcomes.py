"""Enters what became of a remote's calls in the ledger: those that it ran, and those that it left without a result."""

import logging
from collections.abc import Container

from agui_server.core.base.activities import Notification
from agui_server.core.base.call_records import Call, RemoteCall
from agui_server.core.base.ids import new_id
from agui_server.core.base.text import Json, parse_json, shorten
from agui_server.core.calls.results import ANSWER_BROKE, MAY_HAVE_RUN, Result, after_doubt
from agui_server.middleware import Approval
from agui_server.runtime.base import report
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Served
from agui_server.runtime.calls import ledger, repeats
from agui_server.runtime.calls.execute import RESULT_LENGTH
from agui_server.runtime.responders.remote.dialects.base import Ending
from agui_server.store import calls

log = logging.getLogger(__name__)

NO_RESULT = Result(
    "failed",
    f"No result: the remote agent did not report one. {MAY_HAVE_RUN}",
    effect="maybe",
    why="The remote agent did not say how it ended.",
)
NOT_DELIVERED = Result(
    "failed",
    "Not run: the approval could not be delivered. If the call is still wanted, make it again.",
    why="The remote agent did not get the approval, so it has to ask again.",
)
MIXED = Result(
    "cancelled",
    "Not run: this tool cannot be called together with others. Call it on its own.",
    why="The remote agent called it together with its own tools, and would not have read the result.",
)


def as_reported(text: str, ending: Ending, *, approved: bool = False) -> Result:
    """The result of a call, as the remote reports it.

    An approved call that was "refused" may have run too: frameworks say the same of a tool's own invalid data.
    """
    text = shorten(text, RESULT_LENGTH)
    if ending == "succeeded":
        return Result("succeeded", text, effect="done")
    if ending == "refused" and not approved:
        return Result("failed", text, why="The remote agent did not take the call.")
    return Result("failed", text, effect="maybe", why="The remote agent says that it failed.")


def args_of(arguments: str) -> Json | None:
    """None unless they are a JSON object."""
    try:
        args = parse_json(arguments.strip() or "{}")
    except ValueError:
        return None
    return args if isinstance(args, dict) else None


def end(j: Journal, made: RemoteCall, result: Result, *, in_doubt: bool = False) -> None:
    """End a call as the remote reports it. One that the gate has ended already, say by a decline, stays as it is."""
    if (call := calls.get(j.tx, made.id)) is None:
        _record_unasked(j, made, result)
    elif call.state == "started":
        ledger.close(j, call, after_doubt(result) if in_doubt else result)


def _record_unasked(j: Journal, made: RemoteCall, result: Result) -> None:
    """Record a call that the remote ran unasked.

    The gate never saw this call, so it enters the ledger in its final state.
    """
    call = Call(
        id=made.id,
        thread_id=j.thread.id,
        node=made.node,
        position=made.position,
        name=made.name,
        requester=j.thread.actor,
        state=result.state,
        open=False,
        effect=result.effect,
        args=args_of(made.arguments) or {},
    )
    calls.rows.insert(j.tx, call)
    ungated = result.effect != "none" and j.served is not None and _is_gated(j.served, call.name)
    j.audit(
        "reported",
        call,
        status=result.state,
        uncertain=result.effect == "maybe" or None,
        ungated=ungated or None,
    )
    if result.effect != "none":
        repeats.remember(j, call)
        repeats.note_outcome(j, call, call)
    report.call_ended(j, call)
    j.chat.call_ended(j, call, result)
    if ungated:
        ran = "ran" if result.effect == "done" else "may have run"
        message = (
            f"The remote agent {ran} {call.name} without asking, although an approval rule names that tool. "
            "A rule holds only if the remote agent itself asks before it runs the tool."
        )
        j.show(Notification(message=message, level="error").as_message(new_id("act")))
        agent = j.thread.agent
        j.tx.after_commit(lambda: log.error("The remote agent %s %s %r ungated", agent, ran, call.name))


def _is_gated(served: Served, name: str) -> bool:
    """Whether a rule names this tool, or the server has one of that name that may ask."""
    if (ours := served.tools.get(name)) and ours.review:
        return True
    return any(isinstance(each, Approval) and each.covers(name) for each in served.agent.middleware)


def note_cut(j: Journal, cause: str) -> None:
    """Say in the audit trail and in the chat that nobody knows how much of the turn was done."""
    j.audit("remote_turn_unknown", None, cause=cause)
    message = "The remote agent's turn broke off here. It may have done more than is shown."
    j.show(Notification(message=message, level="warning").as_message(new_id("act")))


def cut_off(j: Journal, made: RemoteCall, offered: Container[str]) -> None:
    """End a call that had no result when its turn broke off. Only one that this side would have run is safe."""
    end(j, made, ANSWER_BROKE if made.stage == "open" and made.name in offered else NO_RESULT)
