"""Limits on one process's streams and requests. Beyond them it refuses new work, so that current work can finish."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agui_server.api.bodies import BODY_BYTES
from agui_server.api.responses import error_response
from agui_server.core.base.errors import RateLimited, Unavailable
from agui_server.core.base.user import User
from agui_server.runtime.base.runtime import Runtime

UNANSWERED_BYTES = 2 * BODY_BYTES
"""The most body bytes of all requests that have no response yet. Small requests are accepted beyond it."""
_SMALL_BYTES = 65_536
_RELEASE = "agui.release"


def _overloaded(what: str) -> Unavailable:
    return Unavailable(
        f"The server has too many {what}. Try again shortly.", code="overloaded", retry_after=2
    )


class Streams:
    """Counts open streams, in total and for each user."""

    def __init__(self, rt: Runtime) -> None:
        self._rt = rt
        self._open = 0
        self._by_user: Counter[str] = Counter()
        rt.metrics.streams.set_function(lambda: self._open)

    @contextmanager
    def slot(self, user: User, *, answers: bool = False) -> Iterator[None]:
        """Count a stream while it is open, or refuse it. For one that `answers` an interrupt, the limits double."""
        limits, room = self._rt.limits, 2 if answers else 1
        if not self._rt.single_user and self._by_user[user.key] >= limits.streams_per_user * room:
            cause = f"You may have {limits.streams_per_user} streams open at once. Close one first."
            raise RateLimited(cause, code="too_many_streams", retry_after=5)
        if self._open >= limits.streams * room:
            raise _overloaded("open streams")
        self._open += 1
        self._by_user[user.key] += 1
        try:
            yield
        finally:
            self._open -= 1
            self._by_user[user.key] -= 1
            if not self._by_user[user.key]:
                del self._by_user[user.key]


def stop_counting(scope: Scope) -> None:
    """Take a request that waits on purpose out of the count of waiting requests."""
    scope[_RELEASE]()


class RequestLimit:
    """Middleware that limits the number and size of the requests whose response has not begun."""

    def __init__(self, app: ASGIApp, rt: Runtime) -> None:
        self._app = app
        self._rt = rt
        self._requests = self._bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        held, waiting = 0, True

        def release() -> None:
            nonlocal waiting
            if waiting:
                waiting = False
                self._requests -= 1
                self._bytes -= held

        async def counting_receive() -> Message:
            nonlocal held
            message = await receive()
            if waiting and (size := len(message.get("body", b""))):
                held += size
                self._bytes += size
                if self._bytes > UNANSWERED_BYTES and held > _SMALL_BYTES:
                    raise _overloaded("large requests at once")
            return message

        async def counting_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                release()
                self._count(scope, message["status"])
            await send(message)

        self._requests += 1
        scope[_RELEASE] = release
        # The liveness check is never refused, because restarting a busy process would add to the overload.
        full = self._requests > self._rt.limits.requests and not scope["path"].endswith("/healthz")
        try:
            app = error_response(_overloaded("requests waiting")) if full else self._app
            await app(scope, counting_receive, counting_send)
        finally:
            if waiting:
                self._count(scope, 500)
            release()

    def _count(self, scope: Scope, status: int) -> None:
        self._rt.metrics.requests.labels(scope.get("agui.route", "other"), status).inc()
