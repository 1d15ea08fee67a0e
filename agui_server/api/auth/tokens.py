"""JSON Web Tokens from an identity provider. PyJWT is imported only where they are in use."""

import re
from collections.abc import Sequence
from typing import Any

from agui_server.api.auth.jwks import KeySet
from agui_server.api.auth.methods import Bearer, require_long_secret
from agui_server.core.base import tenants
from agui_server.core.base.errors import ConfigError, Unauthorized
from agui_server.core.base.text import Json
from agui_server.core.base.user import EVERY_ROLE, User

LEEWAY_SECONDS = 30
"""How far the identity provider's clock may differ from ours."""
_SCOPE_CLAIMS = ("scope", "scopes", "scp")
"""OAuth puts spaces between the names in these. In any other claim, "former operator" is one name."""


class Jwt(Bearer):
    """Tokens signed with a shared `secret`, or with one of the keys at `jwks_url`. Each must expire.

    Beside another issuer, `user_prefix` or `tenant` must keep their users apart, unless they are the `same_people`.
    """

    def __init__(
        self,
        *,
        issuer: str,
        audience: str | Sequence[str],
        secret: str | None = None,
        jwks_url: str | None = None,
        user_claim: str = "sub",
        roles_claim: str = "roles",
        audience_claim: str = "aud",
        tenant_claim: str | None = None,
        staff_tenant: str | None = None,
        tenant: str | None = None,
        claims: Sequence[str] = (),
        user_prefix: str = "",
        same_people: bool = False,
    ) -> None:
        if (secret is None) == (jwks_url is None):
            raise ConfigError("JWT sign-in needs either a secret or a `jwks_url`.")
        if not issuer or not audience:
            raise ConfigError("JWT sign-in needs an `issuer` and an `audience`.")
        if tenant is not None and tenant_claim is not None:
            raise ConfigError("JWT sign-in takes a `tenant` or a `tenant_claim`, not both.")
        if staff_tenant is not None and tenant_claim is None:
            raise ConfigError("`staff_tenant` is a value of the `tenant_claim`. Name that claim too.")
        self._key = (
            KeySet(jwks_url) if jwks_url is not None else require_long_secret(secret or "", "JWT sign-in")
        )
        self._issuer, self._audiences = issuer, _listed(audience)
        self._user_claim, self._roles_claim, self._audience_claim = user_claim, roles_claim, audience_claim
        self._tenant, self._tenant_claim = tenants.configured(tenant), tenant_claim
        self._staff_tenant = tenants.configured(staff_tenant)
        self._claims = _listed(claims)
        self._prefix, self._same_people = user_prefix, same_people
        self._others_prefixes: tuple[str, ...] = ()

    def check_beside(self, other: Bearer) -> None:
        if not isinstance(other, Jwt) or other._issuer == self._issuer:
            return
        if not (self._tenant_claim or other._tenant_claim) and self._tenant != other._tenant:
            return
        if self._prefix == other._prefix and not (self._same_people or other._same_people):
            raise ConfigError(
                f"The issuers {self._issuer!r} and {other._issuer!r} could give two people the same id, and so the "
                "same threads. Give one of them a `user_prefix` or a `tenant` of its own. If an id means the same "
                "person at both, say `same_people=True`."
            )
        if len(other._prefix) > len(self._prefix):
            self._others_prefixes += (other._prefix,)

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
        claims = verified(token, key, algorithms, issuer=self._issuer, audience=None)
        if claims is not None:
            given = _claim(claims, self._audience_claim)
            if not any(each in self._audiences for each in (given if isinstance(given, list) else [given])):
                wanted = " or ".join(map(repr, self._audiences))
                raise Unauthorized(f"The token's `{self._audience_claim}` must name {wanted}.")
        return claims

    def _user(self, claims: Json) -> User:
        name, roles = _claim(claims, self._user_claim), _claim(claims, self._roles_claim)
        if not name or type(name) not in (str, int):
            raise Unauthorized(f"The token has no `{self._user_claim}` claim to name its user.")
        if isinstance(roles, str):
            is_scope = re.split(r"[./:]", self._roles_claim)[-1] in _SCOPE_CLAIMS
            roles = roles.split() if is_scope or not roles else [roles]
        listed = roles if isinstance(roles, list) else []
        held = tuple(role for role in listed if isinstance(role, str) and role != EVERY_ROLE)
        if (user_id := f"{self._prefix}{name}").startswith(self._others_prefixes):
            raise Unauthorized(
                f"The token's `{self._user_claim}` begins with another issuer's `user_prefix`."
            )
        kept = {each: value for each in self._claims if (value := _claim(claims, each)) is not None}
        try:
            return User(user_id, held, tenant=self._tenant_in(claims), claims=kept)
        except ValueError as error:
            raise Unauthorized(f"The token was not accepted. {error}") from None

    def _tenant_in(self, claims: Json) -> str | None:
        if self._tenant_claim is None:
            return self._tenant
        name = _claim(claims, self._tenant_claim)
        if name == "" or type(name) not in (str, int):
            raise Unauthorized(
                f"The token has no `{self._tenant_claim}` claim that names one tenant.",
                code="tenant_required",
            )
        if str(name) == self._staff_tenant:
            return tenants.STAFF
        # Customers often name their own organisation, so no name makes them staff unless the settings say so.
        if name == tenants.STAFF:
            raise Unauthorized(
                "A token cannot name the tenant '*'. Set `staff_tenant` for the platform's staff."
            )
        return str(name)


def _listed(given: str | Sequence[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def verified(
    token: str, key: Any, algorithms: list[str], *, issuer: str, audience: str | None
) -> Json | None:
    """A token's claims, or None if this key did not sign it. With no `audience`, the caller must check that."""
    import jwt

    try:
        return jwt.decode(
            token,
            key,
            algorithms,
            {"require": ["exp"], "verify_sub": False, "verify_aud": audience is not None},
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
    """Find a claim by its whole name, which may be a URL, or else by a dotted path such as `realm_access.roles`.

    A step of the path may hold dots itself, as the client's id does in `resource_access.shop.example.roles`.
    """
    if name in claims:
        return claims[name]
    for dot in re.finditer(r"\.", name):
        inner = claims.get(name[: dot.start()])
        if isinstance(inner, dict) and (found := _claim(inner, name[dot.end() :])) is not None:
            return found
    return None
