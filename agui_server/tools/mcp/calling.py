"""Sends one call to an MCP server. If the server needs something from the user, the call ends with that question."""

import asyncio
from dataclasses import replace
from functools import partial

import mcp
from mcp import types
from mcp.shared.dispatcher import ProgressFnT
from pydantic import ValidationError

from agui_server.core.base.errors import OutcomeUnknown, ToolError
from agui_server.core.base.text import Json, clean, shorten
from agui_server.tools.mcp.connection import Link
from agui_server.tools.mcp.questions import Replies, name_of

PAUSES = (0.05, 0.1, 0.25, 0.5, 1, 2, 5, 5, 5, 5)
"""Seconds between tries, while a server says only that it is not ready."""
_REFUSALS = (types.INVALID_PARAMS, types.METHOD_NOT_FOUND)

_Requests = list[types.ElicitRequestParams]


class _StateRefused(ToolError):
    """The server will not go on from its `requestState`. That expires in minutes, and people take longer."""


async def call(
    link: Link, name: str, args: Json, replies: Replies, report: ProgressFnT, *, only_reads: bool
) -> types.CallToolResult:
    """Raises `NeedsAnswers` if a person is needed, `ToolError` for a refusal, and `OutcomeUnknown` for no result."""
    try:
        return await _rounds(link, name, args, replies, report)
    except _StateRefused as refusal:
        # Starting again repeats whatever the tool did before it asked. And the same error can follow its work.
        if not only_reads:
            raise replies.starting_over(shorten(clean(refusal.message), 500)) from None
        return await _rounds(link, name, args, replace(replies, owed={}, request_state=None), report)


async def _rounds(
    link: Link, name: str, args: Json, replies: Replies, report: ProgressFnT
) -> types.CallToolResult:
    for pause in PAUSES:
        result = await _attempt(link, name, args, replies, report)
        if isinstance(result, types.CallToolResult):
            return result
        requests = result.input_requests or {}
        asked = {key: each.params for key, each in requests.items() if isinstance(each, types.ElicitRequest)}
        if len(asked) < len(requests):
            raise ToolError("The MCP server wants to use a model or folders of ours, which it is not given.")
        # A question that comes straight back was not answered well enough, so the user gets it again.
        usable = replies.given.keys() - replies.owed.values()
        owed = {key: name_of(request) for key, request in asked.items()}
        replies = replace(replies, owed=owed, request_state=result.request_state)
        if new := [request for request in asked.values() if name_of(request) not in usable]:
            raise replies.asking(new)
        await asyncio.sleep(0 if asked else pause)
    raise OutcomeUnknown(f"The MCP server was still not ready after {len(PAUSES)} tries.")


async def _attempt(
    link: Link, name: str, args: Json, replies: Replies, report: ProgressFnT
) -> types.CallToolResult | types.InputRequiredResult:
    unanswered: _Requests = []
    sent: types.InputResponses = {
        key: types.ElicitResult.model_validate(replies.given[each]) for key, each in replies.owed.items()
    }
    try:
        with link.calling(partial(_reply_at_once, dict(replies.given), unanswered)) as client:
            result = await client.session.call_tool(
                name,
                args,
                progress_callback=report,
                input_responses=sent or None,
                request_state=replies.request_state,
                allow_input_required=True,
            )
    except mcp.MCPError as error:
        if error.code == types.URL_ELICITATION_REQUIRED:
            raise replies.asking(_pages_to_open(error)) from None
        if unanswered:
            raise replies.asking(unanswered, stopped_with=shorten(clean(error.message), 500)) from None
        if error.code == types.INVALID_PARAMS and replies.request_state:
            raise _StateRefused(error.message) from None
        if error.code in _REFUSALS:
            raise ToolError(error.message) from None
        raise OutcomeUnknown(f"The MCP server gave no result ({error.message}).") from None
    except Exception as error:
        raise OutcomeUnknown(f"The MCP server gave no result ({type(error).__name__}).") from None
    if unanswered and isinstance(result, types.CallToolResult):
        said = " ".join(block.text for block in result.content if isinstance(block, types.TextContent))
        replies = replace(replies, went_on=replies.went_on or not result.is_error)
        raise replies.asking(unanswered, stopped_with=shorten(clean(said), 500))
    return result


def _reply_at_once(
    unused: dict[str, Json], unanswered: _Requests, request: types.ElicitRequestParams
) -> types.ElicitResult:
    """Reply to a server from before 2026, which asks in the middle of the call.

    No connection waits for a person. A new question is called off, and put to the user once the tool has stopped.
    """
    if reply := unused.pop(name_of(request), None):
        return types.ElicitResult.model_validate(reply)
    unanswered.append(request)
    return types.ElicitResult(action="cancel")


def _pages_to_open(error: mcp.MCPError) -> _Requests:
    try:
        pages = types.ElicitationRequiredErrorData.model_validate(error.data).elicitations
    except ValidationError:
        pages = []
    if not pages:
        raise ToolError(f"The MCP server wants a sign-in, and gave no address for it: {error.message}")
    return list(pages)
