"""JSON Web Tokens from an identity provider. PyJWT is imported only where they are in use."""

from collections.abc import Sequence
from typing import Any, Unpack

from agui_server.api.auth.issuer import LEEWAY_SECONDS, ClaimOptions, Issuer, claim
from agui_server.api.auth.jwks import KeySet
from agui_server.api.auth.methods import require_long_secret
from agui_server.core.base.errors import ConfigError, Unauthorized
from agui_server.core.base.text import Json, as_tuple
from agui_server.core.base.user import User


class Jwt(Issuer):
    """Tokens signed with a shared `secret`, or with one of the keys at `jwks_url`. Each must expire."""

    def __init__(
        self,
        *,
        issuer: str,
        audience: str | Sequence[str],
        secret: str | None = None,
        jwks_url: str | None = None,
        audience_claim: str = "aud",
        **options: Unpack[ClaimOptions],
    ) -> None:
        if (secret is None) == (jwks_url is None):
            raise ConfigError("JWT sign-in needs either a secret or a `jwks_url`.")
        if not issuer or not audience:
            raise ConfigError("JWT sign-in needs an `issuer` and an `audience`.")
        super().__init__(issuer, **options)
        self._key = (
            KeySet(jwks_url) if jwks_url is not None else require_long_secret(secret or "", "JWT sign-in")
        )
        self._audiences, self._audience_claim = as_tuple(audience), audience_claim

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
            given = claim(claims, self._audience_claim)
            if not any(each in self._audiences for each in (given if isinstance(given, list) else [given])):
                wanted = " or ".join(map(repr, self._audiences))
                raise Unauthorized(f"The token's `{self._audience_claim}` must name {wanted}.")
        return claims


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
