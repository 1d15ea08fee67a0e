"""Signed links to files, for pages whose `<img>` and `<a>` elements cannot send a sign-in.

Each file has a random key of its own, so the server needs no secret, and a file's links end with it.
"""

import hmac
import secrets
from collections.abc import Collection
from contextlib import suppress

from agui_server.core.base.errors import NotFound
from agui_server.core.base.ids import now
from agui_server.core.base.scope import Scope
from agui_server.core.base.user import User
from agui_server.core.content.attachments import StoredFile
from agui_server.runtime.base import access
from agui_server.runtime.base.runtime import Runtime
from agui_server.store import attachments
from agui_server.store.database import Tx

PERIOD_MS = 12 * 3_600_000
"""A link works in the period in which it was made, and in the next. Within a period it stays the same."""


async def sign(rt: Runtime, user: User, attachment_ids: Collection[str]) -> dict[str, str]:
    """A signature for each of these files that the user may download, by id."""

    def read(tx: Tx) -> dict[str, str | None]:
        found = {}
        for each in attachment_ids:
            with suppress(NotFound):
                found[each] = attachments.link_key(tx, access.attachment(tx, Scope.of(user), each).id)
        return found

    def add_keys(tx: Tx) -> dict[str, str | None]:
        return {each: attachments.give_link_key(tx, each, secrets.token_hex(32)) for each in keyless}

    keys = await rt.db.read(read)
    # Sorted, so that two requests with the same files cannot deadlock.
    if keyless := sorted(each for each, key in keys.items() if key is None):
        keys |= await rt.db.write(add_keys)
    return {each: _signature(key, now() // PERIOD_MS) for each, key in keys.items() if key}


async def download(rt: Runtime, signature: str, attachment_id: str) -> tuple[StoredFile, bytes]:
    def read(tx: Tx) -> tuple[StoredFile, bytes]:
        key, period = attachments.link_key(tx, attachment_id), now() // PERIOD_MS
        valid = [_signature(key, period), _signature(key, period - 1)] if key else []
        signed = any(hmac.compare_digest(each.encode(), signature.encode()) for each in valid)
        if not signed or (file := attachments.get(tx, attachment_id)) is None:
            raise NotFound("This link is wrong or has expired. Load its thread again.", code="unknown_link")
        return file, attachments.data(tx, attachment_id)

    return await rt.db.read(read)


def _signature(key: str, period: int) -> str:
    return hmac.new(key.encode(), str(period).encode(), "sha256").hexdigest()
