"""The results as Markdown tables, with a verdict on each target."""

from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.comparison.contenders import OURS
from benchmarks.comparison.measures import Entry


@dataclass(frozen=True)
class Measure:
    key: str
    title: str
    unit: str
    target: float
    """Ours divided by the best peer's."""
    more_is_better: bool = False


MEASURES = [
    Measure("token", "CPU a token", "µs", 1 / 3),
    Measure("run", "CPU a 20-token run", "ms", 1 / 2),
    Measure("approval", "CPU an approval round trip", "ms", 1),
    Measure("first", "First token, median", "ms", 1),
    Measure("first_p99", "First token, p99", "ms", 1),
    Measure("streams", "Streams on one core", "", 3, more_is_better=True),
    Measure("memory", "Idle memory", "MB", 1.25),
]


@dataclass(frozen=True)
class Verdict:
    measure: Measure
    ours: float
    peer: str
    theirs: float

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs if self.theirs else float("nan")

    @property
    def met(self) -> bool:
        return (
            self.ratio >= self.measure.target
            if self.measure.more_is_better
            else self.ratio <= self.measure.target
        )


def verdicts(entries: Sequence[Entry]) -> list[Verdict]:
    """Each measure is held against the peer that is best at it."""
    (ours,) = (entry for entry in entries if entry.contender == OURS)
    found = []
    for measure in MEASURES:
        peers = [(e.value(measure.key) or 0, e.contender.name) for e in entries if e.contender.kind == "peer"]
        if peers:
            theirs, peer = max(peers) if measure.more_is_better else min(peers)
            found.append(Verdict(measure, ours.value(measure.key) or 0, peer, theirs))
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
        [
            [
                v.measure.title,
                f"{number(v.ours)} {v.measure.unit}".strip(),
                f"{number(v.theirs)} {v.measure.unit}".strip() + f" ({v.peer})",
                f"{v.ratio:.2f}",
                f"{'at least' if v.measure.more_is_better else 'at most'} {v.measure.target:.3g}",
                "met" if v.met else "**missed**" if v.theirs else "**no figure for a peer**",
            ]
            for v in verdicts(entries)
        ],
    )
    versions = ", ".join(filter(None, (entry.contender.version for entry in entries)))
    notes = (
        "Medians, with the lowest and highest round in brackets; the p99 is over all rounds. For streams, the\n"
        "brackets hold the lowest count that failed, and ≥ means that the search or the load generator ran out first."
    )
    return f"{results}\n\n{notes}\n\n{targets}\n\nPeers: {versions}.\n"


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
