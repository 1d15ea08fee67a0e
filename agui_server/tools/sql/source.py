"""What `query_database` needs of a database, and the limits on what it returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite
from pathlib import Path
from typing import Any, Protocol

from agui_server.core.base.errors import ToolError
from agui_server.core.base.text import Json, dump_json

LONGEST_VALUE = 2_000
LONGEST_RESULT = 50_000
ONLY_SELECT = "This tool only reads: send one SELECT statement."


@dataclass(frozen=True, slots=True)
class Rows:
    columns: list[str]
    values: list[list[Any]]


class Source(Protocol):
    dialect: str

    async def check(self, own_files: Sequence[Path]) -> None:
        """Raise unless the database can be read, and is safe to hand to a model."""

    async def schema(self) -> dict[str, str]:
        """The definition of each table and view."""

    async def query(self, sql: str, most: int) -> Rows: ...


def too_slow(seconds: float) -> ToolError:
    return ToolError(f"The query was stopped after {seconds:g} s. Make it simpler, or filter it.")


def cell(value: Any) -> Any:
    """One value as the model gets it: binary data only by its size, and long text cut."""
    if isinstance(value, bytes):
        return f"[{len(value)} bytes]"
    if isinstance(value, str) and len(value) > LONGEST_VALUE:
        return f"{value[:LONGEST_VALUE]}[… cut]"
    return str(value) if isinstance(value, float) and not isfinite(value) else value


def as_result(rows: Rows, most: int) -> Json:
    """The rows that fit the limits, with a note if there are more."""
    kept, size = [], 0
    for row in rows.values[:most]:
        if (size := size + len(dump_json(row))) > LONGEST_RESULT:
            break
        kept.append(row)
    if rows.values and not kept:
        raise ToolError(
            f"The first row alone is longer than {LONGEST_RESULT:,} characters. Select fewer columns."
        )
    result: Json = {"columns": rows.columns, "rows": kept}
    if len(kept) < len(rows.values):
        result["note"] = f"There are more than these {len(kept)} rows. Aggregate, filter or select less."
    return result
