"""An approval in plain lines of text, which Slack, an e-mail and the answer page each lay out in their own way."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from agui_server.core.base import roles, tenants
from agui_server.core.base.call_records import AuditEntry, Call, Interrupt
from agui_server.core.base.ids import to_the_minute
from agui_server.core.base.text import Json
from agui_server.core.calls import repeats, restores
from agui_server.core.calls.fates import LABELS, fate_of
from agui_server.core.calls.fields import changes_of, fields_of, readable, visible
from agui_server.core.calls.interrupts import message_of, public_details

_LINK_LIKE = re.compile(r":(?=//)|(?<=\w)[.\u3002\uff0e\uff61](?=[^\W\d_]{2})")


@dataclass(frozen=True, slots=True)
class Line:
    label: str
    text: str


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    lines: Sequence[Line]


@dataclass(frozen=True, slots=True, kw_only=True)
class Notice:
    """Any of its text may come from a model or a user. None of it holds an invisible character."""

    title: str
    origin: str
    """Who asked, and through which agent."""
    reason: str
    warnings: Sequence[str]
    sections: Sequence[Section]
    """The whole call: its arguments first, then its reviewers' details, any edit, and the calls that it may repeat."""
    edited_by: str
    approve: str
    """The words on the button that approves."""
    open: bool
    status: str
    """Whom it waits for, or how it was settled."""
    remark: str
    """The reason that was given with the decision."""
    fate: str
    """What became of the call since it was approved."""


def notice_of(asked: Interrupt, call: Call, decisions: Sequence[AuditEntry]) -> Notice:
    needed, again = asked.requirement, asked.kind == "unknown_outcome"
    warnings = (
        [message_of(asked)]
        if again
        else [restores.warning(needed.restored_at), repeats.warning(asked.tool, needed, asked.parameters)]
    )
    return Notice(
        title=readable(asked.tool),
        origin=visible(f"Asked for by {tenants.bare(asked.requester)}. Agent: {asked.agent}."),
        reason="" if again else visible(needed.reason),
        warnings=[visible(each) for each in warnings if each],
        sections=[each for each in _sections(asked) if each.lines],
        edited_by=visible(asked.edited_by or ""),
        approve="Run it again" if again else "Approve",
        open=asked.status == "open",
        status=visible(_waiting(asked) if asked.status == "open" else _settled(asked, decisions)),
        remark=visible(str((asked.answer or {}).get("reason") or "")),
        fate=_fate(asked, call),
    )


def unlinked(text: str) -> str:
    """The text with each address written like `shop[.]example`, which no app turns into a link."""
    return _LINK_LIKE.sub(r"[\g<0>]", text)


def _sections(asked: Interrupt) -> list[Section]:
    needed, edit = asked.requirement, asked.edited_args
    style = asked.parameters, needed.files

    def lines(fields: list[Json]) -> list[Line]:
        return [Line(each["label"], each["text"]) for each in fields]

    def changes(editor: str, before: Json, after: Json) -> Section:
        return Section(
            visible(f"Changed by {editor}"),
            [
                Line(each["label"], f"{each.get('before', '(not given)')} → {each.get('after', '(removed)')}")
                for each in changes_of(before, after, *style)
            ],
        )

    sections = [
        Section("", lines(fields_of(asked.args if edit is None else edit, *style))),
        # The details describe the arguments that were asked about, so they are dropped once those are edited.
        Section("Details", lines(fields_of(public_details(needed) or {}, {}, {})) if edit is None else []),
    ]
    if asked.edited_by and asked.args_before is not None:
        sections.append(changes(asked.edited_by, asked.args_before, asked.args))
    if edit is not None and asked.votes:
        sections.append(changes(asked.votes[0].id, asked.args, edit))
    # The warning quotes the first possible repeat, so a single one needs no section.
    for repeat in needed.repeats if len(needed.repeats) > 1 else ():
        heading = f"Earlier call, {to_the_minute(repeat.at)}: {LABELS[fate_of(repeat.status)]}"
        sections.append(Section(heading, lines(fields_of(repeat.args, *style))))
    return sections


def _waiting(asked: Interrupt) -> str:
    needed = asked.requirement
    people = [tenants.bare(asked.owner)] if roles.owner_answers(needed) and needed.allow_requester else []
    people += ["an operator"] if roles.owner_answers(needed) else []
    if groups := roles.answering(needed):
        people.append(f"someone with the role {roles.in_words(groups)}")
    parts = [f"Waiting for {' or '.join(people)}."]
    if needed.quorum > 1:
        voters = f": {_voters(asked)}" if asked.votes else ""
        parts.append(f"{len(asked.votes)} of {needed.quorum} approvals{voters}.")
    if asked.deadline:
        parts.append(f"It expires at {to_the_minute(asked.deadline)}.")
    return " ".join(parts)


def _settled(asked: Interrupt, decisions: Sequence[AuditEntry]) -> str:
    decider = decisions[-1].user if decisions else None
    by = f" by {tenants.bare(decider)}" if decider else ""
    match asked.status:
        case "approved":
            return f"Approved by {_voters(asked)}."
        case "declined":
            return f"Declined{by}."
        case "expired":
            return "Expired before anyone decided."
        case "superseded":
            return f"Edited{by}, and asked about again." if by else "Replaced by a new request."
    return f"Called off{by}."


def _fate(asked: Interrupt, call: Call) -> str:
    # Declining to run a call again leaves its first attempt in doubt, which people must still be told.
    if asked.status == "open" or not (asked.status == "approved" or asked.kind == "unknown_outcome"):
        return ""
    if call.edited and asked.edited_args is None and call.args != asked.args:
        return "Changed in a later request"
    # Between an approval and the review that follows it, the call is still `awaiting` this interrupt.
    starting = call.interrupt_id == asked.id and asked.status == "approved" and call.open
    fate = "running" if starting else fate_of(call.state, call.effect)
    return LABELS[fate]


def _voters(asked: Interrupt) -> str:
    return ", ".join(user.id for user in asked.votes)
