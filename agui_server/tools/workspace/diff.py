"""Compares two texts line by line with difflib, at any size that the workspace allows.

difflib takes quadratic time, which for a 10 MB file with many changes means minutes. So a long text is first split
at lines that did not change, and difflib compares the pieces.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

_MOST_LINES_TO_MATCH = 2_000
"""The longest piece that difflib is given."""

Opcode = tuple[str, int, int, int, int]
"""As in difflib: a tag such as "equal", then a range of old lines and a range of new lines."""


def compare(old: list[str], new: list[str]) -> list[Opcode]:
    """The steps that turn the old lines into the new ones."""
    steps: list[Opcode] = []
    a = c = 0
    for b, d in [*_split_points(old, new), (len(old), len(new))]:
        for tag, i, j, k, m in _compare_piece(old[a:b], new[c:d]):
            i, j, k, m = a + i, a + j, c + k, c + m
            if (i, k) == (j, m):
                continue
            if steps and steps[-1][0] == tag:
                _, i, _, k, _ = steps.pop()
            steps.append((tag, i, j, k, m))
        a, c = b, d
    return steps


def _split_points(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """Where to split long texts: at the longest series of lines that occur once in each, in the same order."""
    if max(len(old), len(new)) <= _MOST_LINES_TO_MATCH:
        return []
    in_old, in_new = Counter(old), Counter(new)
    places = {line: at for at, line in enumerate(new) if in_old[line] == in_new[line] == 1}
    ends: list[tuple[int, int]] = []
    before = {}
    for at, line in enumerate(old):
        if line in places:
            length = bisect(ends, pair := (places[line], at))
            ends[length : length + 1], before[pair] = [pair], ends[length - 1] if length else None
    chain, last = [], ends[-1] if ends else None
    while last:
        chain.append((last[1], last[0]))
        last = before[last]
    return chain[::-1]


def _compare_piece(old: list[str], new: list[str]) -> list[Opcode]:
    """A middle that is too long for difflib is compared line for line, or else counts as replaced whole."""
    if old == new:
        return [("equal", 0, len(old), 0, len(new))]
    start = _common_prefix(old, new)
    end = _common_prefix(old[start:][::-1], new[start:][::-1])
    a, b = old[start : len(old) - end], new[start : len(new) - end]
    middle: list[Opcode] = [("replace", 0, len(a), 0, len(b))]
    if max(len(a), len(b)) <= _MOST_LINES_TO_MATCH:
        middle = list(SequenceMatcher(None, a, b).get_opcodes())
    elif len(a) == len(b):
        middle = [("equal" if a[n] == b[n] else "replace", n, n + 1, n, n + 1) for n in range(len(a))]
    return [
        ("equal", 0, start, 0, start),
        *((tag, start + i, start + j, start + k, start + m) for tag, i, j, k, m in middle),
        ("equal", len(old) - end, len(old), len(new) - end, len(new)),
    ]


def _common_prefix(old: list[str], new: list[str]) -> int:
    return next(
        (n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new))
    )


def hunks(old: list[str], new: list[str], steps: list[Opcode]) -> Iterator[str]:
    """The lines of a unified diff, without its two header lines."""
    for group in _KnownSteps(steps).get_grouped_opcodes():
        first, last = group[0], group[-1]
        yield f"@@ -{_span(first[1], last[2])} +{_span(first[3], last[4])} @@\n"
        for tag, a, b, c, d in group:
            yield from _marked(" " if tag == "equal" else "-", old[a:b])
            yield from _marked("+", [] if tag == "equal" else new[c:d])


class _KnownSteps(SequenceMatcher[str]):
    """Lets difflib group our steps into hunks, without comparing the texts again."""

    def __init__(self, steps: list[Opcode]) -> None:
        super().__init__()
        self._steps = steps

    def get_opcodes(self) -> Any:
        return list(self._steps)


def _span(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"


def _marked(mark: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield mark + line + ("" if line.endswith("\n") else "\n\\ No newline at end of file\n")
