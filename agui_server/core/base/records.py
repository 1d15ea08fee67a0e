"""What the database holds, a class for each table. Threads and users are named by their keys: see `tenants`."""

from dataclasses import dataclass, field
from typing import Literal

from agui_server.core.base import tenants
from agui_server.core.base.text import Json
from agui_server.core.base.user import User

ROOT = 0
"""The parent of a thread's first messages, and the leaf of an empty thread."""

FOLLOW_UP = -1
"""The `position` of a call that the server adds by itself, to wait for tasks that a person has reopened."""

ThreadStatus = Literal["idle", "running", "interrupted"]
Via = Literal["agui", "direct", "server"]
"""How a request came: with a client's whole history, as one plain action, or from the server itself."""


class OfOwner:
    """A record that belongs to its owner's tenant. The `tenant` column is written from this, so the two agree."""

    __slots__ = ()
    owner: str

    @property
    def tenant(self) -> str:
        return tenants.tenant_of(self.owner)


@dataclass(frozen=True, slots=True, kw_only=True)
class Tally:
    """What a root thread's tasks have spent since its user last wrote."""

    tasks: int = 0
    turns: int = 0
    tokens: int = 0
    cost: float = 0.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Thread(OfOwner):
    id: str
    agent: str
    owner: str
    actor: User
    """The user whose rights the agent acts with: the owner, as they were signed in when they last wrote.

    That holds whoever else writes in the thread or approves its calls.
    """
    created_at: int
    updated_at: int
    title: str = ""
    archived: bool = False
    objective: bool = False
    hidden: bool = False
    """It holds one direct call and no conversation. No thread route finds it."""
    has_background: bool = False
    """One of its calls has gone to the background at some time. Other threads are spared the search for such calls."""
    root: str | None = None
    """If this thread is a task's, the id of the user's thread at the top of its tree."""
    tally: Tally | None = None
    """What its tasks have spent. None until it has tasks."""
    status: ThreadStatus = "idle"
    run: str | None = None
    """The key of the live run."""
    epoch: int = 0
    """Rises whenever a run starts or changes hands. A worker with an older one can write nothing."""
    leaf: int = ROOT
    counter: int = 0
    """The last number that was given to one of its messages, runs or tasks."""
    seq: int = 0
    """The last event's number."""
    floor: int = 0
    """Events up to this number have been deleted from the log."""
    uncounted: int = 0
    """Bytes of streamed events that the owner's quota does not count yet. The thread's next journal adds them."""
    grants: tuple[str, ...] = ()
    """Tools that a person allowed for this thread."""
    restored_at: int | None = None
    """When the database was restored, for as long as that puts this thread's new calls in doubt."""
    usage: list[Json] = field(default_factory=list)
    dollars: float = 0.0
    unpriced: int = 0
    """`usage`, `dollars` and `unpriced` add up those of its ended runs."""
    setup: Json = field(default_factory=dict)
    """The client's last `tools`, `context`, `forwardedProps` and `preamble` (its system messages).

    Large parts are stored apart, and `setups.whole` adds them."""
    state_version: int = 0
    """The number of its state's latest version. For a task, the version of its root's state that it works on."""
    state_seen: int = 0
    """The newest version that a client which names no version is known to have seen."""


Role = Literal[
    "user", "assistant", "tool", "reasoning", "activity", "external", "note", "discarded", "subagent", "tasks"
]
"""AG-UI's roles. `external` and `note` are activities that the model reads too.
`subagent` is a copy of a specialist's message, and `tasks` is a plan's activity; the model reads neither."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Node:
    """A stored message, in the tree or held. An edit keeps the message's id, so each node has a `key` too."""

    thread_id: str
    key: int
    parent: int = ROOT
    id: str
    role: Role
    digest: str = ""
    """A fingerprint of a user message's text, by which an edit is noticed. It is empty once the text is erased."""
    author: str | None = None
    """Who sent the message, if that was a user other than the thread's owner."""
    via_agui: bool = False
    failed: bool = False
    wake: bool = False
    """This message is held, and the agent should answer once it joins the history."""
    created_at: int = 0
    summary: str | None = None
    """A summary of the branch up to and including this message."""
    hidden: Json | None = None
    """What clients do not get with the message. `text` is what the model reads in its place. An answer may have
    the provider's `replay` data, and its validated `result` or else the `correction` that the model was given."""
    data: Json
    """The AG-UI message."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Briefing:
    """What the model was told of the date, the application's context and the state, just before one answer."""

    thread_id: str = ""
    node: int = 0
    """The key of that answer."""
    whole: bool = False
    """It holds every fact. Otherwise it holds those that changed since the briefing before it."""
    facts: Json = field(default_factory=dict)
    removed: tuple[str, ...] = ()
    nudge: bool = False
    """It also asks the model to answer, because its first try was empty."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    key: str
    thread_id: str
    id: str
    """The client's name for it, unique only in its thread."""
    position: int
    via: Via
    user: User
    fingerprint: str
    created_at: int
    status: Literal["queued", "live", "parked", "ended"] = "queued"
    """A `parked` run waits for tasks or a directive. It still occupies its thread, but needs no worker."""
    legacy: bool = False
    """The client gave no protocol version."""
    resumes: bool = False
    settled: bool = False
    """Its request decided, or voted on, an interrupt."""
    reply: bool = False
    """The agent has a message or a result that it has yet to answer."""
    stop: bool = False
    resync: bool = False
    """The client's history needs a snapshot once the open calls have their results."""
    claimed: int = 0
    """The epoch of the last ticket that a worker took."""
    vouched_at: int = 0
    """When its worker last said that an `idempotent` tool is still at work."""
    takeovers: int = 0
    turns: int = 0
    tokens: int = 0
    cost: float = 0.0
    """`tokens` and `cost` are what counts toward its budget. With tasks, that includes earlier runs' spending."""
    usage: list[Json] = field(default_factory=list)
    dollars: float = 0.0
    """What its own and its tasks' model calls have cost."""
    unpriced: int = 0
    """How many of those calls are missing from `dollars`: no price is known, or the answer was cut off."""
    problems: dict[str, str] = field(default_factory=dict)
    """Why an answer was not taken, by interrupt."""
    first_seq: int = 0
    base_seq: int = 0
    base: Json | None = None
    """The history as it stood at `base_seq`, for clients that join late."""
    terminal: str | None = None
    request: Json | None = None
    """The request, which is stored only while the run waits in the queue."""


@dataclass(frozen=True, slots=True)
class Ticket:
    """The right to drive one run, once."""

    thread_id: str
    run: str
    epoch: int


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
    """What the inbox finds it by: see `roles.queue`."""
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


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    """Work that the configuration asks for, once for the whole cluster: a schedule, or following new rules."""

    name: str
    version: str
    """A fingerprint of that configuration. Only a process that has the same one does the work."""
    due: int | None
    progress: Json = field(default_factory=dict)


AuditAction = Literal[
    CallState,
    "decision",
    "edited",
    "steered",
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
