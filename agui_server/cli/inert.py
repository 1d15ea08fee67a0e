"""Text from a model, a tool or another user, made unable to act on a terminal."""

import re

# Control characters but tab and newline, and those that reorder text.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def inert(text: str) -> str:
    """For prose: what would act is spelt out instead."""
    return _ACTIVE.sub(lambda found: _spelt(found[0]), text.replace("\r\n", "\n"))


def inert_line(text: str) -> str:
    """For what a decision rests on: one line, in which invisible characters are spelt out too."""
    return "".join(each if each.isprintable() else _spelt(each) for each in text)


def _spelt(character: str) -> str:
    return character.encode("unicode_escape").decode()
