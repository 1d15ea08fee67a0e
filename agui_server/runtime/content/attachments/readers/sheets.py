"""A workbook's sheets as text, whichever format they came from."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from .tables import table_text


@dataclass(slots=True)
class Sheet:
    """Rows and columns count from 0."""

    name: str
    hidden: bool
    rows: dict[int, dict[int, str]] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)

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
