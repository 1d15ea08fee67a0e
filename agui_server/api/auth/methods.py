"""The ways to sign in, tried in order."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from itertools import permutations

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection

from agui_server.core.base.errors import ConfigError, Unauthorized
from agui_server.core.base.user import User

SECRET_LENGTH = 32
NEW_SECRET = "Make one with `openssl rand -base64 32`."


class Bearer(ABC):
    """A way to sign in with one kind of bearer token."""

    @abstractmethod
    async def user_for(self, token: str) -> User | None:
        """The token's user, or None if the token is of another kind. Raises `Unauthorized` if it is invalid."""

    def check_beside(self, other: "Bearer") -> None:
        """Raise `ConfigError` if this and another way to sign in could take two people for one."""
        return


Callback = Callable[[HTTPConnection], User | Awaitable[User | None] | None]
"""A host application's own login: says who sent a request, or None if it does not know them."""

Auth = Bearer | Callback | Sequence[Bearer | Callback]


class SignIn:
    def __init__(self, auth: Auth) -> None:
        self.methods = list(auth) if isinstance(auth, Sequence) else [auth]
        if not self.methods or not all(isinstance(each, Bearer) or callable(each) for each in self.methods):
            raise ConfigError(
                "`auth` takes ApiKeys, Jwt, Oidc, Guests, a function of the request, or a list of these."
            )
        for one, other in permutations([each for each in self.methods if isinstance(each, Bearer)], 2):
            one.check_beside(other)

    async def identify(self, connection: HTTPConnection) -> User:
        token, refusal = bearer_token(connection), None
        for method in self.methods:
            try:
                if isinstance(method, Bearer):
                    user = await method.user_for(token) if token else None
                else:
                    user = await _ask(method, connection)
            except Unauthorized as error:
                refusal = refusal or error
                continue
            if user is not None:
                return user
        if refusal is None and token:
            refusal = Unauthorized("This key or token is not known here. Check it, or sign in again.")
        raise refusal or Unauthorized("Sign in, with the header `Authorization: Bearer …`.")


def bearer_token(connection: HTTPConnection) -> str:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def with_token(connection: HTTPConnection, token: str) -> HTTPConnection:
    """A copy of the connection with `token` in its Authorization header, which a browser's WebSocket cannot set."""
    headers = [header for header in connection.scope["headers"] if header[0] != b"authorization"]
    headers.append((b"authorization", f"Bearer {token}".encode()))
    return HTTPConnection({**connection.scope, "headers": headers})


def require_long_secret(secret: str, whose: str) -> str:
    """Refuse a short signing secret, because anyone who has one token can try to guess it offline."""
    if len(secret) < SECRET_LENGTH:
        raise ConfigError(f"{whose} needs a secret of at least {SECRET_LENGTH} characters. {NEW_SECRET}")
    return secret


async def _ask(callback: Callback, connection: HTTPConnection) -> User | None:
    found: object
    try:
        # A sync function runs in a thread, since it may block on the host application's database.
        is_async = inspect.iscoroutinefunction(callback)
        found = callback(connection) if is_async else await run_in_threadpool(callback, connection)
        found = await found if inspect.isawaitable(found) else found
    except HTTPException as error:
        if error.status_code in (401, 403):
            return None
        raise
    if found is not None and not isinstance(found, User):
        raise ConfigError(f"The `auth` function must return a User or None, not {type(found).__name__}.")
    return found
