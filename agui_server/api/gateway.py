"""What the routes need besides the request."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

import anyio
from starlette.requests import HTTPConnection

from agui_server.core.errors import Unauthorized
from agui_server.core.user import LOCAL, User
from agui_server.runtime.runtime import Runtime

Auth = Callable[[HTTPConnection], User | Awaitable[User | None] | None]
"""Says who sent a request, or None to refuse it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Gateway:
    rt: Runtime
    auth: Auth | None
    shutdown_grace: float
    closing: anyio.Event = field(default_factory=anyio.Event)
    """Set when an open stream learns that the process was told to stop."""

    async def identify(self, connection: HTTPConnection) -> User:
        if self.auth is None:
            return LOCAL
        found = self.auth(connection)
        user = await found if inspect.isawaitable(found) else found
        if not isinstance(user, User):
            raise Unauthorized("Sign in, with the header `Authorization: Bearer …`.")
        return user
