"""How the terms of an open approval change: as it waits, and when the rules do."""

from dataclasses import replace

from agui_server.core.base import roles
from agui_server.core.base.call_records import Interrupt, Requirement
from agui_server.core.calls.approval import counting


def at(interrupt: Interrupt, moment: int) -> Interrupt:
    """The interrupt with the escalations that are due by this moment, and with the time of its next notice."""
    needed, waited = interrupt.requirement, moment - interrupt.created_at
    choices = tuple(
        replace(each, escalated=True) if each.escalate_to and each.escalate_after_ms <= waited else each
        for each in needed.choices
    )
    if choices != needed.choices:
        needed = replace(needed, choices=choices)
    waits = [each.escalate_after_ms for each in choices if each.escalate_to and not each.escalated]
    if needed.remind_ms and interrupt.kind != "question":
        waits.append((max(waited, 0) // needed.remind_ms + 1) * needed.remind_ms)
    notice_at = interrupt.created_at + min(waits) if waits else None
    return replace(interrupt, requirement=needed, role=roles.queue(needed), notice_at=notice_at)


def is_reminder_due(interrupt: Interrupt, moment: int) -> bool:
    """Whether the time of any reminder has come since the last notice. However many have, one is sent."""
    every = interrupt.requirement.remind_ms
    if not every or interrupt.notice_at is None or interrupt.kind == "question":
        return False
    return moment - (moment - interrupt.created_at) % every >= interrupt.notice_at


def following(interrupt: Interrupt, present: Requirement, moment: int) -> Interrupt:
    """The interrupt under the present rules. It stays open, and what approvers are shown of its call stays too."""
    old = interrupt.requirement
    needed = replace(
        old,
        roles=present.roles,
        choices=roles.with_escalations(present, old).choices,
        quorum=present.quorum,
        allow_requester=present.allow_requester,
        authors=present.authors,
        guests=present.guests,
        remember=old.remember and present.remember,
        expires_ms=present.expires_ms,
        remind_ms=present.remind_ms,
    )
    if needed == old:
        return interrupt
    deadline = None if needed.expires_ms is None else interrupt.created_at + needed.expires_ms
    changed = at(replace(interrupt, requirement=needed, deadline=deadline), moment)
    votes = counting(interrupt.votes, changed.requirement, interrupt)
    # Only a person's answer decides. So where the votes so far would now be enough, people are asked anew.
    if len(votes) >= needed.quorum:
        votes = ()
    return changed if votes == interrupt.votes else replace(changed, votes=votes, voted=())
