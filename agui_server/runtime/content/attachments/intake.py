"""Takes files in, from uploads and out of messages. Past this point a message holds only references."""

import asyncio
import re
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from agui_server.core.base.activities import Level, Notification
from agui_server.core.base.errors import NotFound, RateLimited, TooLarge
from agui_server.core.base.ids import DAY_MS, new_id, now
from agui_server.core.base.request import RunRequest
from agui_server.core.base.scope import Scope
from agui_server.core.base.text import Json
from agui_server.core.base.user import User
from agui_server.core.content.attachments import (
    FILE_BYTES,
    ID,
    MEGABYTES,
    READER,
    StoredFile,
    about,
    display_name,
    file_id,
    file_parts,
    from_base64,
    part_for,
    unread_part,
    with_text,
)
from agui_server.runtime.base import access, storage
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.content.attachments import reading
from agui_server.store import attachments
from agui_server.store.database import Tx
from agui_server.tools.returned import split_json

UNSENT_MS = DAY_MS
UNSENT_BYTES = 20 * FILE_BYTES
"""For each user: of uploads that no message has used yet."""
FILES = 1_000
"""In one request, which may hold a whole history."""
NEW_FILES = 50
RESENT_LENGTH = 16 * 2**20
"""A client that sends more base64 than this is given references, before its requests outgrow the body limit."""
TOO_LARGE = f"is larger than the limit of {MEGABYTES} MB. Attach a smaller file."

_OURS = re.compile(f"/attachments/({ID.pattern})$")
_NOT_FETCHED = "is a link, and the server fetches none. Attach the file itself."


class _Refused(Exception):
    """Its text completes a sentence that begins with the file's name."""


class Taken(NamedTuple):
    request: RunRequest
    heavy: bool = False
    """It brought so much inline data that the client should get a snapshot, which has none."""


async def upload(rt: Runtime, user: User, filename: str, data: bytes) -> StoredFile:
    if len(data) > FILE_BYTES:
        raise TooLarge(f"{filename} {TOO_LARGE}")
    attachment_id = await asyncio.to_thread(file_id, user.key, data)

    def again(tx: Tx) -> StoredFile | None:
        return (
            attachments.get(tx, attachment_id)
            if attachments.keep(tx, attachment_id, filename, now() + UNSENT_MS)
            else None
        )

    if known := await rt.db.write(again):
        return await read_again(rt, known)
    return await _store(rt, user, attachment_id, filename, data)


async def read_again(rt: Runtime, file: StoredFile) -> StoredFile:
    """The file with today's reading. The stored one may be an earlier version's, or may have been interrupted."""
    if file.reader >= READER:
        return file
    data = await rt.db.read(lambda tx: attachments.get(tx, file.id) and attachments.data(tx, file.id))
    if not isinstance(data, bytes):
        return file
    found = await reading.read(data, file.filename)
    if found.reader < READER:
        return file
    revised = replace(
        found.stored_as(file.id, file.owner, file.filename, file.size), keep_until=file.keep_until
    )
    await rt.db.write(lambda tx: attachments.revise(tx, revised, found.contents(data)))
    return revised


async def download(rt: Runtime, user: User, attachment_id: str) -> tuple[StoredFile, bytes]:
    return await rt.db.read(
        lambda tx: (access.attachment(tx, Scope.of(user), attachment_id), attachments.data(tx, attachment_id))
    )


async def take(rt: Runtime, user: User, request: RunRequest, *, past_quota: bool = False) -> Taken:
    """The same request, with a reference in the place of each file. With `past_quota`, no quota refuses them."""
    parts = list(file_parts(request.messages))
    if not parts:
        return Taken(request)
    if len(parts) > FILES:
        raise TooLarge(f"A request may hold {FILES:,} files. Start a new thread.")
    intake = _Intake(rt, user, strict=request.via == "direct", past_quota=past_quota)
    answered = max(
        (at for at, each in enumerate(request.messages) if each["role"] == "assistant"), default=-1
    )
    messages = [
        message | {"content": [await intake.part(part, is_new=at > answered) for part in message["content"]]}
        if isinstance(message.get("content"), list)
        else message
        for at, message in enumerate(request.messages)
    ]
    inline = sum(len(part["source"]["value"]) for part in parts)
    return Taken(replace(request, messages=messages), request.via == "agui" and inline > RESENT_LENGTH)


async def data_urls_as_parts(request: RunRequest) -> RunRequest:
    """A front-end tool often returns a picture as `canvas.toDataURL()` gives it, alone or inside JSON."""
    if not any(map(may_hold_data_urls, request.messages)):
        return request
    return replace(request, messages=await asyncio.to_thread(lambda: [*map(_with_parts, request.messages)]))


def may_hold_data_urls(message: Json) -> bool:
    return message["role"] == "tool" and isinstance(text := message["content"], str) and ";base64," in text


def _with_parts(message: Json) -> Json:
    if not may_hold_data_urls(message):
        return message
    text, files = split_json(message["content"], "result")
    if len(files) > NEW_FILES:
        # Taking them would get this request refused, and every later one that repeats the message.
        return message
    parts = [
        {
            "type": "document",
            "source": {"type": "data", "value": b64encode(file.data).decode(), "mimeType": file.media_type},
            "metadata": {"filename": file.filename},
        }
        for file in files
    ]
    return message | {"content": with_text(text, parts)}


def hold(j: Journal, messages: Iterable[Json]) -> None:
    """Tie a request's files to its thread, so that they last as long as it does."""
    found = [about(part) for part in file_parts(messages)]
    if names := {each["attachmentId"]: each["filename"] for each in found if "attachmentId" in each}:
        attachments.hold(j.tx, j.thread.id, names, now() * FILES)


def warn(j: Journal, messages: Iterable[Json]) -> None:
    """Tell the user what the model will miss, whether or not the model does."""
    found = [about(part) for part in file_parts(messages)]
    levels: dict[str, Level] = {"problem": "warning", "note": "info"}
    for key, level in levels.items():
        for words in filter(None, dict.fromkeys(each.get(key) for each in found)):
            j.show(Notification(message=words, level=level).as_message(new_id("act")))


class _Intake:
    def __init__(self, rt: Runtime, user: User, *, strict: bool, past_quota: bool) -> None:
        self._past_quota = past_quota
        self._rt, self._user, self._strict = rt, user, strict
        self._new = 0
        self._tried: set[str] = set()
        """The files that this request has had read, which one interruption must not repeat."""

    async def part(self, part: Json, *, is_new: bool) -> Json:
        """A bad file never fails a stock client's request: it would come again with every later one.

        For the same reason, a stored file is read again only if `is_new` says that it is being attached now.
        """
        if part["type"] == "text":
            return part
        source, metadata = part["source"], about(part)
        given = metadata.get("filename") or metadata.get("name")
        name = display_name(given)
        try:
            # assistant-ui sends an address from the history back as data, unless it begins with "http".
            is_data = source["type"] == "data" and not _OURS.fullmatch(source["value"])
            if is_data or source["value"][:5].lower() == "data:":
                file = await self._inline(source["value"], name)
            elif ours := _OURS.search(source["value"]):
                file = await self._known(ours[1])
                name = name if given else file.filename
            else:
                name = display_name(given or source["value"].partition("?")[0])
                return unread_part(part["type"], name, _NOT_FETCHED, source)
        except _Refused as refused:
            return unread_part(part["type"], name, str(refused))
        if is_new and file.reader < READER and file.id not in self._tried:
            self._tried.add(file.id)
            file = await read_again(self._rt, file)
        made = part_for(file, name)
        own = {key: value for key, value in metadata.items() if key not in ("problem", "note")}
        return part | made | {"metadata": own | made["metadata"]}

    async def _known(self, attachment_id: str) -> StoredFile:
        try:
            return await self._rt.db.read(
                lambda tx: access.attachment(tx, Scope.of(self._user), attachment_id)
            )
        except NotFound:
            if self._strict:
                raise
            raise _Refused("is not on this server. Attach it again.") from None

    async def _inline(self, value: str, name: str) -> StoredFile:
        data = await asyncio.to_thread(_decode, value)
        attachment_id = await asyncio.to_thread(file_id, self._user.key, data)
        if known := await self._rt.db.read(partial(attachments.get, attachment_id=attachment_id)):
            return known
        self._new += 1
        if self._new > NEW_FILES:
            raise TooLarge(f"A request may bring {NEW_FILES} new files. Attach fewer at once.")
        self._tried.add(attachment_id)
        return await _store(self._rt, self._user, attachment_id, name, data, past_quota=self._past_quota)


async def _store(
    rt: Runtime, user: User, attachment_id: str, filename: str, data: bytes, *, past_quota: bool = False
) -> StoredFile:
    def require_room(tx: Tx) -> None:
        storage.require_room(rt, tx, user.key, more=len(data))
        if attachments.unsent_bytes(tx, user.key) + len(data) > UNSENT_BYTES:
            cause = (
                f"You have {UNSENT_BYTES >> 20} MB of uploads that no message uses. Send them, or wait a day."
            )
            raise RateLimited(cause, code="too_many_uploads")

    def add(tx: Tx) -> None:
        attachments.add(tx, file, found.contents(data))
        if not past_quota:
            storage.require_room(rt, tx, user.key)

    if not past_quota:
        await rt.db.read(require_room)
    found = await reading.read(data, filename)
    file = replace(
        found.stored_as(attachment_id, user.key, filename, len(data)), keep_until=now() + UNSENT_MS
    )
    await rt.db.write(add)
    return file


def _decode(value: str) -> bytes:
    header, comma, rest = value.partition(",") if value[:5].lower() == "data:" else ("", "", value)
    if comma and not header.lower().endswith(";base64"):
        data = unquote_to_bytes(rest)
    else:
        try:
            data = from_base64(rest)
        except ValueError:
            raise _Refused("did not arrive as valid base64. Attach it again.") from None
    if len(data) > FILE_BYTES:
        raise _Refused(TOO_LARGE)
    return data
