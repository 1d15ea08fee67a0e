"""What a file is, and what it says. Its bytes decide: clients' media types are often wrong or missing."""

import asyncio
from base64 import b64decode
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from agui_server.core.base.encodings import NotText, decode
from agui_server.core.base.text import clean_text
from agui_server.core.content.attachments import PDF_PAGES, READER, Contents, StoredFile
from agui_server.runtime.content.attachments import formats, reader_process
from agui_server.runtime.content.attachments.readers.result import ENCRYPTED, Result, broken

TEXT_PDF_PAGES = 30
"""A longer PDF whose text says it all is sent as text alone, since each page would cost as much as a picture."""
INTERRUPTED = "could not be read, because the server was too busy. Attach it again."

_UNKNOWN = "application/octet-stream"
_TEXT_TYPES = {".csv": "text/csv", ".json": "application/json", ".md": "text/markdown"}
_PERCEIVED = ("image/png", "image/jpeg", "image/gif", "image/webp", "audio/x-wav", "audio/mpeg")


@dataclass(frozen=True, slots=True)
class Reading:
    """The fields mean what those of `StoredFile` and `Contents` do."""

    media_type: str
    text: str = ""
    problem: str | None = None
    note: str | None = None
    pages: int | None = None
    as_media: bool = False
    pictures: Mapping[int, bytes] = field(default_factory=dict, repr=False)
    reader: int = READER

    def stored_as(self, file_id: str, owner: str, filename: str, size: int) -> StoredFile:
        return StoredFile(
            id=file_id,
            owner=owner,
            filename=filename,
            media_type=self.media_type,
            size=size,
            pages=self.pages,
            problem=self.problem,
            note=self.note,
            as_media=self.as_media,
            reader=self.reader,
        )

    def contents(self, data: bytes) -> Contents:
        return Contents(data, self.text, self.pictures)


async def read(data: bytes, filename: str) -> Reading:
    suffix = PurePath(filename).suffix.lower()
    if kind := await asyncio.to_thread(formats.binary_format, data, suffix):
        return await _by_reader(kind, formats.MEDIA_TYPES[kind], data)
    found = await asyncio.to_thread(_other, data, suffix)
    if not formats.is_web_page(found.text, suffix):
        return found
    page = await _by_reader("html", "text/html", found.text.encode())
    # A page that only its scripts fill shows nothing, and its source is all that there is to read.
    return replace(page, note=found.note) if page.text or page.problem else found


def plain_text(text: str) -> str:
    return clean_text(text).replace("\r\n", "\n").replace("\r", "\n")


async def _by_reader(kind: str, media_type: str, data: bytes) -> Reading:
    try:
        result = await reader_process.run(kind, data)
    except reader_process.Interrupted:
        return Reading(media_type, problem=INTERRUPTED, reader=0)
    return await asyncio.to_thread(_from_result, media_type, result)


def _from_result(media_type: str, result: Result) -> Reading:
    most_pages = PDF_PAGES if result.pictures or result.problem else TEXT_PDF_PAGES
    return Reading(
        media_type,
        plain_text(result.text),
        result.problem,
        result.note,
        result.pages,
        as_media=0 < (result.pages or 0) <= most_pages,
        pictures={int(page): b64decode(picture) for page, picture in result.pictures.items()},
    )


def _other(data: bytes, suffix: str) -> Reading:
    if not data:
        return Reading("text/plain", problem="is empty.")
    try:
        decoded = decode(data)
    except NotText as cause:
        return _not_text(data, suffix, str(cause))
    note = decoded.assumed and (
        f"is not in Unicode, and was read as {decoded.assumed}. If its letters look wrong, save it as UTF-8."
    )
    return Reading(_TEXT_TYPES.get(suffix, "text/plain"), plain_text(decoded.text), note=note)


def _not_text(data: bytes, suffix: str, cause: str) -> Reading:
    import filetype

    # Some types are known by two or three letters, with which a damaged text may begin too.
    media_type = filetype.guess_mime(data) if b"\0" in data else None
    if media_type in _PERCEIVED:
        return Reading(media_type, as_media=True)
    if formats.is_encrypted_office(data):
        return Reading(_UNKNOWN, problem=ENCRYPTED.format("Office file"))
    # These types have a reader, so the file has lost the part by which it would have been recognised.
    kind = next((kind for kind, known in formats.MEDIA_TYPES.items() if known == media_type), None)
    if media_type is not None and kind is None:
        advice = formats.advice_for(media_type)
        return Reading(media_type, problem=f"is of a type that cannot be read ({media_type}). {advice}")
    if (kind := kind or suffix[1:]) in formats.MEDIA_TYPES:
        cause = broken(kind)
    return Reading(_UNKNOWN, problem=cause)
