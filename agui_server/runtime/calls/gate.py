"""Acts on a call's review: starts the call, puts it to people, or ends it. Only this module starts calls."""

from dataclasses import replace

from agui_server.core.base import roles
from agui_server.core.base.activities import Edit
from agui_server.core.base.call_records import Call, CallState, Interrupt, Requirement
from agui_server.core.base.ids import iso, new_id, now
from agui_server.core.base.text import Json, secret_hash
from agui_server.core.calls import pending, terms
from agui_server.core.calls.approval import Go, Pause, Reviewed, rule, without_guests
from agui_server.core.calls.fields import fields_of
from agui_server.core.calls.interrupts import approvers, message_of, preview, public_details
from agui_server.core.calls.results import FILED_ALREADY, STOPPED, Result
from agui_server.core.calls.tool import Tool
from agui_server.runtime.base import report
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls import background, files, handover, ledger, repeats, requesters, restores
from agui_server.store import calls, interrupts


def apply_review(
    j: Journal, call: Call, approved: Interrupt | None, review: Reviewed | Result
) -> Call | None:
    """Returns the call if it is now `started`. Run it once this transaction has committed, and only then."""
    if j.tasks.is_withdrawn(j, call):
        return None
    if (call.handover or call.callbacks) and calls.get(j.tx, call.id) != call:
        return None  # A late report has ended it during the review.
    if call.background and review is STOPPED:
        return None  # A stop is meant for the conversation. The next run reviews this call.
    call = ledger.doubt_if_restored(j, call)
    edited = approved is not None and approved.edited_args is not None
    if approved and edited:
        call = ledger.update(j, call, args=approved.edited_args, edited=True)
    if isinstance(review, Result):
        ledger.close(j, call, review)
        return None
    if edited or not call.signature:
        # Otherwise the review has just found the arguments and the signature unchanged.
        call = ledger.update(j, call, args=review.args, signature=review.tool.signature)
    match judge(j, call, approved, review, stopping=j.run.stop and not call.background):
        case Go(because):
            started = _start(j, call, approved, review, because)
            if call.background:
                # Its stand-in result has changed. Open chats would show it as waiting until the tool has ended.
                j.emit_history()
            return started
        case Pause() as pause:
            if approved and edited:
                interrupts.save(j.tx, approved, approved := superseded(approved))
            if not background.is_wanted(j, call, pause, review.tool):
                ask_people(j, call, pause, review.tool, approved)
            elif background.has_twin(j, call):
                ledger.close(j, call, FILED_ALREADY)
            else:
                ask_people(j, background.enter(j, call), pause, review.tool, approved)
                j.update_run(reply=True)
        case Result() as result:
            ledger.close(j, call, result)
    return None


def judge(
    j: Journal, call: Call, approved: Interrupt | None, review: Reviewed, *, stopping: bool = False
) -> Go | Pause | Result:
    """What is to happen to a reviewed call. This writes nothing."""
    redone = j.tasks.review_repeat(j, call, review)
    review = with_history(j, call, redone or review)
    ruling = rule(call, review, approved, grants=() if redone else j.thread.grants, stopping=stopping)
    if isinstance(ruling, Pause) and ruling.kind == "unknown_outcome":
        # A tool that needs no approval has no requirement, yet running it again is an approval too.
        return replace(ruling, requirement=_for_approvers(j, call, ruling.requirement))
    return ruling


def with_history(j: Journal, call: Call, review: Reviewed) -> Reviewed:
    """Add to a call's requirement what only the database knows: who may not answer, and what it may repeat."""
    review = with_approvers(j, call, restores.with_restore(j, call, review))
    if (needed := review.requirement) is None or review.tool.question:
        return review
    return replace(
        review, requirement=replace(needed, repeats=repeats.find(j, call) if review.tool.writes else ())
    )


def with_approvers(j: Journal, call: Call, review: Reviewed) -> Reviewed:
    """Add to a call's requirement who may not answer."""
    review = requesters.with_authors(j, call, review)
    if review.requirement is None or review.tool.question:
        return review
    return replace(review, requirement=_for_approvers(j, call, review.requirement))


def with_files(j: Journal, needed: Requirement, *arguments: Json | None) -> Requirement:
    """Add the names of the attachments in these arguments, and in those of the calls that may be repeated."""
    names = files.names_in(j.tx, j.thread, *arguments, *(repeat.args for repeat in needed.repeats))
    return replace(needed, files=names) if names else needed


def _for_approvers(j: Journal, call: Call, needed: Requirement) -> Requirement:
    """Bar the guests who may not approve this tool, and the caller of a direct call."""
    needed = without_guests(needed, call, j.rt.guests_may_approve.get(j.thread.tenant, ()))
    return requesters.without_caller(j, needed)


def superseded(approved: Interrupt) -> Interrupt:
    return replace(approved, status="superseded", superseded_by=new_id("int"))


def ask_people(j: Journal, call: Call, pause: Pause, tool: Tool, previous: Interrupt | None) -> None:
    """Raise an interrupt for the call. `previous` is the one that it waited for until now, if any."""
    needed, moment = pause.requirement, now()
    edited_by, before = (previous.edited_by, previous.args_before) if previous else (None, None)
    if previous and previous.superseded_by:
        edited_by, before = previous.votes[0].id, previous.args
    interrupt = Interrupt(
        id=(previous and previous.superseded_by) or new_id("int"),
        **place_of(j, call),
        role=roles.queue(needed),
        kind=pause.kind,
        created_at=moment,
        deadline=None if needed.expires_ms is None else moment + needed.expires_ms,
        votes=pause.votes,
        requirement=with_files(j, needed, call.args, before),
        args=call.args,
        parameters=tool.parameters,
        edited_by=edited_by,
        args_before=before,
    )
    call = raise_interrupt(j, call, interrupt)
    if call.state == "awaiting" and tool.writes:
        repeats.remember(j, call)


def place_of(j: Journal, call: Call) -> Json:
    """The fields of an interrupt that say which call it is about, and whose."""
    return {
        "thread_id": call.thread_id,
        "root": j.thread.root,
        "subagent": j.tasks.invocation(j),
        "call_id": call.id,
        "agent": j.thread.agent,
        "owner": j.thread.owner,
        "requester": call.requester.key,
        "tool": call.name,
    }


def raise_interrupt(j: Journal, call: Call, interrupt: Interrupt) -> Call:
    """Store a new interrupt, and make the call wait for it."""
    needed = interrupt.requirement
    if needed.choices or needed.remind_ms or call.background:
        interrupt = terms.at(replace(interrupt, background=call.background), interrupt.created_at)
    interrupts.add(j.tx, interrupt)
    report.interrupt_raised(j, interrupt)
    detail = {
        "interruptId": interrupt.id,
        "reason": needed.reason,
        **approvers(needed),
        "background": call.background or None,
        "quorum": needed.quorum,
        "allowRequester": needed.allow_requester,
        "deadline": interrupt.deadline and iso(interrupt.deadline),
        "shown": {"message": message_of(interrupt), "details": public_details(needed)},
        "repeats": [repeat.call_id for repeat in needed.repeats] or None,
    }
    state: CallState = "unknown" if call.state == "unknown" else "awaiting"
    return ledger.move(j, call, state, detail, interrupt_id=interrupt.id, requirement=needed)


def _start(j: Journal, call: Call, approved: Interrupt | None, review: Reviewed, because: str) -> Call | None:
    detail: Json = {
        "because": because,
        "approvedBy": [user.id for user in approved.votes] if approved else None,
    }
    needed = call.requirement
    if approved and approved.edited_args is not None:
        # `ctx.shown` and the audit trail must describe the arguments that run, not those before the edit.
        fresh = with_history(j, call, review).requirement or Requirement()
        needed = replace(approved.requirement, reason=fresh.reason, details=fresh.details)
        detail["shown"] = preview(call.name, with_files(j, fresh, call.args), review.tool.parameters)
    call = ledger.move(j, call, "ready", detail, interrupt_id=None, requirement=needed, restored_at=None)
    if call.edited and not j.thread.hidden:
        fields = fields_of(call.args, review.tool.parameters, files.names_in(j.tx, j.thread, call.args))
        edit = Edit(tool_call_id=call.id, edited_args=call.args, fields=fields)
        j.chat.call_reported(j, edit.as_message(f"{call.id}_edit"))
    if review.tool.starts_tasks:
        j.tasks.plan_accepted(ledger.move(j, call, "supervising"))
        return None
    if review.tool.by_caller:
        handover.offer(j, call)
        return None
    # A remote agent's call starts with the turn that tells the remote of its approval.
    return None if call.remote else start(j, call, writes=review.tool.writes)


def start(j: Journal, call: Call, *, writes: bool) -> Call:
    """Move a call on from `ready`. It may run once this transaction has committed."""
    callbacks = call.callbacks
    if j.rt.public_url and not call.remote:
        # Stored now, since the callback may come before the tool has returned.
        callbacks = (*(callbacks or ()), secret_hash(pending.secret_for(j.rt.callback_key, call.id)))
    call = ledger.move(j, call, "started", effect="maybe" if writes else "none", callbacks=callbacks)
    if writes:
        repeats.remember(j, call)
    return call
