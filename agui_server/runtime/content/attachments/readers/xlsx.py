"""Reads an XLSX workbook.

The fast libraries lose a cell's number format or apply it wrongly, so that 18:00 reads as 0.75 and 00042 as 42. Those
that keep it take several times as long as reading the few parts that matter here.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from functools import cache
from xml.etree.ElementTree import Element, fromstring, iterparse

from .number_formats import Formatter, formatter
from .result import Result
from .sheets import STRUCK, Sheet, workbook_text

_LAST_COLUMN = 16_384
_TRUE = ("1", "true")
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")


def read_xlsx(data: bytes) -> Result:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        workbook = _Workbook(archive)
        result = Result(workbook_text(workbook.sheets()))
    if workbook.uncalculated:
        result.problem = (
            "has formulas whose results were not saved. Open it in a spreadsheet program, and save it."
        )
    return result


class _Workbook:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._names = {name.lower(): name for name in archive.namelist()}
        self.uncalculated = False
        (path,) = self._related("", "officeDocument").values()
        self._book = self._parse(path)
        self._namespace = self._book.tag.removesuffix("workbook")
        self._sheet_paths = self._related(path, "worksheet")
        self._strings = [
            self._text(item)
            for part in self._related(path, "sharedStrings").values()
            for item in self._stream(part, "si")
        ]
        from_1904 = any(each.get("date1904") in _TRUE for each in self._book.iterfind("{*}workbookPr"))
        self._styles: dict[str | None, Formatter] = {"0": formatter(0, {}, from_1904)}
        self._struck: set[str | None] = set()
        # A program that cannot calculate saves 0 for each formula, and asks Excel to calculate on opening.
        self._has_placeholders = any(
            each.get("fullCalcOnLoad") in _TRUE for each in self._book.iterfind("{*}calcPr")
        )
        for styles in map(self._parse, self._related(path, "styles").values()):
            codes = {
                int(each.attrib["numFmtId"]): each.attrib["formatCode"]
                for each in styles.iterfind("{*}numFmts/{*}numFmt")
            }
            struck_fonts = {
                str(index)
                for index, font in enumerate(styles.iterfind("{*}fonts/{*}font"))
                if any(each.get("val", "1") in _TRUE for each in font.iterfind("{*}strike"))
            }
            for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
                if style.get("fontId") in struck_fonts:
                    self._struck.add(str(index))
                self._styles[str(index)] = formatter(int(style.get("numFmtId", 0)), codes, from_1904)

    def sheets(self) -> Iterator[Sheet]:
        for entry in self._book.iterfind("{*}sheets/{*}sheet"):
            link = next(value for name, value in entry.items() if name.endswith("}id"))
            # A sheet that holds only a chart is no worksheet.
            if path := self._sheet_paths.get(link):
                sheet = Sheet(entry.attrib["name"], hidden=entry.get("state", "visible") != "visible")
                self._fill(sheet, path)
                for comments in map(self._parse, self._related(path, "comments").values()):
                    for comment in comments.iterfind("{*}commentList/{*}comment"):
                        note = "".join(map(self._text, comment))
                        sheet.remark(*_place(comment.attrib["ref"]), f"Note: {note}")
                yield sheet

    def _fill(self, sheet: Sheet, path: str) -> None:
        number, value_tag, formula_tag = -1, f"{self._namespace}v", f"{self._namespace}f"
        strings, styles, general, struck = self._strings, self._styles, self._styles["0"], self._struck
        for row in self._stream(path, "row", "col", "mergeCell"):
            if row.tag.endswith("mergeCell"):
                corners = [_place(corner) for corner in row.attrib["ref"].split(":")]
                sheet.merge(corners[0][0], corners[-1][0], corners[0][1])
                continue
            hidden = row.get("hidden") in _TRUE
            if row.tag.endswith("col"):
                if hidden:
                    last = min(int(row.attrib["max"]), _LAST_COLUMN)
                    sheet.hidden_columns.update(range(int(row.attrib["min"]) - 1, last))
                continue
            number, column = int(row.get("r") or number + 2) - 1, -1
            cells = sheet.rows.setdefault(number, {})
            if hidden:
                sheet.hidden_rows.add(number)
            for cell in row:
                place, kind, value = cell.get("r"), cell.get("t", "n"), cell.findtext(value_tag)
                column = _column(place.rstrip("0123456789")) if place else column + 1
                if value == "0" and self._has_placeholders and cell.find(formula_tag) is not None:
                    text = self._other(cell, kind, None)
                elif value and kind == "n":
                    text = styles.get(cell.get("s"), general)(float(value))
                elif value and kind == "s":
                    text = strings[int(value)]
                else:
                    text = self._other(cell, kind, value)
                if text:
                    cells[column] = STRUCK.format(text) if struck and cell.get("s") in struck else text

    def _other(self, cell: Element, kind: str, value: str | None) -> str:
        if kind == "inlineStr":
            return "".join(map(self._text, cell.iterfind(f"{self._namespace}is")))
        if value:
            return ("TRUE" if value in _TRUE else "FALSE") if kind == "b" else _unescaped(value)
        # Programs that write formulas without calculating them leave the result out.
        if kind != "str" and (formula := cell.find(f"{self._namespace}f")) is not None:
            self.uncalculated = True
            return f"[not calculated: ={formula.text or ''}]"
        return ""

    def _text(self, item: Element) -> str:
        """Without the pronunciation that Japanese Excel keeps beside a text."""
        plain, run = f"{self._namespace}t", f"{self._namespace}r"
        pieces = (
            each.text if each.tag == plain else each.findtext(plain)
            for each in item
            if each.tag in (plain, run)
        )
        return _unescaped("".join(filter(None, pieces)))

    def _related(self, path: str, kind: str) -> dict[str, str]:
        """The paths of the parts of one kind that a part links to, by the link's id."""
        folder, name = posixpath.split(path)
        links = posixpath.join(folder, "_rels", f"{name}.rels")
        return {
            link.attrib["Id"]: target
            for link in (self._parse(links) if links.lower() in self._names else ())
            if link.attrib["Type"].endswith(f"/{kind}")
            and (target := posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/"))
            # A missing sheet must fail the reading. Some programs link to other parts that they never write.
            and (kind == "worksheet" or target.lower() in self._names)
        }

    def _parse(self, path: str) -> Element:
        return fromstring(self._archive.read(self._names[path.lower()]))

    def _stream(self, path: str, *tags: str) -> Iterator[Element]:
        """A large part's elements one at a time, so that it is never in memory whole."""
        wanted = {self._namespace + tag for tag in tags}
        with self._archive.open(self._names[path.lower()]) as part:
            for _, element in iterparse(part):
                if element.tag in wanted:
                    yield element
                    element.clear()


def _place(name: str) -> tuple[int, int]:
    """The row and column of a cell such as "B7"."""
    letters = name.rstrip("0123456789")
    return int(name[len(letters) :]) - 1, _column(letters)


@cache
def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters.upper()))) - 1


def _unescaped(text: str) -> str:
    if "_x" not in text:
        return text
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16) or 0xFFFD), text).replace("\r\n", "\n")
