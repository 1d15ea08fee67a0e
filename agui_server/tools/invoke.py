"""Calls a user's function, sync or async, without blocking the event loop."""

import asyncio
import contextvars
import inspect
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")

INLINE_LENGTH = 10_000


async def invoke(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Await an async function, or run a sync one on a thread."""
    if inspect.iscoroutinefunction(function):
        return await contained(function(*args, **kwargs))
    result = await in_thread(lambda: function(*args, **kwargs))
    # A sync decorator around an async function hands back its coroutine.
    return await contained(result) if inspect.isawaitable(result) else result


async def contained(work: Awaitable[Any]) -> Any:
    """Await a user's code. An error such as SystemExit comes out as an ordinary `Exception`."""
    try:
        result: Any = await work
        # If the function forgot an `await`, its work would otherwise be reported as done without having run.
        while inspect.iscoroutine(result):
            result = await result
        return result
    except (Exception, asyncio.CancelledError, KeyboardInterrupt):
        raise
    except BaseException as error:
        # A GeneratorExit that begins in this frame is Python closing the coroutine, not an error of the user's code.
        if isinstance(error, GeneratorExit) and error.__traceback__ and not error.__traceback__.tb_next:
            raise
        raise _deliverable(error) from error


async def in_thread(work: Callable[[], T]) -> T:
    """Run `work` on a daemon thread of its own.

    A thread cannot be stopped. In a pool, calls that hang would starve the others and hold up the exit.
    """
    future: Future[T] = Future()

    def run() -> None:
        if not future.set_running_or_notify_cancel():
            return
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(_deliverable(error))

    threading.Thread(target=contextvars.copy_context().run, args=(run,), name="tool", daemon=True).start()
    return await asyncio.wrap_future(future)


async def off_loop(length: int, work: Callable[[], T]) -> T:
    """Do work on `length` characters of data: on a thread if that is enough to hold up the event loop."""
    return work() if length < INLINE_LENGTH else await asyncio.to_thread(work)


def _deliverable(error: BaseException) -> Exception:
    """Wrap what asyncio cannot pass on: SystemExit would stop the loop, and a future refuses StopIteration."""
    if isinstance(error, Exception) and not isinstance(error, StopIteration):
        return error
    wrapped = RuntimeError(f"The function raised {error!r}.")
    wrapped.__cause__ = error
    return wrapped
