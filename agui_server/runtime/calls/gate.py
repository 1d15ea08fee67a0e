"""Acts on a call's review: starts the call, puts it to people, or ends it. Only this module starts calls."""

from agui_server.core.base.ids import iso, new_id, now
from agui_server.core.base.records import Call, CallState, Interrupt
from agui_server.core.base.text import Json
from agui_server.core.calls.approval import Go, Pause, Reviewed, rule
from agui_server.core.calls.results import Result
from agui_server.runtime.base import report
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls import ledger, requesters
from agui_server.store import interrupts


def apply_review(
    j: Journal, call: Call, approved: Interrupt | None, review: Reviewed | Result
) -> Call | None:
    """Returns the call if it is now `started`. Run it once this transaction has committed, and only then."""
    if j.tasks.is_withdrawn(j, call):
        return None
    if approved is not None and approved.edited_args is not None:
        call = ledger.update(j, call, args=approved.edited_args, edited=True)
    if isinstance(review, Result):
        ledger.close(j, call, review)
        return None
    call = ledger.update(j, call, args=review.args, signature=review.tool.signature)
    review = requesters.with_authors(j, call, review)
    repeat = j.tasks.review_repeat(j, call, review)
    grants = () if repeat else j.thread.grants
    match rule(call, repeat or review, approved, grants=grants, stopping=j.run.stop):
        case Go(because):
            approvers = [user.id for user in approved.votes] if approved else None
            call = ledger.move(
                j, call, "ready", {"because": because, "approvedBy": approvers}, interrupt_id=None
            )
            if not review.tool.starts_tasks:
                return ledger.move(j, call, "started", effect="none" if review.tool.read_only else "maybe")
            j.tasks.plan_accepted(ledger.move(j, call, "supervising"))
        case Pause() as pause:
            _ask_people(j, call, pause, review.tool.parameters)
        case Result() as result:
            ledger.close(j, call, result)
    return None


def _ask_people(j: Journal, call: Call, pause: Pause, parameters: Json) -> None:
    needed, moment = pause.requirement, now()
    interrupt = Interrupt(
        id=new_id("int"),
        thread_id=call.thread_id,
        root=j.thread.root,
        subagent=j.tasks.invocation(j),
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
    ledger.move(j, call, state, detail, interrupt_id=interrupt.id, requirement=needed)
