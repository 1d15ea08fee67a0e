"""Merges a request's messages, state and set-up into its thread, as its run begins."""

from collections.abc import Sequence
from dataclasses import replace

from ag_ui import core as agui

from agui_server.core.base import tenants
from agui_server.core.base.call_records import Call
from agui_server.core.base.events import PROTOCOL_VERSION
from agui_server.core.base.records import ROOT, Node
from agui_server.core.base.request import RunRequest
from agui_server.core.base.text import Json, as_title, text_of
from agui_server.core.calls import results
from agui_server.core.content.attachments import about, file_parts
from agui_server.core.runs.history import Plan
from agui_server.core.runs.time_zone import setup_after, without_zone
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls import answers, ledger, requesters, restores
from agui_server.runtime.content import state_offers, state_prediction
from agui_server.runtime.content.attachments import intake
from agui_server.runtime.runs import branches
from agui_server.store import calls, interrupts, messages, setups, tasks

_FEW = 20
"""Up to this many messages are looked up one by one and echoed in RUN_STARTED. More are sent as a snapshot."""


def begin(j: Journal, request: RunRequest) -> None:
    """Merge the request, and emit the run's first events. Its run must be the journal's live run."""
    if j.thread.hidden and j.thread.leaf == ROOT:
        # A direct call's first run has nothing to merge, and no client that needs snapshots.
        j.emit(_started(j, [], request))
        return
    before = j.thread
    setup = setups.whole(j.tx, j.thread) if request.setup else {}
    if request.setup:
        j.update(setup=setups.save(j.tx, j.thread, setup_after(setup, request)))
    if request.via == "direct" and any(message["role"] == "user" for message in request.messages):
        answers.abandon_for_message(j)
    waiting = _waited_for(j)
    returned = _front_end_results(j, waiting, request.messages)
    failed = {result["toolCallId"] for result in returned if result.get("error")}
    refused = [call for call in waiting if call.id in failed]
    if returned:
        waiting = _waited_for(j)
    given = _without_ledger_copies(j, request.messages)
    past = branches.Past(j)
    plan = _plan(j, request, given, waiting, past)

    added = [*returned, *plan.new]
    stay_held = request.via == "server" or (waiting and plan.parent == j.thread.leaf)
    if held := [] if stay_held else j.held():
        # What was held joins the history now, ahead of messages that the client has already.
        plan = replace(plan, out_of_step=True)
    quiet = plan.parent == j.thread.leaf and not plan.out_of_step and len(added) <= _FEW
    j.emit(_started(j, added if quiet else [], request))
    bad_state = _takes_state(j, request, plan, bool(added)) and state_offers.take(j, request)
    if j.thread.root is None and (
        added or _instructs(request, setup, j.thread.state_version != before.state_version)
    ):
        requesters.note(j, j.run.user, "message")
    before_notices = j.thread.seq
    for call in refused:
        state_prediction.settle(j, call, succeeded=False)
    is_held = _place(j, request, plan, waiting, held, past)
    if not waiting:
        restores.end_doubt(j, request, plan.new, held)
    intake.warn(j, plan.new)
    if bad_state:
        state_offers.warn(j, bad_state)
    regenerated = not is_held and request.via != "server" and _owe_reply(j, plan)

    nothing_new = not (added or is_held) and request.via != "server"
    if not quiet or regenerated or nothing_new or (len(given) < len(request.messages) and not is_held):
        # A client that was sent a notice before the new messages would keep it above them.
        j.emit_history(reorder=plan.out_of_step or (not quiet and j.thread.seq > before_notices))
    if is_held and request.via == "agui":
        j.update_run(resync=True)
    j.update_run(base_seq=j.thread.seq, base=j.history_pointer(reorder=True))
    j.emit_state()


def _waited_for(j: Journal) -> list[Call]:
    return [call for call in calls.decisive(j.tx, j.thread.id) if not call.background]


def _instructs(request: RunRequest, setup: Json, new_state: bool) -> bool:
    """Whether a request tells the model anything new through its set-up or state.

    A stock client sends both again with every approval, which alone does not count as writing in the thread.
    """
    if request.via == "agui" and not request.answers:
        return True
    given, stored = without_zone(request.setup), without_zone(setup)
    changed = any(value and value != stored.get(key) for key, value in given.items())
    return changed or new_state


def _started(j: Journal, added: Sequence[Json], request: RunRequest) -> agui.RunStartedEvent:
    """RUN_STARTED, with the request's new messages and answers for the sake of other clients that watch."""
    ids = {"thread_id": tenants.bare(j.thread.id), "run_id": j.run.id}
    taken = [entry for entry in request.answers if j.run.settled and entry.interrupt_id not in j.run.problems]
    resume = [{"interrupt_id": entry.interrupt_id, "status": entry.status} for entry in taken]
    echo = {"input": {**ids, "messages": added, "resume": resume or None}} if added or resume else {}
    return agui.RunStartedEvent.model_validate({**ids, "protocol_version": PROTOCOL_VERSION, **echo})


def _front_end_results(j: Journal, waiting: Sequence[Call], given: Sequence[Json]) -> list[Json]:
    """End the front-end calls that the client's tool messages answer. They can end no other kind of call."""
    pending = {call.id: call for call in waiting if call.state == "delegated"}
    returned = []
    for message in given if pending else ():
        if message["role"] == "tool" and (call := pending.pop(message["toolCallId"], None)):
            ledger.move(j, call, "failed" if message.get("error") else "succeeded")
            j.append(j.node(message, author=j.author(j.run.user)))
            j.update_run(reply=True)
            returned.append(message)
    return returned


def _without_ledger_copies(j: Journal, given: Sequence[Json]) -> Sequence[Json]:
    """Drop a client's own versions of our calls and results. The stored ones stand."""

    def call_ids(message: Json) -> list[str]:
        return (
            [message["toolCallId"]]
            if message["role"] == "tool"
            else [c["id"] for c in message.get("toolCalls", ())]
        )

    if not any(map(call_ids, given)):
        return given
    ours = (tasks.call_ids if j.thread.tally else calls.ids)(j.tx, j.thread.id)
    return [m for m in given if ours.isdisjoint(call_ids(m)) or messages.is_known(j.tx, j.thread.id, m["id"])]


def _plan(
    j: Journal, request: RunRequest, given: Sequence[Json], waiting: Sequence[Call], past: branches.Past
) -> Plan:
    leaf = j.thread.leaf
    if request.leaf is not None:
        return Plan("switch", request.leaf)
    if request.retry:
        return Plan("retry", leaf, current=True)
    paused = bool(request.answers) or any(call.state != "delegated" for call in waiting)
    if request.via != "agui":
        new = [message for message in given if not messages.is_known(j.tx, j.thread.id, message["id"])]
        may_branch = request.replaces and new and all(_can_end(j, call) for call in waiting)
        if may_branch and (plan := past.history.replacing(request.replaces or "", new[0])):
            return branches.safe_plan(j, plan, past)
        return Plan("append", leaf, new, current=True)
    if not given:
        return Plan("continue", leaf, current=bool(waiting), out_of_step=leaf != ROOT)
    # A script sends only its new messages. Skip loading the tree, so that its cost does not grow with the thread.
    is_script = request.legacy and len(given) <= _FEW and not paused
    if is_script and not any(messages.is_known(j.tx, j.thread.id, message["id"]) for message in given):
        return Plan("append", leaf, given, current=leaf == ROOT)
    plan = past.history.plan(given, paused=paused, legacy=request.legacy)
    return branches.safe_plan(j, _edit_of_files(j, plan, given[-1]) or plan, past)


def _edit_of_files(j: Journal, plan: Plan, last: Json) -> Plan | None:
    """An edit, if the message to be answered again has the same text but a file that it did not have.

    A missing file is no edit, since some clients leave files out when they send the history again.
    """
    if plan.meaning not in ("regenerate", "next") or plan.new or not (files := _file_ids(last)):
        return None
    known = messages.get(j.tx, j.thread.id, plan.parent)
    if known is None or (known.role, known.id) != ("user", last["id"]) or files <= _file_ids(known.data):
        return None
    return replace(plan, meaning="edit", parent=known.parent, new=[last])


def _file_ids(message: Json) -> set[str]:
    return {about(part)["attachmentId"] for part in file_parts([message]) if "attachmentId" in about(part)}


def _can_end(j: Journal, call: Call) -> results.Result | None:
    """How a call ends if its branch is left. None if it has to be waited for."""
    if call.state == "delegated":
        return results.UNANSWERED
    interrupt = interrupts.get(j.tx, call.interrupt_id) if call.interrupt_id else None
    if call.inquiry and interrupt and interrupt.status == "answered":
        return None
    return results.result_of(interrupt) if interrupt else None


def _takes_state(j: Journal, request: RunRequest, plan: Plan, added: bool) -> bool:
    if request.state is None or (request.answers and request.state == {} and request.state_version is None):
        return False
    return plan.current and (added or plan.meaning == "regenerate" or j.run.settled)


def _place(
    j: Journal,
    request: RunRequest,
    plan: Plan,
    waiting: Sequence[Call],
    held: list[Node],
    past: branches.Past,
) -> bool:
    """Add the new messages to the history, or hold them while calls are open. True if they were held."""
    author = None if j.thread.root else j.author(j.run.user)
    nodes = [
        j.node(m, via_agui=request.via == "agui", wake=m["role"] == "user", author=author) for m in plan.new
    ]
    if said := next((node for node in nodes if node.role == "user"), None):
        title = j.thread.title or title_from(said.data)
        j.update(title=title, archived=False)
        # The model reads the owner's words too, so it never gets the rights of an operator who writes here.
        if j.thread.root is not None or j.run.user.key == j.thread.owner:
            j.update(actor=j.run.user)
    leaves = plan.parent != j.thread.leaf
    if waiting and not leaves:
        j.hold(nodes)
        return True
    for call in calls.unfinished(j.tx, j.thread.id) if waiting else ():
        ledger.close(j, call, _can_end(j, call) or results.STOPPED)
    if leaves:
        # The results above stay on the old branch, so the agent need not answer them.
        j.update_run(reply=False)
    j.update(leaf=plan.parent)
    j.release_held(held)
    j.append(*nodes)
    if leaves:
        # Ending the open calls may have put one in doubt, which makes it an effect.
        branches.tell_what_was_left(j, plan, branches.Past(j) if waiting else past)
        branches.tell_what_still_waits(j, plan, past)
    return False


def title_from(message: Json) -> str:
    return as_title(text_of(message["content"]))


def _owe_reply(j: Journal, plan: Plan) -> bool:
    """Mark the run if the agent has something to answer.

    If the branch ends in a failed answer, step back to before it and return True.
    """
    if plan.new and plan.new[-1]["role"] == "user":
        j.update_run(reply=True)
        return False
    last = messages.last_spoken(j.tx, j.thread.id, j.thread.leaf)
    if last is None:
        return False
    again = last.failed or (
        plan.meaning == "retry" and last.role == "assistant" and branches.is_unfinished(last)
    )
    if again or last.role != "assistant":
        j.update_run(reply=True)
    if not again or _has_news_after(j, last):
        return False
    before = messages.get(j.tx, j.thread.id, last.parent)
    j.update(leaf=(before if before and before.role == "reasoning" else last).parent)
    return True


def _has_news_after(j: Journal, last: Node) -> bool:
    """Whether the model reads anything on the path after this message."""
    end = messages.last(j.tx, j.thread.id, j.thread.leaf, j.thread.leaf - last.key + 1)
    return any(node.key > last.key and node.role in ("external", "note") for node in end)
