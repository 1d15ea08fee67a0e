"""The file's tables for sign-in, webhooks and the server's limits, and what they build."""

from datetime import timedelta
from pathlib import Path
from typing import Any

from pydantic import Field, PositiveInt

from agui_server.api.auth import ApiKeys, Guests, Jwt, Oidc
from agui_server.config.fields import Duration, Name, Table, Variable
from agui_server.config.imports import import_object
from agui_server.core.base import tenants
from agui_server.core.base.errors import ConfigError
from agui_server.core.base.limits import ServerLimits
from agui_server.core.base.user import User
from agui_server.core.ops.webhooks import USUAL_EVENTS, EventType, Webhook
from agui_server.tools.environment import variable

_LIMITS = ServerLimits()


class KeyTable(Table):
    user: Name
    """Whose key it is. One user may have several."""
    roles: list[Name] = Field(default=[])
    """Such as "finance". "operator" sees and steers every thread."""
    key_env: Variable
    """The environment variable that holds the key."""
    tenant: Name | None = None
    """The user's tenant. "*" is for the platform's staff, who may enter any."""


class ClaimsTable(Table):
    user_claim: Name = "sub"
    """The claim that names the user."""
    roles_claim: Name = "roles"
    """The claim that lists their roles, or a path such as "realm_access.roles"."""
    tenant_claim: Name | None = None
    """The claim that names the user's tenant. A token without it is refused."""
    staff_tenant: Name | None = None
    """The value of that claim which marks the platform's own staff."""
    tenant: Name | None = None
    """The tenant of all of this provider's users, instead of `tenant_claim`."""
    claims: list[Name] = Field(default=[])
    """The claims that tools get in `ctx.user.claims`. They are stored, so name none that holds a secret."""


class JwtTable(ClaimsTable):
    issuer: Name
    """What a token's `iss` must be."""
    audience: Name
    """What a token's `aud` must hold."""
    jwks_url: Name | None = None
    """The address of the provider's public keys."""
    secret_env: Variable | None = None
    """The environment variable that holds a shared secret, instead of `jwks_url`."""
    audience_claim: Name = "aud"
    """The claim that must hold `audience`: "client_id" for Cognito's access tokens, "azp" for Clerk's."""


class OidcTable(ClaimsTable):
    issuer: Name
    """The provider's address, exactly as its tokens name it."""
    client_id: Name
    """This server's id at the provider."""
    client_secret_env: Variable
    """The environment variable that holds this server's secret at the provider."""
    scopes: list[Name] = Field(default=[])
    """What to ask for besides "openid", "profile" and "email", such as "groups"."""
    expires: Duration | None = None
    """How long a person stays signed in. The default is "8h"."""


class GuestsTable(Table):
    secret_env: Variable
    """The environment variable that holds the secret which signs their tokens."""
    agents: list[Name] = Field(min_length=1)
    """The agents that anyone may use."""
    may_approve: list[Name] = Field(default=[])
    """Names or patterns of the tools that a guest may approve. Their other approvals wait for an operator."""
    expires: Duration | None = None
    """How long a token lasts. The default is "30d"."""
    tenant: Name | None = None
    """The tenant that guests belong to."""


class AuthTable(Table):
    keys: list[KeyTable] = Field(default=[])
    """API keys."""
    jwt: JwtTable | None = None
    """Tokens from an identity provider."""
    oidc: OidcTable | None = None
    """Sign-in for the console and the chat page, with OpenID Connect."""
    guests: GuestsTable | None = None
    """Signed identities for the visitors of a public page."""
    callback: Name | None = None
    """`module:name` of a function that takes the request and returns a `User` or None."""

    def build(self, folder: Path) -> list[Any]:
        methods: list[Any] = [ApiKeys(self._keys())] if self.keys else []
        if guests := self.guests:
            expires: dict[str, timedelta] = {"expires": guests.expires} if guests.expires else {}
            methods.append(
                Guests(
                    secret=variable(guests.secret_env),
                    agents=guests.agents,
                    may_approve=guests.may_approve,
                    tenant=guests.tenant,
                    **expires,
                )
            )
        if jwt := self.jwt:
            secret = variable(jwt.secret_env) if jwt.secret_env else None
            methods.append(Jwt(secret=secret, **jwt.model_dump(exclude={"secret_env"})))
        if oidc := self.oidc:
            options = oidc.model_dump(exclude={"client_secret_env"}, exclude_none=True)
            methods.append(Oidc(client_secret=variable(oidc.client_secret_env), **options))
        if self.callback:
            methods.append(import_object(self.callback, folder))
        if not methods:
            raise ConfigError("name a way to sign in: `keys`, `jwt`, `oidc`, `guests` or `callback`.")
        return methods

    def _keys(self) -> dict[str, User]:
        users: dict[str, User] = {}
        for entry in self.keys:
            if (key := variable(entry.key_env)) in users:
                raise ConfigError(
                    f"{users[key].id!r} and {entry.user!r} have the same key. Give each their own."
                )
            users[key] = User(entry.user, tuple(entry.roles), tenant=tenants.configured(entry.tenant))
        return users


class WebhookTable(Table):
    url: Name
    """Where the events are posted."""
    secret_env: Variable
    """The environment variable that holds the signing secret, in base64."""
    events: list[EventType] = Field(default=list(USUAL_EVENTS), min_length=1)
    """Which events to send."""
    tenant: Name | None = None
    """Whose events to send. Without it, only the default tenant's. "*" is every tenant."""

    def build(self) -> Webhook:
        return Webhook(self.url, secret=variable(self.secret_env), events=self.events, tenant=self.tenant)


class ServerLimitsTable(Table):
    runs_per_user: PositiveInt = _LIMITS.runs_per_user
    """Live runs of one user, in all processes together. Only with authentication."""
    runs: PositiveInt = _LIMITS.runs
    """Live runs of all users, in all processes together."""
    streams_per_user: PositiveInt = _LIMITS.streams_per_user
    """Open streams of one user in each process. Only with authentication."""
    streams: PositiveInt = _LIMITS.streams
    """Open streams in each process."""
    requests: PositiveInt = _LIMITS.requests
    """Requests that wait for their answer to begin, in each process."""
    storage_per_user: PositiveInt = _LIMITS.storage_per_user
    """Bytes that one user may store. Only with authentication."""
    storage_per_guest: PositiveInt = _LIMITS.storage_per_guest
    """Bytes that one guest may store."""
    storage_all_guests: PositiveInt = _LIMITS.storage_all_guests
    """Bytes that all guests together may store."""
