"""HTML as the text that a browser shows. Word and PowerPoint files come this way too. Nothing is fetched."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from .result import TEXT_LENGTH, TOO_LONG, Unreadable
from .tables import MERGED, table_text

WIDEST_SPAN = 1_000

_VOID = frozenset(
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"]
)
_UNSEEN = frozenset(["script", "style", "template", "title", "noscript", "svg", "datalist"])
_BLOCKS = frozenset(
    [
        "address",
        "article",
        "aside",
        "blockquote",
        "caption",
        "dd",
        "details",
        "div",
        "dl",
        "dt",
        "fieldset",
        "figcaption",
        "figure",
        "footer",
        "form",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "header",
        "hr",
        "li",
        "main",
        "nav",
        "ol",
        "p",
        "pre",
        "section",
        "summary",
        "table",
        "ul",
    ]
)
# HTML lets these end tags be left out. Each start tag ends the first kind of element, unless the second is nearer.
_ENDS = {
    "td": ({"td", "th"}, {"table"}),
    "th": ({"td", "th"}, {"table"}),
    "tr": ({"tr"}, {"table"}),
    "li": ({"li"}, {"ul", "ol", "table"}),
    "option": ({"option"}, {"select"}),
}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_SPACE = re.compile(r"[ \t\r\n\f]+")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SIDE_BY_SIDE = re.compile(r"display\s*:\s*(inline-)?(flex|grid)", re.IGNORECASE)
_KEPT_SPACE = "\ufdd0"
"""Stands for a space that must survive tidying. Unicode reserves this code for such uses."""
GAP = 2 * _KEPT_SPACE
"""Keeps two figures apart. With one space, "2 300.00" would read as one number."""
_DEEPEST = 200
"""Old pages leave thousands of tags open. Past this depth, only those that shape the text are followed."""


@dataclass(slots=True)
class _Element:
    tag: str
    attributes: dict[str, str | None]
    children: list["_Element | str"] = field(default_factory=list)

    def number(self, name: str) -> int:
        digits = re.match(r"\s*([0-9]{1,9})", self.attributes.get(name) or "")
        return int(digits[1]) if digits else 1

    def find(self, *tags: str) -> list["_Element"]:
        """The nearest visible descendants of these kinds."""
        found = []
        for child in self.children:
            if isinstance(child, _Element) and child.is_seen:
                found += [child] if child.tag in tags else child.find(*tags)
        return found

    def without(self, *tags: str) -> "_Element":
        """What is left beside its items or cells, where pages also put text."""
        kept = [
            child if isinstance(child, str) else child.without(*tags)
            for child in self.children
            if isinstance(child, str) or (child.is_seen and child.tag not in tags)
        ]
        return _Element("div" if self.tag in ("ul", "ol", "table") else self.tag, self.attributes, kept)

    @property
    def is_seen(self) -> bool:
        hidden = "hidden" in self.attributes or _HIDDEN.search(self.attributes.get("style") or "")
        return not hidden and self.tag not in _UNSEEN


class _Tree(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open = [_Element("", {})]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _ENDS:
            self._close(*_ENDS[tag])
        if tag in _BLOCKS:
            self._close({"p"}, {"td", "th", "li", "table"})
        element = _Element(tag, dict(attrs))
        self.open[-1].children.append(element)
        if tag not in _VOID and (
            len(self.open) < _DEEPEST or tag in _UNSEEN or tag in _ENDS or tag == "table"
        ):
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        self._close({tag}, {"table"})

    def handle_data(self, data: str) -> None:
        self.open[-1].children.append(data)

    def _close(self, tags: set[str], within: set[str]) -> None:
        for depth in range(len(self.open) - 1, 0, -1):
            if self.open[depth].tag in tags:
                del self.open[depth:]
                return
            if self.open[depth].tag in within:
                return


def text_of_html(source: str) -> str:
    tree = _Tree()
    tree.feed(source)
    tree.close()
    return _tidy(_text(tree.open[0])).replace(_KEPT_SPACE, " ")


def _tidy(text: str) -> str:
    return "\n".join(filter(None, (_SPACE.sub(" ", line).strip() for line in text.split("\n"))))


def _text(element: _Element, verbatim: bool = False) -> str:
    tag, attributes = element.tag, element.attributes
    if not element.is_seen:
        return ""
    if tag == "table":
        return f"\n{_table(element)}\n"
    if tag in ("ul", "ol") and (items := element.find("li")):
        return f"\n{_list(element, items)}\n"
    if tag in ("img", "input", "select"):
        return _control(element)
    verbatim = verbatim or tag in ("pre", "textarea")
    pieces = [""]
    for child in element.children:
        if isinstance(child, str):
            piece = re.sub("[ \t]", _KEPT_SPACE, child) if verbatim else _SPACE.sub(" ", child)
        else:
            piece = _text(child, verbatim)
            # A style sheet may set this element apart, as it does cents or the cells of a row.
            if re.fullmatch("[0-9]{2}", pieces[-1][-1:] + piece[:1]) and (
                "class" in child.attributes or _SIDE_BY_SIDE.search(attributes.get("style") or "")
            ):
                pieces.append(GAP)
        if piece:
            pieces.append(piece)
    text = "".join(pieces)
    if not (words := text.strip()):
        return "\n" if tag == "br" or tag in _BLOCKS else text
    if tag == "sup":
        return text.translate(_RAISED) if words.isdigit() else f"^{text}"
    if tag == "sub":
        return text.translate(_LOWERED)
    if tag in ("del", "s", "strike"):
        return f" [Struck out: {words}] "
    if tag == "a" and re.match("https?://", link := attributes.get("href") or "") and link != words:
        return f"{text} ({link})"
    if re.fullmatch("h[1-6]", tag):
        return f"\n{'#' * int(tag[1])} {words}\n"
    if attributes.get("class") == "speaker-notes":
        return f"\n[Speaker's notes: {words}]\n"
    return f"\n{text}\n" if tag in _BLOCKS else text


def _control(element: _Element) -> str:
    """What a picture's description says, or what a form's field holds."""
    attributes = element.attributes
    if element.tag == "img":
        return f" [Picture: {attributes['alt']}] " if attributes.get("alt") else ""
    if element.tag == "select":
        options = element.find("option")
        chosen = [option for option in options if "selected" in option.attributes] or options[:1]
        return f" {', '.join(_text(option).strip() for option in chosen)} "
    kind = (attributes.get("type") or "").lower()
    if kind in ("checkbox", "radio"):
        return " [x] " if "checked" in attributes else " [ ] "
    return "" if kind in ("hidden", "password") else f" {attributes.get('value') or ''} "


def _list(element: _Element, items: list[_Element]) -> str:
    lines = []
    for number, item in enumerate(items, element.number("start")):
        if text := _tidy(_text(item)):
            marker = f"{number}." if element.tag == "ol" else "-"
            lines.append(f"{marker} " + text.replace("\n", "\n" + 2 * _KEPT_SPACE))
    return "\n".join([*lines, _text(element.without("li"))])


def _table(table: _Element) -> str:
    """A merged cell's text stands in its first column and row."""
    rows: list[dict[int, str]] = []
    above: dict[int, tuple[int, str]] = {}
    size = 0
    for number, row in enumerate(table.find("tr") or [table]):
        above = {column: cell for column, cell in above.items() if cell[0] > number}
        cells, column = {column: text for column, (_, text) in above.items()}, 0
        for cell in row.find("td", "th"):
            while column in cells:
                column += 1
            text, until = _tidy(_text(cell)), number + cell.number("rowspan")
            for offset in range(min(cell.number("colspan"), WIDEST_SPAN) or 1):
                cells[column + offset] = "" if offset else text
                above[column + offset] = until, MERGED if text and not offset else ""
        if (size := size + sum(len(text) + 1 for text in cells.values())) > TEXT_LENGTH:
            raise Unreadable(TOO_LONG)
        rows.append({column: text for column, text in cells.items() if text})
    # A table with tables inside it only arranges the page, as in most e-mails. Their rows keep their own lines.
    lines = (
        [table_text(rows)]
        if len(set[int]().union(*rows)) > 1 and not table.find("table")
        else map(_loose, rows)
    )
    return "\n".join([_text(table.without("td", "th")), *lines])


def _loose(row: dict[int, str]) -> str:
    cells = [row[column] for column in sorted(row)]
    return ("\n" if any("\n" in cell or cell.startswith("| ") for cell in cells) else " | ").join(cells)
