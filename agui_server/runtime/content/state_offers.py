"""Takes the state that a client sends with a request.

The client changed a copy, which may be old. So only what it changed is taken, and merged into the stored state.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from agui_server.core.base.activities import Notification
from agui_server.core.base.records import Thread
from agui_server.core.base.request import RunRequest
from agui_server.core.base.scope import Scope
from agui_server.core.base.state import Offer, State
from agui_server.core.base.text import dump_json, shorten
from agui_server.core.content.state import StateRules
from agui_server.core.content.state_diff import diff
from agui_server.core.content.state_merge import Merge, origin
from agui_server.core.content.state_versions import change_to
from agui_server.runtime.base import access
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.content.state import rules_of
from agui_server.store import states, threads
from agui_server.store.database import Tx
from agui_server.store.outside import work_out
from agui_server.tools.invoke import off_loop

GUESSES = 8
"""With how many earlier versions a state is compared, to find the one that its client had seen."""


@dataclass(frozen=True, slots=True)
class _Stored:
    latest: State
    bases: Sequence[tuple[int | None, State]] = ()
    """What the client's copy may have been made from, oldest first, each with the `state_seen` that follows."""
    too_old: bool = False
    """The client named a version that has been trimmed, so its own changes cannot be told from what it never saw."""

    def length_with(self, sent: Any) -> int:
        """How many characters have to be compared to take the state `sent`."""
        return len(dump_json(sent)) + self.latest.size * (1 + len(self.bases))


async def weigh(rt: Runtime, scope: Scope, request: RunRequest) -> RunRequest:
    """Work out what the request's state would change, before any transaction has to wait for that."""
    if request.state is None or (request.state == {} and _has_history(request)):
        return request

    def read(tx: Tx) -> tuple[StateRules, _Stored]:
        if (thread := threads.get(tx, request.thread_id)) is None:
            # Admission says why, if this request cannot start a thread.
            rules = (
                access.conversing_agent(rt, scope, request.agent).agent.state_rules
                if request.messages
                else None
            )
            return rules or StateRules(), _Stored(State(), [] if _has_history(request) else [(0, State())])
        return rules_of(rt, access.checked_thread(tx, scope, thread)), _read(tx, thread, request)

    rules, stored = await rt.db.read(read)
    offer = await off_loop(stored.length_with(request.state), partial(_offer, request.state, stored, rules))
    return replace(request, offer=offer)


def take(j: Journal, request: RunRequest) -> str | None:
    """Store the request's state. Returns a warning for the user, if not all of it was taken."""
    offer = request.offer
    if offer is None or offer.against != j.thread.state_version:
        stored = _read(j.tx, j.thread, request)
        inputs = stored.latest.fingerprint(), j.thread.state_seen, [each.version for _, each in stored.bases]
        weigh_again = partial(_offer, request.state, stored, rules_of(j.rt, j.thread))
        offer = work_out(j.tx, f"offer {j.run.id}", inputs, stored.length_with(request.state), weigh_again)
    if offer.problem:
        return f"The application's state was not taken: {offer.problem}"
    if offer.change:
        j.store_state(offer.change)
    if offer.seen not in (None, j.thread.state_seen):
        j.update(state_seen=offer.seen)
    if offer.kept:
        return f"The application sent an older state. The newer values were kept, at {offer.kept}."
    return None


def warn(j: Journal, message: str) -> None:
    j.show(Notification(message=message, level="warning").as_message(f"{j.run.key}_state_not_taken"))


def _has_history(request: RunRequest) -> bool:
    """Whether its messages show how much its client has seen. The state is then taken only if that is everything."""
    return request.via == "agui" and bool(request.messages)


def _read(tx: Tx, thread: Thread, request: RunRequest) -> _Stored:
    latest = states.latest(tx, thread)
    if _has_history(request) or request.state_version == latest.version:
        return _Stored(latest)
    if request.state_version is not None and (named := states.get(tx, thread.id, request.state_version)):
        return _Stored(latest, [(None, named)])
    if request.state_version is not None and request.state_version < latest.version:
        return _Stored(latest, too_old=True)
    older = [thread.state_seen, *states.versions_after(tx, thread.id, thread.state_seen)][:-1]
    chosen = older if len(older) <= GUESSES else [older[0], *older[1 - GUESSES :]]
    found = filter(None, (states.get(tx, thread.id, version) for version in chosen))
    bases: list[tuple[int | None, State]] = [(state.version, state) for state in (*found, latest)]
    if older and (sent := states.last_sent(tx, thread.id, thread.state_seen)):
        bases.insert(sum(state.version < sent.version for _, state in bases), (None, sent))
    return _Stored(latest, bases)


def _offer(sent: Any, stored: _Stored, rules: StateRules) -> Offer:
    latest, old = stored.latest, stored.latest.value()
    if stored.too_old:
        return Offer(latest.version, kept=_differences(sent, old))
    seen, base = stored.bases[0] if stored.bases else (None, latest)
    if len(stored.bases) > 1:
        (seen, base), _ = origin(sent, ((each, each[1].value()) for each in stored.bases))
    new = sent if base is latest else Merge(may_know_theirs=True).of(base.value(), sent, old)
    change = change_to(latest, old, new)
    if change and (problem := rules.problem(new, old)):
        return Offer(against=latest.version, problem=problem)
    guessed = len(stored.bases) > 1
    if guessed and new is not sent and (paths := _differences(sent, new)):
        return Offer(latest.version, change and replace(change, sent=dump_json(sent)), seen, kept=paths)
    if guessed or seen is not None:
        seen = change.state.version if change else latest.version
    return Offer(latest.version, change, seen)


def _differences(sent: Any, kept: Any) -> str:
    """The first few places in which two states differ, in words for the user."""
    return shorten(", ".join(operation["path"] or "/" for operation in diff(sent, kept)[:5]), 300)
