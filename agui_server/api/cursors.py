"""Cursors for lists that are ordered by a time and an id."""

import base64

from agui_server.core.base.errors import BadRequest
from agui_server.core.base.text import clean_text


def encode(moment: int, item_id: str) -> str:
    return base64.urlsafe_b64encode(f"{moment}:{item_id}".encode()).decode().rstrip("=")


def decode(cursor: str | None) -> tuple[int, str] | None:
    if not cursor:
        return None
    try:
        moment, item_id = base64.urlsafe_b64decode(cursor + "==").decode().split(":", 1)
        return int(moment[:18]), clean_text(item_id)
    except ValueError:
        raise BadRequest(
            "`cursor` must be the `nextCursor` of an earlier page.", code="invalid_cursor"
        ) from None
