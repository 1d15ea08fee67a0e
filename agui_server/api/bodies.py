"""Reads a request's body within limits of size and time, and validates it against a model."""

import asyncio
import re
from itertools import islice
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect, Request

from agui_server.core.base.errors import BadRequest, TooLarge, describe
from agui_server.core.base.text import parse_json
from agui_server.core.base.wire import Wire

M = TypeVar("M", bound=BaseModel)

BODY_BYTES = 64 * 2**20
BODY_SECONDS = 300
JSON_PARTS = 1_000_000
"""The most strings, commas and opening brackets in a body. Parsed, each takes far more memory than it did as text."""
_INLINE_BYTES = 100_000
"""A larger body is parsed in a thread, so that it does not hold up the event loop."""
_PART = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[\[{,]', re.DOTALL)


async def read_bytes(request: Request, limit: int = BODY_BYTES) -> bytes:
    too_large = TooLarge(f"The request is larger than {limit // 2**20} MB.")
    if (declared := request.headers.get("content-length", "")).isdecimal() and int(declared) > limit:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    raise too_large
    except TimeoutError:
        raise BadRequest(f"The request took over {BODY_SECONDS} s to arrive.", code="too_slow") from None
    except ClientDisconnect:
        raise BadRequest("The connection closed before the request was complete.") from None
    return bytes(body)


async def parse(source: bytes | str, model: type[M]) -> M:
    if len(source) < _INLINE_BYTES:
        return _parse(source, model)
    return await asyncio.to_thread(_parse, source, model)


def _parse(source: bytes | str, model: type[M]) -> M:
    if len(source) > JSON_PARTS:
        parts = _PART.finditer(source.encode(errors="replace") if isinstance(source, str) else source)
        if next(islice(parts, JSON_PARTS, None), None):
            raise TooLarge(f"The request's JSON has more than {JSON_PARTS:,} parts. Send less at once.")
    try:
        data = parse_json(source or "{}")
    except ValueError as error:
        raise BadRequest(f"The request is not valid JSON: {error}.", code="invalid_json") from None
    return validate(data, model)


def validate(data: Any, model: type[M]) -> M:
    try:
        # AG-UI's models would keep unknown fields, and clients warn about those when the server sends them back.
        return model.model_validate(data, extra=None if issubclass(model, Wire) else "ignore")
    except ValidationError as error:
        raise BadRequest(f"The request is not valid. {describe(error)}.", code="invalid_request") from None
