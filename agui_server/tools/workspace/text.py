"""Decodes a file for the model, and encodes new text with the file's own encoding and line ends."""

import io
from collections import Counter
from pathlib import PurePath

from agui_server.core.base import encodings
from agui_server.core.base.errors import InvalidArguments
from agui_server.tools.workspace.diff import compare, hunks


def lines_of(text: str) -> list[str]:
    """Split text into lines, with each line end turned into LF. Unlike `str.splitlines`, it ignores form feeds."""
    return io.StringIO(text, newline=None).readlines()


def decode(data: bytes, path: PurePath) -> encodings.Decoded:
    try:
        return encodings.decode(data)
    except encodings.NotText as cause:
        raise InvalidArguments(f"{path} {cause}") from None


class Revision:
    """A file with new text. It keeps its encoding and byte-order mark, and each untouched line keeps its bytes."""

    def __init__(self, path: PurePath, before: bytes | None, text: str) -> None:
        self._path, self._before, self._text = path, before, text
        self._decoded = decode(before or b"", path)
        self._saved = io.StringIO(self._decoded.text, newline="").readlines()
        self._old, self._new = lines_of("".join(self._saved)), lines_of(text.removeprefix("\ufeff"))
        self._steps = compare(self._old, self._new)
        try:
            "".join(self._new).encode(self._decoded.encoding)
        except UnicodeEncodeError as error:
            raise InvalidArguments(
                f"{path} is in {self._decoded.assumed or 'Unicode'}, which has no {error.object[error.start]!r}. "
                "Do without it, or have a person save the file as UTF-8 first."
            ) from None

    @property
    def changes_nothing(self) -> bool:
        return self._before is not None and self._old == self._new

    def data(self) -> bytes:
        if not self._before:
            return self._text.encode()
        ends = Counter(line[len(line.rstrip("\r\n")) :] for line in self._saved)
        usual = max(("\n", "\r\n", "\r"), key=ends.__getitem__)
        encoding = self._decoded.encoding
        # Shift JIS has two spellings of some characters, so encoding its lines again could change them.
        saved = (
            self._before.splitlines(True)
            if self._decoded.assumed
            else [line.encode(encoding) for line in self._saved]
        )
        pieces = [self._decoded.mark]
        for tag, a, b, c, d in self._steps:
            pieces += (
                saved[a:b]
                if tag == "equal"
                else ["".join(self._new[c:d]).replace("\n", usual).encode(encoding)]
            )
        return b"".join(pieces)

    def diff(self) -> str:
        """The change as a unified diff."""
        source = "/dev/null" if self._before is None else f"a/{self._path}"
        return f"--- {source}\n+++ b/{self._path}\n" + "".join(hunks(self._old, self._new, self._steps))
