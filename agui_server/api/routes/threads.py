"""Threads, their messages and their branches."""

from typing import Annotated, Any, Literal

from ag_ui import core as agui
from pydantic import Field

from agui_server.api import cursors
from agui_server.api.inputs import ThreadId
from agui_server.api.responses import Page, paged
from agui_server.api.routing import Params, Routes
from agui_server.core.base.call_records import CallState
from agui_server.core.base.ids import iso
from agui_server.core.base.records import ThreadStatus
from agui_server.core.base.text import Json, text_of
from agui_server.core.base.usage import cost_fields
from agui_server.core.base.user import User
from agui_server.core.base.wire import BareId, Wire
from agui_server.core.calls.fates import Fate
from agui_server.core.calls.interrupts import to_agui
from agui_server.core.runs.run_views import RunOutline
from agui_server.core.runs.timeline import outline
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.runs import threads

route = Routes()

Title = Annotated[str, Field(max_length=500)]
Key = Annotated[str, Field(pattern=r"^[0-9]{1,18}$", coerce_numbers_to_str=True)]


class ThreadSummary(Wire):
    id: BareId
    agent: str
    owner: BareId
    title: str
    status: ThreadStatus
    archived: bool
    objective: bool
    """`POST /tasks` made it."""
    leaf: str
    """Names the current branch."""
    usage: list[agui.TokenUsage]
    cost: float | None = None
    """US dollars, with its tasks. Absent if no model call had a known price."""
    unpriced_calls: int | None = None
    """How many model calls are missing from `cost`."""
    last_run: RunOutline | None = None
    """The live run, or else the last that ended. One that only carried a change to clients does not count."""
    created_at: str
    updated_at: str


class ThreadView(ThreadSummary):
    root: BareId | None = None
    """If it is a task's, the thread at the top of its tree."""
    state: Any
    state_version: int
    """Send this back with a changed `state`, and only what you changed is taken."""
    interrupts: list[agui.Interrupt]
    grants: list[str]
    """The tools that a person has allowed for this thread, or for one of its tasks."""
    result: Any = None
    """The validated answer in which the current branch ends, if the agent has an `output_schema`."""


class NewThread(Wire):
    agent: str | None = None
    id: ThreadId | None = None
    title: Title = ""


class ThreadChange(Wire):
    title: Title | None = None
    archived: bool | None = None
    leaf: Key | None = None
    """Switch to this branch."""


class StateChange(Wire):
    state: Json
    state_version: int = Field(ge=0, lt=2**62)
    """The version that you changed to make `state`. Changes that others have made since then are kept."""


class ThreadParams(Params):
    q: str = Field("", max_length=200)
    """Words that the title or the messages must hold."""
    agent: str | None = None
    archived: bool | Literal["any"] = False
    limit: int = Field(50, ge=1, le=500)
    cursor: str | None = None


class BranchParams(Params):
    limit: int = Field(1000, ge=1, le=10_000)
    cursor: Key = "0"


class HistoryParams(BranchParams):
    leaf: Key | None = None


class Branch(Wire):
    leaf: str
    current: bool
    preview: str
    updated_at: str | None


class Fork(Wire):
    message_id: str
    index: int
    leaves: list[str]
    after: bool | None = None
    """True if the current branch ends with this message, and the others go on after it."""


class Branches(Page[Branch]):
    forks: list[Fork]


class EffectParams(Params):
    after: str | None = None
    """A message's id. Only the effects that editing it, or regenerating its answer, would leave behind."""


class EffectView(Wire):
    """A call that has changed something, or may have."""

    call_id: str
    tool: str
    args: Json
    """Long values are shortened."""
    fields: list[Json]
    fate: Fate
    status: CallState
    """`unknown` if it may or may not have taken effect."""


def summary(detail: threads.Detail) -> ThreadSummary:
    thread = detail.thread
    return ThreadSummary(
        id=thread.id,
        agent=thread.agent,
        owner=thread.owner,
        title=thread.title,
        status=thread.status,
        archived=thread.archived,
        objective=thread.objective,
        leaf=str(thread.leaf),
        usage=[agui.TokenUsage.model_validate(entry) for entry in thread.usage],
        **cost_fields(thread.dollars, thread.unpriced),
        last_run=outline(detail.last_run)[0] if detail.last_run else None,
        created_at=iso(thread.created_at),
        updated_at=iso(thread.updated_at),
    )


def view(detail: threads.Detail) -> ThreadView:
    asked = [to_agui(interrupt) for interrupt in detail.interrupts]
    return ThreadView(
        **dict(summary(detail)),
        root=detail.thread.root,
        state=detail.state.value(),
        state_version=detail.state.version,
        interrupts=asked,
        grants=list(detail.grants),
        result=detail.result,
    )


@route("POST", "/threads", status=201)
async def create_thread(rt: Runtime, user: User, body: NewThread) -> ThreadView:
    """Create a thread."""
    return view(await threads.create(rt, user, body.agent, body.id, body.title))


@route("GET", "/threads")
async def list_threads(rt: Runtime, user: User, query: ThreadParams) -> Page[ThreadSummary]:
    """List and search threads, newest first."""
    found = await threads.page(
        rt,
        user,
        agent=query.agent,
        archived=None if query.archived == "any" else query.archived,
        search=query.q,
        before=cursors.decode(query.cursor),
        limit=query.limit + 1,
    )
    shown, following = paged(
        found, query.limit, lambda last: cursors.encode(last.thread.updated_at, last.thread.id)
    )
    return Page(items=[summary(each) for each in shown], next_cursor=following)


@route("GET", "/threads/{thread_id}")
async def get_thread(rt: Runtime, user: User, thread_id: str) -> ThreadView:
    """Read a thread, with its state and open interrupts."""
    return view(await threads.get(rt, user, thread_id))


@route("PATCH", "/threads/{thread_id}")
async def change_thread(rt: Runtime, user: User, thread_id: str, body: ThreadChange) -> ThreadView:
    """Rename or archive a thread, or switch its branch."""
    leaf = None if body.leaf is None else int(body.leaf)
    return view(
        await threads.change(rt, user, thread_id, title=body.title, archived=body.archived, leaf=leaf)
    )


@route("PUT", "/threads/{thread_id}/state")
async def save_state(rt: Runtime, user: User, thread_id: str, body: StateChange) -> ThreadView:
    """Save a change to a thread's state, without asking its agent."""
    return view(await threads.save_state(rt, user, thread_id, body.state, body.state_version))


@route("DELETE", "/threads/{thread_id}", status=204)
async def delete_thread(rt: Runtime, user: User, thread_id: str) -> None:
    """Stop a thread and delete it."""
    await threads.delete(rt, user, thread_id)


@route("GET", "/threads/{thread_id}/messages")
async def list_messages(rt: Runtime, user: User, thread_id: str, query: HistoryParams) -> Page[Json]:
    """Read a branch's AG-UI messages, oldest first."""
    leaf = None if query.leaf is None else int(query.leaf)
    items, last = await threads.history(
        rt, user, thread_id, leaf=leaf, after=int(query.cursor), limit=query.limit
    )
    return Page(items=items, next_cursor=None if last is None else str(last))


@route("GET", "/threads/{thread_id}/branches")
async def list_branches(rt: Runtime, user: User, thread_id: str, query: BranchParams) -> Branches:
    """List a thread's branches."""
    found = await threads.branches(rt, user, thread_id, after=int(query.cursor), limit=query.limit)
    items = [
        Branch(
            leaf=str(leaf),
            current=leaf == found.current,
            preview=text_of(end.data.get("content"))[:120] if end else "",
            updated_at=iso(end.created_at) if end else None,
        )
        for leaf, end in found.ends.items()
    ]
    forks = [
        Fork(
            message_id=fork.taken.id,
            index=fork.options.index(fork.taken),
            leaves=[str(found.tree.newest_leaf[option.key]) for option in fork.options],
        )
        for fork in found.forks
    ]
    if later := found.tree.replaced_by_nothing(found.current):
        leaves = [*(str(found.tree.newest_leaf[link.key]) for link in later), str(found.current)]
        forks.append(
            Fork(message_id=found.tree.links[found.current].id, index=len(later), leaves=leaves, after=True)
        )
    return Branches(items=items, forks=forks, next_cursor=items[-1].leaf if found.more else None)


@route("GET", "/threads/{thread_id}/effects")
async def list_effects(rt: Runtime, user: User, thread_id: str, query: EffectParams) -> Page[EffectView]:
    """List the calls on the current branch that changed something or may have, oldest first."""
    found = await threads.effects(rt, user, thread_id, query.after)
    return Page(items=[EffectView.model_validate(each) for each in found])


@route("DELETE", "/threads/{thread_id}/grants/{tool}", status=204)
async def withdraw_grant(rt: Runtime, user: User, thread_id: str, tool: str) -> None:
    """Withdraw "allow for this thread", so that the tool asks again."""
    await threads.withdraw_grant(rt, user, thread_id, tool)
