"""Splits an audit entry's `detail` into facts, which are kept for good, and words, which can be erased."""

from agui_server.core.base.text import Json, digest

_FACTS = frozenset(
    {
        *(
            "decision",
            "interruptId",
            "supersededBy",
            "roles",
            "quorum",
            "allowRequester",
            "deadline",
            "repeats",
        ),
        *("because", "approvedBy", "uncertain", "restoredAt", "taskId", "command", "by", "cause"),
        *("status", "ungated", "anyRoles", "escalatedTo", "background", "checksum"),
    }
)
"""Any other key counts as words, so a new one can be erased unless someone decides otherwise."""
_ANSWER_FACTS = frozenset({"approved", "remember"})


def checksum(text: str) -> str:
    """Tells whether a text has changed. It is kept for good, so it is too short to give the text away."""
    return digest(text)[:4]


def split(detail: Json, args: Json | None) -> tuple[Json, Json]:
    """The facts and the words. Edited arguments that equal the entry's `args` are only marked, with `True`."""
    facts = {key: value for key, value in detail.items() if key in _FACTS}
    words = {key: value for key, value in detail.items() if key not in _FACTS}
    if (answer := words.pop("answer", None)) is not None:
        facts["answer"] = {key: value for key, value in answer.items() if key in _ANSWER_FACTS}
        if "editedArgs" in answer and answer["editedArgs"] == args:
            facts["answer"]["editedArgs"] = True
        if said := {key: value for key, value in answer.items() if key not in facts["answer"]}:
            words["answer"] = said
    return facts, words


def joined(facts: Json, words: Json, args: Json | None) -> Json:
    """The detail as it was given to `split`, without what has been erased since."""
    detail = facts | words
    if "answer" in facts:
        answer = facts["answer"] | words.get("answer", {})
        if answer.get("editedArgs") is True:
            answer["editedArgs"] = args
        detail["answer"] = {key: value for key, value in answer.items() if value is not None}
    return detail
