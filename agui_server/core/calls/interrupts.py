"""An interrupt as clients see it, and what an answer does to it."""

from dataclasses import dataclass, field, replace
from typing import Literal

from ag_ui import core as agui
from pydantic import Field, StrictBool, StrictStr, ValidationError

from agui_server.core.base import roles, tenants
from agui_server.core.base.call_records import Interrupt, InterruptKind, InterruptStatus, Requirement
from agui_server.core.base.errors import BadRequest, Conflict, Forbidden, describe
from agui_server.core.base.ids import iso
from agui_server.core.base.request import Answer
from agui_server.core.base.text import Json, digest, sentences
from agui_server.core.base.user import User
from agui_server.core.base.wire import Wire
from agui_server.core.calls import repeats, restores
from agui_server.core.calls.approval import why_not
from agui_server.core.calls.decoding import decoded
from agui_server.core.calls.fields import changes_of, fields_of, readable


class RetryAnswer(Wire):
    """The answer when a call may or may not have run. Approving runs it again."""

    approved: StrictBool
    reason: StrictStr | None = None


class ApprovalAnswer(Wire):
    """The answer to an approval."""

    approved: StrictBool
    reason: StrictStr | None = None
    """Feedback for the model."""
    edited_args: Json | None = None
    """Replaces the arguments whole."""
    remember: Literal["thread"] | None = None
    """Do not ask again for this tool in this thread."""


class QuestionAnswer(Wire):
    """The answer to a question."""

    answer: StrictStr = Field(pattern=r"\S")


PAYLOADS: dict[InterruptKind, type[Wire]] = {
    "approval": ApprovalAnswer,
    "unknown_outcome": RetryAnswer,
    "question": QuestionAnswer,
    "paused": RetryAnswer,
}

# Written out, because some front ends show their own buttons only for a schema this plain.
_YES_OR_NO: Json = {"approved": {"type": "boolean"}, "reason": {"type": "string"}}
_EXTRAS: Json = {"editedArgs": {"type": "object"}, "remember": {"type": "string", "enum": ["thread"]}}
_PROPERTIES: dict[InterruptKind, Json] = {
    "approval": _YES_OR_NO | _EXTRAS,
    "unknown_outcome": _YES_OR_NO,
    "paused": _YES_OR_NO,
    "question": {"answer": {"type": "string"}},
}


@dataclass(slots=True)
class TakenAnswers:
    """What came of one request's answers."""

    known: bool = False
    """At least one of them named an interrupt of this thread."""
    settled: bool = False
    """At least one of them counted, as a decision or as a vote."""
    problems: dict[str, str] = field(default_factory=dict)
    """Why an answer was refused, by interrupt id."""


def to_agui(interrupt: Interrupt, problem: str | None = None) -> agui.Interrupt:
    needed, asks = interrupt.requirement, interrupt.kind == "question"
    metadata = {
        "kind": interrupt.kind,
        "tool": interrupt.tool or None,
        "args": interrupt.args,
        "parameters": interrupt.parameters,
        "title": readable(interrupt.tool) or None,
        "fate": "may_have_run" if interrupt.kind == "unknown_outcome" else "waiting",
        **_facts(interrupt),
        "options": interrupt.args.get("options") if asks else None,
        **approvers(needed),
        "background": interrupt.background or None,
        "quorum": needed.quorum,
        "allowRequester": needed.allow_requester,
        "requester": tenants.bare(interrupt.requester),
        "approvedBy": [user.id for user in interrupt.votes],
        "canRemember": interrupt.kind == "approval" and needed.can_remember,
        "deadline": iso(interrupt.deadline) if interrupt.deadline else None,
        "editedBy": interrupt.edited_by,
        "before": interrupt.args_before,
        "problem": problem,
        "taskId": interrupt.root and interrupt.thread_id,
        "rootThreadId": interrupt.root and tenants.bare(interrupt.root),
    }
    return agui.Interrupt(
        id=interrupt.id,
        subagent_run_id=interrupt.subagent,
        reason="input_required" if asks else "tool_call" if interrupt.call_id else "confirmation",
        message=f"{message_of(interrupt)} ({problem})" if problem else message_of(interrupt),
        tool_call_id=interrupt.call_id or None,
        response_schema={
            "type": "object",
            "properties": _PROPERTIES[interrupt.kind],
            "required": ["answer" if asks else "approved"],
        },
        metadata={key: value for key, value in metadata.items() if value is not None},
    )


def approvers(needed: Requirement) -> Json:
    """An approver holds all of `roles`, and one of each list in `anyRoles`. `escalatedTo` has the roles added since."""
    groups = () if roles.owner_answers(needed) else roles.answering(needed)
    added = {role: None for choice in needed.choices if choice.escalated for role in choice.escalate_to}
    return {
        "roles": [group[0] for group in groups if len(group) == 1],
        "anyRoles": [list(group) for group in groups if len(group) > 1] or None,
        "escalatedTo": list(added) or None,
    }


def message_of(interrupt: Interrupt) -> str:
    if interrupt.kind == "question":
        return str(interrupt.args.get("question", ""))
    edited = f"{interrupt.edited_by} has changed the arguments." if interrupt.edited_by else ""
    if interrupt.kind == "unknown_outcome":
        asks = f"The server stopped while {interrupt.tool} ran. It may have taken effect. Run it again?"
        if interrupt.requirement.unreported:
            asks = f"{interrupt.tool} was started, and no result came in time. It may have taken effect. Run it again?"
        if at := interrupt.requirement.restored_at:
            asks = sentences(interrupt.requirement.reason, restores.question(interrupt.tool, at))
        return sentences(
            asks, edited, repeats.warning(interrupt.tool, interrupt.requirement, interrupt.parameters)
        )
    return sentences(preview(interrupt.tool, interrupt.requirement, interrupt.parameters)["message"], edited)


def preview(tool: str, needed: Requirement, parameters: Json) -> Json:
    """The `message` and `details` with which an approver is shown a call."""
    warnings = (restores.warning(needed.restored_at), repeats.warning(tool, needed, parameters))
    message = sentences(needed.reason or f"Allow {tool}?", *warnings)
    return {"message": message, "details": public_details(needed)}


def full_preview(interrupt: Interrupt) -> Json:
    """The preview, with the facts that its `message` is made of."""
    return preview(interrupt.tool, interrupt.requirement, interrupt.parameters) | _facts(interrupt)


def _facts(interrupt: Interrupt) -> Json:
    """The arguments as people read them, and what `message` says, in parts for a client to lay out."""
    needed, before = interrupt.requirement, interrupt.args_before
    style = interrupt.parameters, needed.files
    return {
        "fields": None if interrupt.kind in ("question", "paused") else fields_of(interrupt.args, *style),
        "changes": None if before is None else changes_of(before, interrupt.args, *style),
        "reason": needed.reason or None,
        "details": public_details(needed),
        "repeats": [
            repeats.as_json(repeat) | {"fields": fields_of(repeat.args, *style)} for repeat in needed.repeats
        ]
        or None,
        "restoredAt": iso(needed.restored_at) if needed.restored_at else None,
    }


def public_details(needed: Requirement) -> Json | None:
    return {key: value for key, value in (needed.details or {}).items() if key[:1] != "_"} or None


def read(interrupt: Interrupt, answer: Answer) -> tuple[InterruptStatus, Json]:
    """The decision that an answer stands for, and its checked payload."""
    if answer.status == "cancelled":
        return "cancelled", {}
    try:
        given = {} if answer.payload is None else answer.payload
        payload = PAYLOADS[interrupt.kind].model_validate(_with_decoded_edit(given, interrupt)).data()
    except ValidationError as error:
        raise BadRequest(f"The answer is not valid: {describe(error)}.", code="invalid_answer") from None
    if interrupt.kind == "question":
        return "answered", payload
    if not payload["approved"] or digest(payload.get("editedArgs")) == digest(interrupt.args):
        payload.pop("editedArgs", None)
    return ("approved" if payload["approved"] else "declined"), payload


def _with_decoded_edit(payload: object, interrupt: Interrupt) -> object:
    """A person's edit is read as a model's arguments are, so that a long decimal keeps its digits."""
    if not isinstance(payload, dict):
        return payload
    edits = (key for key in ("editedArgs", "edited_args") if isinstance(payload.get(key), dict))
    return payload | {key: decoded(payload[key], interrupt.parameters) for key in edits}


def already_settled(interrupt: Interrupt) -> Conflict:
    return Conflict(f"This was already {interrupt.status}, and that stands.", code="already_settled")


def answered(interrupt: Interrupt, answer: Answer, user: User) -> Interrupt:
    """The interrupt after this answer. It is the same object if the answer changes nothing."""
    reason = why_not(user, interrupt.requirement, owner=interrupt.owner, requester=interrupt.requester)
    # Stop leaves a request in the background alone, so this is how its owner withdraws it.
    withdraws = interrupt.background and answer.status == "cancelled" and user.key == interrupt.owner
    if reason and not withdraws:
        raise Forbidden(reason, code="may_not_answer")
    status, payload = read(interrupt, answer)
    if interrupt.status != "open":
        first = interrupt.answer or {}
        same = all(payload.get(key) == first.get(key) for key in ("editedArgs", "answer"))
        if same and status == ("approved" if interrupt.status == "superseded" else interrupt.status):
            return interrupt
        raise already_settled(interrupt)
    if status != "approved":
        return replace(interrupt, status=status, answer=payload)
    if user.claims:
        # A vote is stored in someone else's thread, and no rule reads its claims.
        user = replace(user, claims={})
    # Earlier votes were for other arguments. The review that follows asks again if one vote is too few.
    if "editedArgs" in payload:
        if user.key == interrupt.owner != interrupt.requester:
            rights = (
                f"This call runs with the rights of {tenants.bare(interrupt.requester)}, who asked for it."
            )
            raise Forbidden(f"{rights} Approve it unchanged, or decline it.", code="may_not_edit")
        return replace(interrupt, status=status, answer=payload, votes=(user,))
    if interrupt.has_vote_of(user):
        return interrupt
    votes = (*interrupt.votes, user)
    if len(votes) < interrupt.requirement.quorum:
        return replace(interrupt, votes=votes)
    return replace(interrupt, status=status, answer=payload, votes=votes)
