"""Which roles may answer an approval at present."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from agui_server.core.base.call_records import Choice, Requirement
from agui_server.core.base.text import dump_json
from agui_server.core.base.user import User

Groups = tuple[tuple[str, ...], ...]


def answering(needed: Requirement) -> Groups:
    """The roles that may answer now. An approver needs one role of every group."""
    if owner_answers(needed):
        added = _once(role for choice in needed.choices for role in _present(choice))
        return (added,) if added else ()
    return tuple(dict.fromkeys([*((role,) for role in needed.roles), *map(_present, needed.choices)]))


def owner_answers(needed: Requirement) -> bool:
    """Whether no rule names a role. The owner and operators then answer, besides any role that it escalated to."""
    return not (needed.roles or any(choice.roles for choice in needed.choices))


def named(needed: Requirement) -> tuple[str, ...]:
    """Every role in any group, which is where to look for people who may answer."""
    return _once(role for group in answering(needed) for role in group)


def notified(needed: Requirement) -> tuple[str, ...]:
    """The roles that Slack and e-mail tell. Operators may answer a user's own confirmation, but are not needed."""
    operators = ("operator",) if owner_answers(needed) and needed.needs_two_people else ()
    return _once((*operators, *named(needed)))


def held_by(user: User, needed: Requirement) -> bool:
    groups = answering(needed)
    return bool(groups) and all(any(map(user.has_role, group)) for group in groups)


def in_words(groups: Sequence[Sequence[str]]) -> str:
    """Such as "manager or director", or "finance and (manager or director)"."""
    return " and ".join(
        f"({' or '.join(group)})" if len(group) > 1 and len(groups) > 1 else " or ".join(group)
        for group in groups
    )


def queue(needed: Requirement) -> str:
    """What the inbox finds an approval by: a role that every approver holds, or else a JSON list of roles.

    The empty role stands for operators.
    """
    groups = answering(needed)
    if not groups:
        return ""
    group = ("", *groups[0]) if owner_answers(needed) else min(groups, key=len)
    return group[0] if len(group) == 1 else dump_json(group)


def with_escalations(needed: Requirement, earlier: Requirement) -> Requirement:
    """A fresh requirement, escalated as far as the same demands were in an earlier one."""
    reached = {(choice.roles, choice.escalate_to) for choice in earlier.choices if choice.escalated}
    if not reached:
        return needed
    choices = (replace(each, escalated=(each.roles, each.escalate_to) in reached) for each in needed.choices)
    return replace(needed, choices=tuple(choices))


def _present(choice: Choice) -> tuple[str, ...]:
    return _once((*choice.roles, *choice.escalate_to)) if choice.escalated else choice.roles


def _once(roles: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(roles))
