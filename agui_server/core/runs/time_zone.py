"""The `context` entry in which a chat client names its user's time zone.

A request's context replaces the thread's. This one entry is kept apart from that rule, because the client adds it
by itself: it must not displace the application's entries, and an approver's zone must not replace the user's.
"""

from agui_server.core.base.request import RunRequest
from agui_server.core.base.text import Json

DESCRIPTION = "The user's time zone"


def without_zone(setup: Json) -> Json:
    """The set-up as the application gave it."""
    if "context" not in setup:
        return setup
    return setup | {"context": _own_entries(setup["context"])}


def setup_after(stored: Json, request: RunRequest) -> Json:
    """The thread's set-up once this request's has been applied."""
    if "context" not in request.setup or (request.via == "agui" and not request.answers):
        return stored | request.setup
    given, before = request.setup["context"], stored.get("context", [])
    said = any(message["role"] == "user" for message in request.messages)
    zone = [*filter(_is_zone, given if said else ())] or [*filter(_is_zone, before)]
    only_zone = bool(given) and all(map(_is_zone, given))
    others = _own_entries(before if only_zone else given)
    return stored | request.setup | {"context": [*others, *zone[-1:]]}


def _own_entries(context: list[Json]) -> list[Json]:
    """The application's entries. A blank one is only a client's way to say that there are none any more."""
    return [entry for entry in context if not _is_zone(entry) and any(entry.values())]


def _is_zone(entry: Json) -> bool:
    return bool(entry["description"] == DESCRIPTION)
