"""What a file is, and what it says. Only its bytes decide: clients' media types are often wrong or missing."""

import asyncio
import json
import logging
import re
import sys
from dataclasses import dataclass
from pathlib import PurePath
from weakref import WeakKeyDictionary

from agui_server.core.base.errors import Unavailable
from agui_server.core.base.text import clean_text
from agui_server.core.content.attachments import StoredFile
from agui_server.runtime.content.attachments import pdf

log = logging.getLogger(__name__)

PDF = "application/pdf"
PDF_SECONDS = 180.0
PDFS_AT_ONCE = 2

_PDF_START = re.compile(rb"(\xef\xbb\xbf)?[\s\x00]*%PDF-")
_TEXT_TYPES = {".csv": "text/csv", ".json": "application/json", ".md": "text/markdown"}
_PERCEIVED = ("image/png", "image/jpeg", "image/gif", "image/webp", "audio/x-wav", "audio/mpeg")
_slots: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore] = WeakKeyDictionary()


@dataclass(frozen=True, slots=True)
class Reading:
    media_type: str
    text: str = ""
    problem: str | None = None
    pages: int | None = None
    as_media: bool = False

    def stored_as(self, file_id: str, owner: str, filename: str, size: int) -> StoredFile:
        return StoredFile(
            id=file_id,
            owner=owner,
            filename=filename,
            media_type=self.media_type,
            size=size,
            pages=self.pages,
            problem=self.problem,
            as_media=self.as_media,
        )


async def read(data: bytes, filename: str) -> Reading:
    suffix = PurePath(filename).suffix.lower()
    # Readers put up with rubbish before the header, but a text may merely quote one.
    if _PDF_START.match(data, 0, 1024) or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        return await _pdf(data)
    return await asyncio.to_thread(_other, data, suffix)


def plain_text(text: str) -> str:
    return clean_text(text).replace("\r\n", "\n").replace("\r", "\n")


def _other(data: bytes, suffix: str) -> Reading:
    import filetype

    if not data:
        return Reading("text/plain", problem="is empty.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = None
    # A stray NUL is text still. Many mean binary data, or UTF-16.
    if text is not None and text.count("\x00") <= 1 + len(text) // 100:
        return Reading(_TEXT_TYPES.get(suffix, "text/plain"), plain_text(text))
    media_type = filetype.guess_mime(data)
    if media_type in _PERCEIVED:
        return Reading(media_type, as_media=True)
    # Some types are known by two letters, with which a text in another encoding may begin too.
    if media_type is not None and b"\0" in data:
        advice = "PNG or JPEG" if media_type.startswith("image/") else "PDF or plain text"
        return Reading(
            media_type, problem=f"is of a type that cannot be read ({media_type}). Save it as {advice}."
        )
    if suffix == ".pdf":
        return Reading("application/octet-stream", problem="is a broken PDF. Save or download it again.")
    problem = "is not an image, a PDF or UTF-8 text. If it is text, save it as UTF-8."
    return Reading("application/octet-stream", problem=problem)


async def _pdf(data: bytes) -> Reading:
    async with _slots.setdefault(asyncio.get_running_loop(), asyncio.Semaphore(PDFS_AT_ONCE)):
        output = await _in_child(data)
    if output is None:
        return Reading(PDF, problem=pdf.TOO_COMPLEX)
    return await asyncio.to_thread(_from_pages, output)


async def _in_child(data: bytes) -> bytes | None:
    """None if it met a limit."""
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec(
        sys.executable,
        "-P",
        pdf.__file__,
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        start_new_session=True,
    )
    try:
        async with asyncio.timeout(PDF_SECONDS):
            output, errors = await child.communicate(data)
    except TimeoutError:
        return None
    finally:
        if child.returncode is None:
            child.kill()
            await child.wait()
    # The outcome is stored with the file, so a fault of the machine must not be blamed on the file.
    if child.returncode not in (0, -9, -11, -24):
        log.error("The PDF reader failed: %s", errors[-2000:].decode(errors="replace"))
        raise Unavailable("The PDF could not be read just now. Try again; the server's log has the cause.")
    return None if child.returncode else output


def _from_pages(output: bytes) -> Reading:
    found = json.loads(output)
    if "problem" in found:
        return Reading(PDF, problem=found["problem"])
    pages, pictures = found["pages"], found["pictures"]
    blocks = [f"[Page {n}]\n{text}" if len(pages) > 1 else text for n, text in enumerate(pages, 1) if text]
    if found["fields"]:
        blocks.append(
            "\n".join(["[Form fields]", *(f"{name}: {value}" for name, value in found["fields"].items())])
        )
    problem = None
    if pictures and blocks:
        listed = ", ".join(map(str, pictures[:20])) + (", …" if len(pictures) > 20 else "")
        problem = f"has scanned pages ({listed}), which only a model that takes PDFs can read."
    elif pictures:
        problem = (
            "is a scanned PDF without text, which only a model that takes PDFs can read. Attach it as images."
        )
    elif not blocks:
        problem = "is a PDF without any text. Attach its pages as images."
    return Reading(PDF, plain_text("\n\n".join(blocks)), problem, len(pages), bool(problem and pages))
