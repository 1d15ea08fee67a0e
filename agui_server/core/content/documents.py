"""Context documents, and how their text is prepared for the database's index."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

CONTENT_LENGTH = 2_000_000
PASSAGE_LENGTH = 1_200
QUERY_WORDS = 100
_OVERLAP = 150

_HAN = "\u3005\u3400-\u9fff\U00020000-\U000323af"
_HANGUL = "\uac00-\ud7a3"
# Thai, Lao, Burmese, Khmer and Japanese put no spaces between words, nor does Korean before its endings.
_SOUTHEAST = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_UNSPACED = f"{_SOUTHEAST}\u3040-\u30ff{_HAN}{_HANGUL}"
_RUN = re.compile(f"[{_UNSPACED}]+")
_MEANS_ALONE = re.compile(f"[{_HAN}]|^[{_HANGUL}]")
# In the scripts of India, vowels are marks, which `\w` leaves out.
_WORD = re.compile(f"(?:(?=\\w)[{_UNSPACED}])+|(?:[^\\W_{_UNSPACED}]|[\u0900-\u0963\u0970-\u0df3]){{1,64}}")
# Arabic and Hebrew write "the", "and", "in" and the like as the first letters of the next word.
_ARABIC_PREFIX = "[\u0648\u0641]?(?:[\u0628\u0643]?\u0627\u0644|\u0644\u0644|[\u0628\u0643\u0644])?"
_HEBREW_PREFIX = "\u05d5?(?:\u05db?\u05e9)?[\u05d1\u05db\u05dc\u05de]?\u05d4?"
_PREFIX = re.compile(f"{_ARABIC_PREFIX}|{_HEBREW_PREFIX}")
_MARKS = re.compile(
    f"[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u0655\u00ad]|(?!\\w)[{_SOUTHEAST}]"
)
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
    tenant: str
    agent: str
    thread_id: str | None = None
    """The one thread that may read it. None if every thread of the agent may."""
    owner: str | None = None
    """The owner of its thread, if it has one."""
    author: str | None = None
    """Who added it to another user's thread. It goes when they are erased, unless someone else has rewritten it."""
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
    found = words(" ".join([text, *map("".join, _HYPHENATED.findall(text))]))
    if text.isascii():
        return " ".join(found)
    return " ".join(
        term for word in found for term in ([*_pairs(word), *word] if _RUN.match(word) else _stems(word))
    )


def query_words(query: str) -> list[str]:
    terms: list[str] = []
    letters: list[str] = []
    for word in words(query[:2000]):
        if _RUN.match(word):
            terms += _pairs(word) or [word]
            letters += _MEANS_ALONE.findall(word)
        else:
            terms += _stems(word)
    found = list(dict.fromkeys([*terms, *letters]))
    return ([word for word in found if word not in _FILLER] or found)[:QUERY_WORDS]


def _pairs(run: str) -> list[str]:
    """Where no space shows the words, each two neighbouring characters stand for one."""
    return [run[at : at + 2] for at in range(len(run) - 1)]


def _stems(word: str) -> list[str]:
    """The word, and its rest after each possible prefix. The same letters may also begin the word itself."""
    if not "\u05d0" <= word[0] <= "\u064a":
        return [word]
    # A stem keeps three letters, or two after a prefix of several.
    return [
        word[at:]
        for at in range(5)
        if not at or (len(word) - at >= (3 if at == 1 else 2) and _PREFIX.fullmatch(word, 0, at))
    ]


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
