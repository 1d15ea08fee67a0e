"""A program that reads a PDF from its input, and writes `{pages, pictures, fields}` or `{problem}` as JSON.

It is run by its path and imports nothing of the server. In a process of its own, a hostile file can hold
neither the server's interpreter lock nor its memory.
"""

import contextlib
import io
import json
import logging
import os
import re
import sys
import unicodedata
from collections import defaultdict
from typing import Any

CPU_SECONDS = 60
MEMORY_BYTES = 2**30
PAGES = 2_000
TEXT_LENGTH = 10_000_000
STAMP_LENGTH = 60
"""Scanners stamp a few words on a page that is otherwise a picture."""
TOO_COMPLEX = "is a PDF that takes too much time or memory to read. Attach only the pages that matter."

_ROW = re.compile(r" \S{0,20}\d\S{0,2}( \S{1,3})? *$", re.MULTILINE)
"""The end of a line whose last cell is a number, perhaps with a unit."""
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


def read(data: bytes) -> dict[str, Any]:
    import pypdf

    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        # Many PDFs are encrypted only to restrict printing, and open without a password.
        if reader.is_encrypted and not reader.decrypt(""):
            return {"problem": "is an encrypted PDF that needs a password. Attach a copy without one."}
        if len(reader.pages) > PAGES:
            return {"problem": f"has more than {PAGES:,} pages. Attach only those that matter."}
        pages, pictures, length = [], [], 0
        for number, page in enumerate(reader.pages, 1):
            pages.append(text := _text(page))
            if len(text) < STAMP_LENGTH and len(page.images):
                pictures.append(number)
            if (length := length + len(text)) > TEXT_LENGTH:
                return {"problem": TOO_COMPLEX}
    except (MemoryError, pypdf.errors.LimitReachedError):
        return {"problem": TOO_COMPLEX}
    except Exception:
        return {"problem": "is a broken PDF. Save or download it again."}
    return {"pages": pages, "pictures": pictures, "fields": _fields(reader)}


def _text(page: Any) -> str:
    """In reading order. A table's rows keep their gaps, since only its place tells a debit from a credit."""
    text: str = page.extract_text().strip()
    if len(_ROW.findall(text)) > 1:
        # This mode alone would join blocks that stand side by side, and miss rotated text.
        rows: defaultdict[str, list[str]] = defaultdict(list)
        with contextlib.suppress(Exception):
            for row in page.extract_text(extraction_mode="layout", layout_mode_space_vertically=False).split(
                "\n"
            ):
                if "   " in row.strip():
                    rows["".join(row.split())].append(row.rstrip())
        text = "\n".join((rows["".join(line.split())] or [line]).pop(0) for line in text.split("\n"))
    return text.translate(_LIGATURES)


def _fields(reader: Any) -> dict[str, str]:
    """What was typed into a form is in no page's text. A faulty form does not spoil the pages."""
    try:
        return {
            name: str(field["/V"]) for name, field in (reader.get_fields() or {}).items() if field.get("/V")
        }
    except Exception:
        return {"(all)": "[The form's fields could not be read.]"}


def _confine() -> None:
    if sys.platform == "win32":
        return
    import resource

    os.nice(10)
    limits = {resource.RLIMIT_CPU: CPU_SECONDS, resource.RLIMIT_AS: MEMORY_BYTES, resource.RLIMIT_CORE: 0}
    for kind, limit in limits.items():
        # A lower limit may be in force already, and macOS has none on memory.
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(kind, (limit, limit))


if __name__ == "__main__":
    _confine()
    logging.disable()
    json.dump(read(sys.stdin.buffer.read()), sys.stdout)
