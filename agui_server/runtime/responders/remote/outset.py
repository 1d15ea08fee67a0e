"""The transaction before a remote turn. It chooses what the remote is told, and records that the turn has started.

The remote's thread goes on only while both sides certainly hold the same history. After a branch, a failure, a
restore or an abandoned approval, a new remote thread is given the history as this server has it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from uuid import uuid4

from agui_server.core.base.call_records import Call, RemoteCall, RemoteThread
from agui_server.core.base.ids import now
from agui_server.core.base.records import ROOT, Node
from agui_server.core.base.text import Json
from agui_server.core.calls.restores import restored
from agui_server.core.calls.results import Result
from agui_server.core.responders import prompt
from agui_server.core.runs import decide
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls import gate, ledger
from agui_server.runtime.calls.restores import doubted_since
from agui_server.runtime.responders.remote import transcript
from agui_server.runtime.responders.remote.dialects.base import Decision, Dialect
from agui_server.store import calls, messages, remote_threads, restores

NOT_AGAIN = (
    "It may have done part of the work, so the turn is not sent again. Check, then write a message to go on."
)
INPUTS = ("user", "external", "note")
"""The roles of the nodes that a remote gets as user messages."""

_NOT_PASSED_ON = Result(
    "cancelled",
    "Not run: it was approved, but the request that it was part of was not. If it is still wanted, call it again.",
    why="The remote agent could not be told of this approval alone, so it has to ask again.",
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Outset:
    row: RemoteThread
    before: RemoteThread | None
    nodes: Sequence[Node]
    """The messages that the remote has yet to hear."""
    known: Sequence[Json] | None = None
    """The history that it has. None for a new remote thread."""
    resume: list[Json] | None = None
    approved: Sequence[Call] = ()
    """The calls that are now `started`, as they were just before."""


def begin(dialect: Dialect, j: Journal) -> Outset | decide.Fail | None:
    """Record that a turn starts, and return what to send. None if the remote has heard all that there is."""
    before = remote_threads.get(j.tx, j.thread.id)
    if (at := doubted_since(j)) and not (j.run.settled and j.run.created_at > at):
        message = (
            f"{restored(at)}, and the remote agent may have done this since. Check, then write a message."
        )
        return decide.Fail("remote_turn_unknown", message, final=True)
    row = RemoteThread(
        thread_id=j.thread.id,
        remote_id=str(uuid4()),
        dialect=type(dialect).__name__,
        run=j.run.key,
        mark=j.next_number(),
        started_at=now(),
    )
    ready = calls.unfinished(j.tx, j.thread.id)
    new = _nodes_since(j, before) if before and before.dialect == row.dialect else None
    if before and new is not None and not (before.waiting or any(node.role in INPUTS for node in new)):
        return None
    outset = _continued(j, dialect, before, row, new, ready) if before and new is not None else None
    if outset is None:
        for call in ready:
            ledger.close(j, call, _NOT_PASSED_ON)
        path = messages.last(j.tx, j.thread.id, j.thread.leaf, j.thread.leaf)
        if before and before.leaf is None and not any(_is_news(node, before) for node in path):
            return decide.Fail(
                "remote_turn_unknown", f"The remote agent's last turn did not end. {NOT_AGAIN}", final=True
            )
        outset = Outset(row=row, before=before, nodes=path)
    for call in outset.approved:
        gate.start(j, call, writes=True)
    remote_threads.put(j.tx, outset.row)
    return outset


def take_back(j: Journal, outset: Outset) -> None:
    """Undo the record of a turn that the remote certainly never began."""
    remote_threads.put(j.tx, outset.before or replace(outset.row, leaf=ROOT))


def _is_news(node: Node, last_turn: RemoteThread) -> bool:
    return node.key > last_turn.mark and node.role in ("user", "external")


def _nodes_since(j: Journal, before: RemoteThread) -> list[Node] | None:
    """The end of the path, after the remote's last turn. None if that turn failed, or is on another branch."""
    if before.leaf is None or not ROOT < before.leaf <= j.thread.leaf:
        return None
    nodes = messages.last(j.tx, j.thread.id, j.thread.leaf, j.thread.leaf - before.leaf + 1)
    on_path = any(node.key == before.leaf for node in nodes)
    return [node for node in nodes if node.key > before.leaf] if on_path else None


def _continued(
    j: Journal, dialect: Dialect, before: RemoteThread, row: RemoteThread, new: list[Node], ready: list[Call]
) -> Outset | None:
    """The next turn of the remote's thread, or None if that thread cannot go on."""
    results = {node.data["toolCallId"]: node for node in reversed(new) if node.role == "tool"}
    asked = [each for each in before.waiting if each.stage == "asked"]
    spoken = any(node.role in INPUTS for node in new)
    if any(node.role == "assistant" for node in new) or (
        spoken and any(each.stage != "ours" for each in before.waiting)
    ):
        return None
    if not ready and (restores.latest(j.tx) or 0) > before.started_at:
        return None
    known, resume = remote_threads.transcript(j.tx, j.thread.id), None
    if asked:
        if (decisions := _decisions(asked, ready, results)) is None or not (
            resume := dialect.resume(decisions)
        ):
            return None
    elif transcript.unanswered(known) - {each.remote_id for each in before.waiting}:
        return None
    ours = {each.id: each.remote_id for each in before.waiting if each.stage == "ours"}
    if not ours.keys() <= results.keys():
        return None
    nodes = [
        *(
            replace(results[key], data=results[key].data | {"toolCallId": theirs})
            for key, theirs in ours.items()
        ),
        *(node for node in new if node.role in INPUTS),
    ]
    waiting = tuple(each for each in before.waiting if each.stage != "ours")
    row = replace(row, remote_id=before.remote_id, waiting=waiting)
    return Outset(row=row, before=before, nodes=nodes, known=known, resume=resume, approved=ready)


def _decisions(
    asked: Sequence[RemoteCall], ready: Sequence[Call], results: dict[str, Node]
) -> list[Decision] | None:
    """What people decided about the remote's requests.

    None if nobody decided anything: the requests were abandoned, or their answers could not be delivered.
    """
    approved = {call.id: call for call in ready}
    decisions = []
    for each in asked:
        if call := approved.get(each.id):
            edited = call.args if call.edited else None
            decisions.append(Decision(handle=each.handle, name=each.name, approved=True, edited=edited))
            continue
        node = results.get(each.id)
        if node is None or not (
            ready or node.data["metadata"]["status"] in ("declined", "denied", "expired")
        ):
            return None
        decisions.append(
            Decision(handle=each.handle, name=each.name, approved=False, reason=prompt.model_text(node))
        )
    return decisions
