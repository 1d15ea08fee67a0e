"""Moves calls through the ledger. Each move is a compare-and-set, written with its audit entry."""

from dataclasses import replace
from typing import Any

from ag_ui import core as agui

from agui_server.core.base.activities import Notification
from agui_server.core.base.ids import iso, new_id, now
from agui_server.core.base.records import FOLLOW_UP, Call, CallState, Interrupt
from agui_server.core.base.text import Json
from agui_server.core.calls import results
from agui_server.core.calls.approval import Go, Pause, Reviewed, rule
from agui_server.core.calls.results import Result
from agui_server.core.calls.states import NEXT_STATES
from agui_server.runtime.base import report
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls import requesters
from agui_server.runtime.content import state_prediction
from agui_server.runtime.tasks import gate
from agui_server.store import calls, interrupts, tasks


def propose(j: Journal, call: Call) -> None:
    calls.rows.insert(j.tx, call)
    j.audit("proposed", call, user=call.requester.id)


def move(j: Journal, call: Call, state: CallState, detail: Json | None = None, **changes: Any) -> Call:
    if state not in NEXT_STATES.get(call.state, ()):
        raise RuntimeError(f"A call cannot go from {call.state} to {state}.")
    moved = replace(call, state=state, open=state in NEXT_STATES, **changes)
    calls.rows.save(j.tx, call, moved, compare="state")
    j.audit(state, moved, **detail or {})
    if not moved.open:
        report.call_ended(j, moved)
    return moved


def close(j: Journal, call: Call, result: Result) -> None:
    """End a call, with its one tool message and that message's event."""
    result = results.without_running(call, result)
    ran = call.state == "started"
    detail = {"reason": None if ran or result.state == "succeeded" else result.text}
    move(
        j, call, result.state, detail | {"uncertain": result.effect == "maybe" or None}, effect=result.effect
    )
    if call.position == FOLLOW_UP:
        _tell_news(j, result)
        return
    metadata: Json = {"status": result.state}
    if call.edited:
        metadata["editedArgs"] = call.args
    if result.private:
        metadata["private"] = True
    content = result.text if result.shown is None else result.shown
    message_id, told = new_id("msg"), results.for_model(call, result)
    message = {
        "id": message_id,
        "role": "tool",
        "toolCallId": call.id,
        "content": content,
        "metadata": metadata,
    }
    j.append(j.node(message, hidden=None if told == content else {"text": told}))
    j.emit(
        agui.ToolCallResultEvent(
            message_id=message_id, tool_call_id=call.id, content=content, role="tool", metadata=metadata
        )
    )
    state_prediction.settle(j, call, succeeded=result.state == "succeeded")
    j.update_run(reply=True)


def _tell_news(j: Journal, result: Result) -> None:
    """No message holds a follow-up call, so its result cannot be a tool message."""
    notice = Notification(message="The reopened tasks have ended.").as_message(new_id("act"))
    text = f"[From the server: a person reopened some of your tasks. This is how they ended.]\n{result.text}"
    j.show(notice, role="note", hidden={"text": text, "calls": []})
    j.update_run(reply=True)


def apply_review(
    j: Journal, call: Call, approved: Interrupt | None, review: Reviewed | Result
) -> Call | None:
    """Act on a review. Returns the call if it is now `started`: run it once this commits, and only then."""
    if gate.overtaken(j, call):
        return None
    if approved is not None and approved.edited_args is not None:
        call = _save(j, call, args=approved.edited_args, edited=True)
    if isinstance(review, Result):
        close(j, call, review)
        return None
    call = _save(j, call, args=review.args, signature=review.tool.signature)
    review = requesters.with_authors(j, call, review)
    repeat = gate.guard(j, call, review)
    grants = () if repeat else j.thread.grants
    match rule(call, repeat or review, approved, grants=grants, stopping=j.run.stop):
        case Go(because):
            approvers = [user.id for user in approved.votes] if approved else None
            call = move(j, call, "ready", {"because": because, "approvedBy": approvers}, interrupt_id=None)
            if not review.tool.starts_tasks:
                return move(j, call, "started", effect="none" if review.tool.read_only else "maybe")
            j.delegating.append(move(j, call, "supervising"))
        case Pause() as pause:
            _pause(j, call, pause, review.tool.parameters)
        case Result() as result:
            close(j, call, result)
    return None


def _save(j: Journal, call: Call, **changes: Any) -> Call:
    changed = replace(call, **changes)
    calls.rows.save(j.tx, call, changed, compare="state")
    return changed


def _pause(j: Journal, call: Call, pause: Pause, parameters: Json) -> None:
    needed, moment = pause.requirement, now()
    interrupt = Interrupt(
        id=new_id("int"),
        thread_id=call.thread_id,
        root=j.thread.root,
        subagent=j.thread.root and tasks.get(j.tx, j.thread.id).invocation,
        call_id=call.id,
        agent=j.thread.agent,
        owner=j.thread.owner,
        requester=call.requester.id,
        tool=call.name,
        role=next(iter(needed.roles), ""),
        kind=pause.kind,
        created_at=moment,
        deadline=None if needed.expires_ms is None else moment + needed.expires_ms,
        votes=pause.votes,
        requirement=needed,
        args=call.args,
        parameters=parameters,
    )
    interrupts.rows.insert(j.tx, interrupt)
    report.interrupt_raised(j, interrupt)
    detail = {
        "interruptId": interrupt.id,
        "reason": needed.reason,
        "roles": needed.roles,
        "quorum": needed.quorum,
        "allowRequester": needed.allow_requester,
        "deadline": interrupt.deadline and iso(interrupt.deadline),
    }
    state: CallState = "unknown" if call.state == "unknown" else "awaiting"
    move(j, call, state, detail, interrupt_id=interrupt.id, requirement=needed)
