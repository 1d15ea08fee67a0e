"""What the gate stores: calls, the interrupts that they wait for, and the audit trail."""

from dataclasses import dataclass, field
from typing import Literal

from agui_server.core.base.records import OfOwner
from agui_server.core.base.text import Json
from agui_server.core.base.user import User

Effect = Literal["none", "maybe", "done"]
FinalState = Literal["succeeded", "failed", "declined", "expired", "cancelled", "denied"]
CallState = Literal[
    "proposed", "awaiting", "ready", "started", "unknown", "delegated", "supervising", FinalState
]
RepeatReason = Literal["left", "unknown", "equal"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Repeat:
    """An earlier call that a new one may be a repeat of."""

    call_id: str
    at: int
    args: Json
    """Long values are shortened."""
    status: CallState
    """`unknown` for any call that may or may not have taken effect."""
    reason: RepeatReason
    """It was left on another branch, its outcome is unknown, or it has the same user and arguments."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Choice:
    """What one `Ask` demands of an approver, where more than one role will do, now or after an escalation."""

    roles: tuple[str, ...]
    """Any one of these will do. Without any, the thread's owner and operators answer."""
    escalate_to: tuple[str, ...] = ()
    escalate_after_ms: int = 0
    escalated: bool = False
    """That time has passed, so a role in `escalate_to` will do too."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Requirement:
    """What a call needs before it may run: all of its `Ask` verdicts, combined."""

    reason: str = ""
    roles: tuple[str, ...] = ()
    """Each approver must hold all of these roles, and meet all `choices`. Read both through `core.base.roles`."""
    choices: tuple[Choice, ...] = ()
    quorum: int = 1
    allow_requester: bool = True
    authors: tuple[str, ...] = ()
    """The users besides the owner who had written in the thread. Without `allow_requester` they may not answer."""
    expires_ms: int | None = None
    remind_ms: int | None = None
    background: bool = False
    """The conversation goes on while the approval is open."""
    details: Json | None = None
    remember: bool = True
    """False if no standing permission may ever cover the call."""
    guests: bool = True
    """False if no guest may answer."""
    repeats: tuple[Repeat, ...] = ()
    restored_at: int | None = None
    """The time of the restore that approvers are told of."""
    files: dict[str, str] = field(default_factory=dict)
    """The names of the attachments that approvers are shown, by id."""
    unreported: bool = False
    """The outcome is unknown because no report came from outside, and not because the server stopped."""

    @property
    def needs_two_people(self) -> bool:
        return self.quorum > 1 or not self.allow_requester

    @property
    def can_remember(self) -> bool:
        """Whether "allow for this thread" may be offered for the call, and whether it covers the call."""
        suspect = any(repeat.reason != "equal" for repeat in self.repeats)
        return self.remember and not (self.roles or self.choices or self.needs_two_people or suspect)


@dataclass(frozen=True, slots=True)
class EarlyReport:
    """A callback that came before its tool had returned."""

    state: FinalState
    text: str
    effect: Effect
    is_json: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Handover:
    """A call's latest attempt outside the server."""

    claimant: str | None = None
    """A fingerprint of the key with which it was claimed. None if the server's own tool has handed it on."""
    again: bool = False
    """An earlier attempt may have taken effect."""
    report: str | None = None
    """A fingerprint of the report that ended the call."""
    early: EarlyReport | None = None


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    options: tuple[str, ...] = ()
    url: str | None = None
    """A page that the user is asked to open. `text` holds it too."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Inquiry:
    """The questions that a call's latest attempt came back with, and the user's answers so far."""

    questions: tuple[Question, ...]
    answers: tuple[str, ...] = ()
    stopped_with: str | None = None
    """What the tool said, if it had begun and was stopped. Going on then means running it anew."""
    went_on: bool = False
    """An attempt got no answer and still ended without an error, so it may have done its work."""
    refused: bool = False
    """The tool would not go on from where it had stopped. Nothing new is asked, and `stopped_with` is its error."""
    state: Json
    """What the tool needs to go on."""


@dataclass(frozen=True, slots=True, kw_only=True)
class RemoteApproval:
    """How a remote agent asked about one of its own calls."""

    message: str
    editable: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class RemoteCall:
    """A call of a remote agent that has no result in the remote's own history yet."""

    id: str
    remote_id: str | None
    """None for a request for approval that the remote tied to no call."""
    name: str
    arguments: str
    node: int
    position: int
    stage: Literal["open", "ours", "asked"] = "open"
    """The remote has yet to run it, waits for this side to run it, or waits for its approval."""
    handle: Json = field(default_factory=dict)
    """What its dialect needs in order to answer that approval."""


@dataclass(frozen=True, slots=True, kw_only=True)
class RemoteThread:
    """Where a thread stands with its remote agent, as of the last turn that was sent."""

    thread_id: str
    remote_id: str
    """The thread's id at the remote. It is random, so no two threads or tenants ever share one."""
    dialect: str
    run: str
    """The key of the run that sent the turn."""
    mark: int
    """The thread's counter at that moment. A message with a higher key is newer than the turn."""
    started_at: int
    leaf: int | None = None
    """The thread's leaf when the turn ended. None while it lasts, and for good if it was cut off or failed."""
    waiting: tuple[RemoteCall, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Call:
    """A row of the ledger. A tool runs only for such a row."""

    id: str
    thread_id: str
    node: int
    """The assistant message that proposed it."""
    position: int
    name: str
    requester: User
    state: CallState = "proposed"
    open: bool = True
    signature: str = ""
    """A fingerprint of the tool's schema, taken when the arguments were first validated."""
    edited: bool = False
    effect: Effect = "none"
    restored_at: int | None = None
    """When the database was restored, if the call was unfinished in the copy and has not been started since."""
    interrupt_id: str | None = None
    """The interrupt whose answer it waits for."""
    requirement: Requirement | None = None
    due: int | None = None
    """The deadline of a call that waits for someone outside the server to claim or report it. No worker holds it."""
    handover: Handover | None = None
    callbacks: tuple[str, ...] | None = None
    """For each attempt, a fingerprint of the secret in its `ctx.callback_url`."""
    background: bool = False
    """Its conversation has gone on without its result, and is told of that later."""
    remote: RemoteApproval | None = None
    """Set if a remote agent runs the call itself, once it is told of the approval."""
    inquiry: Inquiry | None = None
    predicted: Json | None = None
    """The keys of the state that show its arguments ahead of time, each with its `value` and any value `before`."""
    args: Json


InterruptKind = Literal["approval", "unknown_outcome", "question", "paused"]
InterruptStatus = Literal["open", "approved", "declined", "answered", "cancelled", "expired", "superseded"]
"""`superseded`: it was approved with an edit, and the edited call has to be approved anew."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Interrupt(OfOwner):
    id: str
    thread_id: str
    call_id: str
    agent: str
    owner: str
    requester: str
    tool: str
    role: str = ""
    """The role, or the list of roles, by which the inbox looks it up. `roles.queue` makes it."""
    kind: InterruptKind
    created_at: int
    status: InterruptStatus = "open"
    deadline: int | None = None
    notice_at: int | None = None
    """When its next reminder or escalation is due."""
    background: bool = False
    """Its call is in the background, so no run waits for it."""
    root: str | None = None
    subagent: str | None = None
    """`root` and `subagent` are set only if a task raised the interrupt."""
    votes: tuple[User, ...] = ()
    answer: Json | None = None
    requirement: Requirement
    args: Json
    parameters: Json
    superseded_by: str | None = None
    edited_by: str | None = None
    """Who last edited the arguments, if anyone has."""
    args_before: Json | None = None
    """The arguments before that edit."""
    opened: int = 0
    closed: int | None = None
    voted: tuple[int, ...] = ()
    """When it was opened, closed and voted on, by a clock that its whole tree of threads shares. Each such change
    moves the clock on, so one reading stands for all the interrupts that were open at that moment."""

    @property
    def edited_args(self) -> Json | None:
        return (self.answer or {}).get("editedArgs")

    def has_vote_of(self, user: User) -> bool:
        return any(voter.key == user.key for voter in self.votes)


AuditAction = Literal[
    CallState,
    "decision",
    "edited",
    "steered",
    "renamed",
    "directive",
    "grant_withdrawn",
    "terms_changed",
    "thread_deleted",
    "reported",
    "remote_turn_unknown",
    "restored",
    "user_erased",
]


@dataclass(frozen=True, slots=True, kw_only=True)
class AuditEntry(OfOwner):
    at: int
    thread_id: str
    run_id: str | None
    agent: str
    root_agent: str | None = None
    """For a specialist's entry, the agent of the user's thread. It decides who may read the entry."""
    owner: str
    call_id: str | None
    tool: str | None
    action: AuditAction
    user: str | None
    """None where the server itself acted."""
    args: Json | None
    detail: Json | None
    erased: bool = False
    """Its arguments or its free text have been erased."""
    words: Json | None = None
    new_args: bool = False
    """In a row, `words` has the free text of `detail`, and only an entry with `new_args` has `args`."""
