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
        result = Result(_slides(data) if kind == "pptx" else _document(data))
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


def _document(data: bytes) -> str:
    from office_oxide import Document

    from .web_page import text_of_html

    # The library's HTML keeps merged cells in their columns and raised digits apart, which its other forms do not.
    return text_of_html(Document.from_bytes(data, "docx").to_html())


def _slides(data: bytes) -> str:
    from office_oxide import Document

    from .web_page import text_of_html

    deck = Document.from_bytes(data, "pptx")
    texts = [text_of_html(slide) for slide in deck.to_html().split("<hr />")]
    labels = [
        (f"[Slide {number}{', hidden' if slide.get('hidden') else ''}]", slide)
        for number, slide in enumerate(deck.to_ir()["sections"], 1)
    ]
    if len(texts) != len(labels):
        # The HTML leaves out the slides that have nothing on them.
        labels = [each for each in labels if any(map(each[1].get, ("title", "elements", "speaker_notes")))]
    names = [label for label, _ in labels] if len(texts) == len(labels) else ["[Slide]"] * len(texts)
    return "\n\n".join(f"{name}\n{text}" for name, text in zip(names, texts, strict=True) if text)
