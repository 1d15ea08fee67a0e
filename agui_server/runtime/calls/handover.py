"""Calls that run outside the server. One is handed over once, and its result is reported later.

Meanwhile no worker holds it, so a crash of the server changes nothing. `Call.due` is its deadline: for a claim while
it is `ready`, and for the report while it is `started`.
"""

from dataclasses import replace

from agui_server.core.base.call_records import Call, EarlyReport, Handover
from agui_server.core.base.errors import Conflict
from agui_server.core.base.ids import DAY_MS, iso, now
from agui_server.core.base.text import Json, digest
from agui_server.core.calls.results import UNCLAIMED, UNREPORTED, Result, after_doubt, kept_private
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls import ledger, repeats
from agui_server.store import calls

CLAIM_MS = DAY_MS


def offer(j: Journal, ready: Call) -> None:
    """Let a call that has passed the gate wait for its caller's claim."""
    repeats.remember(j, ledger.update(j, ready, due=_deadline(j, CLAIM_MS)))


def claim(j: Journal, call: Call, claimant: str, seconds: float) -> Call:
    """Start a ready call. A claimant who asks again gets it again, since the first answer may have been lost."""
    if call.state == "started" and call.handover and call.handover.claimant == claimant and not is_late(call):
        return call
    if call.state != "ready" or is_late(call):
        state = "out of date" if is_late(call) else call.state
        raise Conflict(
            f"This call is {state}, and only a ready one can be claimed. Do not run it.",
            code="not_ready",
        )
    due = _deadline(j, int(seconds * 1000))
    handover = Handover(claimant=claimant, again=call.effect == "maybe")
    detail: Json = {"because": "claimed", "deadline": iso(due)}
    call = ledger.move(j, call, "started", detail, effect="maybe", due=due, handover=handover)
    repeats.remember(j, call)
    return call


def is_reported(call: Call, result: Result) -> bool:
    """Whether this very report has been taken already. Raises `Conflict` if it cannot be taken."""
    if call.handover is None or call.handover.claimant is None:
        raise Conflict("Nobody has claimed this call, so there is nothing to report.", code="not_claimed")
    return is_repeated(call, result)


def is_repeated(call: Call, result: Result) -> bool:
    """Whether the call has this very report. Raises `Conflict` if it has another outcome."""
    taken = call.handover and call.handover.report
    if (taken or not call.open) and taken != _digest(result):
        ended = "has its result" if call.open else f"has ended as {call.state}"
        raise Conflict(f"This call {ended}, and that stands.", code="already_ended")
    return bool(taken)


def hand_on(j: Journal, call: Call, milliseconds: int) -> None:
    """Wait for the callback of a started call whose tool has returned `Pending`."""
    due = _deadline(j, milliseconds)
    call = ledger.update(j, call, due=due, handover=_of_callback(call))
    j.audit("started", call, because="pending", deadline=iso(due))


def keep_early(j: Journal, call: Call, result: Result) -> None:
    """Store a callback for a tool that still runs. It ends the call when the tool returns, or its worker is gone."""
    early = EarlyReport(result.state, result.text, result.effect, result.is_json)
    ledger.update(j, call, handover=replace(_of_callback(call), early=early, report=_digest(result)))


def report_early(j: Journal, call: Call) -> bool:
    """End a call with the callback that was kept for it. False if it has none."""
    if not (call.handover and (early := call.handover.early)):
        return False
    report(j, call, Result(early.state, early.text, effect=early.effect, is_json=early.is_json))
    return True


def _of_callback(call: Call) -> Handover:
    return Handover(again=len(call.callbacks or ()) > 1)


def report(j: Journal, call: Call, result: Result) -> None:
    """End a call that was handed over. A late report counts too: it settles what the deadline left unknown."""
    handed = replace(call.handover or _of_callback(call), early=None, report=_digest(result))
    call = ledger.update(j, call, handover=handed)
    if call.restored_at or handed.again:
        result = after_doubt(result, "Another attempt at this call has no known outcome.")
    if call.effect == "none":
        result = replace(result, effect="none")  # Its tool only reads.
    if (tool := j.served and j.served.tools.get(call.name)) and tool.private:
        result = kept_private(result)
    ledger.close(j, call, result, reported=True)


def is_late(call: Call) -> bool:
    """Whether a call has waited too long outside the server, or did so in a copy that has been restored."""
    return call.due is not None and (call.due <= now() or call.restored_at is not None)


def late(j: Journal) -> list[Call]:
    return [call for call in calls.unfinished(j.tx, j.thread.id, with_background=True) if is_late(call)]


def give_up(j: Journal) -> None:
    """Stop waiting for the late calls. One that may have run becomes `unknown`, and its run then asks people."""
    for call in late(j):
        if call.state == "ready" and not call.restored_at:
            ledger.close(j, call, UNCLAIMED)
        elif call.state == "started" and call.effect == "none":
            ledger.close(j, call, UNREPORTED)
        else:
            ledger.move(j, call, "unknown", effect="maybe")


def _deadline(j: Journal, milliseconds: int) -> int:
    due = now() + milliseconds
    j.wake_at(due)
    return due


def _digest(result: Result) -> str:
    return digest([result.state, result.text, result.effect])
