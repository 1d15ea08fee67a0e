"""Reports what happens in a thread to webhooks, metrics and the log. None hears of it before the commit."""

import logging
from functools import partial

from agui_server.core.base import logs, tenants
from agui_server.core.base.ids import iso, new_id, now
from agui_server.core.base.links import interrupt_url
from agui_server.core.base.records import Call, Interrupt, Run, Thread
from agui_server.core.base.text import Json, dump_json
from agui_server.core.base.usage import cost_fields
from agui_server.core.base.user import User
from agui_server.core.calls.interrupts import to_agui
from agui_server.core.ops.webhooks import Delivery, EventType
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
    if interrupt.deadline is not None:
        j.tx.after_commit(partial(j.rt.deadlines.set, interrupt.deadline))
    if j.rt.webhooks and interrupt.kind != "question":
        _announce(j, "approval.requested", _approval(j, interrupt))


def interrupt_voted(j: Journal, interrupt: Interrupt, user: User) -> None:
    """Someone has approved, and the quorum is not reached yet."""
    if j.rt.webhooks:
        _announce(j, "approval.voted", _approval(j, interrupt) | {"votedBy": user.id})


def interrupt_reminded(j: Journal, interrupt: Interrupt) -> None:
    if j.rt.webhooks:
        _announce(j, "approval.reminder", _approval(j, interrupt))


def interrupt_escalated(j: Journal, interrupt: Interrupt, before: Interrupt) -> None:
    """Other roles may answer than `before`, because its time has come or because the rules have changed."""
    if j.rt.webhooks:
        _announce(j, "approval.escalated", _approval(j, interrupt))


def interrupt_settled(j: Journal, interrupt: Interrupt, user: User | None) -> None:
    j.tx.after_commit(j.rt.metrics.decisions.labels(interrupt.agent, interrupt.status).inc)
    if j.rt.webhooks and interrupt.kind != "question":
        decided = {
            "decidedBy": user.id if user else None,
            "answer": interrupt.answer,
            "supersededBy": interrupt.superseded_by,
        }
        _announce(j, "approval.settled", _approval(j, interrupt) | decided)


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
    spending.record(j.rt, j.tx, thread.owner, thread.agent, run.usage, run.dollars, run.unpriced, runs=1)
    cost = cost_fields(run.dollars, run.unpriced)
    _announce(j, "run.ended", ended | cost | {"result": getattr(outcome, "result", None)})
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


def _announce(j: Journal, event: EventType, data: Json) -> None:
    for webhook, timer in j.rt.webhooks.items():
        if webhook.hears(event, j.thread.tenant):
            moment, thread = now(), j.thread
            about = {
                "tenant": thread.tenant or None,
                "threadId": tenants.bare(thread.id),
                "agent": thread.agent,
                "owner": tenants.bare(thread.owner),
            }
            given = {name: value for name, value in (about | data).items() if value is not None}
            body = dump_json({"type": event, "timestamp": iso(moment), "data": given})
            delivery = Delivery(
                id=new_id("evt"),
                target=webhook.target,
                owner=thread.owner,
                created_at=moment,
                due=moment,
                body=body,
            )
            outbox.rows.insert(j.tx, delivery)
            j.tx.after_commit(partial(timer.set, moment))
