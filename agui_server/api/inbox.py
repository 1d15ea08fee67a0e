"""Routes that list, read and answer interrupts across threads."""

from pydantic import ConfigDict, Field

from agui_server.api import cursors
from agui_server.api.responses import Page
from agui_server.api.routing import Params, Routes
from agui_server.core.base.ids import is_direct_id, iso
from agui_server.core.base.links import interrupt_url
from agui_server.core.base.records import InterruptStatus
from agui_server.core.base.text import Json
from agui_server.core.base.user import User
from agui_server.core.base.wire import BareId, Wire
from agui_server.core.calls.approval import why_not
from agui_server.core.calls.interrupts import to_agui
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.calls import edits
from agui_server.runtime.runs import inbox

route = Routes()


class InterruptContext(Wire):
    reason: str | None = None
    """For a direct call, why its caller wants it."""
    request: str | None = None
    """The user's last message before the call."""
    goal: str | None = None
    """For a specialist's call, what its task was last told to do."""
    explanation: str | None = None
    """What the agent said with the call."""
    held: list[str]
    """Messages that the user has sent since the call, which the model reads after the decision."""


class InboxItem(Wire):
    """An AG-UI interrupt, with its status, its thread, and whether the caller may answer it."""

    id: str
    reason: str
    message: str
    tool_call_id: str
    response_schema: Json
    metadata: Json
    status: InterruptStatus
    superseded_by: str | None = None
    """The interrupt that asks about the edited arguments, if this one is `superseded`."""
    thread_id: BareId
    thread_title: str
    url: str | None = None
    """Its page in the console, if the server has a `public_url`."""
    agent: str
    owner: BareId
    created_at: str
    can_answer: bool
    why_not: str | None = None
    context: InterruptContext


class BareAnswer(Wire):
    """What the interrupt's `responseSchema` describes, such as `{"approved": true}`."""

    model_config = ConfigDict(extra="allow")


class Edit(Wire):
    args: Json


class Preview(Wire):
    """How an approver would be shown a call with these arguments."""

    message: str
    """The reason and every warning, as one text. The other fields are those of an interrupt's `metadata`."""
    reason: str | None = None
    fields: list[Json] | None = None
    changes: list[Json] | None = None
    details: Json | None = None
    repeats: list[Json] | None = None
    restored_at: str | None = None


class InboxParams(Params):
    agent: str | None = None
    tool: str | None = None
    thread_id: str | None = None
    """List only the interrupts of this thread and its tasks."""
    all: bool = False
    """Also list interrupts that the caller can see but not answer, or has approved already."""
    limit: int = Field(50, ge=1, le=500)
    cursor: str | None = None


@route("GET", "/interrupts")
async def list_interrupts(rt: Runtime, user: User, query: InboxParams) -> Page[InboxItem]:
    """List the open interrupts that wait for the caller, oldest first."""
    equal = query.model_dump(include={"agent", "tool"}, exclude_none=True)
    after = cursors.decode(query.cursor)
    found = await inbox.page(
        rt, user, equal, thread_id=query.thread_id, everything=query.all, after=after, limit=query.limit + 1
    )
    shown = found[: query.limit]
    last = shown[-1].interrupt if len(found) > query.limit else None
    following = cursors.encode(last.created_at, last.id) if last else None
    return Page(items=[_view(rt, item, user) for item in shown], next_cursor=following)


@route("GET", "/interrupts/{interrupt_id}")
async def get_interrupt(rt: Runtime, user: User, interrupt_id: str) -> InboxItem:
    """Read an interrupt, open or settled."""
    return _view(rt, await inbox.get(rt, user, interrupt_id), user)


@route("POST", "/interrupts/{interrupt_id}")
async def answer_interrupt(rt: Runtime, user: User, interrupt_id: str, body: BareAnswer) -> InboxItem:
    """Answer an interrupt. Its run goes on in the background."""
    return _view(rt, await inbox.answer(rt, user, interrupt_id, body.model_extra or {}), user)


@route("POST", "/interrupts/{interrupt_id}/preview")
async def preview_edit(rt: Runtime, user: User, interrupt_id: str, body: Edit) -> Preview:
    """Show what an edit of the arguments would look like. It changes nothing."""
    return Preview.model_validate(await edits.preview(rt, user, interrupt_id, body.args))


def _view(rt: Runtime, item: inbox.Item, user: User) -> InboxItem:
    asked = item.interrupt
    refusal = why_not(user, asked.requirement, owner=asked.owner, requester=asked.requester)
    if asked.status != "open":
        refusal = f"This was already {asked.status}."
    return InboxItem(
        **{name: value for name, value in to_agui(asked) if name in InboxItem.model_fields},
        status=asked.status,
        superseded_by=asked.superseded_by,
        thread_id=asked.thread_id,
        thread_title=item.title,
        url=rt.public_url and interrupt_url(rt.public_url, asked.id),
        agent=asked.agent,
        owner=asked.owner,
        created_at=iso(asked.created_at),
        can_answer=refusal is None,
        why_not=refusal,
        context=InterruptContext(
            request=item.request or None,
            goal=item.goal or None,
            explanation=None if is_direct_id(asked.call_id) else item.explanation or None,
            reason=(item.explanation or None) if is_direct_id(asked.call_id) else None,
            held=item.held,
        ),
    )
