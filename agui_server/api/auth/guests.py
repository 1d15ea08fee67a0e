"""Identities for a public widget's visitors. The server signs them, and stores nothing."""

from collections.abc import Iterable, Sequence
from datetime import timedelta

from agui_server.api.auth.methods import Bearer, require_long_secret
from agui_server.api.auth.tokens import verified
from agui_server.core.base import tenants
from agui_server.core.base.errors import ConfigError
from agui_server.core.base.ids import now
from agui_server.core.base.text import as_tuple
from agui_server.core.base.user import User

_ISSUER, _AUDIENCE = "agui-server", "agui-server/guest"


class Guests(Bearer):
    """Lets anyone use `agents`, each as a user of their own who has no role.

    A guest may approve only the tools that match a name or pattern in `may_approve`. An operator answers the rest.
    """

    def __init__(
        self,
        *,
        secret: str,
        agents: Sequence[str],
        may_approve: Sequence[str] = (),
        expires: timedelta = timedelta(days=30),
        tenant: str | None = None,
    ) -> None:
        self.tenant = tenants.configured(tenant)
        if self.tenant == tenants.STAFF:
            raise ConfigError("Guests cannot be the platform's staff. Name one `tenant`.")
        self._secret = require_long_secret(secret, "Guest sign-in")
        self.agents = as_tuple(agents)
        self.may_approve = as_tuple(may_approve)
        self._expires = expires
        if not self.agents:
            raise ConfigError("Guest sign-in needs the `agents` that guests may use.")

    def issue(self, guest_id: str) -> tuple[str, int]:
        """A signed token for this guest, and its expiry in milliseconds since the epoch."""
        import jwt

        until = now() // 1000 + int(self._expires.total_seconds())
        claims = {"iss": _ISSUER, "aud": _AUDIENCE, "sub": guest_id, "exp": until}
        if self.tenant:
            claims["tenant"] = self.tenant
        return jwt.encode(claims, self._secret, "HS256"), until * 1000

    async def user_for(self, token: str) -> User | None:
        claims = verified(token, self._secret, ["HS256"], issuer=_ISSUER, audience=_AUDIENCE)
        if claims is None or claims.get("tenant") != self.tenant:
            return None
        return User(claims["sub"], agents=self.agents, tenant=self.tenant, guest=True)


def may_approve(methods: Iterable[Guests]) -> dict[str, tuple[str, ...]]:
    """For each tenant, the patterns of the tools that its guests may approve."""
    patterns: dict[str, tuple[str, ...]] = {}
    for each in methods:
        tenant = each.tenant or tenants.DEFAULT
        patterns[tenant] = (*patterns.get(tenant, ()), *each.may_approve)
    return patterns
