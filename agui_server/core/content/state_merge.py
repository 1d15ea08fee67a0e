"""Joins changes that were made to copies of one shared state."""

from agui_server.core.base.text import Json, dump_json

_ABSENT = object()


def merged(before: Json, after: Json, into: Json) -> Json:
    """`into`, with what changed from `before` to `after`. Objects are joined by key; a list is one value."""
    result = {key: value for key, value in into.items() if key in after or key not in before}
    for key, new in after.items():
        old, theirs = before.get(key, _ABSENT), into.get(key)
        # Compared as JSON, since to Python 1 equals True.
        if old is not _ABSENT and dump_json(old) == dump_json(new):
            continue
        if isinstance(new, dict) and isinstance(theirs, dict):
            new = merged(old if isinstance(old, dict) else {}, new, theirs)
        result[key] = new
    return result
