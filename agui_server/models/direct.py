"""The direct path: a request in any dialect over HTTP, and its answer as server-sent events."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
from pydantic_core import from_json

from agui_server.core.base.text import Json
from agui_server.models import exact_json, pacing
from agui_server.models.answer import damaged
from agui_server.models.dialects.base import Dialect
from agui_server.models.failures import Failure, retry_after
from agui_server.models.target import is_loopback

LARGEST_EVENT_BYTES = 16 * 2**20
KEPT_ADDRESSES = 1000


class DirectTransport:
    def __init__(self) -> None:
        self._proxies: dict[str, str | None] = {}
        self._session: aiohttp.ClientSession | None = None

    async def start(self) -> None:
        self._open()

    async def aclose(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            await session.close()

    def _open(self) -> aiohttp.ClientSession:
        if self._session is None:
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0),
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(total=None, sock_connect=10),
            )
        return self._session

    def _proxy(self, address: str) -> str | None:
        """The proxy for this address, read once.

        aiohttp's `trust_env` would ask a thread on every request, and send ~/.netrc's logins.
        """
        if address not in self._proxies:
            if len(self._proxies) >= KEPT_ADDRESSES:
                self._proxies.clear()
            self._proxies[address] = proxy_for(address)
        return self._proxies[address]

    def arguments(self, dialect: Dialect, body: Json) -> Json:
        return body

    async def events(self, dialect: Dialect, body: Json) -> AsyncGenerator[list[Json], None]:
        url, exact = dialect.url(), dialect.parsed_arguments.search
        headers = {"Content-Type": "application/json", "Accept": "text/event-stream"}
        headers |= dialect.target.headers | dialect.headers()
        request = exact_json.Body(body)
        headers["Content-Length"] = str(request.length)
        paced: asyncio.BaseTransport | None = None
        try:
            async with self._open().post(
                url,
                data=_in_turns(request) if request.files else b"".join(request),
                headers=headers,
                proxy=self._proxy(url),
                allow_redirects=False,
            ) as response:
                if response.status != 200 or response.content_type in ("application/json", "text/html"):
                    yield await _whole_answer(response, dialect)
                    return
                events, pace = Events(), pacing.after_read.get()
                while received := await response.content.readany():
                    parsed, damage = _parse_all(events.feed(received), exact)
                    if parsed:
                        yield parsed
                    if damage:
                        raise damage
                    if events.done:
                        await _drain(response)
                        return
                    # A response that has ended has no connection: it is back in the pool.
                    if pace and response.connection and (paced := response.connection.transport):
                        pace(paced)
                # An event without its closing line may have been cut, so damage to it is ignored.
                yield _parse_all(events.feed(b"\n\n"), exact)[0]
        except (aiohttp.ClientError, OSError) as error:
            raise Failure(None, cause_of(error)) from None
        finally:
            if paced:
                pacing.resume(paced)  # The connection's next answer must not begin in a pause.


def proxy_for(address: str) -> str | None:
    """The proxy that the environment names for this address."""
    url = urlsplit(address)
    proxy = None if is_loopback(address) or proxy_bypass(url.netloc) else getproxies().get(url.scheme)
    return proxy if proxy is None or "://" in proxy else f"http://{proxy}"


async def _in_turns(body: exact_json.Body) -> AsyncGenerator[bytes, None]:
    """The body in pieces.

    Other work gets a turn after each piece, so that nobody waits behind megabytes of pictures.
    """
    for piece in body:
        yield piece
        await asyncio.sleep(0)


class Events:
    """The data of server-sent events, from bytes that are cut anywhere."""

    def __init__(self) -> None:
        self._partial = bytearray()
        self._data: list[bytes] = []
        self._size = 0
        self.done = False
        """The provider has sent `[DONE]`, which ends an answer."""

    def feed(self, received: bytes) -> list[bytes]:
        self._size += len(received)
        if self._size > LARGEST_EVENT_BYTES:
            raise Failure(400, "An event of the answer is larger than 16 MiB.")
        *lines, rest = received.split(b"\n")
        if lines and self._partial:
            lines[0] = bytes(self._partial) + lines[0]
            self._partial.clear()
        self._partial += rest
        events = []
        for line in lines:
            if line.startswith(b"data:"):
                self._data.append(line[5:])
            elif line.startswith(b"error:"):  # Older llama.cpp.
                self._data.append(b'{"error":%s}' % line[6:])
            elif not line or line == b"\r":
                event = b"\n".join(self._data).strip()
                self._data, self._size = [], 0
                if event == b"[DONE]":
                    self.done = True
                    break
                if event:
                    events.append(event)
        return events


def _parse_all(events: list[bytes], exact: Callable[[bytes], object]) -> tuple[list[Json], Failure | None]:
    """The events before the first one that is damaged, and that damage."""
    parsed: list[Json] = []
    try:
        for event in events:
            parsed.append(_parse_exactly(event) if exact(event) else _parse(event))
    except Failure as damage:
        return parsed, damage
    return parsed, None


def _parse(event: bytes) -> Any:
    try:
        return from_json(event)
    except ValueError:
        # That parser is several times as fast, but refuses half a surrogate pair and a raw control character.
        return _parse_exactly(event)


def _parse_exactly(event: bytes) -> Any:
    try:
        return exact_json.decode(event.decode())
    except (ValueError, RecursionError):
        raise damaged("an event was not JSON") from None


async def _whole_answer(response: aiohttp.ClientResponse, dialect: Dialect) -> list[Json]:
    """The events of an answer that is no stream: an error, or a whole answer from a server that does not stream."""
    data = bytearray()
    while len(data) < LARGEST_EVENT_BYTES and (received := await response.content.readany()):
        data += received
    try:
        body = _parse_exactly(bytes(data))
    except Failure:
        body = "" if response.content_type == "text/html" else data[:2000].decode(errors="replace")
    if response.status != 200:
        raise Failure.of_body(body, response.status, retry_after(response.headers))
    if isinstance(body, dict) and body.get("error"):
        raise Failure.of_body(body)
    with suppress(TypeError, LookupError):
        if events := dialect.events_of(body):
            return events
    raise Failure(200, "The answer was not in the provider's format.")


async def _drain(response: aiohttp.ClientResponse) -> None:
    """Read the end of the body, without which the connection cannot be used again."""
    if not response.content.is_eof():
        with suppress(TimeoutError):
            async with asyncio.timeout(0.25):
                await response.content.readany()


def cause_of(error: Exception) -> str:
    """Why a connection failed. It is in our own words, since aiohttp's quote the address and the proxy's password."""
    if isinstance(error, aiohttp.ClientSSLError):
        return "the TLS handshake failed"
    if isinstance(error, aiohttp.ClientProxyConnectionError | aiohttp.ClientHttpProxyError):
        return "the proxy failed"
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return "its host name was not found"
    if isinstance(error, aiohttp.ClientConnectorError | TimeoutError):
        return "no connection could be made"
    return "the connection was lost"
