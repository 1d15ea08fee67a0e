"""Enters the server's `deps_factory`, which makes `ctx.deps` for one call, review or function of the host's."""

import asyncio
import contextvars
import inspect
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import (
    AbstractAsyncContextManager,
    AbstractContextManager,
    AsyncExitStack,
    ExitStack,
    asynccontextmanager,
    contextmanager,
    suppress,
)
from dataclasses import replace
from functools import partial
from typing import Any

from agui_server.core.base.errors import AguiError, ToolError
from agui_server.core.base.logs import log_failure
from agui_server.core.base.text import clean_text, shorten
from agui_server.core.calls.context import Context, DepsFactory
from agui_server.core.calls.results import Result
from agui_server.tools.invoke import Lane, contained, current_lane

log = logging.getLogger(__name__)

MESSAGE_LENGTH = 500
FACTORY_SECONDS = 60.0
"""How long the factory may take to be entered, and again to be left."""


class DepsFailed(AguiError):
    """The factory raised. Its own words are left out, since they may hold a password, unless it raised `ToolError`."""

    code = "deps_failed"

    def not_run(self) -> Result:
        return Result("failed", f"Not run: {self.message}", why=self.message)


class FactoryUse:
    """One use of the factory. Call `enter` and then `leave`, both in the same asyncio task.

    Between the two, sync code runs on one thread, because many database connections work only on their own.
    """

    def __init__(self, factory: DepsFactory) -> None:
        self._factory = factory
        self._lane = Lane()
        self._lane_variables = contextvars.copy_context()
        self._async_stack, self._sync_stack = AsyncExitStack(), ExitStack()
        self._resets = ExitStack()
        self._is_sync = False
        self.has_exit = False
        """The factory is a context manager, so its exit may commit or undo what was done with its value."""

    async def enter(self, ctx: Context, seconds: float = FACTORY_SECONDS) -> Context:
        self._resets.callback(current_lane.reset, current_lane.set(self._lane))
        try:
            async with asyncio.timeout(seconds):
                entered: Context = await contained(self._context_with_deps(ctx))
        except BaseException as error:
            with suppress(DepsFailed):
                await self.leave(error)
            raise _failure("could not be set up", error) from None
        return entered

    async def leave(self, error: BaseException | None) -> None:
        """`error` is what the work raised. The factory sees it, and cannot turn it into a success."""
        raised = (type(error), error, error.__traceback__) if error else (None, None, None)
        # After a timeout, sync code may still be using the value.
        still_in_use = self._lane.busy
        try:
            if self._is_sync:
                leaving = self._lane.submit(
                    partial(self._lane_variables.run, self._sync_stack.__exit__, *raised)
                )
                if not still_in_use:
                    await asyncio.wait_for(asyncio.shield(leaving), FACTORY_SECONDS)
            elif self.has_exit:
                try:
                    if still_in_use:
                        await asyncio.wait([self._lane.submit(lambda: None)], timeout=FACTORY_SECONDS)
                finally:
                    async with asyncio.timeout(FACTORY_SECONDS):
                        await contained(self._async_stack.__aexit__(*raised))
        except BaseException as failed:
            if failed is not error:
                raise _failure("could not be committed or closed", failed) from None
        finally:
            self._lane.close()
            self._resets.close()

    async def _context_with_deps(self, ctx: Context) -> Context:
        is_async = _is_async(self._factory)
        made = self._factory(ctx) if is_async else await self._on_lane(partial(self._factory, ctx))
        if inspect.iscoroutine(made):
            made = await made
        made = _as_context_manager(made)
        if isinstance(made, AbstractAsyncContextManager):
            self.has_exit = True
            made = await self._async_stack.enter_async_context(made)
        elif isinstance(made, AbstractContextManager):
            self.has_exit = self._is_sync = True
            made = await self._on_lane(partial(self._sync_stack.enter_context, made))
        return replace(ctx, deps=made)

    async def _on_lane(self, work: Callable[[], Any]) -> Any:
        """Run a sync part of the factory. The context variables that it sets reach the tool, as an async one's do."""
        before = dict(self._lane_variables)
        result = await self._lane.submit(partial(self._lane_variables.run, work))
        for variable, value in self._lane_variables.items():
            if variable not in before or before[variable] is not value:
                self._resets.callback(variable.reset, variable.set(value))
        return result


@asynccontextmanager
async def with_deps(factory: DepsFactory | None, ctx: Context) -> AsyncIterator[Context]:
    """The context with the factory's value as its `deps`, or unchanged without a factory. May raise `DepsFailed`."""
    if factory is None:
        yield ctx
        return
    use = FactoryUse(factory)
    entered = await use.enter(ctx)
    try:
        yield entered
    except BaseException as error:
        with suppress(DepsFailed):
            await use.leave(error)
        raise
    await use.leave(None)


def _is_async(factory: DepsFactory) -> bool:
    inner = inspect.unwrap(factory)
    return inspect.iscoroutinefunction(inner) or inspect.isasyncgenfunction(inner)


def _as_context_manager(made: Any) -> Any:
    """A function that yields its value, as FastAPI's dependencies do, needs no decorator."""
    if inspect.isasyncgen(made):
        return asynccontextmanager(lambda: made)()
    return contextmanager(lambda: made)() if inspect.isgenerator(made) else made


def _failure(what: str, error: BaseException) -> BaseException:
    task = asyncio.current_task()
    if not isinstance(error, Exception | asyncio.CancelledError) or (task and task.cancelling()):
        return error
    if isinstance(error, ToolError):
        return DepsFailed(shorten(clean_text(error.message), MESSAGE_LENGTH))
    log_failure(log, "`deps_factory` failed", error, private=True)
    return DepsFailed(f"The application's dependencies {what} ({type(error).__name__}).")
