"""Escapes control characters, so that text from a model, a tool or another user cannot control the terminal."""

import re

# Control characters but tab and newline, and those that reorder text.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def inert(text: str) -> str:
    """The text with its control characters written as escapes. Tabs and line breaks stay."""
    return _ACTIVE.sub(lambda found: _spelt(found[0]), text.replace("\r\n", "\n"))


def inert_line(text: str) -> str:
    """The text on one line, with invisible characters escaped too. Use it for what a person approves."""
    return "".join(each if each.isprintable() else _spelt(each) for each in text)


def _spelt(character: str) -> str:
    return character.encode("unicode_escape").decode()
