"""Has liteparse lay out a PDF's pages, and asks again with other options for a page that it would misread."""

import io
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import pypdfium2
from liteparse import LiteParse
from liteparse.types import ParsedPage
from pypdfium2 import raw

from .pdf_layout import CLOSE_FIGURES, cuts_around_columns, has_columns

PAGES = 2_000
BATCH = 40

_OPTIONS: dict[str, Any] = {
    # With OCR on, the library would download a model.
    "ocr_enabled": False,
    "quiet": True,
    "max_pages": PAGES,
    "output_format": "text",
    "keep_headers_footers": True,
    "extract_links": False,
    "include_complexity": True,
    "extract_annotations": True,
    "extract_form_fields": True,
}
_ARABIC = re.compile("[\u0621-\u064a]")


@dataclass(slots=True)
class Page:
    parsed: ParsedPage
    stamps: list[str] = field(default_factory=list)
    """Slanted words, which are kept out of `parsed` because they would pull figures out of their rows."""
    doubtful: bool = False
    """Some of its letters may be out of order."""


def pages_of(data: bytes, count: int) -> Iterator[Page]:
    # Blocks and the places of single words cost half as much again. So a batch gets them if the last one needed them.
    details = {"extract_blocks": False, "emit_word_boxes": False}
    for first in range(1, count + 1, BATCH):
        batch = _parse(data, range(first, min(first + BATCH, count + 1)), details)
        close = {page.page_num for page in batch if CLOSE_FIGURES.search(page.text)}
        needs = {
            "extract_blocks": close | {page.page_num for page in batch if has_columns(page)},
            "emit_word_boxes": close,
        }
        lacking = {number for name, numbers in needs.items() if not details[name] for number in numbers}
        details = {name: bool(numbers) for name, numbers in needs.items()}
        yield from _corrected(data, batch, lacking, details)


def _corrected(
    data: bytes, batch: list[ParsedPage], lacking: set[int], details: dict[str, bool]
) -> list[Page]:
    """`lacking` names the pages that need `details` and came without."""
    pages = {each.page_num: Page(each, _stamps(each)) for each in batch}
    turns = {each.page_num: angle for each in batch if (angle := _turn(each))}
    source, unmarked = _unmarked(data, [each.page_num for each in batch if _ARABIC.search(each.text)])
    misread = {*turns, *unmarked, *lacking}
    for stamped in (False, True):
        options = details | {
            "extract_blocks": True,
            "skip_diagonal_text": stamped,
            "page_orientation_corrections": list(turns.items()),
        }
        alike = [number for number, page in pages.items() if bool(page.stamps) == stamped]
        for again in _parse(source, [number for number in alike if stamped or number in misread], options):
            pages[again.page_num].parsed = again
            pages[again.page_num].doubtful = again.page_num in unmarked
        for number in alike:
            # The library joins whatever stands above or below a column to that column's nearest paragraph.
            top, bottom = cuts_around_columns(parsed := pages[number].parsed)
            if top or bottom:
                margins = ((top or 0) / parsed.height, 0, 1 - (bottom or parsed.height) / parsed.height, 0)
                (columns,) = _parse(source, [number], options | {"crop_box": margins})
                parsed.blocks = columns.blocks
    return list(pages.values())


def _parse(data: bytes, numbers: Collection[int], options: Mapping[str, Any]) -> list[ParsedPage]:
    if not numbers:
        return []
    return list(LiteParse(**_OPTIONS, **options, target_pages=",".join(map(str, numbers))).parse(data).pages)


def _turn(page: ParsedPage) -> int:
    """The right angle by which most of the page's text is turned."""
    letters: Counter[int] = Counter()
    for item in page.text_items:
        if not _is_slanted(item.rotation):
            letters[round(item.rotation / 90) * 90 % 360] += len(item.text)
    return max(letters, key=letters.__getitem__, default=0)


def _stamps(page: ParsedPage) -> list[str]:
    slanted = [item.text.strip() for item in page.text_items if _is_slanted(item.rotation)]
    # Where most of the text is slanted, it is the text of a crooked scan.
    return slanted if 2 * len(slanted) <= len(page.text_items) else []


def _is_slanted(degrees: float) -> bool:
    return 2 < degrees % 90 < 88


def _unmarked(data: bytes, numbers: Collection[int]) -> tuple[bytes, set[int]]:
    """The PDF without the marks that browsers put around Arabic letters, and the pages that had some.

    With those marks, PDFium gives words backwards and splits the numbers between them.
    """
    if not numbers:
        return data, set()
    document, changed = pypdfium2.PdfDocument(data), set()
    for number in numbers:
        page = document[number - 1]
        for piece in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
            marks = [raw.FPDFPageObj_GetMark(piece, at) for at in range(raw.FPDFPageObj_CountMarks(piece))]
            # The mark for reversed letters has no parameters, unlike those that other text needs.
            if any(raw.FPDFPageObjMark_CountParams(mark) == 0 for mark in marks):
                if any(raw.FPDFPageObjMark_GetParamValueType(mark, b"ActualText") for mark in marks):
                    changed.add(number)
                for mark in marks:
                    raw.FPDFPageObj_RemoveMark(piece, mark)
        if number in changed:
            page.gen_content()
    if not changed:
        return data, changed
    document.save(saved := io.BytesIO())
    return saved.getvalue(), changed
