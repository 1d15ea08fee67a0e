"""Reads and checks what a request brings."""

import asyncio
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect, Request

from agui_server.core.errors import BadRequest, TooLarge, describe
from agui_server.core.text import parse_json
from agui_server.core.wire import Wire

M = TypeVar("M", bound=BaseModel)

BODY_BYTES = 64 * 2**20
_QUICK_BYTES = 100_000


async def read_bytes(request: Request, limit: int = BODY_BYTES) -> bytes:
    too_large = TooLarge(f"The request is larger than {limit // 2**20} MB.")
    if (declared := request.headers.get("content-length", "")).isdecimal() and int(declared) > limit:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise too_large
    except ClientDisconnect:
        raise BadRequest("The connection closed before the request was complete.") from None
    return bytes(body)


async def parse(source: bytes | str, model: type[M]) -> M:
    if len(source) < _QUICK_BYTES:
        return _parse(source, model)
    return await asyncio.to_thread(_parse, source, model)


def _parse(source: bytes | str, model: type[M]) -> M:
    try:
        data = parse_json(source or "{}")
    except ValueError as error:
        raise BadRequest(f"The request is not valid JSON: {error}.", code="invalid_json") from None
    return validate(data, model)


def validate(data: Any, model: type[M]) -> M:
    try:
        # AG-UI's models keep unknown fields, which clients would warn about when they came back.
        return model.model_validate(data, extra=None if issubclass(model, Wire) else "ignore")
    except ValidationError as error:
        raise BadRequest(f"The request is not valid. {describe(error)}.", code="invalid_request") from None
