"""Reads and checks what a request brings."""

import asyncio
import re
from functools import cache
from itertools import islice
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import SchemaValidator
from starlette.requests import ClientDisconnect, Request

from agui_server.core.base.errors import BadRequest, TooLarge, describe
from agui_server.core.base.text import parse_json
from agui_server.core.base.wire import Wire

M = TypeVar("M", bound=BaseModel)

BODY_BYTES = 64 * 2**20
BODY_SECONDS = 300
JSON_PARTS = 1_000_000
"""Strings, commas and opening brackets. Each costs far more memory parsed than the byte or two that it takes."""
_QUICK_BYTES = 100_000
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
    if len(source) < _QUICK_BYTES:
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
    return validate(data, model, large=len(source) >= _QUICK_BYTES)


def validate(data: Any, model: type[M], *, large: bool = False) -> M:
    check = _failing_fast(model).validate_python if large else model.model_validate
    try:
        # AG-UI's models keep unknown fields, which clients would warn about when they came back.
        return check(data, extra=None if issubclass(model, Wire) else "ignore")
    except ValidationError as error:
        raise BadRequest(f"The request is not valid. {describe(error)}.", code="invalid_request") from None


@cache
def _failing_fast(model: type[BaseModel]) -> SchemaValidator:
    """Stops at each list's first bad item. The errors of a million bad ones would exhaust the memory."""

    def hasty(schema: Any) -> Any:
        if type(schema) is list:
            return [hasty(part) for part in schema]
        if type(schema) is not dict:
            return schema
        copy = {key: hasty(part) for key, part in schema.items()}
        return copy | {"fail_fast": True} if schema.get("type") in ("list", "dict") else copy

    model.model_rebuild()
    # Nested models would otherwise bring their own validators.
    return SchemaValidator(hasty(model.__pydantic_core_schema__), _use_prebuilt=False)
