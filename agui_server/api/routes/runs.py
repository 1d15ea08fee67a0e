"""Runs for clients that keep no history: send one message, answer, cancel, and follow."""

from dataclasses import replace
from typing import Annotated, Any, Self

from ag_ui import core as agui
from pydantic import BeforeValidator, ConfigDict, Field, model_validator
from starlette.requests import Request
from starlette.responses import Response

from agui_server.api import sse
from agui_server.api.gateway import Gateway
from agui_server.api.inputs import Id, Items, answers_of, check_thread_id, setup_of, with_media_type
from agui_server.api.links import Linker, LinkParams
from agui_server.api.responses import Accepted, json_response
from agui_server.api.routing import Params, Routes
from agui_server.core.base.errors import BadRequest
from agui_server.core.base.ids import new_id
from agui_server.core.base.request import Answer, RunRequest
from agui_server.core.base.text import Json, digest
from agui_server.core.base.user import User
from agui_server.core.base.wire import Wire
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.runs import admit, follow, stop

route = Routes()


class RunBody(Wire):
    run_id: Id = Field(default_factory=lambda: new_id("run"))
    """The run's id. Choose one yourself, and sending the request again starts no second run."""
    state: Any = None
    state_version: int | None = Field(None, ge=0, lt=2**62)
    """The version that you changed to make `state`. Changes that others have made since then are kept."""
    tools: Items[agui.Tool] | None = None
    context: Items[agui.Context] | None = None
    forwarded_props: Json | None = None

    def _request(
        self,
        thread_id: str,
        messages: list[Json],
        *,
        answers: tuple[Answer, ...] = (),
        agent: str | None = None,
        replaces: str | None = None,
    ) -> RunRequest:
        return RunRequest(
            thread_id=check_thread_id(thread_id),
            run_id=self.run_id,
            via="direct",
            agent=agent,
            messages=messages,
            answers=answers,
            replaces=replaces,
            state=self.state,
            state_version=self.state_version,
            setup=setup_of(self.tools, self.context, self.forwarded_props),
        )


Content = str | Items[Annotated[agui.ContentPart, BeforeValidator(with_media_type)]]


class NewMessage(RunBody):
    content: Content
    agent: str | None = None
    replaces: Id | None = None
    """The id of a user message to edit. This message takes its place, on a new branch."""
    message_id: Id | None = None

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.content.strip() if isinstance(self.content, str) else self.content):
            raise ValueError("content is empty")
        return self

    def request(self, thread_id: str) -> RunRequest:
        message = agui.UserMessage(id=self.message_id or f"msg_{digest(self.run_id)}", content=self.content)
        return self._request(
            thread_id, [message.model_dump(by_alias=True)], agent=self.agent, replaces=self.replaces
        )


class Retry(RunBody):
    def request(self, thread_id: str) -> RunRequest:
        return replace(self._request(thread_id, []), retry=True)


class FrontEndResult(Wire):
    tool_call_id: Id
    content: Content
    """Text, or parts as in a user message."""
    error: str | None = None


class Resume(RunBody):
    """Give `interruptId` and the answer's fields, or a `resume` list, or front-end `toolResults`."""

    model_config = ConfigDict(extra="allow")

    interrupt_id: Id | None = None
    resume: Items[agui.ResumeEntry] = Field([], max_length=1000)
    tool_results: Items[FrontEndResult] = Field([], max_length=1000)

    @model_validator(mode="after")
    def _names_its_interrupt(self) -> Self:
        if self.interrupt_id is None and (self.model_extra or not (self.resume or self.tool_results)):
            raise ValueError(
                "name the `interruptId` that this answers, so that a retry cannot approve a later call"
            )
        return self

    def request(self, thread_id: str) -> RunRequest:
        bare = [Answer(self.interrupt_id, payload=self.model_extra)] if self.interrupt_id else []
        results = [
            {"id": f"msg_{digest(result.tool_call_id)}", "role": "tool", **result.data()}
            for result in self.tool_results
        ]
        return self._request(thread_id, results, answers=(*bare, *answers_of(self.resume)))


class StreamParams(Params):
    stream: bool = True
    """With `false`, the response is a 202 with the run's ids instead of a stream."""


class FeedParams(LinkParams):
    after: int | None = Field(None, ge=0)
    """Send only the events after this id. The Last-Event-ID header does the same."""


class Stopped(Wire):
    stopped: bool


@route("POST", "/threads/{thread_id}/messages", streams=True)
async def send_message(
    gateway: Gateway, user: User, thread_id: str, body: NewMessage, query: StreamParams
) -> Response:
    """Add a user message and stream the run."""
    return await _run(gateway, user, body.request(thread_id), query)


@route("POST", "/threads/{thread_id}/resume", streams=True)
async def resume(gateway: Gateway, user: User, thread_id: str, body: Resume, query: StreamParams) -> Response:
    """Answer interrupts or front-end calls, and stream the run."""
    return await _run(gateway, user, body.request(thread_id), query)


@route("POST", "/threads/{thread_id}/retry", streams=True)
async def retry(gateway: Gateway, user: User, thread_id: str, body: Retry, query: StreamParams) -> Response:
    """Go on from where a failed or stopped run ended, and stream the run."""
    return await _run(gateway, user, body.request(thread_id), query)


@route("POST", "/threads/{thread_id}/cancel")
async def cancel(rt: Runtime, user: User, thread_id: str) -> Stopped:
    """Stop the live run and abandon open interrupts."""
    return Stopped(stopped=await stop.cancel(rt, user, thread_id))


@route("GET", "/threads/{thread_id}/events", streams=True)
async def follow_thread(
    gateway: Gateway, user: User, thread_id: str, query: FeedParams, request: Request
) -> Response:
    """Follow every run of a thread."""
    # The header overrides `after`, because a browser's EventSource reconnects with its original URL.
    last = request.headers.get("last-event-id")
    if last and not (last.isdecimal() and len(last) < 19):
        raise BadRequest("Last-Event-ID must be the number in an event's `id` line.")
    frames = await follow.feed(gateway.rt, user, thread_id, int(last) if last else query.after)
    rewrite = Linker(gateway.rt, user, request).frames if query.links else None
    return sse.Stream(gateway, frames, endless=True, rewrite=rewrite)


async def _run(gateway: Gateway, user: User, request: RunRequest, query: StreamParams) -> Response:
    admitted = await admit.submit(gateway.rt, user, request)
    if query.stream:
        return sse.run_stream(gateway, admitted)
    return json_response(Accepted(thread_id=request.thread_id, run_id=request.run_id).data(), 202)
