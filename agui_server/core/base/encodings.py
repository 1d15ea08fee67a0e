"""Bytes as text, in the encodings in which editors, Windows and Excel save it."""

import codecs
from dataclasses import dataclass

_ASSUMED = {
    **{f"cp{page}": f"Windows-{page}" for page in (874, *range(1250, 1258))},
    "cp932": "Shift JIS",
    "cp949": "Windows-949",
    "gb18030": "GB 18030",
    "big5hkscs": "Big5",
}
_CANDIDATES = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", *_ASSUMED)
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


class NotText(ValueError):
    """Its message completes a sentence that begins with the file's name."""


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    encoding: str
    mark: bytes = b""
    """The byte-order mark that came before the text."""

    @property
    def assumed(self) -> str | None:
        """The encoding's usual name, if it is not Unicode. The bytes could then be in another one too."""
        return _ASSUMED.get(self.encoding)


def decode(data: bytes) -> Decoded:
    mark = next(filter(data.startswith, _MARKS), b"")
    encoding = _MARKS[mark] if mark else _encoding_of(data)
    try:
        return Decoded(data[len(mark) :].decode(encoding), encoding, mark)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(encoding).count("\n") + 1
        name = _ASSUMED.get(encoding, encoding.upper())
        raise NotText(
            f"is {name} text with a damaged character in line {line}. Save it again as UTF-8."
        ) from None


def _encoding_of(data: bytes) -> str:
    # The detector takes a log with colour codes or a stray NUL for binary data, so it gets only what is not UTF-8.
    if data.count(0) <= 1 + len(data) // 100 and _is_utf8(data):
        return "utf-8"
    # Lines of plain ASCII say nothing of the encoding, and would outweigh the few that do.
    lines = [data] if 0 in data else [line for line in data.splitlines(True) if not line.isascii()]
    # UTF-8 with a stray byte would pass for a legacy encoding, in which all its other letters are wrong.
    if len(lines) > 1 and 2 * sum(map(_is_utf8, lines)) > len(lines):
        return "utf-8"
    import chardet

    telling = b"".join(lines)
    guesses = chardet.detect_all(
        telling,
        ignore_threshold=True,
        max_bytes=len(telling),
        include_encodings=_CANDIDATES,
        compat_names=False,
        no_match_encoding=None,
    )
    # One accent or pound sign fits many encodings about equally, so another must clearly beat the Western one.
    found = max(
        guesses,
        key=lambda guess: (
            1.5 * guess["confidence"] + 0.003 if guess["encoding"] == "cp1252" else guess["confidence"]
        ),
    )
    if found["encoding"] is None:
        raise NotText("is not text in a known encoding. If it is text, save it as UTF-8.")
    return found["encoding"]


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
