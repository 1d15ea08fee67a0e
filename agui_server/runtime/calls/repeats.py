"""Finds the earlier calls that a new one may repeat. The ledger runs each call once, but cannot stop a second call."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from agui_server.core.base.call_records import Call, Repeat, RepeatReason
from agui_server.core.base.ids import now
from agui_server.core.base.records import Thread
from agui_server.core.base.text import dump_json
from agui_server.core.calls.repeats import DAY_MS, NAMED, brief, fingerprint, most_telling, status_of
from agui_server.core.runs.tree import Tree
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.calls import effects
from agui_server.store import calls, messages, recent_calls, threads
from agui_server.store.outside import INSIDE_LENGTH, work_out

_LENGTH_OF_A_VALUE = 5
_SEARCHED = 200
"""How many equal calls, and how many left or doubtful ones, are looked at in order to choose those to name."""


def find(j: Journal, call: Call) -> tuple[Repeat, ...]:
    """The calls of this tool that were left on another branch or are in doubt, and the user's equal ones."""
    own = _fingerprint(j, call)
    equal: dict[str, Repeat] = {}
    others: list[Repeat] = []
    for earlier, left in islice(_suspects(j, call), _SEARCHED):
        if fingerprint(call.requester.key, call.name, earlier.args) == own:
            equal[earlier.id] = _repeat(j, earlier, left=left)
        elif len(others) < NAMED:
            others.append(_repeat(j, earlier, left=left))
    recent = recent_calls.equal(j.tx, own, since=now() - DAY_MS, limit=_SEARCHED)
    args = brief(call.args) if recent else {}
    for each in recent:
        if each.call_id != call.id and each.call_id not in equal:
            reason: RepeatReason = "unknown" if each.status == "unknown" else "equal"
            equal[each.call_id] = Repeat(
                call_id=each.call_id, at=each.at, args=args, status=each.status, reason=reason
            )
    return most_telling(equal.values(), others)


def remember(j: Journal, call: Call) -> None:
    """Record a writing call that now waits or runs, so that an equal one finds it."""
    recent_calls.put(j.tx, call.id, _fingerprint(j, call), call.state, now())


def note_outcome(j: Journal, before: Call, after: Call) -> None:
    """Bring that record up to date, once the call has ended or fallen into doubt."""
    if after.effect != "none":
        recent_calls.set_status(j.tx, after.id, status_of(after))
    elif before.effect != "none" or before.state in ("awaiting", "ready"):
        recent_calls.remove(j.tx, after.id)


def _fingerprint(j: Journal, call: Call) -> str:
    work, text = partial(fingerprint, call.requester.key, call.name, call.args), dump_json(call.args)
    # The work grows with the number of values. One long text is quick.
    if (length := _LENGTH_OF_A_VALUE * text.count(",")) < INSIDE_LENGTH:
        return work()
    return work_out(j.tx, f"fingerprint {call.id}", text, length, work)


def _suspects(j: Journal, call: Call) -> Iterator[tuple[Call, bool]]:
    """The conversation's left or doubtful calls of this tool, newest first, each with whether it was left."""
    top = threads.root_of(j.tx, j.thread)
    if top.has_background:
        yield from _across_branches(j, top, call)
    earlier = [each for each in effects.suspects(j.tx, top, call.name) if each.id != call.id]
    in_sight = earlier
    # A branch that leaves an effect behind always gets a note, so most threads need not load their tree.
    if earlier and any(note.hidden and note.hidden["calls"] for note in messages.notes(j.tx, top.id)):
        in_sight = effects.asked_for_in(j.tx, top, earlier, Tree(messages.links(j.tx, top.id)).keys(top.leaf))
    on_branch = {each.id for each in in_sight}
    for each in reversed(earlier):
        left = each.id not in on_branch
        if (left or each.in_doubt) and (found := calls.get(j.tx, each.id)):
            yield found, left


def _across_branches(j: Journal, top: Thread, call: Call) -> Iterator[tuple[Call, bool]]:
    """A request in the background outlives its branch, so it and the one that replaced it may repeat each other."""
    others = [
        each for each in calls.in_background(j.tx, top) if each.name == call.name and each.id != call.id
    ]
    if not (others or call.background):
        return
    path = Tree(messages.links(j.tx, top.id)).keys(top.leaf)
    yield from ((each, True) for each in others if each.effect == "none" and each.node not in path)
    if call.background and call.node not in path:
        done = (each for each in calls.with_effect(j.tx, top.id) if each.name == call.name)
        yield from (
            (each, True)
            for each in done
            if each.node in path and each.node > call.node and each.effect == "done"
        )


def _repeat(j: Journal, earlier: Call, *, left: bool) -> Repeat:
    asked = messages.get(j.tx, earlier.thread_id, earlier.node)
    return Repeat(
        call_id=earlier.id,
        at=asked.created_at if asked else now(),
        args=brief(earlier.args),
        status=status_of(earlier),
        reason="left" if left else "unknown",
    )
