"""A call's fate: the one word in which every front end tells a person what became of it."""

from collections.abc import Mapping
from typing import Literal

from agui_server.core.base.call_records import CallState, Effect

Fate = Literal["waiting", "running", "done", "declined", "expired", "failed", "may_have_run"]

LABELS: Mapping[Fate, str] = {
    "waiting": "Waiting",
    "running": "Running",
    "done": "Done",
    "declined": "Declined",
    "expired": "Expired",
    "failed": "Failed",
    "may_have_run": "May have run",
}

_BY_STATE: Mapping[CallState, Fate] = {
    "proposed": "running",
    "awaiting": "waiting",
    "delegated": "waiting",
    "ready": "running",
    "started": "running",
    "supervising": "running",
    "unknown": "may_have_run",
    "succeeded": "done",
    "failed": "failed",
    "declined": "declined",
    "denied": "declined",
    "cancelled": "declined",
    "expired": "expired",
}


def fate_of(state: CallState, effect: Effect = "none") -> Fate:
    """What happened in the world counts for more than how the call ended: a payment that was made is `done`."""
    if effect == "none" or state == "started":
        return _BY_STATE[state]
    return "done" if effect == "done" else "may_have_run"
