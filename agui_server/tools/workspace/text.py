"""A file's text as the model sees it, and the way back to the form in which it was saved."""

import codecs
import io
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import PurePath
from typing import Any

from agui_server.core.base.errors import InvalidArguments

_MOST_LINES_TO_MATCH = 2_000
"""Finding the smallest diff takes quadratic time or worse."""

_Step = tuple[str, int, int, int, int]


def lines_of(text: str) -> list[str]:
    """Each ends in LF, but perhaps the last. Unlike `str.splitlines`, a form feed ends none."""
    return io.StringIO(text, newline=None).readlines()


def decode(data: bytes, path: PurePath) -> str:
    if b"\0" in data:
        raise InvalidArguments(f"{path} has NUL bytes, so it is not UTF-8 text. It may be binary, or UTF-16.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InvalidArguments(f"{path} is not UTF-8 text. A person must save it as UTF-8 first.") from None


class Revision:
    """A file with new text. It keeps its byte-order mark, and each untouched line keeps its line end."""

    def __init__(self, path: PurePath, before: bytes | None, text: str) -> None:
        self._path, self._before, self._text = path, before, text
        self._saved = io.StringIO(decode(before or b"", path), newline="").readlines()
        self._old, self._new = lines_of("".join(self._saved)), lines_of(text.removeprefix("\ufeff"))
        self._steps = _steps(self._old, self._new)

    @property
    def changes_nothing(self) -> bool:
        return self._before is not None and self._old == self._new

    def data(self) -> bytes:
        if not self._before:
            return self._text.encode()
        ends = Counter(line[len(line.rstrip("\r\n")) :] for line in self._saved)
        usual = max(("\n", "\r\n", "\r"), key=ends.__getitem__)
        pieces = ["\ufeff"] if self._before.startswith(codecs.BOM_UTF8) else []
        for tag, a, b, c, d in self._steps:
            pieces += self._saved[a:b] if tag == "equal" else ["".join(self._new[c:d]).replace("\n", usual)]
        return "".join(pieces).encode()

    def diff(self) -> str:
        """In the unified format."""
        lines = ["--- /dev/null\n" if self._before is None else f"--- a/{self._path}\n"]
        lines.append(f"+++ b/{self._path}\n")
        for group in _Hunks(self._steps).get_grouped_opcodes():
            first, last = group[0], group[-1]
            lines.append(f"@@ -{_span(first[1], last[2])} +{_span(first[3], last[4])} @@\n")
            for tag, a, b, c, d in group:
                lines += _marked(" " if tag == "equal" else "-", self._old[a:b])
                lines += _marked("+", [] if tag == "equal" else self._new[c:d])
        return "".join(lines)


class _Hunks(SequenceMatcher[str]):
    """Groups steps that are known already."""

    def __init__(self, steps: list[_Step]) -> None:
        self._steps = steps

    def get_opcodes(self) -> Any:
        return list(self._steps)


def _span(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"


def _marked(mark: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield mark + line + ("" if line.endswith("\n") else "\n\\ No newline at end of file\n")


def _steps(old: list[str], new: list[str]) -> list[_Step]:
    steps: list[_Step] = []
    a = c = 0
    for b, d in [*_landmarks(old, new), (len(old), len(new))]:
        for tag, i, j, k, m in _compared(old[a:b], new[c:d]):
            i, j, k, m = a + i, a + j, c + k, c + m
            if (i, k) == (j, m):
                continue
            if steps and steps[-1][0] == tag:
                _, i, _, k, _ = steps.pop()
            steps.append((tag, i, j, k, m))
        a, c = b, d
    return steps


def _landmarks(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """Where to cut long texts: at the most lines that occur once in each, and in the same order."""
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


def _compared(old: list[str], new: list[str]) -> list[_Step]:
    if old == new:
        return [("equal", 0, len(old), 0, len(new))]
    start = _alike(old, new)
    end = _alike(old[start:][::-1], new[start:][::-1])
    a, b = old[start : len(old) - end], new[start : len(new) - end]
    middle: list[_Step] = [("replace", 0, len(a), 0, len(b))]
    if max(len(a), len(b)) <= _MOST_LINES_TO_MATCH:
        middle = list(SequenceMatcher(None, a, b).get_opcodes())
    elif len(a) == len(b):
        middle = [("equal" if a[n] == b[n] else "replace", n, n + 1, n, n + 1) for n in range(len(a))]
    return [
        ("equal", 0, start, 0, start),
        *((tag, start + i, start + j, start + k, start + m) for tag, i, j, k, m in middle),
        ("equal", len(old) - end, len(old), len(new) - end, len(new)),
    ]


def _alike(old: list[str], new: list[str]) -> int:
    return next(
        (n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new))
    )
