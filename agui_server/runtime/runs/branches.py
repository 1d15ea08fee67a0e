"""Tells the user and the model when a new branch leaves behind calls that had an effect."""

from agui_server.core.base.activities import Notification
from agui_server.core.base.ids import new_id
from agui_server.core.base.records import Call
from agui_server.core.calls.results import carried_out
from agui_server.core.runs.tree import Tree
from agui_server.runtime.base.journal import Journal
from agui_server.store import calls, messages

_DISPLACED = (
    "This message started a new branch. The later messages that it replaced are kept on another branch."
)


def tell_what_was_left(j: Journal, *, displaced: bool) -> None:
    """Show the notice. `displaced` says that a new message started the branch, perhaps by accident."""
    left = _untold_effects(j)
    lines = [_DISPLACED] if displaced else []
    if left:
        names = ", ".join(dict.fromkeys(call.name for call in left))
        lines.append(f"What was done on another branch is not undone: {names}.")
    if not lines:
        return
    notice = Notification(message=" ".join(lines), level="warning").as_message(new_id("act"))
    if not left:
        j.show(notice)
        return
    heading = "[From the server: calls made on another branch of this conversation.]"
    report = "\n- ".join([heading, *map(carried_out, left)])
    j.show(notice, role="note", hidden={"text": report, "calls": [call.id for call in left]})


def _untold_effects(j: Journal) -> list[Call]:
    effects = calls.with_effect(j.tx, j.thread.id)
    if not effects:
        return []
    path = {link.key for link in Tree(messages.links(j.tx, j.thread.id)).path(j.thread.leaf)}
    notes = [note.hidden or {} for note in messages.notes(j.tx, j.thread.id) if note.key in path]
    told = {call_id for note in notes for call_id in note["calls"]}
    return [call for call in effects if call.node not in path and call.id not in told]
