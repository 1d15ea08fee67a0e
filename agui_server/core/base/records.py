"""What the database holds of threads, messages and runs. Threads and users are named by their keys: see `tenants`."""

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
    last_run: str | None = None
    """The key of the last run that ended, apart from those that only carried a change to clients."""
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
    first_key: int = 0
    """The lowest key that a message which it stores can have. 0 in the queue, and in formats before 0003."""
    timeline: str = ""
    """Its latest marks: see `core.runs.timeline`. They stay text, since every commit of the run loads them."""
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


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    """Work that the configuration asks for, once for the whole cluster: a schedule, or following new rules."""

    name: str
    version: str
    """A fingerprint of that configuration. Only a process that has the same one does the work."""
    due: int | None
    progress: Json = field(default_factory=dict)
