"""Context documents, and how their text is prepared for the database's index."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

CONTENT_LENGTH = 2_000_000
PASSAGE_LENGTH = 1_200
QUERY_WORDS = 12
_OVERLAP = 150

# Scripts without spaces between words, or before their endings, are indexed a character at a time.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"
# In the scripts of India, vowels are marks, which `\w` leaves out.
_WORD = re.compile(f"[{_UNSPACED}]|(?:[^\\W_{_UNSPACED}]|[\u0900-\u0963\u0970-\u0df3]){{1,64}}")
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652\u00ad]")
# Unicode does not take these apart into a letter and an accent.
_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe"}
)
_HYPHENATED = re.compile(r"\b([^\W\d]{1,30})[-\u00ad\u2010]\n? *([^\W\d]{1,30})\b")
_FILLER = frozenset(
    re.findall(
        r"\w+",
        "a an and are as at be by can did do does for from has have how i in is it me my of on or our s that "
        "the their there this to was we were what when where which who why will with you your",
    )
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    id: str
    agent: str
    thread_id: str | None = None
    """The one thread that may read it. None if every thread of the agent may."""
    owner: str | None = None
    """The owner of its thread, if it has one."""
    title: str
    length: int
    created_at: int
    updated_at: int


@dataclass(frozen=True, slots=True)
class Hit:
    document: Document
    start: int
    text: str


def words(text: str) -> list[str]:
    """The words of a text, without case, accents or punctuation.

    So both databases index the same words, and nothing in a query can be taken for search syntax.
    """
    plain = _MARKS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_LETTERS)
    return _WORD.findall(unicodedata.normalize("NFC", plain))


def indexed_words(text: str) -> str:
    """The words to index. A hyphenated word is also given in one piece, since PDFs break words at line ends."""
    return " ".join(words(" ".join([text, *map("".join, _HYPHENATED.findall(text))])))


def query_words(query: str) -> list[str]:
    found = list(dict.fromkeys(words(query[:2000])))
    return ([word for word in found if word not in _FILLER] or found)[:QUERY_WORDS]


def passages(content: str) -> Iterator[tuple[int, str]]:
    """Cut a text into passages, each with its offset.

    A passage ends at the best break near its limit. If that is inside a paragraph, the next one overlaps it.
    """
    start = 0
    while len(content) - start > PASSAGE_LENGTH:
        low, high = start + PASSAGE_LENGTH // 2, start + PASSAGE_LENGTH
        breaks = (content.rfind(mark, low, high) for mark in ("\n\n", "\n", ". ", " "))
        end = next((at + 1 for at in breaks if at >= 0), high)
        yield start, content[start:end]
        inside = content[end - 1 : end + 1] != "\n\n"
        start = (content.find(" ", end - _OVERLAP, end) + 1 or end - _OVERLAP) if inside else end + 1
    yield start, content[start:]
