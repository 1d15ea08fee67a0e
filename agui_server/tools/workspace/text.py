"""Decodes a file for the model, and encodes new text with the file's own line ends and byte-order mark."""

import codecs
import io
from collections import Counter
from pathlib import PurePath

from agui_server.core.base.errors import InvalidArguments
from agui_server.tools.workspace.diff import compare, hunks


def lines_of(text: str) -> list[str]:
    """Split text into lines, with each line end turned into LF. Unlike `str.splitlines`, it ignores form feeds."""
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
        self._steps = compare(self._old, self._new)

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
        """The change as a unified diff."""
        source = "/dev/null" if self._before is None else f"a/{self._path}"
        return f"--- {source}\n+++ b/{self._path}\n" + "".join(hunks(self._old, self._new, self._steps))
