"""Keeps small digits apart from the number before them.

As plain text, $19 with raised cents would read as $1999, and 120 with a footnote's mark as 1201. The library that
lays out a page does not tell the sizes of single letters, so PDFium is asked for them.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator

import pypdfium2

RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
SMALLER = 0.9

_PLAIN = {raised: plain for plain, raised in RAISED.items()}
_NUMBER = re.compile("[0-9](?:[0-9.,/-]*[0-9])?")


def with_raised_digits(text: str, page: pypdfium2.PdfPage) -> str:
    if not re.search("[0-9]{2}", text):
        return text
    letters = page.get_textpage()
    printed = letters.get_text_range(errors="replace")
    if len(printed) != letters.count_chars():
        # The quick call leaves out or merges some characters, after which its positions are wrong.
        codes = (pypdfium2.raw.FPDFText_GetUnicode(letters, at) for at in range(letters.count_chars()))
        printed = "".join(chr(min(code, 0xFFFF)) for code in codes)
    # For each plain spelling, the places of its occurrences that are raised, and how they are to be written.
    raised: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for stretch in _shrinking(letters, printed):
        for start, spelling in _spellings(letters, printed, *stretch):
            raised[spelling.translate(_PLAIN)][start] = spelling
    for plain, spellings in raised.items():
        pattern = re.compile(f"(?<![0-9]){plain}(?![0-9])")
        places = {found.start() for found in pattern.finditer(printed)} | set(spellings)
        # The same digits may also stand on the page as an ordinary number, so they are matched in reading order.
        ordered = sorted(places, key=lambda at: _place(letters, at))
        first, *rest = pattern.split(text)
        written = [spellings.get(at, plain) for at in ordered]
        if len(written) == len(rest):
            text = first + "".join(number + after for number, after in zip(written, rest, strict=True))
        elif rest and len(set(written)) == 1:
            text = pattern.sub(written[0], text)
        elif rest:
            text += f"\n[In at least one place, {plain} is printed as {next(iter(spellings.values()))}.]"
    return text


def _shrinking(letters: pypdfium2.PdfTextPage, printed: str) -> Iterator[tuple[int, int]]:
    """The stretches of text in which a number's last digit is smaller than its first."""
    height = _heights(letters)
    start, end, full = 0, 0, 0.0
    for number in _NUMBER.finditer(printed):
        first, last = height(number.start()), height(number.end() - 1)
        # PDFium may put a space or a line break before digits that leave the line.
        if not (first < SMALLER * full and printed[end : number.start()] in (" ", "\r\n")):
            start, full = number.start(), first
        end = number.end()
        if last < SMALLER * full:
            yield start, end


def _spellings(letters: pypdfium2.PdfTextPage, printed: str, start: int, end: int) -> list[tuple[int, str]]:
    """The numbers in this stretch that end in smaller digits, each with its start."""
    numbers: list[tuple[int, str]] = []
    full = right = middle = 0.0
    for at in (at for at in range(start, end) if printed[at].isdigit()):
        left, bottom, next_right, top = letters.get_charbox(at, loose=True)
        touches = abs(left - right) < full / 7 and abs((top + bottom) / 2 - middle) < full * 0.7
        if not touches:
            numbers.append((at, ""))
            full, middle = top - bottom, (top + bottom) / 2
        digit = printed[at].translate(RAISED) if top - bottom < SMALLER * full else printed[at]
        numbers[-1], right = (numbers[-1][0], numbers[-1][1] + digit), next_right
    return [(at, spelling) for at, spelling in numbers if not spelling.isascii()]


def _heights(letters: pypdfium2.PdfTextPage) -> Callable[[int], float]:
    """Gives a letter's height. It is called for every number, so it goes to PDFium without the slower wrapper."""
    box, handle, fill = pypdfium2.raw.FS_RECTF(), letters.raw, pypdfium2.raw.FPDFText_GetLooseCharBox

    def height(at: int) -> float:
        fill(handle, at, box)
        return float(box.top - box.bottom)

    return height


def _place(letters: pypdfium2.PdfTextPage, at: int) -> tuple[int, float]:
    left, bottom, _, _ = letters.get_charbox(at, loose=True)
    return -round(bottom / 4), left
