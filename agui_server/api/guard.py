"""Checks a request's address, Host and Origin before any route sees it."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from ipaddress import IPv6Address, ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from agui_server.api.responses import error_response
from agui_server.core.base.errors import AguiError, Forbidden


@lru_cache(maxsize=64)
def is_loopback(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    mapped = address.ipv4_mapped if isinstance(address, IPv6Address) else None
    return (mapped or address).is_loopback


class Guard:
    """Middleware that refuses unknown hosts and origins and, without authentication, other machines.

    A server without authentication has one user, so any web page or machine that reached it could act as them.
    """

    def __init__(
        self, app: ASGIApp, *, authenticated: bool, allowed_hosts: Sequence[str], cors_origins: Sequence[str]
    ) -> None:
        self._app = app
        self._authenticated = authenticated
        self._hosts = [host.lower() for host in allowed_hosts]
        self._origins = cors_origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (refusal := self._refusal(scope)) is None:
            await self._app(self._without_foreign_cookies(scope), receive, send)
        else:
            await refuse(refusal, scope, receive, send)

    def _refusal(self, scope: Scope) -> AguiError | None:
        headers = Headers(scope=scope)
        if not self._authenticated and not all(map(is_loopback, _peers(scope, headers))):
            cause = "Without authentication this server serves only its own machine. Give it `auth`."
            return Forbidden(cause, code="not_loopback")
        host = headers.get("host", "").lower()
        if not self._serves(_part(f"//{host}", "hostname")):
            return Forbidden(f"The host {host[:100]!r} is not in `allowed_hosts`.", code="host_not_allowed")
        origin = headers.get("origin")
        if origin is None or origin in self._origins or "*" in self._origins:
            return None
        if _is_own(origin, headers):
            return None
        return Forbidden(f"The origin {origin[:100]!r} is not in `cors_origins`.", code="origin_not_allowed")

    def _without_foreign_cookies(self, scope: Scope) -> Scope:
        """Drop the cookies of an origin that only `*` allows, so that it cannot use the host application's login."""
        if "*" not in self._origins:
            return scope
        headers = Headers(scope=scope)
        origin = headers.get("origin")
        if origin is None or origin in self._origins or _is_own(origin, headers):
            return scope
        return {**scope, "headers": [header for header in scope["headers"] if header[0] != b"cookie"]}

    def _serves(self, name: str) -> bool:
        # Health checks use an IP address as the host. That is safe, because DNS rebinding needs a name.
        if is_loopback(name) or (self._authenticated and (not self._hosts or _is_address(name))):
            return True
        return any(fnmatchcase(name, pattern) for pattern in self._hosts)


def is_own_page_or_program(scope: Scope) -> bool:
    """Whether a request comes from this machine, and from no web page but the server's own."""
    headers = Headers(scope=scope)
    names = [*_peers(scope, headers), _part(f"//{headers.get('host', '')}", "hostname")]
    return all(map(is_loopback, names)) and ("origin" not in headers or _is_own(headers["origin"], headers))


async def refuse(error: AguiError, scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "websocket":
        await send({"type": "websocket.close", "code": 1008, "reason": error.code})
    else:
        await error_response(error)(scope, receive, send)


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def _is_own(origin: str, headers: Headers) -> bool:
    return _part(origin.lower(), "netloc") == headers.get("host", "").lower()


def _peers(scope: Scope, headers: Headers) -> list[str]:
    """The sender's address, and the addresses that a proxy says it forwards for. A Unix socket has none."""
    named = [*headers.getlist("x-forwarded-for"), *headers.getlist("x-real-ip")]
    direct = [scope["client"][0]] if scope.get("client") else []
    return [*direct, *(address.strip() for value in named for address in value.split(","))]


def _part(url: str, name: str) -> str:
    try:
        return getattr(urlsplit(url), name) or ""
    except ValueError:
        return ""
