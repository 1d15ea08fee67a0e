"""Reads a PDF: its pages in reading order, the notes and form fields on them, and what only a picture can show."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence

import pypdfium2
from liteparse.types import DocumentAnnotation, FormField, ParsedPage

from .pdf_layout import text_of_page
from .pdf_pages import PAGES, pages_of
from .pdf_pictures import picture_of
from .raised_digits import with_raised_digits
from .result import ENCRYPTED, MUST_BE_SEEN, TEXT_LENGTH, TOO_LONG, Result, Unreadable

PICTURES = 20
PICTURE_BYTES = 15 * 2**20
"""For all of one file's pictures."""
STAMP_LENGTH = 400
"""Scanners and signing services print a few lines on a page that is otherwise a picture."""
LOGO_SHARE = 0.15
"""Pictures that cover less of a page than this are taken for decoration."""

_MARKUP = {"strikeout": "Struck out", "highlight": "Highlighted", "underline": "Underlined"}


def read_pdf(data: bytes) -> Result:
    data = data[data.index(b"%PDF-") :]
    document = _open(data)
    texts, scanned, pictured, length = [], [], [], 0
    doubtful = []
    for each in pages_of(data, len(document)):
        page = each.parsed
        drawn = document[page.page_num - 1]
        lines = [with_raised_digits(text_of_page(page), drawn), *_additions(page, each.stamps, drawn)]
        drawn.close()
        if each.doubtful:
            doubtful.append(page.page_num)
        if _is_scan(page):
            scanned.append(page.page_num)
            lines.append("[This page is a scan. What it shows is not in this text.]")
        elif _picture_share(page) >= LOGO_SHARE:
            pictured.append(page.page_num)
            lines.append("[This page has a picture. What it shows is not in this text.]")
        if any(lines[: -1 if page.page_num in scanned else None]):
            length += sum(map(len, lines))
        if length > TEXT_LENGTH:
            raise Unreadable(TOO_LONG)
        if text := "\n".join(filter(None, lines)):
            texts.append(f"[Page {page.page_num}]\n{text}" if len(document) > 1 else text)
    result = Result("\n\n".join(texts) if length else "", pages=len(document))
    if document.get_formtype() == pypdfium2.raw.FORMTYPE_XFA_FULL:
        result.problem = (
            "is a form that only Adobe's programs can show. Print it to a new PDF, and attach that."
        )
    elif scanned and not length:
        result.problem = f"is a scanned PDF, whose pages have no text.{MUST_BE_SEEN}"
    elif scanned:
        result.problem = f"has scanned pages ({_listed(scanned)}).{MUST_BE_SEEN}"
    elif not length:
        result.problem = "is a PDF without any text."
    result.pictures = _pictures(document, list(dict.fromkeys([*scanned, *doubtful, *pictured])))
    if not set(map(str, scanned)) <= set(result.pictures):
        sent = _listed(map(int, result.pictures))
        result.note = (
            f"has too many scans to send as pictures. A model that does not get the file sees pages {sent}."
        )
    elif doubtful:
        result.note = (
            f"has pages on which the letters of some Arabic words may be out of order ({_listed(doubtful)})."
        )
    elif document.count_attachments():
        result.note = "has other files inside it, which were not read. Attach them too if they matter."
    elif pictured:
        result.note = f"has pages with pictures ({_listed(pictured)}).{MUST_BE_SEEN}"
    return result


def _open(data: bytes) -> pypdfium2.PdfDocument:
    try:
        # Many PDFs are encrypted only to restrict printing, and open without a password.
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise Unreadable(ENCRYPTED.format("PDF")) from None
        raise
    if len(document) > PAGES:
        raise Unreadable(f"has more than {PAGES:,} pages. Attach only those that matter.")
    return document


def _additions(page: ParsedPage, stamps: Sequence[str], drawn: pypdfium2.PdfPage) -> Iterator[str]:
    """What people put on a page after it was made."""
    if stamps:
        yield f"[Written across the page: {' '.join(stamps)}]"
    for annotation in page.annotations or ():
        if note := _note(annotation, page.height, drawn):
            yield note
    if fields := list(dict.fromkeys(filter(None, map(_field, page.form_fields or ())))):
        yield "\n".join(["[Form fields]", *fields])


def _note(annotation: DocumentAnnotation, height: float, drawn: pypdfium2.PdfPage) -> str | None:
    kind, words = annotation.subtype.lower(), (annotation.contents or "").strip()
    if kind in _MARKUP:
        letters = drawn.get_textpage()
        # Only the middle of each box is asked for, since its edges touch the lines above and below.
        marked = " ".join(
            letters.get_text_bounded(
                box.x, height - box.y - box.height * 0.6, box.x + box.width, height - box.y - box.height * 0.4
            ).strip()
            for box in annotation.quadpoint_rects or filter(None, [annotation.rect])
        )
        return f"[{_MARKUP[kind]}: {marked}]" + (f" [Note: {words}]" if words else "")
    if kind == "stamp" and not words:
        return "[A stamp is on this page.]"
    if kind == "ink" and not words:
        return "[Something is drawn by hand on this page.]"
    return f"[Note: {words}]" if words and kind not in ("link", "widget", "popup") else None


def _field(field: FormField) -> str | None:
    if field.type == "checkbox":
        value = "ticked" if field.checked else "not ticked"
    elif "radio" in field.type:
        value = (field.export_value or "chosen") if field.checked else ""
    else:
        value = ", ".join(field.selected_options) or field.value or ""
    return f"{field.alternate_name or field.name}: {value}" if value else None


def _picture_share(page: ParsedPage) -> float:
    assert page.complexity is not None
    return 1.0 if page.complexity.full_page_image else page.complexity.image_coverage


def _is_scan(page: ParsedPage) -> bool:
    """Whether the page's words are in a picture, in drawn outlines, or in a font that does not name its letters."""
    assert page.complexity is not None
    share, length = _picture_share(page), page.complexity.text_length
    if not length:
        return share > 0 or "vector-text" in page.complexity.reasons or page.complexity.is_garbled
    return page.complexity.is_garbled or (length < STAMP_LENGTH and share >= LOGO_SHARE)


def _pictures(document: pypdfium2.PdfDocument, numbers: Sequence[int]) -> dict[str, str]:
    pictures, room = {}, PICTURE_BYTES
    document.init_forms()
    for number in numbers[:PICTURES]:
        picture = picture_of(document[number - 1])
        if (room := room - len(picture)) < 0:
            break
        pictures[str(number)] = b64encode(picture).decode()
    return pictures


def _listed(numbers: Iterable[int]) -> str:
    """Page numbers, as in "2, 5-9"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1][1:] = [number]
        else:
            runs.append([number])
    return ", ".join("-".join(map(str, run)) for run in runs[:20]) + (", …" if len(runs) > 20 else "")
