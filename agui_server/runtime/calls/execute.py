"""Runs one call that is committed as `started`, and stores how it ended."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Generator
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import quote

from agui_server.core.base.activities import Level, Notification, Progress
from agui_server.core.base.call_records import Call, Effect
from agui_server.core.base.errors import ConfigError, OutcomeUnknown, ToolError, Unavailable
from agui_server.core.base.ids import in_ms, new_id
from agui_server.core.base.logs import log_failure, without_secrets
from agui_server.core.base.text import Json, clean, clean_text, sentences, shorten
from agui_server.core.calls.context import Context, DepsFactory
from agui_server.core.calls.inquiries import NeedsAnswers
from agui_server.core.calls.middleware import ToolCall
from agui_server.core.calls.pending import Pending, secret_for
from agui_server.core.calls.results import HAS_RUN, MAY_HAVE_RUN, Result, after_doubt, kept_private
from agui_server.core.calls.tool import Tool
from agui_server.runtime.base import tracing
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.lease import Fenced, Lease
from agui_server.runtime.calls import handover, inquiries, ledger
from agui_server.runtime.content.attachments import tool_files
from agui_server.runtime.content.attachments.tool_files import ToolFiles
from agui_server.runtime.content.context import context_for
from agui_server.runtime.content.deps import FACTORY_SECONDS, DepsFailed, FactoryUse
from agui_server.runtime.content.state import Outdated, Save, SharedState
from agui_server.store import calls
from agui_server.store.database import Tx
from agui_server.tools.invoke import contained
from agui_server.tools.returned import ErrorWithFiles, split

log = logging.getLogger(__name__)

RESULT_LENGTH = 1_000_000
WHY_LENGTH = 500
FILE_ATTEMPTS = 3
REPORT_SECONDS = 0.1
"""A running call's notices, progress and state changes are stored together, this often."""


class _Noted:
    """Awaiting this is optional, so that sync tools can use the same methods."""

    def __await__(self) -> Generator[Any, None, None]:
        return asyncio.sleep(0).__await__()


class _Chat:
    def __init__(self, call: Call) -> None:
        self._call = call
        self.unsent: dict[str, Json] = {}

    def notify(self, message: str, level: Level) -> Awaitable[None]:
        return self._add(
            Notification(message=without_secrets(clean_text(str(message))), level=level).as_message(
                new_id("act")
            )
        )

    def progress(self, done: float, total: float | None, message: str | None) -> Awaitable[None]:
        message = message and without_secrets(str(message))
        progress = Progress(tool_call_id=self._call.id, done=done, total=total, message=clean(message))
        return self._add(progress.as_message(f"{self._call.id}_progress"))

    def _add(self, activity: Json) -> Awaitable[None]:
        self.unsent[activity["id"]] = activity
        return _Noted()

    def take(self) -> list[Json]:
        # A sync tool's thread may be adding more.
        return [self.unsent.pop(key) for key in list(self.unsent)]


async def execute(
    lease: Lease, call: Call, tool: Tool, state: SharedState, *, in_doubt: bool, then: Callable[[Tx], None]
) -> None:
    """`in_doubt` says that an earlier attempt may have taken effect. `then` may share the commit of the result."""
    chat = _Chat(call)
    ctx = context_for(lease.rt, lease.thread, lease.run.id, state.value, call, chat)
    if call.callbacks and (base := lease.rt.public_url):
        secret = secret_for(lease.rt.callback_key, call.id)
        ctx = replace(ctx, callback=f"{base}/callbacks/{quote(call.id, safe='')}/{secret}")
    vouches = tool.idempotent and tool.writes and lease.rt.dispatcher.takes_over
    if vouches:
        await lease.vouch()
    running = asyncio.create_task(_traced(lease, call, tool, ctx))
    loop = asyncio.get_running_loop()
    deadline = loop.time() + tool.timeout
    try:
        while not running.done() and (left := deadline - loop.time()) > 0:
            await asyncio.wait([running], timeout=min(left, REPORT_SECONDS))
            if vouches and not running.done():
                with contextlib.suppress(Unavailable):
                    await lease.vouch()
            if not running.done() and (state.changed() or chat.unsent):
                with contextlib.suppress(Unavailable):
                    await state.save(partial(_commit_report, lease, chat.take()))
        result = _finished(running, tool)
    finally:
        running.cancel()
    if in_doubt:
        result = after_doubt(result)
    if tool.private:
        result = kept_private(result)
    record = partial(_record, call, result, chat.take(), then)
    files = await tool_files.prepare(result.returned, lease.thread, private=tool.private)

    async def commit(save: Save) -> None:
        if files.ready and await _commit_with_files(lease, partial(record, save, files)):
            return
        # The result exists only here, so it is worth waiting for the database.
        await lease.commit_patiently(partial(record, save, files.given_up()))

    await state.save(commit, ended=True)


async def _commit_with_files(lease: Lease, record: Callable[[Journal], None]) -> bool:
    """False if the database will not take the files. The result alone may still fit, say on a full disk."""
    for _ in range(FILE_ATTEMPTS):
        try:
            await lease.commit(record)
        except (Fenced, Outdated):
            raise
        except Exception as error:
            # The error's text may quote a private file.
            log.error("The files that a tool returned could not be stored (%s)", type(error).__name__)
            if not isinstance(error, Unavailable):
                break
            await lease.commit_patiently(lambda _: None)
        else:
            return True
    return False


def _finished(running: asyncio.Task[Result], tool: Tool) -> Result:
    # Awaiting a task that raised GeneratorExit closes every coroutine of the call, so none of them can catch it.
    if running.done() and not running.cancelled() and not isinstance(running.exception(), GeneratorExit):
        return running.result()
    cause = "was cancelled" if running.done() else f"timed out after {tool.timeout:g} s"
    if tool.read_only:
        return Result("failed", f"The call {cause}.")
    return Result("failed", f"The call {cause}. {MAY_HAVE_RUN}", effect="maybe")


async def _traced(lease: Lease, call: Call, tool: Tool, ctx: Context) -> Result:
    with tracing.tool_span(lease, call) as span:
        if lease.rt.deps_factory is None:
            result = await _attempt(lease, call, tool, ctx, _Effect(lease, call, tool, ctx))
        else:
            result = await _attempt_with_deps(lease, call, tool, ctx, lease.rt.deps_factory)
        if span:
            tracing.tool_ended(span, result, private=tool.private)
        return result


class _Effect:
    """The tool itself, inside every `wrap`. It knows how far the tool got, whatever a middleware makes of that."""

    def __init__(self, lease: Lease, call: Call, tool: Tool, ctx: Context, *, undoable: bool = False) -> None:
        """`undoable` says that a failure after the tool has returned may roll back some of its work."""
        self._undoable = undoable
        self.error: BaseException | None = None
        """What the tool's last try raised, even if a middleware caught it, or else what a middleware raised."""
        self._lease, self._call, self._tool, self._ctx = lease, call, tool, ctx
        self._tried = False
        self._reached: Effect = "none"

    async def run(self) -> Any:
        if self._tried and not self._tool.repeatable:
            self.reach("maybe")
            raise ToolError(f"A middleware tried to run {self._tool.name} again, and it may run only once.")
        self._tried = True
        await self._lease.confirm()
        try:
            value = await self._tool.run(clean(self._call.args), self._ctx)
        except BaseException as error:
            self.error = error
            # Only a `ToolError` promises that nothing happened. A timeout may have come after the payment.
            if not isinstance(error, ToolError) or isinstance(error, OutcomeUnknown):
                self.reach("maybe")
            raise
        self.error = None
        self.reach("done")
        return value

    def reach(self, effect: Effect) -> None:
        if self._reached != "done" and not self._tool.read_only:
            self._reached = effect

    def succeeded(self, text: str) -> Result:
        if self._reached == "maybe":
            # A middleware caught the tool's error, and returned something in its place.
            return Result("succeeded", _text(sentences(text, MAY_HAVE_RUN)), effect="maybe")
        return Result("succeeded", _text(text), effect="none" if self._tool.read_only else "done")

    def failed(self, text: str, shown: str | None = None) -> Result:
        if self._undoable and self._reached == "done":
            self._reached = "maybe"
        caveat = {"none": "", "maybe": MAY_HAVE_RUN, "done": HAS_RUN}[self._reached]
        shown = shown and sentences(shown, caveat)
        return Result("failed", _text(sentences(text, caveat)), shown=shown, effect=self._reached)


async def _attempt_with_deps(
    lease: Lease, call: Call, tool: Tool, ctx: Context, factory: DepsFactory
) -> Result:
    use = FactoryUse(factory)
    try:
        # The factory's time ends before the call's, so that one which hangs is known to have run nothing.
        ctx = await use.enter(ctx, min(FACTORY_SECONDS, tool.timeout * 0.9))
    except DepsFailed as error:
        return error.not_run()
    effect = _Effect(lease, call, tool, ctx, undoable=use.has_exit)
    try:
        result = await _attempt(lease, call, tool, ctx, effect)
    except BaseException as error:
        with contextlib.suppress(DepsFailed):
            await use.leave(error)
        raise
    try:
        await use.leave(effect.error)
    except DepsFailed as error:
        # A commit that fails may have landed, and the tool may have changed other things too.
        effect.reach("maybe")
        return replace(effect.failed(f"Error: {error.message}"), why=error.message)
    return result


async def _attempt(lease: Lease, call: Call, tool: Tool, ctx: Context, effect: _Effect) -> Result:
    proceed: Callable[[], Awaitable[Any]] = effect.run
    for middleware in reversed(lease.served.agent.middleware):
        proceed = partial(
            middleware.wrap, ToolCall(call.id, call.name, clean(call.args), tool.parameters), ctx, proceed
        )
    try:
        value = await contained(proceed())
        if isinstance(value, Pending) and ctx.callback is None:
            effect.error = ConfigError("A tool can return Pending only on a server that has a `public_url`.")
            log.error("The tool %s failed. %s", tool.name, effect.error)
            return Result(
                "failed", f"Error: nothing can report this call's result. {MAY_HAVE_RUN}", effect="maybe"
            )
    except Fenced:
        raise
    except ToolError as error:
        effect.error = error
        if isinstance(error, OutcomeUnknown):
            effect.reach("maybe")
        files = split(error.files, call.name).files if isinstance(error, ErrorWithFiles) else ()
        why = shorten(without_secrets(clean_text(error.message)), WHY_LENGTH)
        inquiry = error.inquiry if isinstance(error, NeedsAnswers) else None
        if inquiry and tool.read_only:
            inquiry = replace(inquiry, went_on=False)
        return replace(effect.failed(f"Error: {error.message}"), returned=files, why=why, inquiry=inquiry)
    except Exception as error:
        effect.error = error
        log_failure(log, f"The tool {tool.name} failed", error, private=tool.private)
        # An unplanned error may quote a query, a path or a key, so clients get only its kind.
        kind = type(error).__name__
        return effect.failed(f"Error: {kind}: {error}", f"Error: the tool failed ({kind}).")
    if isinstance(value, Pending):
        return Result("succeeded", "", pending_ms=in_ms(value.expires))
    text, files = split(value, call.name)
    return replace(effect.succeeded(text), returned=files, is_json=not (files or isinstance(value, str)))


def _text(text: str) -> str:
    return shorten(without_secrets(clean_text(text)), RESULT_LENGTH)


async def _commit_report(lease: Lease, activities: list[Json], save: Save) -> None:
    await lease.commit(partial(_report, activities, save))


def _report(activities: list[Json], save: Save, j: Journal) -> str | None:
    for activity in activities:
        j.chat.call_reported(j, activity)
    return save(j)


def _record(
    call: Call,
    result: Result,
    activities: list[Json],
    then: Callable[[Tx], None],
    save: Save,
    files: ToolFiles,
    j: Journal,
) -> None:
    j.tx.then(then)
    stored = calls.get(j.tx, call.id)
    if stored is not None and stored.state == "started":
        problem = _report(activities, save, j)
        if handover.report_early(j, stored):
            return
        if result.pending_ms is not None:
            handover.hand_on(j, stored, result.pending_ms)
            return
        if result.inquiry and result.effect == "none" and not j.run.stop:
            inquiries.begin(j, stored, result.inquiry)
            return
        text = "\n".join(filter(None, [result.text, *files.notes, problem and f"[{problem}]"]))
        ledger.close(j, stored, replace(result, text=text, parts=files.store(j)))
