"""What the routes need besides the request."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from starlette.requests import HTTPConnection

from agui_server.api import tenancy
from agui_server.api.auth.methods import SignIn, with_token
from agui_server.api.auth.sessions import Sessions
from agui_server.api.capacity import Streams
from agui_server.api.shutdown import Shutdown
from agui_server.core.base.user import LOCAL, User
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.responders.responder import Responder

IN_PROCESS_USER = "agui.in_process_user"
"""The key of an ASGI scope under which `server.client` names its user. Nothing in a request can set such a key."""


@dataclass(kw_only=True)
class Gateway:
    rt: Runtime
    responders: Mapping[str, Responder]
    auth: SignIn | None
    shutdown: Shutdown
    sessions: Sessions | None = None
    github_secret: bytes | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        self.streams = Streams(self.rt)

    async def identify(self, connection: HTTPConnection, token: str | None = None) -> User:
        """`token` stands in for the Authorization header."""
        user: User | None = connection.scope.get(IN_PROCESS_USER)
        if user is None:
            if self.auth is None:
                return LOCAL
            signed = with_token(connection, token) if token else connection
            user = (self.sessions and await self.sessions.user(signed)) or await self.auth.identify(signed)
        return tenancy.entered(connection, self.rt.directory.marked(user))
