"""JSON Web Tokens from an identity provider. PyJWT is imported only where they are in use."""

import re
from collections.abc import Sequence
from typing import Any

from agui_server.api.auth.jwks import KeySet
from agui_server.api.auth.methods import Bearer, require_long_secret
from agui_server.core.base.errors import ConfigError, Unauthorized
from agui_server.core.base.text import Json
from agui_server.core.base.user import EVERY_ROLE, User

LEEWAY_SECONDS = 30
"""How far the identity provider's clock may differ from ours."""
_SCOPE_CLAIMS = ("scope", "scopes", "scp")
"""OAuth puts spaces between the names in these. In any other claim, "former operator" is one name."""


class Jwt(Bearer):
    """Tokens signed with a shared `secret`, or with one of the keys at `jwks_url`. Each must expire."""

    def __init__(
        self,
        *,
        issuer: str,
        audience: str | Sequence[str],
        secret: str | None = None,
        jwks_url: str | None = None,
        user_claim: str = "sub",
        roles_claim: str = "roles",
    ) -> None:
        if (secret is None) == (jwks_url is None):
            raise ConfigError("JWT sign-in needs either a secret or a `jwks_url`.")
        if not issuer or not audience:
            raise ConfigError("JWT sign-in needs an `issuer` and an `audience`.")
        self._key = (
            KeySet(jwks_url) if jwks_url is not None else require_long_secret(secret or "", "JWT sign-in")
        )
        self._issuer, self._audience = issuer, audience
        self._user_claim, self._roles_claim = user_claim, roles_claim

    async def user_for(self, token: str) -> User | None:
        import jwt

        try:
            header = jwt.get_unverified_header(token)
        except jwt.PyJWTError:
            return None
        # The algorithm comes from our key, never from the token's header, which its sender controls.
        if isinstance(self._key, str):
            claims = self._verified(token, self._key, ["HS256", "HS384", "HS512"])
        elif str(header.get("alg")).startswith("HS") or not (key := await self._key.get(header.get("kid"))):
            return None
        else:
            claims = self._verified(token, key, [key.algorithm_name])
        return None if claims is None else self._user(claims)

    def _verified(self, token: str, key: Any, algorithms: list[str]) -> Json | None:
        return verified(token, key, algorithms, issuer=self._issuer, audience=self._audience)

    def _user(self, claims: Json) -> User:
        name, roles = _claim(claims, self._user_claim), _claim(claims, self._roles_claim)
        if not name or type(name) not in (str, int):
            raise Unauthorized(f"The token has no `{self._user_claim}` claim to name its user.")
        if isinstance(roles, str):
            is_scope = re.split(r"[./:]", self._roles_claim)[-1] in _SCOPE_CLAIMS
            roles = roles.split() if is_scope or not roles else [roles]
        listed = roles if isinstance(roles, list) else []
        return User(name, tuple(role for role in listed if isinstance(role, str) and role != EVERY_ROLE))


def verified(
    token: str, key: Any, algorithms: list[str], *, issuer: str, audience: str | Sequence[str]
) -> Json | None:
    """A token's claims, or None if this key did not sign it."""
    import jwt

    try:
        return jwt.decode(
            token,
            key,
            algorithms,
            {"require": ["exp"], "verify_sub": False},
            issuer=issuer,
            audience=audience,
            leeway=LEEWAY_SECONDS,
        )
    except (jwt.DecodeError, jwt.InvalidAlgorithmError):
        return None
    except jwt.ExpiredSignatureError:
        raise Unauthorized("The token has expired. Sign in again.", code="token_expired") from None
    except jwt.InvalidIssuerError:
        raise Unauthorized(f"The token's `iss` must be exactly {issuer!r}.") from None
    except jwt.InvalidAudienceError:
        raise Unauthorized(f"The token's `aud` must name {audience!r}.") from None
    except jwt.PyJWTError as error:
        raise Unauthorized(f"The token was not accepted: {error}.") from None


def _claim(claims: Json, name: str) -> Any:
    """Find a claim by its whole name, which may be a URL, or else by a dotted path such as `realm_access.roles`."""
    if name in claims:
        return claims[name]
    found: Any = claims
    for part in name.split("."):
        found = found.get(part) if isinstance(found, dict) else None
    return found
