"""One page's text in the order in which a person reads it.

The library offers two forms. Its grid keeps each row on one line and each figure under its heading, but sets columns
of prose side by side. Its blocks follow such columns, but part labels from their values.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence

from liteparse.types import AnnotationRect, LayoutBlock, ParsedPage, TextItem

PARAGRAPH_LENGTH = 200
"""A block of this many characters is prose, and no address or label."""

_LETTER_POINTS = 5
_AMOUNT = re.compile(r"[-(]?(?:[^\w\s]|[A-Z]{3})? ?\d[\d,. ]*[.,]\d\d ?(?:[^\w\s.]|[A-Z]{3})?")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_EMPHASIS = re.compile(r"(?<!\\)(\*{1,3})(?=\S)(.+?)(?<![\s\\])\1")


def text_of_page(page: ParsedPage) -> str:
    if band := _band_of_columns(page):
        top, bottom = band
        above = _grid([item for item in page.text_items if _middle(item) < top])
        below = _grid([item for item in page.text_items if _middle(item) > bottom])
        inside = (
            block for block in page.blocks or () if not block.bbox or top <= _middle(block.bbox) <= bottom
        )
        return "\n\n".join(filter(None, [above, *map(_text_of_block, inside), below]))
    grid = "\n".join(_in_order(page.text.split("\n"), page.text_items))
    return re.sub(r"\n{3,}", "\n\n", textwrap.dedent(grid)).strip("\n")


def _band_of_columns(page: ParsedPage) -> tuple[float, float] | None:
    """The top and bottom of the part of a page that is prose in columns, if it has one."""
    layout = page.complexity and page.complexity.layout
    boxes = [(block, block.bbox) for block in page.blocks or () if block.bbox and block.kind != "rule"]
    prose = [box for block, box in boxes if len(block.text or "") >= PARAGRAPH_LENGTH]
    if not layout or layout.column_count < 2 or not prose:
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
    """The rows above or below the columns. The library's own grid does not say which of its lines those are."""
    lines = []
    for row in _rows(items):
        line = ""
        for item in row:
            line = line.ljust(int(item.x / _LETTER_POINTS)) + item.text.strip() + " "
        lines.append(line.rstrip())
    return textwrap.dedent("\n".join(lines))


def _text_of_block(block: LayoutBlock) -> str:
    if block.rows:
        rows = filter(None, [block.header, *block.rows])
        return "\n".join(f"| {' | '.join(cell.text for cell in row)} |" for row in rows)
    if block.lines:
        return "\n".join(block.lines)
    # The library writes a block's text as Markdown.
    text = re.sub(r"\\([*_\\])", r"\1", _EMPHASIS.sub(r"\2", block.text or ""))
    return f"{block.marker} {text}" if block.marker else text


def _in_order(lines: Sequence[str], items: Sequence[TextItem]) -> Iterator[str]:
    """The grid's lines, checked against where their pieces are printed.

    Where it aligns pieces that stand close together, the grid can swap two, such as the halves of "180 116".
    """
    printed: dict[str, list[list[str]]] = {}
    for pieces in _rows([item for item in items if not item.rotation]):
        row = [piece.text for piece in pieces]
        printed.setdefault(_letters("".join(row)), []).append(row)
    for line in lines:
        if rows := printed.get(_letters(line)):
            row = rows.pop(0)
            if "".join(line.split()) != "".join("".join(row).split()) and not _RIGHT_TO_LEFT.search(line):
                line = _reordered(line, " ".join(row).split())
        yield line.rstrip()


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


def _letters(text: str) -> str:
    return "".join(sorted("".join(text.split())))
