"""Stores a change in the terms of an open approval, and reminds its approvers."""

from agui_server.core.base import roles
from agui_server.core.base.call_records import Interrupt
from agui_server.core.base.ids import iso, now
from agui_server.core.calls import terms
from agui_server.core.calls.interrupts import approvers
from agui_server.runtime.base import report
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls import ledger
from agui_server.store import calls, interrupts


def give_notice(j: Journal) -> None:
    """Escalate and remind, for each of the thread's approvals whose time has come."""
    moment = now()
    for before in interrupts.to_notice(j.tx, j.thread.id, moment):
        change(j, before, after := terms.at(before, moment), because="escalated")
        if terms.is_reminder_due(before, moment):
            report.interrupt_reminded(j, after)


def change(j: Journal, before: Interrupt, after: Interrupt, *, because: str) -> None:
    interrupts.rows.save(j.tx, before, after, compare="status")
    j.wake_at(after.deadline, after.notice_at)
    if (needed := after.requirement) == before.requirement:
        return
    call = calls.get(j.tx, after.call_id)
    assert call is not None
    call = ledger.update(j, call, requirement=needed)
    if call.background:
        j.chat.call_in_background(j, call)
    j.audit(
        "terms_changed",
        call,
        because=because,
        interruptId=after.id,
        **approvers(needed),
        quorum=needed.quorum,
        allowRequester=needed.allow_requester,
        deadline=after.deadline and iso(after.deadline),
        approvedBy=[user.id for user in after.votes],
    )
    newly_needed = set(roles.notified(needed)) - set(roles.notified(before.requirement))
    if newly_needed or roles.answering(needed) != roles.answering(before.requirement):
        report.interrupt_escalated(j, after)
    else:
        report.terms_changed(j, after)
