"""What is wrong with a call's arguments, in words for the person who typed or reads them."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from agui_server.core.base.text import Json
from agui_server.core.calls.fields import label_at

_MOST = 5
_RULES = {
    "missing": "is needed",
    "extra_forbidden": "is not something that this takes",
    "greater_than": "must be more than {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than": "must be less than {lt}",
    "less_than_equal": "must be at most {le}",
    "multiple_of": "must be a multiple of {multiple_of}",
    "string_too_short": "is too short: the least is {min_length}",
    "string_too_long": "is too long: the most is {max_length} characters",
    "too_short": "has too few entries: the least is {min_length}",
    "too_long": "has too many entries: the most is {max_length}",
    "decimal_max_places": "may have at most {decimal_places} decimals",
    "literal_error": "must be {expected}",
    "enum": "must be {expected}",
}
_TYPES = {
    "int": "must be a whole number",
    "float": "must be a number",
    "decimal": "must be a number",
    "bool": "must be yes or no",
    "date": "must be a date, such as 2030-12-31",
    "datetime": "must be a date and time, such as 2030-12-31 09:30",
    "url": "must be a web address",
}


def in_plain_words(error: ValidationError, parameters: Json) -> str:
    """One sentence for each of the first few values at fault. None of them echoes its value."""
    # Pydantic lists all of its errors or none, and a million of them would take a gigabyte.
    if error.error_count() > 20_000:
        return "Many of the values are not valid."
    found: dict[str, str] = {}
    for problem in error.errors(include_url=False, include_input=False)[:_MOST]:
        label = label_at(problem["loc"], parameters)
        found.setdefault(label, _sentence(label, problem["type"], problem.get("ctx", {})))
    return " ".join(found.values())


def _sentence(label: str, kind: str, facts: Mapping[str, Any]) -> str:
    if kind == "value_error" and "error" in facts:
        # The tool's developer wrote this one.
        return f"{label}: {str(facts['error']).removesuffix('.')}.".removeprefix(": ")
    limits = {
        key: int(fact) if isinstance(fact, float) and fact.is_integer() else fact
        for key, fact in facts.items()
    }
    rule = (
        _RULES[kind].format_map(limits)
        if kind in _RULES
        else _TYPES.get(kind.partition("_")[0], "is not valid")
    )
    return f"{label} {rule}."
