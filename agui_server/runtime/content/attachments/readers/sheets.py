"""A workbook's sheets as text, whichever format they came from."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from .tables import MERGED, table_text

STRUCK = "[Struck out: {}]"


@dataclass(slots=True)
class Sheet:
    """Rows and columns count from 0."""

    name: str
    hidden: bool
    rows: dict[int, dict[int, str]] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)

    def merge(self, top: int, bottom: int, column: int) -> None:
        """Marks the rows that share the cell at `top`, down to `bottom`."""
        if column in self.rows.get(top, ()):
            for cells in filter(None, map(self.rows.get, range(top + 1, bottom + 1))):
                cells.setdefault(column, MERGED)

    def remark(self, row: int, column: int, words: str) -> None:
        cells = self.rows.setdefault(row, {})
        cells[column] = f"{cells.get(column, '')} [{words}]".lstrip()


def workbook_text(sheets: Iterable[Sheet]) -> str:
    """What is hidden is given too, and marked, since totals count it although a person does not see it."""
    blocks = []
    for sheet in sheets:
        numbers = sorted(number for number, cells in sheet.rows.items() if cells)
        unmarked = set(sheet.hidden_columns)
        for number in numbers:
            cells = sheet.rows[number]
            if unmarked:
                for column in unmarked.intersection(cells):
                    sheet.remark(number, column, "hidden column")
                    unmarked.remove(column)
            if number in sheet.hidden_rows:
                sheet.remark(number, min(cells), "hidden row")
        if numbers:
            table = table_text([sheet.rows[number] for number in numbers])
            blocks.append(f"[Sheet{', hidden' if sheet.hidden else ''}: {sheet.name}]\n{table}")
    return "\n\n".join(blocks)
