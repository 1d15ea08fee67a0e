"""Records people's answers on interrupts. The run's next step then acts on the decision."""

import logging
from dataclasses import replace

from agui_server.core.base.call_records import Interrupt
from agui_server.core.base.errors import AguiError, NotFound
from agui_server.core.base.ids import now
from agui_server.core.base.request import Answer, RunRequest
from agui_server.core.base.text import Json
from agui_server.core.base.user import User
from agui_server.core.calls.approval import Pause, Reviewed, ReviewedEdits, may_answer, was_told
from agui_server.core.calls.interrupts import TakenAnswers, answered, read
from agui_server.core.calls.results import Result
from agui_server.runtime.base import report
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls import edits, gate, ledger, repeats, requesters, restores
from agui_server.store import calls, interrupts

log = logging.getLogger(__name__)


def take(j: Journal, request: RunRequest, user: User, edited: ReviewedEdits) -> TakenAnswers:
    """Record a request's answers.

    On the direct routes a bad answer raises. On the AG-UI routes it is only noted, because an error there would
    leave a stock client stuck.
    """
    taken = TakenAnswers()
    if j.thread.restored_at and request.answers:
        renew(j)
    for answer in request.answers:
        try:
            interrupt = _find(j, answer)
            taken.known = True
            taken.settled |= _take(j, interrupt, answer, user, edited.get(interrupt.id))
        except AguiError as error:
            if request.via != "agui":
                raise
            if isinstance(error, NotFound):
                log.warning("Ignoring an answer to the unknown interrupt %.80r", answer.interrupt_id)
                restores.note_unknown_answer(j)
            else:
                taken.problems[answer.interrupt_id] = error.message
    return taken


def abandon(j: Journal, user: User | None) -> bool:
    """Cancel all the interrupts that the conversation waits for."""
    waiting = interrupts.unanswered(j.tx, j.thread.id)
    for interrupt in waiting:
        _record(j, interrupt, replace(interrupt, status="cancelled"), user)
    return bool(waiting)


def abandon_for_message(j: Journal) -> None:
    """Cancel the interrupts that the live run's message was sent in place of an answer to.

    A message that was queued before an approval was asked for cannot be meant for it, and is held behind it.
    """
    user, said = j.run.user, {"reason": "A message was sent in place of an answer."}
    for interrupt in interrupts.unanswered(j.tx, j.thread.id):
        unseen = interrupt.kind != "question" and interrupt.created_at > j.run.created_at
        if may_answer(user, interrupt) and not unseen:
            _record(j, interrupt, replace(interrupt, status="cancelled", answer=said), user)


def withdraw(j: Journal, interrupt: Interrupt, user: User | None) -> None:
    """Cancel one open interrupt."""
    _record(j, interrupt, replace(interrupt, status="cancelled"), user)


def expire(j: Journal) -> bool:
    """Settle the interrupts whose deadline has passed."""
    due = interrupts.overdue(j.tx, j.thread.id, now())
    for interrupt in due:
        _record(j, interrupt, replace(interrupt, status="expired"), None)
    return bool(due)


def renew(j: Journal) -> bool:
    """Replace each open approval that is older than a restore with one that tells of it. Its votes are void."""
    every = (*interrupts.unanswered(j.tx, j.thread.id), *interrupts.in_background(j.tx, j.thread))
    waiting = {each.call_id: each for each in every}
    # All are put in doubt first, so that each new interrupt can name the others as possible repeats.
    stale = [
        (ledger.doubt_if_restored(j, call), asked)
        for call in calls.unfinished(j.tx, j.thread.id, with_background=True)
        if (asked := waiting.get(call.id)) and asked.kind != "question" and not was_told(asked, call)
    ]
    for call, asked in stale:
        needed = replace(asked.requirement, restored_at=call.restored_at, remember=False)
        if call.effect == "maybe":
            needed = replace(needed, repeats=repeats.find(j, call))
        _record(j, asked, old := gate.superseded(asked), None)
        renewed = replace(
            asked,
            id=old.superseded_by or "",
            kind="unknown_outcome" if call.state == "unknown" else "approval",
            created_at=now(),
            deadline=None if needed.expires_ms is None else now() + needed.expires_ms,
            votes=(),
            requirement=needed,
        )
        gate.raise_interrupt(j, call, renewed)
    return bool(stale)


def _find(j: Journal, answer: Answer) -> Interrupt:
    interrupt = interrupts.get(j.tx, answer.interrupt_id)
    if interrupt is None or interrupt.thread_id != j.thread.id:
        raise NotFound(
            f"This thread has no interrupt {answer.interrupt_id[:80]!r}. Read the thread for its open ones.",
            code="unknown_interrupt",
        )
    return interrupt


def _take(
    j: Journal, interrupt: Interrupt, answer: Answer, user: User, review: Reviewed | Result | None
) -> bool:
    after = answered(interrupt, answer, user)
    if after is interrupt:
        return False
    if isinstance(review, Result) and after.edited_args is not None:
        raise edits.refusal(review)
    # A vote short of the quorum is not stored as the interrupt's answer, but the audit trail keeps its reason.
    said = read(interrupt, answer)[1]
    if isinstance(review, Reviewed) and after.edited_args is not None:
        after = _record_edit(j, interrupt, after, user, review)
    else:
        _record(j, interrupt, after, user, said)
    if "answer" in said:
        requesters.note(j, user, "answer")
    elif said.get("reason"):
        requesters.reclaim(j, user)
    if after.status == "approved" and (after.answer or {}).get("remember") and after.requirement.can_remember:
        j.update(grants=tuple(sorted({*j.thread.grants, after.tool})))
    return True


def _record_edit(j: Journal, before: Interrupt, after: Interrupt, user: User, review: Reviewed) -> Interrupt:
    """Record an approval with an edit. If the editor's word is not enough for the new arguments, ask anew at once."""
    call = calls.get(j.tx, after.call_id)
    assert call is not None
    ruling = gate.judge(j, replace(call, args=review.args), after, review)
    if isinstance(ruling, Pause):
        after = gate.superseded(after)
    _record(j, before, after, user, after.answer)
    if isinstance(ruling, Pause):
        gate.ask_people(j, ledger.update(j, call, args=review.args, edited=True), ruling, review.tool, after)
    return after


def _record(
    j: Journal, before: Interrupt, after: Interrupt, user: User | None, said: Json | None = None
) -> None:
    interrupts.save(j.tx, before, after)
    call = calls.get(j.tx, after.call_id)
    assert call is not None
    if user and after.edited_args is not None:
        edited = replace(call, args=after.edited_args)
        j.audit("edited", edited, user=user, interruptId=after.id)
        call = edited
    decision = "voted" if after.status == "open" else after.status
    j.audit(
        "decision",
        call,
        user=user,
        decision=decision,
        interruptId=after.id,
        supersededBy=after.superseded_by,
        answer=said,
    )
    if after.status != "open":
        report.interrupt_settled(j, after, user)
    elif user:
        report.interrupt_voted(j, after, user)
    if j.busy:
        j.rt.dispatcher.signal(j.tx, j.run.key, stop=False)
