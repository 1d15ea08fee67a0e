"""Keeps effects in sight when the history branches. A branch can leave a call behind, but it cannot undo it."""

from functools import cached_property

from agui_server.core.base.activities import Notification
from agui_server.core.base.call_records import Call
from agui_server.core.base.errors import NotFound
from agui_server.core.base.ids import new_id
from agui_server.core.base.records import Node, Thread
from agui_server.core.base.text import Json, dump_json, shorten
from agui_server.core.calls import background
from agui_server.core.calls.fates import fate_of
from agui_server.core.calls.fields import fields_of
from agui_server.core.calls.repeats import NAMED, brief, status_of
from agui_server.core.calls.results import carried_out
from agui_server.core.runs.history import History, Plan
from agui_server.core.runs.tree import SPOKEN, Link, Tree
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.calls import effects, files
from agui_server.store import calls, messages, threads
from agui_server.store.database import Tx

_DISPLACED = (
    "This message started a new branch. The later messages that it replaced are kept on another branch."
)


class Past:
    """A thread's history and effects. Each is loaded when it is first needed, and only once."""

    def __init__(self, j: Journal) -> None:
        self._j = j

    @cached_property
    def history(self) -> History:
        j = self._j
        held = {node.id: node.digest for node in j.held()}
        return History(messages.links(j.tx, j.thread.id), j.thread.leaf, held)

    @cached_property
    def effects(self) -> list[Call]:
        return effects.of_thread(self._j.tx, self._j.thread)


def safe_plan(j: Journal, plan: Plan, past: Past) -> Plan:
    """The plan, unless its new branch would lose something that the client cannot have meant to leave."""
    leaf, tree = j.thread.leaf, past.history.tree
    if plan.parent == leaf or plan.meaning == "edit":
        return plan
    left = tree.keys(leaf) - tree.keys(plan.parent)
    if plan.meaning == "regenerate":
        # A stock client's "Try again" looks like this too. It must not throw away the results that are in.
        same_branch = bool(left) and tree.links[min(left)].parent == plan.parent
        if same_branch and _broke_off_after_results(messages.last(j.tx, j.thread.id, leaf, len(left))):
            return Plan("retry", leaf, out_of_step=True)
    elif any(_is_news(tree.links[key]) for key in left) or effects.asked_for_in(
        j.tx, j.thread, past.effects, left
    ):
        # The request may just come from an old tab, and a guess never hides an effect or news from outside.
        return Plan("behind", leaf, plan.new, out_of_step=True)
    return plan


def _is_news(link: Link) -> bool:
    return link.role == "external" or (link.role == "note" and link.id.endswith(background.OUTCOME))


def is_unfinished(answer: Node) -> bool:
    """Whether this assistant message failed or was cut short."""
    return answer.failed or "incomplete" in (answer.data.get("metadata") or {})


def _broke_off_after_results(nodes: list[Node]) -> bool:
    """Whether these messages are one unfinished reply that already has a result, an answer or a decline."""
    said = [node for node in nodes if node.role in SPOKEN]
    if any(node.role == "user" for node in said) or not any(map(_is_outcome, said)):
        return False
    return said[-1].role == "tool" or is_unfinished(said[-1])


def _is_outcome(node: Node) -> bool:
    return node.role == "tool" and (node.data.get("metadata") or {}).get("status") != "cancelled"


def effects_after(tx: Tx, thread: Thread, message_id: str | None) -> list[Call]:
    """The effects on the current branch: all, or those that editing or regenerating from this message would leave."""
    if message_id is not None and not messages.is_known(tx, thread.id, message_id):
        raise NotFound("`after` names no message of this thread.", code="unknown_message")
    if not (found := effects.of_thread(tx, thread)):
        return []
    tree = Tree(messages.links(tx, thread.id))
    left = tree.keys(thread.leaf)
    if message_id is not None:
        named = [link for link in tree.links.values() if link.id == message_id]
        if not named:
            # A held or discarded message has nothing after it.
            return []
        left -= tree.keys(next((link for link in named if link.key in left), named[-1]).parent)
    return effects.asked_for_in(tx, thread, found, left)


def as_json(rt: Runtime, tx: Tx, top: Thread, call: Call) -> Json:
    """An effect in `top` or in one of its tasks, as clients are shown it."""
    maker = top if call.thread_id == top.id else threads.get(tx, call.thread_id)
    tool = (served := maker and rt.find(maker.agent)) and served.tools.get(call.name)
    args = brief(call.args)
    return {
        "callId": call.id,
        "tool": call.name,
        "args": args,
        "fields": fields_of(args, tool.parameters if tool else {}, files.names_in(tx, top, args)),
        "status": status_of(call),
        "fate": fate_of(call.state, call.effect),
    }


def tell_what_was_left(j: Journal, plan: Plan, past: Past) -> None:
    """Tell the user and the model of the effects that the plan's branch does not have."""
    left = _untold_effects(j, plan.parent, past)
    # A new message started this branch, perhaps by accident.
    displaced = plan.meaning == "replace"
    lines = [_DISPLACED] if displaced else []
    if left:
        earlier = f"; and {len(left) - NAMED} earlier calls" if len(left) > NAMED else ""
        lines.append(
            f"What was done on another branch is not undone: {'; '.join(map(_named, left[-NAMED:]))}{earlier}."
        )
    if not lines:
        return
    notice = Notification(message=" ".join(lines), level="warning")
    if not left:
        j.show(notice.as_message(new_id("act")))
        return
    notice = notice.model_copy(
        update={
            "effects": [as_json(j.rt, j.tx, j.thread, call) for call in left[-NAMED:]],
            "unlisted": len(left[:-NAMED]) or None,
            "displaced": displaced or None,
        }
    )
    heading = "[From the server: calls made on another branch of this conversation.]"
    report = "\n- ".join([heading, *map(carried_out, left)])
    hidden = {"text": report, "calls": [call.id for call in left]}
    j.show(notice.as_message(new_id("act")), role="note", hidden=hidden)


def tell_what_still_waits(j: Journal, plan: Plan, past: Past) -> None:
    """Tell the user and the model of the requests in the background that were filed on another branch."""
    if not (waiting := [call for call in calls.in_background(j.tx, j.thread) if call.effect == "none"]):
        return
    path = past.history.tree.keys(plan.parent)
    notes = [note.hidden or {} for note in messages.notes(j.tx, j.thread.id) if note.key in path]
    told = {call_id for note in notes for call_id in note.get("waiting", ())}
    if left := [call for call in waiting if call.node not in path and call.id not in told]:
        said = f"What was filed on another branch is still open: {'; '.join(map(background.described, left[-NAMED:]))}."
        hidden = {"text": f"[From the server: {said}]", "calls": [], "waiting": [call.id for call in left]}
        j.show(
            Notification(message=said, level="warning").as_message(new_id("act")), role="note", hidden=hidden
        )


def _named(call: Call) -> str:
    doubt = " (it may or may not have run)" if call.effect == "maybe" else ""
    return f"{call.name} with {shorten(dump_json(call.args), 300)}{doubt}"


def _untold_effects(j: Journal, leaf: int, past: Past) -> list[Call]:
    if not (found := past.effects):
        return []
    path = past.history.tree.keys(leaf)
    notes = [note.hidden or {} for note in messages.notes(j.tx, j.thread.id) if note.key in path]
    known = {call_id for note in notes for call_id in note["calls"]}
    # The model learns how a call in the background ended only from a note.
    known |= {
        call.id
        for call in effects.asked_for_in(j.tx, j.thread, found, path)
        if call.open or not call.background
    }
    return [call for call in found if call.id not in known]
