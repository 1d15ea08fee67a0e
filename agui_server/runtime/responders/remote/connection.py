"""Posts one request to a remote agent, and reads its events within the limits on time and size."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from typing import Any

import aiohttp
from pydantic_core import from_json

from agui_server.core.base.text import parse_json
from agui_server.core.responders.remote import Remote
from agui_server.models import pacing
from agui_server.models.deadline import Deadline
from agui_server.models.direct import Events, cause_of, proxy_for
from agui_server.models.failures import Failure
from agui_server.runtime.responders.remote.errors import NotStarted, RemoteError, broken, flood

STREAM_BYTES = 256 * 2**20
CONNECT_SECONDS = 10
CONNECT_PAUSES = (0.5, 1.0, 2.0)
"""Seconds between the attempts to connect. Together they outlast a quick restart."""
_CLOSING_SECONDS = 1.0
_FOLLOWING_SECONDS = 0.25
_SHORTEST_SECRET = 8
_NO_CONNECTION = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, aiohttp.ClientHttpProxyError)


class Connection:
    def __init__(self, remote: Remote, stall_seconds: float) -> None:
        self._remote, self._stall_seconds = remote, stall_seconds
        self._headers = {"Content-Type": "application/json", "Accept": "text/event-stream"}
        self._secret = b""
        if key := remote.key():
            self._headers["Authorization"] = f"Bearer {key}"
            self._secret = key.encode() if len(key) >= _SHORTEST_SECRET else b""
        self._proxy = proxy_for(remote.url)
        self._session = aiohttp.ClientSession(
            # A pooled connection may have gone stale, and its failure could not be told from a cut turn.
            connector=aiohttp.TCPConnector(limit=0, force_close=True),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=None, connect=CONNECT_SECONDS),
        )

    async def aclose(self) -> None:
        await self._session.close()

    async def events(
        self,
        body: bytes,
        *,
        sending: Callable[[bool], None],
        pace: Callable[[asyncio.BaseTransport], None],
        ended: Callable[[], bool],
        holds_back: Callable[[], bool],
    ) -> AsyncGenerator[list[Any], None]:
        """The events that have arrived, a batch at a time, until `ended` says that the last one has been read.

        `sending` is told whenever it changes whether the request may have left. While the caller `holds_back`
        something until the next event, a short silence gives an empty batch.
        """
        now = asyncio.get_running_loop().time
        stall, last_moment = self._stall_seconds, now() + self._remote.timeout
        deadline = Deadline(stall)

        def patience() -> Deadline:
            deadline.at = min(now() + stall, last_moment)
            return deadline

        try:
            async with await self._post(body, sending, patience) as response:
                _check(response)
                events, total = Events(), 0
                while not ended():
                    received = await _read_soon(response) if holds_back() else None
                    if received == b"":
                        yield []
                    if not received:
                        with patience():
                            received = await response.content.readany()
                    if not received:
                        raise _cut("its stream ended before its run did")
                    if (total := total + len(received)) > STREAM_BYTES:
                        raise flood(f"more than {STREAM_BYTES >> 20} MiB")
                    if now() > last_moment:
                        raise TimeoutError  # A remote that never makes us wait would not trip the deadline.
                    if whole := events.feed(received):
                        yield self._parse_all(whole)
                    if (connection := response.connection) and connection.transport:
                        pace(connection.transport)
                await _let_finish(response)
        except Failure:
            raise flood("an event of more than 16 MiB") from None
        except TimeoutError:
            if deadline.at < last_moment:
                raise _late(f"was silent for {stall:g} s (`limits.stall_seconds`)") from None
            raise _late(f"took longer than {self._remote.timeout:g} s (`remote.timeout`)") from None
        except (aiohttp.ClientError, OSError):
            raise _cut("the connection was lost") from None
        finally:
            deadline.close()

    async def _post(
        self, body: bytes, sending: Callable[[bool], None], patience: Callable[[], Deadline]
    ) -> aiohttp.ClientResponse:
        pauses = list(CONNECT_PAUSES)
        while True:
            sending(True)
            try:
                with patience():
                    return await self._session.post(
                        self._remote.url,
                        data=body,
                        headers=self._headers,
                        proxy=self._proxy,
                        allow_redirects=False,
                    )
            except _NO_CONNECTION as error:
                sending(False)
                if not pauses or isinstance(error, TimeoutError):
                    message = f"The remote agent could not be reached: {cause_of(error)}. Try again."
                    raise NotStarted(message, code="remote_unreachable") from None
            await asyncio.sleep(pauses.pop(0))

    def _parse_all(self, events: list[bytes]) -> list[Any]:
        """An event that is not JSON becomes None, so that those before it still count."""
        if self._secret:
            # An error page or a debugging event may quote the request's headers.
            events = [event.replace(self._secret, b"[key]") for event in events]
        return [_parse(event) for event in events]


def _parse(event: bytes) -> Any:
    try:
        return from_json(event, allow_inf_nan=False)
    except ValueError:
        # That parser is several times as fast, but refuses half a surrogate pair.
        with suppress(ValueError):
            return parse_json(event)
        return None


def _check(response: aiohttp.ClientResponse) -> None:
    if 300 <= response.status < 500:
        hint = "key" if response.status in (401, 403) else "address, and its log"
        message = f"The remote agent refused the request with HTTP {response.status}. Check its {hint}."
        raise NotStarted(message, code="remote_refused")
    if response.status >= 500:
        raise RemoteError(f"The remote agent failed with HTTP {response.status}.")
    if response.content_type != "text/event-stream":
        raise broken("its answer is not a stream of server-sent events")


async def _read_soon(response: aiohttp.ClientResponse) -> bytes:
    with suppress(TimeoutError):
        async with asyncio.timeout(_FOLLOWING_SECONDS):
            return await response.content.readany()
    # On a busy event loop, the time can run out just as the bytes arrive.
    return response.content.read_nowait()


async def _let_finish(response: aiohttp.ClientResponse) -> None:
    """Give the remote a moment to end its response. Hanging up would cancel whatever it saves after its last event."""
    if response.connection and response.connection.transport:
        pacing.resume(response.connection.transport)
    with suppress(TimeoutError, aiohttp.ClientError, OSError):
        async with asyncio.timeout(_CLOSING_SECONDS):
            while await response.content.readany():
                pass


def _cut(cause: str) -> RemoteError:
    return RemoteError(f"The remote agent's turn was cut off: {cause}.", code="remote_cut")


def _late(how: str) -> RemoteError:
    return RemoteError(f"The remote agent {how}.", code="remote_timeout")
