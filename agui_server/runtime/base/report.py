"""Reports what happens in a thread to channels, metrics and the log. None hears of it before the commit."""

import logging
from collections.abc import Callable
from functools import cache, partial

from agui_server.core.base import logs, tenants
from agui_server.core.base.call_records import Call, Interrupt
from agui_server.core.base.ids import iso, new_id, now
from agui_server.core.base.links import interrupt_url
from agui_server.core.base.records import Run, Thread
from agui_server.core.base.text import Json, dump_json
from agui_server.core.base.usage import cost_fields
from agui_server.core.base.user import User
from agui_server.core.calls.interrupts import to_agui
from agui_server.core.ops.deliveries import Delivery
from agui_server.core.ops.webhooks import EventType
from agui_server.core.runs import decide
from agui_server.runtime.base import spending
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Runtime
from agui_server.store import outbox

log = logging.getLogger(logs.RUNS)

_OUTCOMES = {
    decide.Succeed: "success",
    decide.Suspend: "interrupt",
    decide.Cancel: "cancelled",
    decide.Fail: "error",
}


def interrupt_raised(j: Journal, interrupt: Interrupt) -> None:
    j.wake_at(interrupt.deadline, interrupt.notice_at)
    _announce_approval(j, "approval.requested", interrupt)


def interrupt_voted(j: Journal, interrupt: Interrupt, user: User) -> None:
    """Someone has approved, and the quorum is not reached yet."""
    _announce_approval(j, "approval.voted", interrupt, votedBy=user.id)


def interrupt_reminded(j: Journal, interrupt: Interrupt) -> None:
    _announce_approval(j, "approval.reminder", interrupt)


def interrupt_escalated(j: Journal, interrupt: Interrupt) -> None:
    """Other roles may answer it now, because it has waited long enough or because the rules have changed."""
    _announce_approval(j, "approval.escalated", interrupt)


def terms_changed(j: Journal, interrupt: Interrupt) -> None:
    """Its quorum or deadline is new, which matters only to the channels that keep showing it."""
    _announce(j, "call.moved", dict, interrupt.call_id)


def interrupt_settled(j: Journal, interrupt: Interrupt, user: User | None) -> None:
    j.tx.after_commit(j.rt.metrics.decisions.labels(interrupt.agent, interrupt.status).inc)
    decided = {
        "decidedBy": user.id if user else None,
        "answer": interrupt.answer,
        "supersededBy": interrupt.superseded_by,
    }
    _announce_approval(j, "approval.settled", interrupt, **decided)


def call_moved(j: Journal, call: Call) -> None:
    """Tell the channels that show what became of a call, if people were asked about it."""
    # The approval's own events tell of the states before it starts.
    if (call.requirement or call.inquiry) and call.state not in ("proposed", "awaiting", "ready"):
        _announce(j, "call.moved" if call.open else "call.ended", dict, call.id)


def call_ended(j: Journal, call: Call) -> None:
    tool = call.name if j.served and call.name in j.served.tools else "other"
    j.tx.after_commit(j.rt.metrics.calls.labels(j.thread.agent, tool, call.state).inc)


def run_ended(j: Journal, outcome: decide.Outcome) -> None:
    if j.thread.root is not None:
        return  # Its usage is part of its root's run.
    if j.thread.hidden:
        return  # A direct call's runs are no conversation's, and nobody could look them up.
    kind = _OUTCOMES[type(outcome)]
    reason = getattr(outcome, "code", None) or getattr(outcome, "reason", None)
    ended = {"runId": j.run.id, "outcome": kind, "reason": reason, "usage": j.run.usage}
    run, thread = j.run, j.thread
    # The server also starts runs that only carry a change to clients, such as a saved state or a deletion.
    if run.via != "server" or run.turns or run.usage or run.unpriced:
        spending.record(j.rt, j.tx, thread.owner, thread.agent, run.usage, run.dollars, run.unpriced, runs=1)
    cost = cost_fields(run.dollars, run.unpriced)
    if j.rt.channels:
        _announce(j, "run.ended", lambda: ended | cost | {"result": getattr(outcome, "result", None)})
    j.tx.after_commit(partial(_count_run, j.rt, j.thread, j.run, kind))


def _count_run(rt: Runtime, thread: Thread, run: Run, outcome: str) -> None:
    seconds = (now() - run.created_at) / 1000
    rt.metrics.runs.labels(thread.agent, outcome).inc()
    rt.metrics.run_seconds.labels(thread.agent).observe(seconds)
    ids = {**logs.thread_ids(thread.id), "run_id": run.id, "agent": thread.agent, "user": run.user.id}
    log.info(
        "Run %r of thread %r ended: %s",
        run.id,
        ids["thread_id"],
        outcome,
        extra=ids | {"outcome": outcome, "seconds": seconds},
    )


def _approval(j: Journal, interrupt: Interrupt) -> Json:
    url = j.rt.public_url and interrupt_url(j.rt.public_url, interrupt.tenant, interrupt.id)
    shown = to_agui(interrupt)
    facts = {name: value for name, value in (shown.metadata or {}).items() if name != "parameters"}
    return {
        "interruptId": interrupt.id,
        "status": interrupt.status,
        "message": shown.message,
        "url": url,
        **facts,
    }


def _announce_approval(j: Journal, event: EventType, interrupt: Interrupt, **more: object) -> None:
    if j.rt.channels and interrupt.kind != "question":
        _announce(j, event, lambda: _approval(j, interrupt) | more, interrupt.call_id, interrupt.id)


def _announce(
    j: Journal, event: str, data: Callable[[], Json], call_id: str = "", interrupt_id: str | None = None
) -> None:
    """Add a delivery for each channel that wants this event. Those about one call are sent in order."""
    moment, thread = now(), j.thread

    @cache
    def whole() -> Json:
        about = {
            "tenant": thread.tenant or None,
            "threadId": tenants.bare(thread.id),
            "agent": thread.agent,
            "owner": tenants.bare(thread.owner),
        }
        given = {name: value for name, value in (about | data()).items() if value is not None}
        return {"type": event, "timestamp": iso(moment), "data": given}

    for channel in j.rt.channels.values():
        if channel.hears(event, thread.tenant):
            delivery = Delivery(
                id=new_id("evt"),
                target=channel.target,
                owner=thread.owner,
                topic=call_id,
                created_at=moment,
                due=moment,
                body=dump_json(channel.body(event, interrupt_id, whole)),
            )
            outbox.add(j.tx, delivery)
            j.tx.after_commit(partial(channel.timer.set, moment))
