"""Sign-in with OpenID Connect: the code flow with PKCE, done by Authlib, which is imported only where it is in use."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Unpack
from urllib.parse import urlsplit

from agui_server.api.auth.issuer import LEEWAY_SECONDS, ClaimOptions, Issuer, claim
from agui_server.api.auth.jwks import require_https
from agui_server.api.auth.methods import SignIn
from agui_server.core.base.errors import ConfigError, Unauthorized, Unavailable
from agui_server.core.base.extras import require_extra
from agui_server.core.base.text import Json, as_tuple, shorten
from agui_server.core.base.user import User

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Attempt:
    """What a browser keeps while it is at the provider. Only that browser can finish the sign-in."""

    state: str
    nonce: str
    verifier: str


class Oidc(Issuer):
    """Signs people in to the console and the chat page until `expires`. It takes the claim options of `Jwt`."""

    def __init__(
        self,
        *,
        issuer: str,
        client_id: str,
        client_secret: str,
        scopes: Sequence[str] = (),
        expires: timedelta = timedelta(hours=8),
        **options: Unpack[ClaimOptions],
    ) -> None:
        require_extra("OpenID Connect", "oidc", modules=["authlib", "httpx2"])
        from authlib.integrations.starlette_client import OAuth

        require_https(issuer, "issuer")
        if not (client_id and client_secret):
            raise ConfigError("OpenID Connect needs a `client_id` and a `client_secret`.")
        if not (isinstance(expires, timedelta) and expires > timedelta(0)):
            raise ConfigError(f"`expires` must be a timedelta above 0, not {expires!r}.")
        super().__init__(issuer, **options)
        self.host, self.client_id, self.expires = urlsplit(issuer).netloc, client_id, expires
        scope = " ".join(dict.fromkeys(["openid", "profile", "email", *as_tuple(scopes)]))
        self._provider: Any = OAuth().register(
            "provider",
            client_id=client_id,
            client_secret=client_secret,
            server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
            client_kwargs={"scope": scope, "code_challenge_method": "S256", "timeout": TIMEOUT_SECONDS},
        )

    async def user_for(self, token: str) -> None:
        """The provider's tokens are not keys to the API. `Jwt` takes those."""

    async def begin(self, callback: str, *, anew: bool) -> tuple[str, Attempt]:
        """Where to send the browser. With `anew`, the provider asks who it is even if it knows them."""
        with self._explained():
            made = await self._provider.create_authorization_url(
                callback, **({"prompt": "login"} if anew else {})
            )
        return made["url"], Attempt(made["state"], made["nonce"], made["code_verifier"])

    async def finish(self, callback: str, code: str, attempt: Attempt) -> tuple[User, str]:
        """The person whom the provider vouches for, and their ID token."""
        with self._explained():
            token = await self._provider.fetch_access_token(
                callback, code=code, code_verifier=attempt.verifier
            )
            audience = {"essential": True, "value": self.client_id}
            issuer = {"essential": True, "value": self._provider.server_metadata["issuer"]}
            claims: Json | None = await self._provider.parse_id_token(
                token, attempt.nonce, claims_options={"iss": issuer, "aud": audience}, leeway=LEEWAY_SECONDS
            )
            if claims is None:
                raise Unauthorized("The identity provider gave no ID token.")
            # Several providers put only `sub` in the ID token, and the rest at their userinfo address.
            if self._lacks_claims(claims) and "userinfo_endpoint" in self._provider.server_metadata:
                claims = {**await self._provider.userinfo(token={**token, "userinfo": claims}), **claims}
        if self._user_claim == "email" and claims.get("email_verified") in (False, "false"):
            raise Unauthorized("Your e-mail address is not verified. Verify it at the identity provider.")
        return self._user(claims), token["id_token"]

    def _lacks_claims(self, claims: Json) -> bool:
        wanted = filter(None, (self._user_claim, self._roles_claim, self._tenant_claim, *self._claims))
        return any(claim(claims, name) is None for name in wanted)

    async def sign_out_url(self, back: str, id_token: str | None) -> str | None:
        """Where a browser ends its session at the provider. None if that has no such address, or is down."""
        try:
            with self._explained():
                if "end_session_endpoint" not in await self._provider.load_server_metadata():
                    return None
                return str(
                    (await self._provider.create_logout_url(back, id_token, client_id=self.client_id))["url"]
                )
        except (Unauthorized, Unavailable):
            return None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        import httpx2
        from authlib.common.errors import AuthlibBaseError

        try:
            yield
        except AuthlibBaseError as error:
            cause = shorten(f"{error.error}: {error.description}".removesuffix(": "), 300)
            log.warning("A sign-in at %s was refused: %r", self.host, cause)
            raise Unauthorized(f"The sign-in at {self.host} was not accepted ({cause}).") from None
        except (httpx2.HTTPError, ValueError, LookupError, RuntimeError) as error:
            log.error("The identity provider %s gave no usable answer: %s", self.host, type(error).__name__)
            cause = f"The identity provider {self.host} gave no usable answer. Try again shortly."
            raise Unavailable(cause, code="provider_unavailable", retry_after=5) from None


def the_oidc(auth: SignIn | None, public_url: str | None) -> Oidc | None:
    found = [each for each in auth.methods if isinstance(each, Oidc)] if auth else []
    if len(found) > 1:
        raise ConfigError("A server takes one OpenID Connect provider.")
    if found and public_url is None:
        raise ConfigError("OpenID Connect needs `public_url`, since the provider sends people back to it.")
    if found:
        require_https(str(public_url), "public_url")
    return found[0] if found else None
