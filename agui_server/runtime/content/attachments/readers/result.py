"""What a reader gives back. Each message completes a sentence that begins with the file's name."""

from dataclasses import dataclass, field

TEXT_LENGTH = 10_000_000
TOO_COMPLEX = "takes too much time or memory to read. Attach only the part that matters."
TOO_LONG = f"has more than {TEXT_LENGTH:,} characters. Attach only the part that matters."
ENCRYPTED = "is an encrypted {} that needs a password. Attach a copy without one."
MUST_BE_SEEN = " Only a model that takes PDFs or pictures can read them."


def broken(kind: str) -> str:
    name = "PDF" if kind == "pdf" else f"{kind.upper()} file"
    return f"is a broken {name}. Save or download it again."


class Unreadable(Exception):
    """The file gives no text, for the cause that this names."""


@dataclass(slots=True)
class Result:
    text: str = ""
    problem: str | None = None
    """Why the text is missing or incomplete."""
    note: str | None = None
    """What the text may lack, although it is probably all that matters."""
    pages: int | None = None
    pictures: dict[str, str] = field(default_factory=dict)
    """By page number, a PNG in base64 of each page that has to be seen."""
