"""Routes for direct calls, by which any program puts one action through the gate."""

import re
from contextlib import suppress
from typing import Any, Self

from pydantic import Field, model_validator
from starlette.requests import Request

from agui_server.api.capacity import stop_counting
from agui_server.api.gateway import Gateway
from agui_server.api.links import base_url
from agui_server.api.routing import Params, Routes
from agui_server.core.base.call_records import CallState
from agui_server.core.base.errors import BadRequest
from agui_server.core.base.ids import iso, new_id
from agui_server.core.base.links import interrupt_url
from agui_server.core.base.text import Json, digest, dump_json, parse_json, sentences, shorten, text_of
from agui_server.core.base.user import User
from agui_server.core.base.wire import Wire
from agui_server.core.calls.direct import Proposal
from agui_server.core.calls.results import MAY_HAVE_RUN, Result
from agui_server.core.calls.tool import DEFAULT_TIMEOUT
from agui_server.core.content.attachments import file_parts
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.calls.execute import RESULT_LENGTH
from agui_server.runtime.runs import direct
from agui_server.runtime.runs.direct import Direct

route = Routes()

BRIEF_SECONDS = 3
"""How long a request waits unasked. It is below the 5 seconds after which some clients give up."""
LONGEST_WAIT = 300
REASON_LENGTH = 4_000


class NewCall(Wire):
    tool: str = Field(pattern=r"^[A-Za-z0-9_.-]{1,128}$")
    args: Json = Field(default_factory=dict)
    reason: str = Field("", max_length=REASON_LENGTH)
    """Why the caller wants it. Approvers are shown this."""
    join: bool = False
    """For a caller's tool: if an equal call of yours is still open, give that one and propose nothing."""


class Claim(Wire):
    seconds: float = Field(DEFAULT_TIMEOUT, gt=0, le=7 * 86_400)
    """The time to report in. After it the call is `unknown`."""


class Report(Wire):
    """Without an `error`, the call has succeeded."""

    result: Any = None
    error: str | None = Field(None, min_length=1)
    uncertain: bool = True
    """Whether the call may have taken effect in spite of its error."""

    @model_validator(mode="after")
    def _has_one_outcome(self) -> Self:
        if self.result is not None and self.error is not None:
            raise ValueError("give `result` or `error`, not both")
        return self

    def as_result(self) -> Result:
        if self.error is not None:
            text = sentences(f"Error: {shorten(self.error, REASON_LENGTH)}", MAY_HAVE_RUN * self.uncertain)
            return Result("failed", text, effect="maybe" if self.uncertain else "none")
        is_text = isinstance(self.result, str)
        text = shorten(self.result if is_text else dump_json(self.result), RESULT_LENGTH)
        return Result("succeeded", text, effect="done", is_json=not is_text)


class CallView(Wire):
    id: str
    agent: str
    tool: str
    args: Json
    """The arguments that run, with any edit."""
    status: CallState
    reason: str | None = None
    """The caller's reason."""
    result: Any = None
    """What the tool returned, if the call succeeded."""
    files: list[Json] | None = None
    """The files that the tool returned, as AG-UI's content parts."""
    error: str | None = None
    """Why the call ended in any other way."""
    uncertain: bool
    """It may or may not have taken effect."""
    edited: bool
    interrupt_id: str | None = None
    """The approval that it waits for."""
    url: str | None = None
    """Where a person can answer that."""
    deadline: str | None = None
    """By when a ready call must be claimed, or a claimed one reported."""


class WaitParams(Params):
    wait: float | None = Field(None, ge=0, le=LONGEST_WAIT)
    """Seconds to hold on while people or the server still have to act."""


@route("POST", "/agents/{agent}/calls")
async def propose_call(
    gateway: Gateway, user: User, agent: str, body: NewCall, query: WaitParams, request: Request
) -> CallView:
    """Propose one call. It needs an Idempotency-Key header, and the same key always gives the same call."""
    rt = gateway.rt
    direct.open_agent(rt, user, agent)
    if (key := _idempotency_key(request)) is None:
        raise BadRequest(
            "Send an Idempotency-Key header that names this action, such as refund-order-7. A retry sends it again.",
            code="idempotency_key_required",
        )
    proposal = Proposal(agent=agent, tool=body.tool, args=body.args, reason=body.reason, key=key)
    if body.join and not direct.tool_for(rt, user, proposal).by_caller:
        raise BadRequest("`join` is only for the agent's `caller_tools`. Send the same key again instead.")
    found, _ = await direct.submit(rt, user, proposal, join=body.join)
    if query.wait is None:
        return view(rt, request, await direct.wait(rt, user, found, BRIEF_SECONDS, for_others=False))
    return view(rt, request, await _held(gateway, user, request, found, query.wait))


@route("GET", "/calls/{call_id}")
async def get_call(
    gateway: Gateway, user: User, call_id: str, query: WaitParams, request: Request
) -> CallView:
    """Read a direct call, or wait for it."""
    found = await direct.get(gateway.rt, user, call_id)
    return view(gateway.rt, request, await _held(gateway, user, request, found, query.wait))


@route("POST", "/calls/{call_id}/cancel")
async def cancel_call(rt: Runtime, user: User, call_id: str, request: Request) -> CallView:
    """Withdraw a call that has not started."""
    found = await direct.cancel(rt, user, call_id)
    return view(rt, request, await direct.wait(rt, user, found, BRIEF_SECONDS, for_others=False))


@route("POST", "/calls/{call_id}/claim")
async def claim_call(rt: Runtime, user: User, call_id: str, body: Claim, request: Request) -> CallView:
    """Take a ready call of a caller's tool, to run it once. With an Idempotency-Key header, a retry is safe."""
    claimant = digest(_idempotency_key(request) or new_id("claim"))
    return view(rt, request, await direct.claim(rt, user, call_id, claimant, body.seconds))


@route("POST", "/calls/{call_id}/result")
async def report_call(rt: Runtime, user: User, call_id: str, body: Report, request: Request) -> CallView:
    """Report how a claimed call ended. The first report stands."""
    return view(rt, request, await direct.report(rt, user, call_id, body.as_result()))


def _idempotency_key(request: Request) -> str | None:
    key = request.headers.get("idempotency-key") or None
    if key and not re.fullmatch(r"[ -~]{1,255}", key):
        raise BadRequest("An Idempotency-Key has up to 255 printable ASCII characters.")
    return key


async def _held(
    gateway: Gateway, user: User, request: Request, found: Direct, seconds: float | None
) -> Direct:
    """Wait for a call to move on. The wait counts as a stream, so that it cannot use up the limit on requests."""
    if not (seconds and (found.waits_for_server or found.waits_for_others)):
        return found

    async def is_abandoned() -> bool:
        return gateway.shutdown.begun.is_set() or await request.is_disconnected()

    with gateway.streams.slot(user):
        stop_counting(request.scope)
        return await direct.wait(gateway.rt, user, found, seconds, for_others=True, is_abandoned=is_abandoned)


def view(rt: Runtime, request: Request, found: Direct) -> CallView:
    call, message = found.call, found.result or {}
    text: Any = text_of(message.get("content"))
    succeeded = call.state == "succeeded"
    if succeeded and message["metadata"].get("json"):
        # A result that was too long has been shortened, and is only text now.
        with suppress(ValueError):
            text = parse_json(text)
    asked = call.interrupt_id if call.open else None
    return CallView(
        id=call.id,
        agent=found.thread.agent,
        tool=call.name,
        args=call.args,
        status=call.state,
        reason=found.reason or None,
        result=text if succeeded else None,
        files=list(file_parts([message])) or None,
        error=None if succeeded or call.open else text,
        uncertain=call.effect == "maybe" and call.state != "started",
        edited=call.edited,
        interrupt_id=asked,
        url=asked and interrupt_url(base_url(rt, request), found.thread.tenant, asked),
        deadline=iso(call.due) if call.due and not found.waits_for_callback else None,
    )
