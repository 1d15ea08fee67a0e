"""Token counts, one entry for each provider and model."""

from collections.abc import Iterable

from agui_server.core.base.text import Json


def add_usage(*lists: Iterable[Json]) -> list[Json]:
    """Sum the entries. A count that no provider reported stays absent."""
    totals: dict[tuple[str | None, str | None], Json] = {}
    for entries in lists:
        for entry in entries:
            total = totals.setdefault((entry.get("provider"), entry.get("model")), {})
            for name, value in entry.items():
                total[name] = total.get(name, 0) + value if isinstance(value, int) else value
    return list(totals.values())
