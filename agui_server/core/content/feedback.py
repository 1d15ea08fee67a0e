"""What users think of an agent's answers. It is for operators to read, and no model is ever given it."""

from dataclasses import dataclass
from typing import Literal

from agui_server.core.base import tenants
from agui_server.core.base.text import Json, text_of

Rating = Literal["up", "down"]

COMMENT_LENGTH = 2_000
EXCERPT_LENGTH = 300


@dataclass(frozen=True, slots=True, kw_only=True)
class Feedback:
    """One user's rating of one answer. It only points to the messages, so what is erased there has no copy here."""

    id: str
    thread_id: str
    message_id: str
    user: str
    agent: str
    run_id: str | None
    answer: int
    question: int | None
    """`answer` and `question` are the keys of the rated message, and of the one that it answers."""
    rating: Rating
    comment: str | None
    updated_at: int

    @property
    def tenant(self) -> str:
        return tenants.tenant_of(self.user)


def excerpt(message: Json) -> str:
    """The start of a message's text. An external message is an activity, which has its text in a field."""
    content = message.get("content")
    text = (content.get("textContent", "") if isinstance(content, dict) else text_of(content)).strip()
    return text if len(text) <= EXCERPT_LENGTH else f"{text[: EXCERPT_LENGTH - 1]}…"
