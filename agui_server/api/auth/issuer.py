"""An identity provider, and how its claims name a user. Tokens and OpenID Connect share this."""

import re
from collections.abc import Sequence
from typing import Any, TypedDict, Unpack

from agui_server.api.auth.methods import Bearer
from agui_server.core.base import tenants
from agui_server.core.base.errors import ConfigError, Unauthorized, suggest
from agui_server.core.base.text import Json, as_tuple
from agui_server.core.base.user import EVERY_ROLE, User

LEEWAY_SECONDS = 30
"""How far the identity provider's clock may differ from ours."""
_SCOPE_CLAIMS = ("scope", "scopes", "scp")
"""OAuth puts spaces between the names in these. In any other claim, "former operator" is one name."""


class ClaimOptions(TypedDict, total=False):
    user_claim: str
    roles_claim: str
    tenant_claim: str | None
    staff_tenant: str | None
    tenant: str | None
    claims: Sequence[str]
    user_prefix: str
    same_people: bool


class Issuer(Bearer):
    """Beside another issuer, `user_prefix` or `tenant` must keep their users apart, unless they are `same_people`."""

    def __init__(self, issuer: str, **options: Unpack[ClaimOptions]) -> None:
        known = ClaimOptions.__annotations__
        for name in options.keys() - known.keys():
            raise ConfigError(f"Sign-in has no option `{name}`. {suggest(name, known)}")
        self._issuer = issuer
        self._user_claim, self._roles_claim = (
            options.get("user_claim", "sub"),
            options.get("roles_claim", "roles"),
        )
        self._tenant, self._tenant_claim = (
            tenants.configured(options.get("tenant")),
            options.get("tenant_claim"),
        )
        self._staff_tenant = tenants.configured(options.get("staff_tenant"))
        self._claims = as_tuple(options.get("claims", ()))
        self._prefix, self._same_people = options.get("user_prefix", ""), options.get("same_people", False)
        self._others_prefixes: tuple[str, ...] = ()
        if options.get("tenant") is not None and self._tenant_claim is not None:
            raise ConfigError("Sign-in takes a `tenant` or a `tenant_claim`, not both.")
        if options.get("staff_tenant") is not None and self._tenant_claim is None:
            raise ConfigError("`staff_tenant` is a value of the `tenant_claim`. Name that claim too.")

    def check_beside(self, other: Bearer) -> None:
        if not isinstance(other, Issuer) or other._issuer == self._issuer:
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

    def _user(self, claims: Json) -> User:
        name, roles = claim(claims, self._user_claim), claim(claims, self._roles_claim)
        if not name or type(name) not in (str, int):
            raise Unauthorized(f"The token has no `{self._user_claim}` claim to name its user.")
        if isinstance(roles, str):
            is_scope = re.split(r"[./:]", self._roles_claim)[-1] in _SCOPE_CLAIMS
            roles = roles.split() if is_scope or not roles else [roles]
        names = roles if isinstance(roles, list) else []
        held = tuple(role for role in names if isinstance(role, str) and role != EVERY_ROLE)
        if (user_id := f"{self._prefix}{name}").startswith(self._others_prefixes):
            raise Unauthorized(
                f"The token's `{self._user_claim}` begins with another issuer's `user_prefix`."
            )
        kept = {each: value for each in self._claims if (value := claim(claims, each)) is not None}
        try:
            return User(user_id, held, tenant=self._tenant_in(claims), claims=kept)
        except ValueError as error:
            raise Unauthorized(f"The token was not accepted. {error}") from None

    def _tenant_in(self, claims: Json) -> str | None:
        if self._tenant_claim is None:
            return self._tenant
        name = claim(claims, self._tenant_claim)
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


def claim(claims: Json, name: str) -> Any:
    """Find a claim by its whole name, which may be a URL, or else by a dotted path such as `realm_access.roles`.

    A step of the path may hold dots itself, as the client's id does in `resource_access.shop.example.roles`.
    """
    if name in claims:
        return claims[name]
    for dot in re.finditer(r"\.", name):
        inner = claims.get(name[: dot.start()])
        if isinstance(inner, dict) and (found := claim(inner, name[dot.end() :])) is not None:
            return found
    return None
