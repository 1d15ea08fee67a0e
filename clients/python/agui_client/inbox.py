"""The approval inbox. An answer given here returns at once, and its run goes on in the background."""

from collections.abc import AsyncIterator
from datetime import datetime
from typing import Any, Literal, Protocol

from agui_client.shapes import Json, Preview, Shape
from agui_client.transport import path


class Requests(Protocol):
    """The part of `Client` that the inbox uses."""

    async def request(self, method: str, route: str, body: Json | None = None, **params: Any) -> Any: ...

    def items(self, route: str, **params: Any) -> AsyncIterator[Json]: ...


class InboxContext(Shape):
    reason: str | None = None
    request: str | None = None
    goal: str | None = None
    explanation: str | None = None
    held: list[str]


class Decision(Shape):
    decision: str
    user: str | None = None
    at: datetime
    text: str | None = None
    edited_args: Json | None = None


class ExchangeLine(Shape):
    speaker: Literal["user", "agent", "external", "tool"]
    text: str
    at: datetime
    files: list[Json] | None = None
    held: bool = False


class InboxItem(Shape):
    id: str
    message: str
    metadata: Json
    status: Literal["open", "approved", "declined", "answered", "cancelled", "expired", "superseded"]
    fate: str
    decisions: list[Decision]
    superseded_by: str | None = None
    thread_id: str
    thread_title: str
    url: str | None = None
    agent: str
    owner: str
    created_at: datetime
    can_answer: bool
    why_not: str | None = None
    context: InboxContext


class Inbox:
    def __init__(self, client: Requests) -> None:
        self._client = client

    async def items(
        self,
        *,
        agent: str | None = None,
        tool: str | None = None,
        search: str | None = None,
        everything: bool = False,
    ) -> AsyncIterator[InboxItem]:
        """What waits for you, oldest first. `everything` adds what you can see but not answer."""
        async for item in self._client.items("/interrupts", agent=agent, tool=tool, q=search, all=everything):
            yield InboxItem.model_validate(item)

    async def get(self, interrupt_id: str) -> InboxItem:
        return InboxItem.model_validate(await self._client.request("GET", path("interrupts", interrupt_id)))

    async def decided(self, *, search: str | None = None) -> AsyncIterator[InboxItem]:
        """What you have answered, newest first. Each item's `fate` says what came of it."""
        async for item in self._client.items("/interrupts", decided=True, q=search):
            yield InboxItem.model_validate(item)

    async def exchange(self, interrupt_id: str) -> list[ExchangeLine]:
        """The end of the conversation that led to an interrupt, oldest first."""
        found = await self._client.request("GET", path("interrupts", interrupt_id, "exchange"))
        return [ExchangeLine.model_validate(line) for line in found["items"]]

    async def preview(self, interrupt_id: str, args: Json) -> Preview:
        """How the call would be shown with these arguments. It changes nothing."""
        where = path("interrupts", interrupt_id, "preview")
        return Preview.model_validate(await self._client.request("POST", where, {"args": args}))

    async def approve(
        self, interrupt_id: str, *, edited_args: Json | None = None, reason: str | None = None
    ) -> InboxItem:
        """Approve a call. The item's status is still `open` if its quorum needs more people.

        It is `superseded` if the call must be approved anew, after an edit or a restore. See `superseded_by`.
        """
        return await self._post(interrupt_id, {"approved": True, "editedArgs": edited_args, "reason": reason})

    async def decline(self, interrupt_id: str, reason: str | None = None) -> InboxItem:
        return await self._post(interrupt_id, {"approved": False, "reason": reason})

    async def answer(self, interrupt_id: str, text: str) -> InboxItem:
        """Answer a question."""
        return await self._post(interrupt_id, {"answer": text})

    async def _post(self, interrupt_id: str, payload: Json) -> InboxItem:
        return InboxItem.model_validate(
            await self._client.request("POST", path("interrupts", interrupt_id), payload)
        )
