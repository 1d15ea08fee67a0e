"""Writes a table as text: a line for each row, and a bar between cells."""

from collections.abc import Mapping, Sequence

from .result import TEXT_LENGTH, TOO_LONG, Unreadable

Row = Mapping[int, str]
"""The cells that hold something, by column."""
MERGED = "[same cell as above]"
"""Stands in the further rows of a merged cell. If its text were repeated, an amount would be counted twice."""


def table_text(rows: Sequence[Row]) -> str:
    """Empty cells keep their places. Rows and columns that are empty throughout are left out."""
    rows = [row for row in rows if row]
    columns = sorted(set[int]().union(*rows))
    if 3 * len(rows) * len(columns) > TEXT_LENGTH:
        raise Unreadable(TOO_LONG)
    # A NUL stands for the bar until the cells' own bars are escaped, in one pass over the row.
    lines = ("\0".join([row.get(column, "") for column in columns]) for row in rows)
    return "\n".join(
        "| " + line.replace("|", "\\|").replace("\n", "<br>").replace("\0", " | ") + " |" for line in lines
    )
