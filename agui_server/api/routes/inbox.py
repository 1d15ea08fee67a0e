"""Routes that list, read and answer interrupts across threads."""

from typing import Literal

from pydantic import ConfigDict, Field
from starlette.responses import Response

from agui_server.api import cursors
from agui_server.api.responses import Page, paged
from agui_server.api.routes.attachments import as_download
from agui_server.api.routing import Params, Routes
from agui_server.core.base.call_records import AuditEntry, Interrupt, InterruptStatus
from agui_server.core.base.ids import is_direct_id, iso
from agui_server.core.base.links import interrupt_url
from agui_server.core.base.text import Json
from agui_server.core.base.user import User
from agui_server.core.base.wire import BareId, Wire
from agui_server.core.calls.approval import why_not
from agui_server.core.calls.fates import Fate, fate_of
from agui_server.core.calls.fields import changes_of, fields_of
from agui_server.core.calls.interrupts import to_agui
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.calls import edits
from agui_server.runtime.runs import exchange, inbox
from agui_server.store.interrupts import BATCH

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


class Decision(Wire):
    """One person's answer, or the server's ending of an interrupt."""

    decision: Literal["voted", InterruptStatus]
    """`voted` is an approval that left the quorum short."""
    user: BareId | None = None
    at: str
    text: str | None = None
    """Their reason, or their answer to a question."""
    edited_args: Json | None = None
    fields: list[Json] | None = None
    changes: list[Json] | None = None
    """After an edit, the new arguments and what changed, in the form that an interrupt's `metadata` has."""


class InboxItem(Wire):
    """An AG-UI interrupt, with its status, its thread, and whether the caller may answer it."""

    id: str
    reason: str
    message: str
    tool_call_id: str
    response_schema: Json
    metadata: Json
    status: InterruptStatus
    fate: Fate
    """What has become of its call so far."""
    decisions: list[Decision]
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


class Line(Wire):
    """One thing that was said before a call."""

    speaker: exchange.Speaker
    text: str
    """For the speaker `tool`, only the name of a tool that was called."""
    at: str
    files: list[Json] | None = None
    """The message's attachments, as content parts."""
    held: bool | None = None
    """It was sent after the call, and the agent has not read it yet."""


class Exchange(Wire):
    items: list[Line]
    partial: bool
    """Earlier lines were left out."""


class Outline(Wire):
    """A whole listing in brief, which is cheap enough to poll."""

    ids: list[str]
    more: bool
    """The listing is longer than `limit`."""
    agents: list[str]
    tools: list[str]
    """The agents and the tools that occur in it."""


class InboxFilter(Params):
    agent: str | None = None
    tool: str | None = None
    thread_id: str | None = None
    """List only the interrupts of this thread and its tasks."""
    q: str = Field("", max_length=200)
    """Words that must all occur, in any case: in the arguments, the reason, a name or the thread's title."""
    all: bool = False
    """Also list interrupts that the caller can see but not answer, or has approved already."""
    decided: bool = False
    """List the interrupts that the caller has answered instead, newest first."""

    def selection(self) -> inbox.Selection:
        return inbox.Selection(
            equal=self.model_dump(include={"agent", "tool"}, exclude_none=True),
            thread_id=self.thread_id,
            query=self.q.strip(),
            everything=self.all,
            decided=self.decided,
        )


class InboxParams(InboxFilter):
    ids: str | None = Field(None, pattern=f"^[^,]+(,[^,]+){{0,{BATCH - 1}}}$")
    """Up to 50 ids, with commas between them. Gives those interrupts, open or settled, whatever the filters."""
    limit: int = Field(50, ge=1, le=500)
    cursor: str | None = None


class OutlineParams(InboxFilter):
    limit: int = Field(2000, ge=1, le=5000)


@route("GET", "/interrupts")
async def list_interrupts(rt: Runtime, user: User, query: InboxParams) -> Page[InboxItem]:
    """List the open interrupts that wait for the caller, oldest first."""
    if query.ids:
        return Page(
            items=[_view(rt, item, user) for item in await inbox.several(rt, user, query.ids.split(","))]
        )
    found = await inbox.page(
        rt, user, query.selection(), after=cursors.decode(query.cursor), limit=query.limit + 1
    )
    shown, following = paged(found, query.limit, lambda last: cursors.encode(*last[0]))
    return Page(items=[_view(rt, item, user) for _, item in shown], next_cursor=following)


@route("GET", "/inbox")
async def outline_inbox(rt: Runtime, user: User, query: OutlineParams) -> Outline:
    """List only the ids of the interrupts that wait for the caller."""
    found = await inbox.outline(rt, user, query.selection(), query.limit + 1)
    return Outline(
        ids=[each.id for each in found[: query.limit]],
        more=len(found) > query.limit,
        agents=sorted({each.agent for each in found}),
        tools=sorted({each.tool for each in found}),
    )


@route("GET", "/interrupts/{interrupt_id}")
async def get_interrupt(rt: Runtime, user: User, interrupt_id: str) -> InboxItem:
    """Read an interrupt, open or settled."""
    return _view(rt, await inbox.get(rt, user, interrupt_id), user)


@route("GET", "/interrupts/{interrupt_id}/exchange")
async def get_exchange(rt: Runtime, user: User, interrupt_id: str) -> Exchange:
    """Read the end of the conversation that led to an interrupt. It holds no tool's result."""
    lines, partial = await exchange.get(rt, user, interrupt_id)
    items = [
        Line(
            speaker=each.speaker,
            text=each.text,
            at=iso(each.at),
            files=list(each.files) or None,
            held=each.held or None,
        )
        for each in lines
    ]
    return Exchange(items=items, partial=partial)


@route("GET", "/interrupts/{interrupt_id}/attachments/{attachment_id}", produces="*/*")
async def download_from_exchange(rt: Runtime, user: User, interrupt_id: str, attachment_id: str) -> Response:
    """Download a file of that exchange."""
    return as_download(*await exchange.download(rt, user, interrupt_id, attachment_id))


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
        fate=fate_of(item.call.state, item.call.effect),
        decisions=[_decision(entry, asked) for entry in item.decisions],
        superseded_by=asked.superseded_by,
        thread_id=asked.thread_id,
        thread_title=item.title,
        url=rt.public_url and interrupt_url(rt.public_url, asked.tenant, asked.id),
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


def _decision(entry: AuditEntry, asked: Interrupt) -> Decision:
    detail = entry.detail or {}
    answer = detail.get("answer") or {}
    edited, style = answer.get("editedArgs"), (asked.parameters, asked.requirement.files)
    return Decision(
        decision=detail["decision"],
        user=entry.user,
        at=iso(entry.at),
        text=answer.get("reason") or answer.get("answer"),
        edited_args=edited,
        fields=None if edited is None else fields_of(edited, *style),
        changes=None if edited is None else changes_of(asked.args, edited, *style),
    )
