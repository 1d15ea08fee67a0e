"""Calls a user's function, sync or async, without blocking the event loop."""

import asyncio
import contextvars
import inspect
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")

INLINE_LENGTH = 10_000


async def invoke(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Await an async function, or run a sync one on a thread."""
    if inspect.iscoroutinefunction(function):
        return await contained(function(*args, **kwargs))
    work, lane = partial(function, *args, **kwargs), current_lane.get()
    if lane is None or lane.closed:
        result = await in_thread(work)
    else:
        result = await lane.submit(partial(contextvars.copy_context().run, work))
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
    run = partial(_settle, future, work)
    threading.Thread(target=contextvars.copy_context().run, args=(run,), name="tool", daemon=True).start()
    return await asyncio.wrap_future(future)


class Lane:
    """One daemon thread that runs sync functions in turn. It starts with the first of them."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._futures: list[Future[Any]] = []
        self.closed = False

    @property
    def busy(self) -> bool:
        return not all(future.done() for future in self._futures)

    def submit(self, work: Callable[[], T]) -> asyncio.Future[T]:
        if not self._futures:
            threading.Thread(target=self._work, name="tool", daemon=True).start()
        future: Future[T] = Future()
        self._futures.append(future)
        self._jobs.put(partial(_settle, future, work))
        return asyncio.wrap_future(future)

    def close(self) -> None:
        """Let the thread end once it has run what was submitted."""
        self.closed = True
        self._jobs.put(None)

    def _work(self) -> None:
        for job in iter(self._jobs.get, None):
            job()


current_lane: contextvars.ContextVar[Lane | None] = contextvars.ContextVar("current_lane", default=None)
"""While this is set, `invoke` runs sync functions on that lane."""


def _settle(future: Future[T], work: Callable[[], T]) -> None:
    if not future.set_running_or_notify_cancel():
        return
    try:
        future.set_result(work())
    except BaseException as error:
        future.set_exception(_deliverable(error))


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
