"""What model calls use: token counts, one entry for each provider and model, and money."""

from collections.abc import Iterable
from dataclasses import dataclass

from agui_server.core.base.records import OfOwner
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


def tokens(usage: Iterable[Json], kind: str) -> int:
    """The `input` or `output` tokens of all models together."""
    return sum(entry.get(f"{kind}Tokens") or 0 for entry in usage)


def cost_fields(dollars: float, unpriced: int) -> Json:
    """A cost as clients get it. If no call had a price there is no `cost`, since 0 would say that they were free."""
    cost = {"cost": round(dollars, 10)} if dollars or not unpriced else {}
    return cost | ({"unpricedCalls": unpriced} if unpriced else {})


@dataclass(frozen=True, slots=True, kw_only=True)
class Spending(OfOwner):
    """What one run used. It is never changed, and outlives the run's thread."""

    at: int
    owner: str
    agent: str
    runs: int
    """0 for a model call outside any run: a suggestion, or a task's answer that ended after its root's run."""
    input_tokens: int
    output_tokens: int
    dollars: float
    unpriced: int
