"""Takes a thread through every step that needs only the database: starting runs, closing calls, ending runs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from ag_ui import core as agui

from agui_server.core.base import tenants
from agui_server.core.base.call_records import Call
from agui_server.core.base.events import encode
from agui_server.core.base.ids import new_id, now
from agui_server.core.base.records import Node, Run, Thread
from agui_server.core.base.request import RunRequest
from agui_server.core.base.text import Json
from agui_server.core.base.usage import cost_fields
from agui_server.core.base.user import User
from agui_server.core.calls.interrupts import to_agui
from agui_server.core.runs import decide
from agui_server.core.runs.decide import Outcome, Work
from agui_server.runtime.base import report
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.calls import background, inquiries
from agui_server.runtime.content import state
from agui_server.runtime.runs import merge
from agui_server.runtime.runs.interrupts import open_interrupts, pointer_to_open
from agui_server.store import calls, events, interrupts, messages, runs, states, tasks
from agui_server.store.database import Tx

KEPT_EVENTS = 2_000
"""A thread keeps at least this many events, and all of its last run."""

Change = Callable[[Journal], None]


def new_run(
    j: Journal, request: RunRequest, user: User, fingerprint: str = "", *, resync: bool = False
) -> Run:
    return Run(
        key=new_id("r"),
        thread_id=j.thread.id,
        id=request.run_id,
        position=j.next_number(),
        via=request.via,
        user=user,
        fingerprint=fingerprint,
        created_at=now(),
        legacy=request.legacy,
        resumes=request.resumes,
        resync=resync,
    )


def start(
    j: Journal, run: Run, request: RunRequest, *, stored: bool = False, first: Change | None = None
) -> None:
    """Start a run on a thread that has none, with the change `first`. A run that needs no worker also ends here."""
    j.begin_run(run, stored=stored)
    if stored:
        j.mark({"type": "queue", "at": run.created_at, "ms": max(now() - run.created_at, 0)})
    if stored and run.stop and tasks.supervising(j.tx, j.thread.id):
        # This run was stopped while it was queued. Stopping it now would cancel tasks that belong to an earlier run.
        j.update_run(stop=False)
    merge.begin(j, request)
    if first:
        first(j)
    if _settle(j) is not None:
        j.rt.dispatcher.send(j.tx, j.ticket)


def start_own(j: Journal, *, stop: bool = False, leaf: int | None = None) -> None:
    """Start a run that no client asked for. AG-UI allows events only inside a run, so any change needs one."""
    request = RunRequest(thread_id=j.thread.id, via="server", leaf=leaf)
    start(j, replace(new_run(j, request, j.thread.actor), stop=stop), request)


def in_a_run(j: Journal, change: Change) -> None:
    """Make a change that comes from outside any run, in the live run or else in a new one. The run then acts on it."""
    if not j.busy:
        request = RunRequest(thread_id=j.thread.id, via="server")
        start(j, new_run(j, request, j.thread.actor), request, first=change)
        return
    change(j)
    if j.parked:
        wake(j)
    else:
        j.rt.dispatcher.signal(j.tx, j.run.key, stop=False)


def queue_own(j: Journal) -> None:
    """Queue a run of the server's own, unless one is queued already."""
    if not runs.queue_length(j.tx, j.thread.id):
        request = RunRequest(thread_id=j.thread.id, via="server")
        runs.rows.insert(j.tx, replace(new_run(j, request, j.thread.actor), request=request.as_json()))


def advance(j: Journal) -> Work | None:
    """The live run's next piece of work. None once it has ended, and the next in the queue has begun."""
    work = _settle(j)
    if work is None:
        start_queued(j)
    return work


def wake(j: Journal) -> None:
    """Let a parked run go on, if it can."""
    if advance(j) is not None:
        j.update_run(status="live")
        j.mark({"type": "woke", "at": now()})
        j.update(epoch=j.thread.epoch + 1)
        j.rt.dispatcher.send(j.tx, j.ticket)


def act_on_change(j: Journal) -> None:
    """Let a run that is parked for a callback act on an answer, a message or a stop. Tasks wake their own."""
    if j.parked and not (j.thread.tally or j.thread.root):
        wake(j)


def start_queued(j: Journal) -> None:
    while not j.busy and (waiting := runs.queued(j.tx, j.thread.id, limit=1)):
        start(j, waiting[0], RunRequest.from_json(waiting[0].request or {}), stored=True)


def stop_waiting_resumes(j: Journal) -> None:
    """Mark queued resumes as stopped, so that none restarts work that a person or a limit has just stopped.

    Their answers are recorded already.
    """
    for waiting in runs.queued(j.tx, j.thread.id):
        if waiting.resumes:
            runs.rows.save(j.tx, waiting, replace(waiting, stop=True))


def _settle(j: Journal) -> Work | None:
    while True:
        match step := decide.decide(snapshot := _snapshot(j)):
            case decide.Close():
                for call, result in step.results:
                    inquiries.settle(j, call, result)
            case decide.Detach():
                for call in step.calls:
                    background.detach(j, call)
            case decide.Release():
                j.release_held(list(step.nodes))
                # Clients saw the held messages before the results that now precede them, so they need the new order.
                if j.run.resumes or j.run.resync or any(node.role != "external" for node in step.nodes):
                    j.emit_history(reorder=True)
            case decide.Park():
                if j.run.resync and j.thread.has_background:
                    j.emit_history()
                if not j.parked:
                    # A new epoch makes the ticket invalid. If it is delivered again, that will not look like a crash.
                    j.update_run(status="parked", takeovers=0)
                    j.mark(_parked(snapshot))
                    j.update(epoch=j.thread.epoch + 1)
                return None
            case decide.Respond() if j.thread.hidden:
                # A direct call's result is for its caller, so no answer is due.
                finish(j, decide.Succeed())
                return None
            case decide.Respond():
                if j.run.resync:
                    j.emit_history()
                state.catch_up(j)
                return step
            case decide.Review():
                # The model wrote its patch for the state that it was shown. A merge then adds it to the newer one.
                if all(call.name != "update_state" for call, _ in step.calls):
                    state.catch_up(j)
                return step
            case decide.Wait():
                return step
            case decide.Succeed() if j.run.turns or j.run.resumes:
                # A repeated resume gets the thread's real outcome. No other run claims an earlier run's result.
                finish(j, replace(step, result=result_of(j.rt, j.tx, j.thread)))
                return None
            case _:
                finish(j, step)
                return None


def _parked(snapshot: decide.Snapshot) -> Json:
    """The timeline's mark for what a run is about to wait for."""
    mark = {"type": "parked", "at": now(), "reason": "directive"}
    for call in () if snapshot.paused else snapshot.calls:
        if call.state == "supervising" or call.due is not None:
            reason = "tasks" if call.due is None else "callback"
            return mark | {"reason": reason, "callId": call.id, "tool": call.name}
    return mark


def _snapshot(j: Journal) -> decide.Snapshot:
    unfinished = calls.decisive(j.tx, j.thread.id)
    if j.run.stop:
        # A stop is meant for the conversation. The run that follows takes these up.
        unfinished = [call for call in unfinished if not call.background or call.state == "started"]
    asked = [interrupts.get(j.tx, call.interrupt_id) for call in unfinished if call.interrupt_id]
    # Asked first, since it may mark the run as stopped.
    paused = j.tasks.is_paused(j)
    return decide.Snapshot(
        run=j.run,
        limits=j.limits,
        paused=paused,
        calls=unfinished,
        interrupts={interrupt.call_id: interrupt for interrupt in asked if interrupt},
        held=_held_that_count(j, unfinished),
        direct=j.thread.hidden,
        written=any(call.due is not None for call in unfinished) and _is_written_to(j),
    )


def _is_written_to(j: Journal) -> bool:
    if j.thread.root or j.thread.hidden:
        return False
    queued = any(not run.resumes for run in runs.queued(j.tx, j.thread.id))
    return queued or bool(messages.held_from_users(j.tx, j.thread.id, 1))


def _held_that_count(j: Journal, unfinished: Sequence[Call]) -> list[Node]:
    """While calls are open, only a user's message counts, and only to end front-end calls."""
    if not unfinished:
        return j.held()
    waits_for_client = any(call.state == "delegated" for call in unfinished)
    return messages.held_from_users(j.tx, j.thread.id, 1) if waits_for_client else []


def finish(j: Journal, outcome: Outcome) -> None:
    """Write the run's only terminal event, and release the thread in the same transaction."""
    run, held = j.run, j.first_held()
    interrupted = isinstance(outcome, decide.Suspend)
    j.tasks.run_ending(j)
    if interrupted:
        j.emit_state()
        _give_interrupts_a_message(j)
    if interrupted or held or run.resync:
        j.emit_history(reorder=bool(held))
    if interrupted:
        terminal = pointer_to_open(j.tx, j.thread, run)
    else:
        terminal = encode(terminal_event(j.thread.id, run.id, outcome, run))
    j.emit(terminal)
    j.update_run(terminal=terminal.data)
    j.add_spending(run.usage, run.dollars, run.unpriced)
    if isinstance(outcome, decide.Cancel):
        stop_waiting_resumes(j)
    if run.via != "server" or run.turns or isinstance(outcome, decide.Cancel | decide.Fail):
        j.update(last_run=run.key)
    report.run_ended(j, outcome)
    j.end_run(interrupted=interrupted)
    if (floor := min(j.thread.seq - KEPT_EVENTS, run.first_seq - 1)) > j.thread.floor:
        events.trim(j.tx, j.thread.id, floor)
        j.update(floor=floor)
        states.trim(j.tx, j.thread)
    may_wake = held and not (run.stop or interrupted or calls.decisive(j.tx, j.thread.id))
    if (may_wake and any(node.wake for node in j.held())) or background.has_work(j):
        start_own(j)


def _give_interrupts_a_message(j: Journal) -> None:
    """Stream an empty message, if the interrupts do not belong to the last answer that this run streamed.

    assistant-ui puts interrupts on the message that it streamed last, but looks for them on the history's last. It
    keeps this message at the end through the snapshot that follows, while other clients drop it there.
    """
    if j.run.via != "agui":
        return
    if not j.run.turns or (
        j.thread.tally and any(each.thread_id != j.thread.id for each in open_interrupts(j.tx, j.thread))
    ):
        message_id = new_id("msg")
        j.emit(
            agui.TextMessageStartEvent(message_id=message_id, role="assistant"),
            agui.TextMessageEndEvent(message_id=message_id),
        )


def result_of(rt: Runtime, tx: Tx, thread: Thread) -> Any:
    """The validated answer in which the thread's current branch ends, if its agent has an `output_schema`."""
    served = rt.find(thread.agent)
    if served is None or served.agent.output_schema is None:
        return None
    last = messages.last_spoken(tx, thread.id, thread.leaf)
    return last.hidden.get("result") if last and last.hidden else None


def terminal_event(thread_id: str, run_id: str, outcome: Outcome, run: Run | None = None) -> agui.BaseEvent:
    usage = [agui.TokenUsage.model_validate(entry) for entry in run.usage] if run and run.usage else None
    cost = cost_fields(run.dollars, run.unpriced) if run and run.dollars else None
    if isinstance(outcome, decide.Fail):
        metadata = {"final": True, **(cost or {})} if outcome.final else cost
        return agui.RunErrorEvent(code=outcome.code, message=outcome.message, usage=usage, metadata=metadata)
    event = agui.RunFinishedEvent(
        thread_id=tenants.bare(thread_id), run_id=run_id, usage=usage, metadata=cost
    )
    match outcome:
        case decide.Suspend():
            asked = [to_agui(each) for each in outcome.interrupts]
            event.outcome = agui.RunFinishedInterruptOutcome(interrupts=asked)
        case decide.Cancel():
            event.outcome = agui.RunFinishedCancelledOutcome()
            event.metadata = {"reason": outcome.reason, **(cost or {})}
        case decide.Succeed():
            event.result = outcome.result
            pending = None if run and run.legacy else list(outcome.pending) or None
            event.outcome = agui.RunFinishedSuccessOutcome(pending_tool_call_ids=pending)
    return event
