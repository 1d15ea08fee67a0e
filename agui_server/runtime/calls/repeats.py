"""Finds the earlier calls that a new one may repeat. People pay twice through a second call, not through one."""

from agui_server.core.base.ids import now
from agui_server.core.base.records import Call, Repeat
from agui_server.core.calls.repeats import DAY_MS, NAMED, brief, fingerprint, status_of
from agui_server.core.runs.tree import Tree
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls import effects
from agui_server.store import messages, recent_calls, threads

_SEARCHED = 200
"""How many equal calls are looked at. Some may only be waiting, and those that ran are named first."""


def find(j: Journal, call: Call) -> tuple[Repeat, ...]:
    """The calls of this tool that were left on another branch or are in doubt, and then the user's equal ones."""
    found = {repeat.call_id: repeat for repeat in _in_thread(j, call)}
    equal = recent_calls.equal(j.tx, _fingerprint(call), since=now() - DAY_MS, limit=_SEARCHED)
    args = brief(call.args) if equal else {}
    for each in sorted(equal, key=lambda each: each.status == "awaiting"):
        if each.call_id != call.id and each.call_id not in found:
            found[each.call_id] = Repeat(
                call_id=each.call_id, at=each.at, args=args, status=each.status, reason="equal"
            )
    return tuple(found.values())[:NAMED]


def remember(j: Journal, call: Call) -> None:
    """Record a writing call that now waits or runs, so that an equal one finds it."""
    recent_calls.put(j.tx, call.id, _fingerprint(call), call.state, now())


def note_outcome(j: Journal, before: Call, after: Call) -> None:
    """Bring that record up to date, once the call has ended or fallen into doubt."""
    if after.effect != "none":
        recent_calls.set_status(j.tx, after.id, status_of(after))
    elif before.effect != "none" or before.state == "awaiting":
        recent_calls.remove(j.tx, after.id)


def _fingerprint(call: Call) -> str:
    return fingerprint(call.requester.id, call.name, call.args)


def _in_thread(j: Journal, call: Call) -> list[Repeat]:
    top = (j.thread.root and threads.get(j.tx, j.thread.root)) or j.thread
    earlier = [each for each in effects.of_thread(j.tx, top, call.name) if each.id != call.id]
    in_sight = earlier
    # A branch that leaves an effect behind always gets a note, so most threads need not load their tree.
    if earlier and any(note.hidden and note.hidden["calls"] for note in messages.notes(j.tx, top.id)):
        path = {link.key for link in Tree(messages.links(j.tx, top.id)).path(top.leaf)}
        in_sight = effects.asked_for_in(j.tx, top, earlier, path)
    on_branch = {each.id for each in in_sight}
    suspects = [each for each in earlier if each.id not in on_branch or status_of(each) == "unknown"]
    return [_repeat(j, each, left=each.id not in on_branch) for each in reversed(suspects[-NAMED:])]


def _repeat(j: Journal, earlier: Call, *, left: bool) -> Repeat:
    asked = messages.get(j.tx, earlier.thread_id, earlier.node)
    return Repeat(
        call_id=earlier.id,
        at=asked.created_at if asked else now(),
        args=brief(earlier.args),
        status=status_of(earlier),
        reason="left" if left else "unknown",
    )
