"""Takes over a run whose worker is gone, or ends the run without that worker."""

from agui_server.core.base.call_records import Call
from agui_server.core.base.events import OpenParts
from agui_server.core.base.ids import now
from agui_server.core.base.user import User
from agui_server.core.calls import results
from agui_server.core.ops.cluster import SOONEST_TAKEOVER
from agui_server.core.runs import decide
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls import answers, handover, ledger
from agui_server.runtime.content import state_prediction
from agui_server.runtime.runs import advance
from agui_server.store import calls, events, interrupts, messages

TAKEOVERS = 5
"""How often a run is taken over with no answer in between. After that, the run itself is taken to be the cause."""


def tool_is_at_work(j: Journal) -> bool:
    """Whether the run's worker, though it seems dead, has just vouched for a tool that a takeover would run again."""
    if abs(now() - j.run.vouched_at) >= SOONEST_TAKEOVER * 1000:
        return False
    return any(call.state == "started" for call in calls.decisive(j.tx, j.thread.id))


def take_over(j: Journal) -> None:
    """Make the old worker's ticket invalid, end what it left open, and send a new ticket."""
    j.update_run(takeovers=j.run.takeovers + 1)
    if j.run.takeovers > TAKEOVERS:
        message = f"The server stopped {TAKEOVERS + 1} times during this run, so it gave the run up."
        abort(j, decide.Fail("too_many_takeovers", message))
        advance.start_queued(j)
        return
    _fence(j)
    j.rt.dispatcher.send(j.tx, j.ticket)


def abort(j: Journal, outcome: decide.Cancel | decide.Fail) -> None:
    """End the live run at once, without its worker. Nothing more of it will run."""
    _fence(j)
    answers.abandon(j, None)
    result = results.run_failed(outcome.message) if isinstance(outcome, decide.Fail) else results.STOPPED
    # A call that only waits in the background is not this run's.
    taken_up = [call for call in calls.decisive(j.tx, j.thread.id) if call.background]
    _end_calls(j, [*calls.unfinished(j.tx, j.thread.id), *taken_up], result)
    j.rt.dispatcher.signal(j.tx, j.run.key, stop=True)
    advance.finish(j, outcome)


def end_the_rest(j: Journal, user: User | None) -> None:
    """End the calls that outlast a stop, because their thread is about to be deleted."""
    j.update_run(stop=True)
    for asked in interrupts.in_background(j.tx, j.thread):
        answers.withdraw(j, asked, user)
    _end_calls(j, outlasting(j), results.STOPPED)


def outlasting(j: Journal) -> list[Call]:
    every = calls.unfinished(j.tx, j.thread.id, with_background=True)
    return [call for call in every if call.background or call.due is not None]


def _end_calls(j: Journal, unfinished: list[Call], result: results.Result) -> None:
    for call in unfinished:
        cut = ledger.move(j, call, "unknown") if call.state == "started" else call
        ledger.close(j, cut, result)


def _fence(j: Journal) -> None:
    j.update(epoch=j.thread.epoch + 1)
    _discard_partial_answer(j)
    for call in calls.unfinished(j.tx, j.thread.id, with_background=True):
        if call.state != "started" or call.due is not None:
            ledger.doubt_if_restored(j, call)
        elif not handover.report_early(j, call):
            ledger.move(j, call, "unknown")


def _discard_partial_answer(j: Journal) -> None:
    parts = OpenParts(events.after(j.tx, j.thread.id, j.run.base_seq))
    j.emit(*parts.end())
    lost = [each for each in parts.message_ids if not messages.is_known(j.tx, j.thread.id, each)]
    if not lost:
        return
    for message_id in lost:
        j.discard(message_id)
    j.emit_history()
    if state_prediction.predictions(j):
        j.emit_state()
