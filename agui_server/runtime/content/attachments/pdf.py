"""A program that reads a PDF from its input, and writes `{pages, pictures, fields}` or `{problem}` as JSON.

It is run by its path and imports nothing of the server. In a process of its own, a hostile file can hold
neither the server's interpreter lock nor its memory.
"""

import contextlib
import io
import json
import logging
import math
import os
import re
import string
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
NO_COLUMNS = "[This page's layout could not be read, so it is unknown which column a number stands in.]"

_ROW = re.compile(r" \S{0,20}\d\S{0,2}( \S{1,3})? *$", re.MULTILINE)
"""The end of a line whose last cell is a number, perhaps with a unit."""
_RAISED = str.maketrans(string.digits, "⁰¹²³⁴⁵⁶⁷⁸⁹")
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
    """In reading order, with what only size and place say: a price's raised cents, and a table's columns."""
    runs: list[tuple[str, float]] = []

    def note(run: str, cm: list[float], tm: list[float], font: object, size: float) -> None:
        runs.append((run.strip(), abs(size) * math.hypot(*cm[2:4]) * math.hypot(*tm[2:4])))

    text: str = page.extract_text(visitor_text=note).strip()
    marked = _with_small_digits_raised(text, runs)
    if len(_ROW.findall(text)) > 1:
        if (in_columns := _in_columns(page, text)) is None:
            marked += f"\n{NO_COLUMNS}"
        else:
            # Only the white space differs between the two.
            letters = iter("".join(marked.split()))
            marked = re.sub(r"\S", lambda _: next(letters), in_columns)
    return marked.translate(_LIGATURES)


def _with_small_digits_raised(text: str, runs: list[tuple[str, float]]) -> str:
    """Or else $19 with raised cents would read as $1999, and 120 with a footnote's mark as 1201."""
    letters, end, size_before = list(text), 0, 0.0
    for run, size in runs:
        if not run or (start := text.find(run, end)) < 0:
            continue
        if start == end and text[start - 1].isdigit() and size < 0.9 * size_before:
            count = len(run) - len(run.lstrip(string.digits))
            letters[start : start + count] = run[:count].translate(_RAISED)
            # The next run may hold more of the same number.
            size = size_before if count == len(run) else size
        end, size_before = start + len(run), size
    return "".join(letters)


def _in_columns(page: Any, text: str) -> str | None:
    """The text with the gaps between a table's cells, since only its column tells a debit from a credit.

    None if the layout cannot be read. On a faulty page, pypdf may raise an error of any kind.
    """
    try:
        # This mode alone would join blocks that stand side by side, and miss rotated text.
        laid_out = page.extract_text(extraction_mode="layout", layout_mode_space_vertically=False)
    except Exception:
        return None
    rows: defaultdict[str, list[str]] = defaultdict(list)
    for row in laid_out.split("\n"):
        if "   " in row.strip():
            rows["".join(row.split())].append(row.rstrip())
    return "\n".join((rows["".join(line.split())] or [line]).pop(0) for line in text.split("\n"))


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
