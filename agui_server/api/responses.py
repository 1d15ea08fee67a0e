"""Builds JSON responses, including errors."""

import math
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from starlette.responses import Response

from agui_server.core.base.errors import AguiError
from agui_server.core.base.text import dump_json
from agui_server.core.base.wire import BareId, Wire

T = TypeVar("T")

PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
"""Headers that keep a response out of caches, and stop a browser from guessing its type."""


class Page(Wire, Generic[T]):
    items: list[T]
    next_cursor: str | None = None
    """Pass it as `cursor` for the next page."""


class Accepted(Wire):
    thread_id: BareId
    run_id: str


class Problem(Wire):
    code: str
    message: str


class ErrorBody(Wire):
    error: Problem
    message: str | None = None
    """The error's message again. Only `/copilotkit` and `/copilotkit/info` add it, since CopilotKit looks here."""


def paged(found: Sequence[T], limit: int, cursor_of: Callable[[T], str]) -> tuple[Sequence[T], str | None]:
    """One page, and the next page's cursor. Look for `limit + 1` rows, since the extra one shows that more follow."""
    return found[:limit], cursor_of(found[limit - 1]) if len(found) > limit else None


def unexpected_error() -> AguiError:
    """What a client is told of a fault in the server. The fault's own text may hold a secret."""
    return AguiError("The request failed unexpectedly. The server's log has the cause.")


def json_response(data: Any, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(dump_json(data), status, PRIVATE | (headers or {}), media_type="application/json")


def error_response(error: AguiError, **more: str) -> Response:
    """`more` goes into the body, beside `error`."""
    headers = {"WWW-Authenticate": "Bearer"} if error.status == 401 else {}
    if error.retry_after is not None:
        headers["Retry-After"] = str(max(1, math.ceil(error.retry_after)))
    body = {"error": {"code": error.code, "message": error.message}, **more}
    return json_response(body, error.status, headers)
