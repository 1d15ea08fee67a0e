"""Validates a call and collects its verdicts. Users' code runs here, so no transaction is open."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial

from agui_server.core.base.call_records import Call
from agui_server.core.base.errors import ConfigError, InvalidArguments
from agui_server.core.base.ids import is_direct_id
from agui_server.core.base.logs import log_failure
from agui_server.core.base.text import Json, clean, clean_text, digest, dump_json
from agui_server.core.base.user import UnknownRoles
from agui_server.core.calls import inquiries, remote
from agui_server.core.calls.approval import Reviewed, strictest
from agui_server.core.calls.context import Context
from agui_server.core.calls.middleware import Ask, Deny, Middleware, ToolCall, Verdict
from agui_server.core.calls.results import Result
from agui_server.core.calls.tool import Tool
from agui_server.middleware import Approval
from agui_server.middleware.unnamed import borrowed, perhaps_meant_for
from agui_server.runtime.base.runtime import Runtime, Served
from agui_server.runtime.content.deps import DepsFailed, with_deps
from agui_server.tools.invoke import invoke, off_loop

log = logging.getLogger(__name__)

REVIEW_SECONDS = 60
_ROLES_UNKNOWN = Ask("A rule depends on the user's present roles, which are not known.", remember=False)
_NOBODY_ELSE = Result(
    "denied",
    "Not run: someone other than its caller must approve it, and this server has no authentication. Give it keys "
    "under `[auth]`, or let any program on this machine approve with the agent's `callers_may_approve = true`.",
)


async def review(rt: Runtime, call: Call, edited: Json | None, ctx: Context) -> Reviewed | Result:
    served = rt.served(ctx.agent)
    tool = served.tool(call.name) if is_direct_id(call.id) else served.tools.get(call.name)
    if call.remote:
        tool = remote.tool_for(call, call.remote)
    if tool is None:
        return Result("failed", f"Not run: the tool {call.name} no longer exists.")
    length = len(dump_json(call.args if edited is None else edited))
    args = await off_loop(length, partial(_validated, tool, call, edited))
    if isinstance(args, Result):
        return args
    hooks: list[Callable[[Context], Awaitable[Verdict]]] = [
        partial(invoke, middleware.review, ToolCall(call.id, call.name, clean(args), tool.parameters))
        for middleware in served.agent.middleware
    ]
    if tool.review is not None:
        hooks.append(partial(invoke, tool.review, clean(args)))
    factory = rt.deps_factory if rt.deps_factory and _may_read_deps(served.agent.middleware, tool) else None

    async def verdicts_in(ctx: Context) -> list[Verdict]:
        async with with_deps(factory, ctx) as ctx:
            return [await _verdict(partial(hook, ctx), call) for hook in hooks]

    try:
        verdicts = await _whatever_the_roles(verdicts_in, call, ctx)
    except InvalidArguments as error:
        return _invalid(error)
    except DepsFailed as error:
        return error.not_run()
    if call.remote:
        verdicts += _borrowed_verdicts(served, call)
    verdict = strictest(verdicts)
    if call.inquiry and (verdict or call.inquiry.stopped_with is not None):
        verdict = strictest([*verdicts, inquiries.approval(call.inquiry, private=tool.private)])
    if isinstance(verdict, Deny):
        reason = clean_text(str(verdict.reason))
        return Result("denied", f"Not run: denied by policy. {reason}".strip(), why=reason)
    if verdict and verdict.needs_two_people and rt.single_user:
        return Result("denied", "Not run: it needs a second person, and this server has no authentication.")
    if verdict and rt.single_user and is_direct_id(call.id) and not served.agent.callers_may_approve:
        return _NOBODY_ELSE
    return Reviewed(tool, args, verdict)


async def _whatever_the_roles(
    verdicts_in: Callable[[Context], Awaitable[list[Verdict]]], call: Call, ctx: Context
) -> list[Verdict]:
    """The call's verdicts. If they depend on roles that are unknown, the call does not run without a person.

    With no roles, a user would pass a rule such as "deny interns". So their last roles are judged too.
    """
    if not isinstance(ctx.user.roles, UnknownRoles):
        return await verdicts_in(ctx)
    roles = UnknownRoles.since(ctx.user.roles.last)
    verdicts = await verdicts_in(replace(ctx, user=replace(ctx.user, roles=roles)))
    if not roles.was_read:
        return verdicts
    verdicts += await verdicts_in(replace(ctx, user=replace(ctx.user, roles=roles.last)))
    # Any later review follows a person's answer.
    return [_ROLES_UNKNOWN] if call.state == "proposed" and strictest(verdicts) is None else verdicts


def _borrowed_verdicts(served: Served, call: Call) -> list[Verdict]:
    """The demands of the rules that may be misspelt names for a remote's tool, so that no typo loosens them."""
    rules = perhaps_meant_for(call.name, served.agent.middleware, served.tools)
    if rules and call.state == "proposed":
        log.warning(
            "The remote agent %s asked about %r, which no approval rule names. The rule for %s may be a misspelling "
            "of it, so that applies. If it is, correct it. If not, add %s to the agent's `approvals`.",
            served.agent.name,
            call.name,
            " or ".join(dict.fromkeys(repr(rule.pattern) for rule in rules)),
            f"`{dump_json(call.name)} = true`",
        )
    return [borrowed(rule) for rule in rules]


def _may_read_deps(middleware: Sequence[Middleware], tool: Tool) -> bool:
    """Whether any of a call's reviews is the developer's own code, and gets the context."""
    ours = (Middleware.review, Approval.review)
    return (tool.review is not None and tool.review_reads_context) or any(
        getattr(each.review, "__func__", None) not in ours for each in middleware
    )


def _validated(tool: Tool, call: Call, edited: Json | None) -> Json | Result:
    changed = Result(
        "failed", f"Not run: the arguments of {call.name} have changed since this call was proposed."
    )
    if call.signature not in ("", tool.signature):
        return changed
    try:
        args = tool.validate(clean(call.args if edited is None else edited))
    except InvalidArguments as error:
        return _invalid(error)
    except Exception as error:
        log_failure(log, f"Validating the arguments of {tool.name} failed", error)
        return Result("failed", "Not run: the arguments could not be checked.")
    # Arguments that a person may have seen run exactly as they were, or not at all.
    return changed if call.signature and edited is None and digest(args) != digest(call.args) else args


def _invalid(error: InvalidArguments) -> Result:
    return Result("failed", clean_text(f"Not run: {error.message}"), why=clean_text(error.plainly))


async def _verdict(hook: Callable[[], Awaitable[Verdict]], call: Call) -> Verdict:
    try:
        async with asyncio.timeout(REVIEW_SECONDS):
            verdict: object = await hook()
        if not isinstance(verdict, Verdict):
            raise ConfigError(f"A review must return Allow(), Deny() or Ask(), not {type(verdict).__name__}.")
    except InvalidArguments:
        raise  # The call cannot work, which is no matter of policy.
    except (Exception, asyncio.CancelledError) as error:
        # A hook that awaits a cancelled task gets this error too, though nobody has cancelled the review.
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        log_failure(log, f"A call of {call.name} is denied, because a review failed", error)
        return Deny("Its review failed; the server's log has the cause.")
    return verdict
