"""The results as Markdown tables, with a verdict on each target."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.comparison.contenders import DIALECTS, ON_POSTGRES, OURS, Contender
from benchmarks.comparison.measures import Entry


@dataclass(frozen=True)
class Measure:
    key: str
    title: str
    unit: str
    more_is_better: bool = False


TOKEN = Measure("token", "CPU a token", "µs")
RUN = Measure("run", "CPU a 20-token run", "ms")
APPROVAL = Measure("approval", "CPU an approval round trip", "ms")
FIRST = Measure("first", "First token, median", "ms")
FIRST_P99 = Measure("first_p99", "First token, p99", "ms")
STREAMS = Measure("streams", "Streams on one core", "", more_is_better=True)
MEMORY = Measure("memory", "Idle memory", "MB")
MEASURES = [TOKEN, RUN, APPROVAL, FIRST, FIRST_P99, STREAMS, MEMORY]


@dataclass(frozen=True)
class Target:
    measure: Measure
    ratio: float
    """The contender's figure divided by the best peer's."""
    contender: Contender = OURS
    variant: str = ""

    @property
    def title(self) -> str:
        return f"{self.measure.title}, {self.variant}" if self.variant else self.measure.title


TARGETS = [
    Target(TOKEN, 0.25, OURS, "chat completions"),
    *(Target(TOKEN, 0.25, contender, name) for name, contender in DIALECTS.items()),
    Target(RUN, 0.4),
    Target(APPROVAL, 0.6),
    Target(RUN, 0.8, ON_POSTGRES, "on PostgreSQL, its own included"),
    Target(STREAMS, 8),
    Target(FIRST, 0.61),
    Target(FIRST_P99, 1),
    Target(MEMORY, 1.16),
]


@dataclass(frozen=True)
class Verdict:
    target: Target
    ours: float | None
    """None if it was not measured, as on a machine without PostgreSQL. That counts as a miss."""
    peer: str
    theirs: float

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs if self.ours is not None and self.theirs else float("nan")

    @property
    def met(self) -> bool:
        if self.target.measure.more_is_better:
            return self.ratio >= self.target.ratio
        return self.ratio <= self.target.ratio


def verdicts(entries: Sequence[Entry]) -> list[Verdict]:
    """Each target is held against the peer that is best at its measure."""
    found = []
    for target in TARGETS:
        key, best = target.measure.key, max if target.measure.more_is_better else min
        theirs, peer = best(
            (e.value(key) or 0, e.contender.name) for e in entries if e.contender.kind == "peer"
        )
        ours = next((entry.value(key) for entry in entries if entry.contender == target.contender), None)
        found.append(Verdict(target, ours, peer, theirs))
    return found


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 20 or value == int(value) else f"{value:.1f}"


def markdown(entries: Sequence[Entry]) -> str:
    results = _table(
        ["Server", *(f"{m.title}, {m.unit}" if m.unit else m.title for m in MEASURES)],
        [[entry.contender.name, *(_cell(entry, m.key) for m in MEASURES)] for entry in entries],
    )
    targets = _table(
        ["Measure", OURS.name, "Best peer", "Ratio", "Target", "Verdict"],
        [_verdict_row(verdict) for verdict in verdicts(entries)],
    )
    versions = ", ".join(filter(None, (entry.contender.version for entry in entries)))
    notes = (
        "Medians, with the lowest and highest round in brackets; the p99 is over all rounds. For streams, the\n"
        "brackets hold the lowest count that failed, and ≥ means that the search or the load generator ran out first."
    )
    return f"{results}\n\n{notes}\n\n{targets}\n\nPeers: {versions}.\n"


def _verdict_row(verdict: Verdict) -> list[str]:
    target, measure = verdict.target, verdict.target.measure
    measured = not math.isnan(verdict.ratio)
    return [
        target.title,
        "n/a" if verdict.ours is None else f"{number(verdict.ours)} {measure.unit}".strip(),
        f"{number(verdict.theirs)} {measure.unit}".strip() + f" ({verdict.peer})",
        f"{verdict.ratio:.2f}" if measured else "n/a",
        f"{'at least' if measure.more_is_better else 'at most'} {target.ratio:g}",
        "met" if verdict.met else "**missed**" if measured else "**not measured**",
    ]


def _cell(entry: Entry, key: str) -> str:
    if (value := entry.value(key)) is None:
        return "n/a"
    if key == "streams":
        unbounded = entry.too_many is None or entry.generator_bound
        return f"≥ {number(value)}" if unbounded else f"{number(value)} ({entry.too_many})"
    samples = entry.samples[key]
    return number(value) + (
        f" ({number(min(samples))} to {number(max(samples))})" if len(samples) > 1 else ""
    )


def _table(head: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))
