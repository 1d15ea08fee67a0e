"""Fetches and caches an identity provider's public keys. PyJWT's own client would block the event loop."""

import asyncio
import logging
import math
from time import monotonic
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from agui_server.api.guard import is_loopback
from agui_server.core.base.errors import ConfigError, Unavailable

if TYPE_CHECKING:
    from jwt import PyJWK

log = logging.getLogger(__name__)

FRESH_SECONDS = 600
STALE_SECONDS = 86_400
"""Keys stay in use this long while the provider cannot be reached."""
RETRY_SECONDS = 10
"""The least time between two fetches. An unknown key id causes a fetch, and anyone can send one."""


def require_https(url: str, option: str) -> None:
    parts = urlsplit(url)
    if parts.scheme != "https" and not (parts.scheme == "http" and is_loopback(parts.hostname or "")):
        raise ConfigError(
            f"`{option}` must begin with https://. Whoever can listen in or step between can sign in."
        )


class KeySet:
    def __init__(self, url: str) -> None:
        require_https(url, "jwks_url")
        self._url = url
        self._keys: dict[str | None, PyJWK] = {}
        self._fetched = self._tried = -math.inf
        self._fetching: asyncio.Task[None] | None = None

    async def get(self, key_id: str | None) -> "PyJWK | None":
        age = monotonic() - self._fetched
        known = key_id in self._keys and age < STALE_SECONDS
        if (not known or age > FRESH_SECONDS) and monotonic() - self._tried >= RETRY_SECONDS:
            self._tried = monotonic()
            self._fetching = asyncio.create_task(self._fetch())
        if not known and self._fetching and not self._fetching.done():
            await asyncio.shield(self._fetching)
        if monotonic() - self._fetched >= STALE_SECONDS:
            cause = "The identity provider's keys cannot be fetched. Try again shortly."
            raise Unavailable(cause, code="keys_unavailable", retry_after=RETRY_SECONDS)
        return self._keys.get(key_id)

    async def _fetch(self) -> None:
        import httpx
        import jwt

        try:
            async with asyncio.timeout(5), httpx.AsyncClient() as client:
                listed = (await client.get(self._url)).raise_for_status().json()
            found = jwt.PyJWKSet.from_dict(listed).keys
        except Exception as error:
            log.error("The keys at `jwks_url` could not be fetched: %r", error)
            return
        keys = [key for key in found if key.key_type != "oct" and key.public_key_use in ("sig", None)]
        self._keys = {key.key_id: key for key in keys}
        if len(keys) == 1:
            self._keys[None] = keys[0]
        self._fetched = monotonic()
