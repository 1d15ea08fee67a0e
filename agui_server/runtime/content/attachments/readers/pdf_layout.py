"""One page's text in the order in which a person reads it.

The library offers two forms. Its grid keeps each row on one line and each figure under its heading, but sets columns
of prose side by side. Its blocks follow such columns, but part labels from their values.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import pairwise

from liteparse.types import AnnotationRect, LayoutBlock, ParsedPage, TextItem

PARAGRAPH_LENGTH = 200
"""A block of this many characters is prose, and no address or label."""
CLOSE_FIGURES = re.compile(r"\d \d{3}(?!\d)")
"""Either one number with a space between its thousands, or the figures of two cells."""

_FIGURES = re.compile(r"(?<!\S)(\S*\d) (?=(\d{3}\S*))")
_LINE_LENGTH = 25
_LETTER_POINTS = 5
_AMOUNT = re.compile(r"[-(]?(?:[^\w\s]|[A-Z]{3})? ?\d[\d,. ]*[.,]\d\d ?(?:[^\w\s.]|[A-Z]{3})?")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_EMPHASIS = re.compile(r"(?<!\\)(\*{1,3})(?=\S)(.+?)(?<![\s\\])\1")


def text_of_page(page: ParsedPage) -> str:
    text = _text(page)
    return _parted(text, page) if CLOSE_FIGURES.search(text) else text


def _text(page: ParsedPage) -> str:
    if band := _band_of_columns(page):
        top, bottom = band
        above = _grid([item for item in page.text_items if _middle(item) < top])
        below = _grid([item for item in page.text_items if _middle(item) > bottom])
        inside = (
            block for block in page.blocks or () if not block.bbox or top <= _middle(block.bbox) <= bottom
        )
        return "\n\n".join(filter(None, [above, *(_text_of_block(block, page) for block in inside), below]))
    grid = "\n".join(_in_order(page.text.split("\n"), page.text_items))
    return re.sub(r"\n{3,}", "\n\n", textwrap.dedent(grid)).strip("\n")


def has_columns(page: ParsedPage) -> bool:
    return bool(page.complexity and page.complexity.layout and page.complexity.layout.column_count > 1)


def cuts_around_columns(page: ParsedPage) -> tuple[float | None, float | None]:
    """Where the columns of prose begin and end, each only if a block reaches across that line."""
    if not _band_of_columns(page):
        return None, None
    lines = (item for item in page.text_items if item.x > page.width * 0.3 and len(item.text) >= _LINE_LENGTH)
    in_prose = [
        line
        for line in lines
        if any(
            line.text.strip()[:20] in (block.text or "") and _is_prose(block) for block in page.blocks or ()
        )
    ]
    if not in_prose:
        return None, None
    first, last = min(in_prose, key=_middle), max(in_prose, key=_middle)
    bottom = last.y + last.height * 1.5
    # Prose further down means that the first column is simply the longer one.
    below = sum(len(item.text) for item in page.text_items if item.y > bottom and item.x < last.x)
    return _cut(page, first.y - first.height / 2), _cut(page, bottom) if below < PARAGRAPH_LENGTH else None


def _cut(page: ParsedPage, y: float) -> float | None:
    # The cut must fall between two lines, since the library drops what it touches.
    if any(item.y < y < item.y + item.height for item in page.text_items):
        return None
    boxes = (block.bbox for block in page.blocks or () if block.bbox)
    return y if any(box.y < y < box.y + box.height for box in boxes) else None


def _is_prose(block: LayoutBlock) -> bool:
    return len(block.text or "") >= PARAGRAPH_LENGTH


def _band_of_columns(page: ParsedPage) -> tuple[float, float] | None:
    """The top and bottom of the part of a page that is prose in columns, if it has one."""
    boxes = [(block, block.bbox) for block in page.blocks or () if block.bbox and block.kind != "rule"]
    prose = [box for block, box in boxes if _is_prose(block)]
    if not has_columns(page) or not prose:
        return None
    top, bottom = min(box.y for box in prose), max(box.y + box.height for box in prose)
    # No block may lie partly inside.
    for _, box in sorted(boxes, key=lambda each: -each[1].y - each[1].height):
        top = box.y if box.y < top < box.y + box.height else top
    for _, box in sorted(boxes, key=lambda each: each[1].y):
        bottom = box.y + box.height if box.y < bottom < box.y + box.height else bottom
    tables = [box for block, box in boxes if block.rows]
    for item in page.text_items:
        in_table = any(box.y <= _middle(item) <= box.y + box.height for box in tables)
        # An amount that loses its label does more harm than prose that is set side by side.
        if top <= _middle(item) <= bottom and _AMOUNT.fullmatch(item.text.strip()) and not in_table:
            return None
    return top, bottom


def _middle(box: TextItem | AnnotationRect) -> float:
    return box.y + box.height / 2


def _grid(items: Sequence[TextItem]) -> str:
    """Rows on a page that has columns of prose. The library's own grid does not say which of its lines those are."""
    lines = []
    for row in _rows(items):
        line = ""
        for item in row:
            line = line.ljust(int(item.x / _LETTER_POINTS)) + item.text.strip() + " "
        lines.append(line.rstrip())
    return textwrap.dedent("\n".join(lines))


def _text_of_block(block: LayoutBlock, page: ParsedPage) -> str:
    if block.rows and (box := block.bbox):
        # The library's cells sometimes join two rows, so a table is taken from where its pieces stand.
        beside = (item for item in page.text_items if box.y <= _middle(item) <= box.y + box.height)
        return _grid([item for item in beside if box.x <= item.x + item.width / 2 <= box.x + box.width])
    if block.lines:
        return "\n".join(block.lines)
    # The library writes a block's text as Markdown.
    text = re.sub(r"\\([*_\\])", r"\1", _EMPHASIS.sub(r"\2", block.text or ""))
    return f"{block.marker} {text}" if block.marker else text


def _in_order(lines: Sequence[str], items: Sequence[TextItem]) -> Iterator[str]:
    """The grid's lines, checked against where their pieces are printed.

    Where it aligns pieces that stand close together, the grid can swap two, such as the halves of "180 116".
    """
    rows = [
        " ".join(piece.text for piece in row).split() for row in _rows([i for i in items if not i.rotation])
    ]
    right = set(map("".join, rows))
    written = {"".join(line.split()) for line in lines}
    missing = {_letters(words): words for words in rows if "".join(words) not in written}
    for line in lines:
        if missing and "".join(words := line.split()) not in right and not _RIGHT_TO_LEFT.search(line):
            line = _reordered(line, missing.get(_letters(words), words))
        yield line.rstrip()


def _parted(text: str, page: ParsedPage) -> str:
    """With two spaces between the figures of close cells, since "2 300.00" would read as one number."""
    apart: set[tuple[str, str]] = set()
    together = set()
    for block in page.blocks or ():
        for row in block.rows or ():
            cells = [words for cell in row if (words := cell.text.split())]
            apart.update((left[-1], right[0]) for left, right in pairwise(cells))
    for item in page.text_items:
        for left, right in pairwise(item.words if _FIGURES.search(item.text) else ()):
            if right.x - left.x - left.width > 1.1 * right.width / max(len(right.text), 1):
                apart.add((left.text, right.text))
            elif (left.text, right.text) not in apart:
                together.add((left.text, right.text))
    apart -= together
    return (
        _FIGURES.sub(lambda found: found[0] + " " * ((found[1], found[2]) in apart), text) if apart else text
    )


def _reordered(line: str, words: Sequence[str]) -> str:
    """The words in the line's own places, so that the other cells stay under their headings."""
    if len(line.split()) != len(words):
        return " ".join(words)
    remaining = iter(words)
    return re.sub(r"\S+", lambda _: next(remaining), line)


def _rows(items: Sequence[TextItem]) -> Iterator[list[TextItem]]:
    """The pieces that share a line, from left to right."""
    rows: list[list[TextItem]] = []
    for item in sorted(items, key=lambda item: item.y):
        if rows and item.y - rows[-1][0].y < min(item.height, rows[-1][0].height) / 2:
            rows[-1].append(item)
        else:
            rows.append([item])
    return (sorted(row, key=lambda item: item.x) for row in rows)


def _letters(words: Sequence[str]) -> str:
    return "".join(sorted("".join(words)))
