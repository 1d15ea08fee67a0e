"""Makes the next version of a state, and gives any state the form of an object."""

from typing import Any

from agui_server.core.base.ids import now, number_at
from agui_server.core.base.state import ROW_COST, Change, State
from agui_server.core.base.text import Json, dump_json
from agui_server.core.content.state_diff import diff


def change_to(latest: State, old: Any, new: Any) -> Change | None:
    """The change from `latest`, whose value is `old`, to `new`. None if they are equal."""
    if not (operations := diff(old, new)):
        return None
    # By the clock, so that a number that a restore lost, or that a deleted thread had, is not given out again.
    version = max(latest.version + 1, number_at(now()))
    patch, state = dump_json(operations), State(version, dump_json(new))
    room = min(latest.room, state.room) - len(patch) - ROW_COST
    whole = room < 0 or isinstance(old, dict) != isinstance(new, dict)
    if not whole:
        state.room = room
    return Change(latest.version, state, patch, whole)


def as_object(value: Any) -> Json:
    """The state as tools and the model get it. AG-UI allows any JSON, and what is no object goes under `value`."""
    return value if isinstance(value, dict) else {"value": value}


def as_stored(changed: Json, before: Any) -> Any:
    """Undo `as_object` on a changed copy of `before`, unless the change has added a key."""
    return changed["value"] if not isinstance(before, dict) and changed.keys() == {"value"} else changed
