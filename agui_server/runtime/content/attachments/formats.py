"""Tells a file's format from its bytes, and says what to do with one that cannot be read."""

import re

from agui_server.core.content.attachments import PDF

_OFFICE = "application/vnd.openxmlformats-officedocument"
MEDIA_TYPES = {
    "pdf": PDF,
    "docx": f"{_OFFICE}.wordprocessingml.document",
    "xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    "pptx": f"{_OFFICE}.presentationml.presentation",
    "xls": "application/vnd.ms-excel",
}
"""Of the binary formats that have a reader."""

_PDF_START = re.compile(rb"(\xef\xbb\xbf)?[\s\x00]*%PDF-")
_HTML_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype\s+html|html)[\s>]", re.I | re.S)
_MAIN_PARTS = {"docx": b"word/document", "xlsx": b"xl/workbook.xml", "pptx": b"ppt/presentation.xml"}
_COMPOUND = bytes.fromhex("d0cf11e0a1b11ae1")
"""The start of Office's files from before 2007, and of its encrypted ones."""
_ADVICE = {
    "^image/": "Save it as PNG or JPEG.",
    "^audio/": "Save it as MP3 or WAV, or attach a transcript.",
    "^video/": "Save its sound as MP3 or WAV, or attach a transcript or still pictures.",
    "spreadsheet|excel": "Save it as XLSX.",
    "presentation|powerpoint": "Save it as PPTX or PDF.",
    "opendocument|msword": "Save it as DOCX or PDF.",
    "/(x-)?(g?zip|tar|rar|7z|bzip|xz|zstd)": "Unpack it, and attach the files that matter.",
    "": "Save it as PDF or plain text.",
}


def binary_format(data: bytes, suffix: str) -> str | None:
    """A key of `MEDIA_TYPES`, or None."""
    # Readers put up with rubbish before the header, but a text may merely quote one.
    if _PDF_START.match(data, 0, 1024) or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        return "pdf"
    if data.startswith(b"PK\3\4"):
        # Only the archive's own list of parts counts, since a deck may hold a whole workbook.
        end = data.rfind(b"PK\5\6")
        listing = int.from_bytes(data[end + 16 : end + 20], "little") if end >= 0 else 0
        return next((kind for kind, part in _MAIN_PARTS.items() if data.find(part, listing) >= 0), None)
    embeds = suffix != ".xls" and _has_stream(data, "WordDocument", "PowerPoint Document")
    return "xls" if _has_stream(data, "Workbook", "Book") and not embeds else None


def is_encrypted_office(data: bytes) -> bool:
    return _has_stream(data, "EncryptedPackage")


def is_web_page(text: str, suffix: str) -> bool:
    """Many programs' "export to Excel" writes an HTML table too."""
    start = text[:4096]
    named = suffix in (".html", ".htm", ".xls") and start.lstrip().startswith("<")
    return named or bool(_HTML_START.match(start))


def advice_for(media_type: str) -> str:
    return next(advice for pattern, advice in _ADVICE.items() if re.search(pattern, media_type))


def _has_stream(data: bytes, *names: str) -> bool:
    return data.startswith(_COMPOUND) and any(f"{name}\0".encode("utf-16-le") in data for name in names)
