"""Reads Word, PowerPoint and Excel files."""

import io
import re
import zipfile

from .result import Result, Unreadable

UNPACKED_BYTES = 500 * 2**20
SMALL_BYTES = 20 * 2**20
PACKING = 100
"""An archive that unpacks to more than `SMALL_BYTES` may be this many times its own size. Real ones reach about 30."""

_PICTURES = re.compile(r"(word|ppt|xl)/(media|embeddings)/|xl/(charts|drawings)/.*\.xml$")


def read_office(data: bytes, kind: str) -> Result:
    parts = _parts(data) if kind.endswith("x") else []
    if kind == "xlsx":
        from .xlsx import read_xlsx

        result = read_xlsx(data)
    elif kind == "xls":
        from .xls import read_xls

        result = read_xls(data)
    else:
        from .word_and_slides import text_of_document, text_of_slides

        result = Result(text_of_slides(data) if kind == "pptx" else text_of_document(data))
    pictured = any(map(_PICTURES.match, parts))
    if not result.text:
        result.problem = (
            "has only pictures. Save it as a PDF, and attach that." if pictured else "has no text."
        )
    elif pictured:
        result.note = "has pictures or drawings, which were not read. If they matter, attach it as a PDF."
    return result


def _parts(data: bytes) -> list[str]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(part.file_size for part in archive.infolist())
        if size > min(UNPACKED_BYTES, max(SMALL_BYTES, PACKING * len(data))):
            raise Unreadable(f"unpacks to {size >> 20:,} MB, which is far more than its size. Save it again.")
        return archive.namelist()
