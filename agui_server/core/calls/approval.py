"""The rules of approval: who may answer, and whether a reviewed call runs, waits for people or ends."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from agui_server.core.base import roles, tenants
from agui_server.core.base.call_records import Call, Choice, Interrupt, InterruptKind, Requirement
from agui_server.core.base.ids import in_ms
from agui_server.core.base.scope import Scope
from agui_server.core.base.text import Json, as_tuple, clean_text, jsonable
from agui_server.core.base.user import User
from agui_server.core.calls import results
from agui_server.core.calls.middleware import Ask, Deny, Verdict
from agui_server.core.calls.repeats import any_unnamed
from agui_server.core.calls.results import Result
from agui_server.core.calls.tool import Tool, matches


@dataclass(frozen=True, slots=True)
class Reviewed:
    """Valid arguments for a tool that exists, and what its reviewers demand."""

    tool: Tool
    args: Json
    requirement: Requirement | None


ReviewedEdits = Mapping[str, Reviewed | Result]
"""The review of the edited arguments in each of a request's answers, by interrupt id."""


@dataclass(frozen=True, slots=True)
class Go:
    because: str


@dataclass(frozen=True, slots=True)
class Pause:
    kind: InterruptKind
    requirement: Requirement
    votes: tuple[User, ...] = ()


def strictest(verdicts: Sequence[Verdict]) -> Deny | Requirement | None:
    """Combine verdicts. A denial wins. Otherwise the demands of all `Ask` verdicts add up, and None allows the call."""
    for verdict in verdicts:
        if isinstance(verdict, Deny):
            return verdict
    asks = [verdict for verdict in verdicts if isinstance(verdict, Ask)]
    if not asks:
        return None
    demands = [_demand(ask) for ask in asks if ask.role] or [_demand(ask) for ask in asks if ask.escalate]
    plain = [each for each in demands if len(each.roles) == 1 and not each.escalate_to]
    return Requirement(
        reason=clean_text("; ".join(dict.fromkeys(str(ask.reason) for ask in asks if ask.reason))),
        roles=tuple(sorted({each.roles[0] for each in plain})),
        choices=tuple(dict.fromkeys(each for each in demands if each not in plain)),
        quorum=max(ask.quorum for ask in asks),
        allow_requester=all(ask.allow_requester for ask in asks),
        remember=all(ask.remember for ask in asks),
        expires_ms=min((in_ms(ask.expires) for ask in asks if ask.expires is not None), default=None),
        remind_ms=min((in_ms(ask.remind) for ask in asks if ask.remind), default=None),
        background=any(ask.background for ask in asks),
        details=jsonable({key: value for ask in asks for key, value in (ask.details or {}).items()}) or None,
    )


def _demand(ask: Ask) -> Choice:
    if ask.escalate is None:
        return Choice(roles=_names(ask.role))
    return Choice(
        roles=_names(ask.role),
        escalate_to=_names(ask.escalate.role),
        escalate_after_ms=in_ms(ask.escalate.after),
    )


def _names(role: str | Sequence[str] | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(as_tuple(role or ())))


def without_guests(needed: Requirement, call: Call, may_approve: Collection[str]) -> Requirement:
    """Bar guests from approving a tool that matches no pattern in `may_approve`. An operator answers for them."""
    if matches(call.name, may_approve):
        return needed
    if not (call.requester.guest and roles.owner_answers(needed)):
        return replace(needed, guests=False)
    choices = tuple(replace(choice, roles=("operator",)) for choice in needed.choices)
    return replace(needed, guests=False, roles=() if choices else ("operator",), choices=choices)


def why_not(user: User, requirement: Requirement, *, owner: str, requester: str) -> str | None:
    """The reason that this person may not answer, or None if they may."""
    if tenants.tenant_of(owner) != user.within:
        return "Only someone of the thread's tenant may answer this."
    by_role = roles.held_by(user, requirement)
    if not (by_role or roles.owner_answers(requirement)):
        missing = [group for group in roles.answering(requirement) if not any(map(user.has_role, group))]
        return f"This needs an answer from someone with the role {roles.in_words(missing)}."
    if user.guest and not requirement.guests:
        return "A guest may not approve this. It waits for an operator."
    if not by_role and not Scope.of(user).covers_owner(owner):
        return "Only the thread's owner or an operator may answer this."
    if not requirement.allow_requester and user.key in (requester, owner):
        return "Someone other than the requester must answer this."
    if user.key in requirement.authors:
        return "You have written in this thread, so you count as a requester. Someone else must answer this."
    return None


def may_answer(user: User, interrupt: Interrupt) -> bool:
    return not why_not(user, interrupt.requirement, owner=interrupt.owner, requester=interrupt.requester)


def rule(
    call: Call, reviewed: Reviewed, approved: Interrupt | None, *, grants: Collection[str], stopping: bool
) -> Go | Pause | Result:
    """What happens to a call that has just been reviewed. `approved` is the interrupt that it waited for."""
    ruling = _rule(call, reviewed, approved, grants)
    # A call that a person has approved still runs if the run is stopped afterwards.
    if stopping and not (approved and isinstance(ruling, Go)):
        return results.STOPPED
    return ruling


def _rule(call: Call, reviewed: Reviewed, approved: Interrupt | None, grants: Collection[str]) -> Go | Pause:
    needed = reviewed.requirement
    if needed and approved:
        needed = roles.with_escalations(needed, approved.requirement)
    if reviewed.tool.question:
        return Pause("question", replace(needed or Requirement(), quorum=1))
    if call.restored_at and needed and not (approved and was_told(approved, call)):
        return Pause("unknown_outcome" if call.state == "unknown" else "approval", needed)
    if approved is not None:
        if needed is None:
            return Go("approved")
        # Whoever approved did not know of a repeat that has appeared since, so their vote no longer counts.
        votes = (
            () if any_unnamed(needed, approved.requirement) else counting(approved.votes, needed, approved)
        )
        return Go("approved") if len(votes) >= needed.quorum else Pause(approved.kind, needed, votes)
    if call.state == "unknown":
        # A tool that had handed its work on is not repeated unasked, or it would start again at every deadline.
        if reviewed.tool.repeatable and not call.handover:
            return Go("safe to repeat")
        # Work that was handed on may have been away for longer than the rules that it started under.
        asked = (call.handover and needed) or call.requirement or needed or Requirement()
        asked = replace(asked, unreported=call.handover is not None)
        return Pause(
            "unknown_outcome", replace(asked, repeats=needed.repeats if needed else (), restored_at=None)
        )
    if needed is None:
        return Go("allowed")
    if call.name in grants and needed.can_remember:
        return Go("allowed for this thread")
    return Pause("approval", needed)


def was_told(interrupt: Interrupt, call: Call) -> bool:
    """False if the interrupt is older than the restore that has put its call in doubt."""
    return call.restored_at in (None, interrupt.requirement.restored_at)


def counting(votes: Iterable[User], needed: Requirement, interrupt: Interrupt) -> tuple[User, ...]:
    return tuple(
        user
        for user in votes
        if not why_not(user, needed, owner=interrupt.owner, requester=interrupt.requester)
    )
