"""The states of a call, and which may follow which."""

from collections.abc import Mapping

from agui_server.core.base.call_records import CallState

NEXT_STATES: Mapping[CallState, frozenset[CallState]] = {
    "proposed": frozenset({"ready", "awaiting", "delegated", "denied", "failed", "cancelled", "unknown"}),
    "awaiting": frozenset(
        {
            "proposed",
            "ready",
            "awaiting",
            "succeeded",
            "declined",
            "expired",
            "cancelled",
            "denied",
            "failed",
            "unknown",
        }
    ),
    "ready": frozenset({"started", "supervising", "cancelled", "expired", "unknown", "succeeded", "failed"}),
    "started": frozenset({"awaiting", "proposed", "succeeded", "failed", "unknown"}),
    "unknown": frozenset({"ready", "unknown", "succeeded", "failed"}),
    "delegated": frozenset({"succeeded", "failed", "cancelled"}),
    "supervising": frozenset({"succeeded", "failed", "cancelled"}),
}
"""A state that is not a key here is final.

Only a question goes from `awaiting` to `succeeded`. Only a restore makes a call `unknown` that was never `started`.
A tool that comes back with questions goes from `started` to `awaiting`, and with their answers to `proposed`.
One that refuses to go on with those answers is `proposed` at once, and its review always asks people.
A call stays `ready` only to wait for its caller's claim, or for the turn that tells its remote agent.
Only a late report ends `ready` or `unknown` in success.
"""
