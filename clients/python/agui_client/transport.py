"""Requests and server-sent events over httpx, with its failures turned into the client's errors."""

import asyncio
import logging
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, NamedTuple
from urllib.parse import quote

import httpx
from ag_ui import core as agui
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from agui_client.errors import Refused, Unreachable
from agui_client.shapes import Json

log = logging.getLogger("agui_client")

_EVENT: TypeAdapter[agui.Event] = TypeAdapter(agui.Event)


_PASSING = (429, 502, 503, 504)


class Received(NamedTuple):
    id: int | None
    event: agui.Event


def path(*parts: str) -> str:
    """A URL path with each part escaped, so that an id cannot add a query or step up as `..` would."""
    return "".join("/" + quote(part, safe="").replace(".", "%2E") for part in parts)


class Transport:
    def __init__(self, http: httpx.AsyncClient, patience: float) -> None:
        self.http = http
        self.patience = patience

    async def request(
        self, method: str, where: str, body: Json | None, params: Json, headers: dict[str, str] | None = None
    ) -> Any:
        async with self._open(method, where, body, params, headers) as response:
            if not await response.aread():
                return None
            _expect(response, "application/json")
            return response.json()

    async def request_patiently(
        self, method: str, where: str, body: Json | None, params: Json, headers: dict[str, str] | None = None
    ) -> Any:
        """For a request that is safe to send twice. It is sent again while the server is away or busy."""
        clock, pause, deadline = asyncio.get_running_loop().time, 0.1, None
        while True:
            try:
                return await self.request(method, where, body, params, headers)
            except (Unreachable, Refused) as error:
                if isinstance(error, Refused) and error.status not in _PASSING:
                    raise
                first, deadline = deadline is None, deadline or clock() + self.patience
                wait = (isinstance(error, Refused) and error.retry_after) or pause
                if clock() + wait > deadline:
                    raise
                if first:
                    log.warning("%s Trying again for up to %g seconds.", error, self.patience)
            await asyncio.sleep(wait)
            pause = min(pause * 2, 2)

    async def upload(self, data: bytes, filename: str) -> Any:
        async with self._open("POST", "/attachments", None, {}, None, {"file": (filename, data)}) as response:
            await response.aread()
            _expect(response, "application/json")
            return response.json()

    async def download(self, where: str) -> bytes:
        async with self._open("GET", where, None, {}, None) as response:
            return await response.aread()

    async def events(
        self, method: str, where: str, body: Json | None, params: Json
    ) -> AsyncGenerator[Received | None, None]:
        """The events of one request's stream, with None for each keep-alive."""
        async with self._open(method, where, body, params, None) as response:
            _expect(response, "text/event-stream")
            fields: dict[str, str] = {}
            async for line in response.aiter_lines():
                if line:
                    name, _, value = line.partition(": ")
                    fields[name] = value
                    continue
                # Only a blank line completes an event, so one that was cut is never passed on.
                if "data" in fields:
                    number = int(fields["id"]) if "id" in fields else None
                    yield Received(number, _EVENT.validate_json(fields["data"]))
                else:
                    yield None
                fields = {}

    @asynccontextmanager
    async def _open(
        self,
        method: str,
        where: str,
        body: Json | None,
        params: Json,
        headers: dict[str, str] | None,
        files: Json | None = None,
    ) -> AsyncIterator[httpx.Response]:
        data = None if body is None else to_jsonable_python(_given(body), by_alias=True)
        try:
            async with self.http.stream(
                method, where, json=data, files=files, params=_given(params), headers=headers
            ) as response:
                if not response.is_success:
                    await response.aread()
                    raise _refusal(response)
                yield response
        except httpx.TransportError as error:
            address, cause = _address(self.http.base_url), str(error).rstrip(".") or type(error).__name__
            if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.UnsupportedProtocol):
                problem = f"No server answers at {address}: {cause}. Check the address, and that it runs."
                raise Unreachable("unreachable", problem) from error
            raise Unreachable("connection_lost", f"The connection to {address} was lost: {cause}.") from error


def _given(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}


def _address(url: httpx.URL) -> str:
    return str(url.copy_with(userinfo=b""))


def _expect(response: httpx.Response, media_type: str) -> None:
    if not response.headers.get("content-type", "").startswith(media_type):
        raise _foreign(response)


def _refusal(response: httpx.Response) -> Refused:
    wait = response.headers.get("retry-after", "")
    try:
        error = response.json()["error"]
        return Refused(
            error["code"], error["message"], response.status_code, float(wait) if wait.isdecimal() else None
        )
    except (ValueError, LookupError, TypeError):
        return _foreign(response)


def _foreign(response: httpx.Response) -> Refused:
    problem = (
        f"{_address(response.url)} answered {response.status_code} {response.reason_phrase}, "
        "and not as agui-server does. Check the address."
    )
    return Refused("unexpected_response", problem, response.status_code)
