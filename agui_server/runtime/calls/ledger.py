"""Moves a call from one state to the next. Each move is a compare-and-set, written with its audit entry."""

from typing import Any

from agui_server.core.base.call_records import Call, CallState
from agui_server.core.base.copies import copier
from agui_server.core.base.ids import iso
from agui_server.core.base.text import Json
from agui_server.core.calls.results import Result, without_running
from agui_server.core.calls.states import NEXT_STATES
from agui_server.runtime.base import report
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls import repeats
from agui_server.store import calls

_changed = copier(Call)


def move(j: Journal, call: Call, state: CallState, detail: Json | None = None, **changes: Any) -> Call:
    if state not in NEXT_STATES.get(call.state, ()):
        raise RuntimeError(f"A call cannot go from {call.state} to {state}.")
    moved = _changed(call, {"state": state, "open": state in NEXT_STATES, "due": None, **changes})
    calls.rows.save(j.tx, call, moved, compare="state")
    restore: Json = {"restoredAt": iso(call.restored_at)} if call.restored_at else {}
    j.audit(state, moved, **restore | (detail or {}))
    if not moved.open or state == "unknown":
        repeats.note_outcome(j, call, moved)
    if not moved.open:
        report.call_ended(j, moved)
    elif moved.background:
        j.chat.call_in_background(j, moved)
    if j.rt.channels:
        report.call_moved(j, moved)
    return moved


def close(j: Journal, call: Call, result: Result, *, reported: bool = False) -> Call:
    """End a call with this result, and tell its conversation. A `reported` result is from whoever ran the call."""
    if not reported:
        call = doubt_if_restored(j, call)
        result = without_running(call, result)
    ran = reported or call.state == "started"
    detail = {
        "reason": None if ran or result.state == "succeeded" else result.text,
        "uncertain": result.effect == "maybe" or None,
    }
    ended = move(j, call, result.state, detail, effect=result.effect)
    j.chat.call_ended(j, call, result)
    return ended


def doubt_if_restored(j: Journal, call: Call) -> Call:
    """Make a writing call `unknown` if it had not started in a restored copy. The original may have run it since."""
    if not call.restored_at or call.state not in ("proposed", "awaiting", "ready"):
        return call
    if (tool := j.served and j.served.tools.get(call.name)) and not (tool.writes or call.remote):
        return call
    call = move(j, call, "unknown", effect="maybe")
    repeats.remember(j, call)
    return call


def update(j: Journal, call: Call, **changes: Any) -> Call:
    """Change a call's other fields, and leave its state as it is."""
    changed = _changed(call, changes)
    calls.rows.save(j.tx, call, changed, compare="state")
    if changed.args is not call.args and changed.args != call.args:
        j.changed_args.add(call.id)
    return changed
