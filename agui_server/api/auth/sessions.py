"""Remembers, by a cookie, who has signed in with OpenID Connect."""

import secrets
from functools import partial

from starlette.requests import HTTPConnection
from starlette.responses import Response

from agui_server.api.auth.methods import bearer_token
from agui_server.api.auth.openid import Oidc
from agui_server.core.base.ids import now
from agui_server.core.base.text import digest, secret_hash
from agui_server.core.base.user import User
from agui_server.store import sessions
from agui_server.store.database import Database, Tx
from agui_server.store.sessions import Session

SESSION = "session"


class Sessions:
    def __init__(self, provider: Oidc, db: Database, public_url: str) -> None:
        self.provider, self.public_url = provider, public_url
        self._db = db
        self._secure = public_url.startswith("https:")
        # No other subdomain can set a `__Host-` cookie. The digest keeps two servers on one host apart.
        self._prefix = f"{'__Host-' if self._secure else ''}agui_{digest(public_url)[:8]}_"
        self._issued_for = f"{provider.host} {provider.client_id}"

    def cookie(self, connection: HTTPConnection, name: str) -> str | None:
        return connection.cookies.get(self._prefix + name)

    def set_cookie(self, response: Response, name: str, value: str, seconds: float) -> None:
        """With 0 seconds, the cookie is removed."""
        response.set_cookie(
            self._prefix + name, value, int(seconds), secure=self._secure, httponly=True, samesite="lax"
        )

    async def user(self, connection: HTTPConnection) -> User | None:
        """A request that brings a key or a token is that one's, whatever cookie comes with it."""
        if bearer_token(connection) or not (secret := self.cookie(connection, SESSION)):
            return None
        found = await self._db.read(partial(sessions.live, session_id=self._id(secret), now=now()))
        return found.user if found else None

    async def start(self, connection: HTTPConnection, response: Response, user: User) -> None:
        secret, seconds = secrets.token_urlsafe(32), self.provider.expires.total_seconds()
        session = Session(id=self._id(secret), owner=user.key, until=now() + int(seconds * 1000), user=user)

        def store(tx: Tx) -> None:
            sessions.remove(tx, self._id(self.cookie(connection, SESSION) or ""))
            sessions.rows.insert(tx, session)

        await self._db.write(store)
        self.set_cookie(response, SESSION, secret, seconds)

    async def end(self, connection: HTTPConnection, response: Response) -> None:
        if secret := self.cookie(connection, SESSION):
            await self._db.write(partial(sessions.remove, session_id=self._id(secret)))
        self.set_cookie(response, SESSION, "", 0)

    def _id(self, secret: str) -> str:
        """A session's id in the database. The provider is part of it, so changing providers signs everyone out."""
        return secret_hash(f"{self._issued_for} {secret}")
