"""The client: one method for each thing that a program does with an agent."""

from collections.abc import AsyncIterator, Callable, Collection, Mapping, Sequence
from contextlib import asynccontextmanager
from datetime import date
from functools import partial
from typing import Any, Literal, Self, Unpack
from urllib.parse import quote
from uuid import uuid4

import httpx
from ag_ui import core as agui
from pydantic import TypeAdapter

from agui_client.calls import Call, Calls
from agui_client.gated import Gate, NoResult, log_link
from agui_client.inbox import Inbox
from agui_client.runs import Prompt, RunRecord
from agui_client.shapes import (
    Agent,
    Effect,
    Feedback,
    FeedbackItem,
    Json,
    Note,
    Receipt,
    RunOptions,
    Thread,
    ThreadSummary,
    ToolResult,
    Usage,
)
from agui_client.streams import Feed, Run
from agui_client.transport import Transport, path

_MESSAGE: TypeAdapter[agui.Message] = TypeAdapter(agui.Message)
_PART: TypeAdapter[agui.ContentPart] = TypeAdapter(agui.ContentPart)


class Client:
    """A connection to one agui-server. Enter it with `async with`, or call `aclose` when done.

    `timeout` is the longest silence on a connection; a healthy stream sends something every 15 seconds. `patience`
    is how long a cut stream keeps trying to rejoin. Other options, such as `auth` and `verify`, go to httpx.
    `tenant` is for the platform's staff: the tenant that they work in.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        *,
        token: str | None = None,
        tenant: str | None = None,
        headers: Mapping[str, str] | None = None,
        timeout: float = 45,
        patience: float = 60,
        **options: Any,
    ) -> None:
        signed = {"Authorization": f"Bearer {token.strip()}"} if token else {}
        if tenant:
            signed["Agui-Tenant"] = quote(tenant)
        # Connections are not capped. Each stream holds one, so a cancel could end up waiting for the run it stops.
        options.setdefault("limits", httpx.Limits(max_connections=None, max_keepalive_connections=20))
        self._new_http = partial(
            httpx.AsyncClient, base_url=url, headers={**signed, **(headers or {})}, timeout=timeout, **options
        )
        self.http = self._new_http()
        self._transport = Transport(self.http, patience)
        self.inbox = Inbox(self)
        self.calls = Calls(self._transport)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self.http.aclose()

    async def agents(self) -> list[Agent]:
        return [Agent.model_validate(item) async for item in self.items("/agents")]

    async def tenants(self) -> AsyncIterator[str]:
        """The tenants that have a thread, by name. Only the platform's staff may ask."""
        async for item in self.items("/tenants"):
            yield item["id"]

    async def notes(self, agent: str | None = None) -> list[Note]:
        """What agents have saved about you, oldest first."""
        return [Note.model_validate(item) async for item in self.items("/me/notes", agent=agent)]

    async def delete_note(self, note_id: str) -> None:
        await self.request("DELETE", path("me", "notes", note_id))

    async def usage(
        self,
        by: Literal["tenant", "user", "agent", "day"] = "day",
        *,
        since: date | None = None,
        until: date | None = None,
    ) -> list[Usage]:
        """Runs, tokens and cost, from `since` to before `until`. A date, or a time without a zone, is in UTC."""
        items = self.items(
            "/usage", by=by, since=since and since.isoformat(), until=until and until.isoformat()
        )
        return [Usage.model_validate(item) async for item in items]

    async def erase_user(self, user_id: str, *, staff: bool = False) -> None:
        """Erase all that a user of your tenant has stored or typed. It needs an operator, and cannot be undone."""
        await self.request("DELETE", path("users", user_id), staff=staff or None)

    async def create_thread(
        self, agent: str | None = None, *, thread_id: str | None = None, title: str | None = None
    ) -> Thread:
        body = {"agent": agent, "id": thread_id, "title": title}
        return Thread.model_validate(await self.request("POST", "/threads", body))

    async def threads(
        self, search: str | None = None, *, agent: str | None = None, archived: bool = False
    ) -> AsyncIterator[ThreadSummary]:
        """Your threads, newest first."""
        async for item in self.items("/threads", q=search, agent=agent, archived=archived):
            yield ThreadSummary.model_validate(item)

    async def thread(self, thread_id: str) -> Thread:
        return Thread.model_validate(await self.request("GET", path("threads", thread_id)))

    async def change_thread(
        self,
        thread_id: str,
        *,
        title: str | None = None,
        archived: bool | None = None,
        leaf: str | None = None,
    ) -> Thread:
        body = {"title": title, "archived": archived, "leaf": leaf}
        return Thread.model_validate(await self.request("PATCH", path("threads", thread_id), body))

    async def delete_thread(self, thread_id: str) -> None:
        await self.request("DELETE", path("threads", thread_id))

    async def messages(self, thread_id: str, *, leaf: str | None = None) -> list[agui.Message]:
        """The messages of the current branch, or of the one that ends in `leaf`, oldest first."""
        items = self.items(path("threads", thread_id, "messages"), leaf=leaf)
        return [_MESSAGE.validate_python(item) async for item in items]

    async def effects(self, thread_id: str, *, after: str | None = None) -> list[Effect]:
        """The calls on the current branch that changed something or may have, oldest first.

        With `after`, a message's id, only those that editing it or regenerating its answer would leave behind.
        """
        items = self.items(path("threads", thread_id, "effects"), after=after)
        return [Effect.model_validate(item) async for item in items]

    async def runs(
        self, thread_id: str, *, run_id: str | None = None, message_id: str | None = None
    ) -> AsyncIterator[RunRecord]:
        """A thread's runs with their steps, newest first. `message_id` gives the one that stored that message."""
        async for item in self.items(path("threads", thread_id, "runs"), runId=run_id, messageId=message_id):
            yield RunRecord.model_validate(item)

    async def prompt(self, thread_id: str, prompt_id: str) -> Prompt:
        """The request that a step sent to its model. It needs an operator, and a server with `record_prompts`."""
        return Prompt.model_validate(
            await self.request("GET", path("threads", thread_id, "prompts", prompt_id))
        )

    async def withdraw_grant(self, thread_id: str, tool: str) -> None:
        """Make a tool that was allowed for this thread ask again."""
        await self.request("DELETE", path("threads", thread_id, "grants", tool))

    async def give_feedback(
        self, thread_id: str, message_id: str, rating: Literal["up", "down"], comment: str | None = None
    ) -> Feedback:
        """Rate an answer. This replaces your earlier rating of it, and its comment."""
        where = path("threads", thread_id, "messages", message_id, "feedback")
        given = await self.request("POST", where, {"rating": rating, "comment": comment})
        return Feedback.model_validate(given)

    async def withdraw_feedback(self, thread_id: str, message_id: str) -> None:
        await self.request("DELETE", path("threads", thread_id, "messages", message_id, "feedback"))

    async def own_feedback(self, thread_id: str) -> list[Feedback]:
        """Your ratings in a thread, on all its branches."""
        items = self.items("/me/feedback", threadId=thread_id)
        return [Feedback.model_validate(item) async for item in items]

    async def feedback(
        self,
        *,
        rating: Literal["up", "down"] | None = None,
        agent: str | None = None,
        thread_id: str | None = None,
    ) -> AsyncIterator[FeedbackItem]:
        """Everyone's ratings, newest first. It needs an operator."""
        async for item in self.items("/feedback", rating=rating, agent=agent, threadId=thread_id):
            yield FeedbackItem.model_validate(item)

    async def upload(self, data: bytes, filename: str) -> agui.ContentPart:
        """Store a file, and return the part that stands for it in a message or in a front-end tool's result."""
        return _PART.validate_python((await self._transport.upload(data, filename))["part"])

    async def download(self, attachment_id: str) -> bytes:
        """The bytes of a file. A part in a message or a result has the id as `metadata["attachmentId"]`."""
        return await self._transport.download(path("attachments", attachment_id))

    def send(
        self,
        thread_id: str,
        content: str | Sequence[agui.ContentPart],
        *,
        agent: str | None = None,
        replaces: str | None = None,
        **options: Unpack[RunOptions],
    ) -> Run:
        """Add a user message. The first one creates the thread."""
        run_id = options.setdefault("run_id", _new_run_id())
        body = {"content": content, "agent": agent, "replaces": replaces, "message_id": f"msg_{run_id}"}
        return Run(self._transport, thread_id, "messages", {**body, **options})

    def approve(
        self, thread_id: str, interrupt_id: str, *, edited_args: Json | None = None, remember: bool = False
    ) -> Run:
        """Approve a call. With `remember`, its tool does not ask again in this thread."""
        payload = {"approved": True, "editedArgs": edited_args, "remember": "thread" if remember else None}
        return self.resume(thread_id, {interrupt_id: {k: v for k, v in payload.items() if v is not None}})

    def decline(self, thread_id: str, interrupt_id: str, reason: str | None = None) -> Run:
        """Decline a call. The model is told `reason`."""
        return self.resume(thread_id, {interrupt_id: {"approved": False, "reason": reason}})

    def answer(self, thread_id: str, interrupt_id: str, text: str) -> Run:
        """Answer a question."""
        return self.resume(thread_id, {interrupt_id: {"answer": text}})

    def resume(
        self,
        thread_id: str,
        answers: Mapping[str, Json] | None = None,
        *,
        tool_results: Sequence[ToolResult] = (),
        **options: Unpack[RunOptions],
    ) -> Run:
        """Give several answers at once, each under its interrupt's id, or the results of front-end tools."""
        entries = [
            {"interruptId": name, "status": "resolved", "payload": payload}
            for name, payload in (answers or {}).items()
        ]
        body = {"run_id": _new_run_id(), "resume": entries, "tool_results": tool_results, **options}
        return Run(self._transport, thread_id, "resume", body)

    def retry(self, thread_id: str, **options: Unpack[RunOptions]) -> Run:
        """Go on from where a failed or stopped run ended. Results, answers and declines stay."""
        return Run(self._transport, thread_id, "retry", {"run_id": _new_run_id(), **options})

    async def cancel(self, thread_id: str) -> bool:
        """Stop the live run and abandon open interrupts. False if there was nothing to stop."""
        return bool((await self.request("POST", path("threads", thread_id, "cancel")))["stopped"])

    def follow(self, thread_id: str, *, after: int | None = None) -> Feed:
        """Follow every run of a thread. The feed begins past the event `after`, or else with snapshots."""
        return Feed(self._transport, thread_id, after)

    async def post_external(
        self,
        thread_id: str,
        message_type: str,
        text: str,
        *,
        body: Any = None,
        wake: bool = True,
        idempotency_key: str | None = None,
    ) -> Receipt:
        """Add a message from another system. With `wake`, the agent answers it."""
        message = {"messageType": message_type, "textContent": text, "body": body, "wake": wake}
        headers = {"Idempotency-Key": idempotency_key} if idempotency_key else None
        where = path("threads", thread_id, "external")
        return Receipt.model_validate(await self._transport.request("POST", where, message, {}, headers))

    def gated(
        self,
        agent: str,
        *,
        name: str | None = None,
        reason: str | Callable[[Json], str] | None = None,
        key: Callable[[Json], object] | None = None,
        skip: Collection[str] = (),
        wait: float | None = None,
        timeout: float | None = None,
        otherwise: Callable[[NoResult], Any] | None = None,
        on_ask: Callable[[Call], object] = log_link,
    ) -> Gate:
        """A decorator: the function waits for a person's approval, and then runs once, with the approved arguments.

        Its name, or `name`, must be in the agent's `caller_tools`. `reason` and `key` may be functions of the dict of
        its arguments, and equal keys give the first call's result. `skip` names arguments that nobody is shown.
        It waits for up to `wait` seconds, and may then run for `timeout`. Where it has no result, it returns what
        `otherwise` makes of the `NoResult`, or else raises that. `on_ask` gets each call that waits for a person.
        """
        if not isinstance(agent, str):
            raise TypeError('Name the agent that gates this function: @client.gated("ops").')
        return Gate(
            connect=self._own_connection,
            agent=agent,
            name=name,
            reason=reason,
            key=key,
            skip=[skip] if isinstance(skip, str) else skip,
            wait=wait,
            timeout=timeout,
            otherwise=otherwise,
            on_ask=on_ask,
        )

    @asynccontextmanager
    async def _own_connection(self) -> AsyncIterator[Calls]:
        """A connection belongs to one event loop, and a framework may call its tools from any."""
        if "transport" in self._new_http.keywords:
            yield self.calls
            return
        async with self._new_http(headers=self.http.headers, auth=self.http.auth) as http:
            yield Calls(Transport(http, self._transport.patience))

    async def request(self, method: str, route: str, body: Json | None = None, **params: Any) -> Any:
        """Call any JSON route. Fields and parameters that are None are left out."""
        return await self._transport.request(method, route, body, params)

    async def items(self, route: str, **params: Any) -> AsyncIterator[Json]:
        """Every item of any list, page by page."""
        while True:
            page = await self.request("GET", route, **params)
            for item in page["items"]:
                yield item
            if "nextCursor" not in page:
                return
            params["cursor"] = page["nextCursor"]


def _new_run_id() -> str:
    return f"run_{uuid4().hex}"
