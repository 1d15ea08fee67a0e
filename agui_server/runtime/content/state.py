"""Saves what tools change in the shared state. Merging, checking and diffing happen outside the transaction."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pydantic_core import from_json

from agui_server.core.base.activities import Notification
from agui_server.core.base.errors import Unavailable
from agui_server.core.base.records import Thread
from agui_server.core.base.state import Change, State
from agui_server.core.base.text import Json, clean, dump_json, jsonable, quick_json, shorten
from agui_server.core.content.state import StateRules
from agui_server.core.content.state_merge import Merge
from agui_server.core.content.state_versions import as_object, as_stored, change_to
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.lease import Fenced, Lease
from agui_server.runtime.base.runtime import Runtime
from agui_server.store import states, threads
from agui_server.store.database import Tx
from agui_server.tools.invoke import off_loop

WATCHED_PER_SECOND = 4_000_000
"""How many characters of state are compared a second, to notice what running tools change."""

Save = Callable[[Journal], str | None]
"""Stores a change, and returns anything that the model should be told about it."""


class Outdated(Exception):
    """Another change was stored first, so this one has to be worked out again."""


@dataclass(frozen=True, slots=True)
class _Draft:
    """What saving the tools' copy will do."""

    own: bytes
    change: Change | None = None
    problem: str | None = None
    overwritten: Json | None = None


class SharedState:
    """One dict for all of a run's concurrent calls, so that none overwrites another's change."""

    def __init__(self, lease: Lease, start: State) -> None:
        self._lease = lease
        self.value = as_object(start.value())
        self._saved = quick_json(self.value) or b""
        """The dict as it was when it was last saved. Whatever differs from this is the tools' own change."""
        self._seen: bytes | None = self._saved
        self._next_look = 0.0
        self._unconfirmed: _Draft | None = None
        self._overwritten: Json = {}
        self._one_at_a_time = asyncio.Lock()

    def changed(self) -> bool:
        """Whether the state has changed since this was last asked."""
        if time.monotonic() < self._next_look:
            return False
        before, self._seen = self._seen, quick_json(self.value)
        self._next_look = time.monotonic() + len(self._seen or "") / WATCHED_PER_SECOND
        return before != self._seen

    async def save(self, commit: Callable[[Save], Awaitable[object]], *, ended: bool = False) -> None:
        """Have `commit` store the tools' changes, along with whatever else its transaction does.

        An invalid state is skipped while a call is still at work. If the call has `ended`, the change is undone.
        """
        async with self._one_at_a_time:
            while True:
                try:
                    draft = await self._draft()
                    await commit(partial(self._store, draft, ended))
                except Outdated:
                    continue
                except Unavailable:
                    if not ended:
                        raise
                    # The call's result exists only here, so it is worth waiting for the database.
                    await asyncio.sleep(1)
                    continue
                if draft.problem is None:
                    self._confirm(draft)
                elif ended:
                    self._reset()
                if ended:
                    self._overwritten = {}
                return

    async def _draft(self) -> _Draft:
        own = quick_json(self.value)
        if own == self._saved and self._unconfirmed is None:
            return _Draft(self._saved)
        lease = self._lease
        root, latest, landed = await lease.rt.db.read(self._read)
        if self._unconfirmed and landed:
            self._confirm(self._unconfirmed)
        rules = [rules_of(lease.rt, each) for each in {root.id: root, lease.thread.id: lease.thread}.values()]
        size = len(own or "") + latest.size
        draft = await off_loop(size, partial(self._work_out, own, latest, rules))
        # Without tasks, only a prediction can have come between, and a tool may overwrite that.
        draft = draft if root.tally else replace(draft, overwritten=None)
        self._unconfirmed = draft if draft.change else None
        return draft

    def _read(self, tx: Tx) -> tuple[Thread, State, bool]:
        """The thread that holds the state, that state, and whether a commit whose reply was lost went through."""
        thread, known = self._lease.thread, self._lease.known_state
        if (root := threads.get(tx, thread.root or thread.id)) is None:
            raise Fenced
        sent = self._unconfirmed and self._unconfirmed.change
        latest = known if known.version == root.state_version else states.latest(tx, root)
        return root, latest, bool(sent and states.holds(tx, root.id, sent))

    def _work_out(self, text: bytes | None, latest: State, rules: Sequence[StateRules]) -> _Draft:
        try:
            own = self._cleaned(text)
        except Exception as error:
            return _Draft(self._saved, problem=f"{error}.")
        old, merge = latest.value(), Merge()
        new = as_stored(merge.of(from_json(self._saved), own, as_object(old)), old)
        change = change_to(latest, old, new)
        if change and (problem := next(filter(None, (each.problem(new, old) for each in rules)), None)):
            return _Draft(self._saved, problem=problem)
        return _Draft(dump_json(own).encode(), change, overwritten=merge.overwritten)

    def _cleaned(self, text: bytes | None) -> Any:
        try:
            return clean(from_json(text or ""))
        except ValueError:
            return jsonable(self.value)

    def _store(self, draft: _Draft, ended: bool, j: Journal) -> str | None:
        if draft.change:
            if states.latest_version(j.tx, j.thread) != draft.change.follows:
                # `states.holds` must not take another's equal change for this one.
                self._unconfirmed = None
                raise Outdated
            j.change_state(draft.change)
        if not ended:
            return None
        if draft.problem:
            message = f"A change to the state was not saved: {draft.problem}"
            j.show(Notification(message=message, level="error").as_message(f"{j.run.key}_state_not_saved"))
            return message
        if overwritten := self._overwritten | (draft.overwritten or {}):
            return (
                "Another task had changed the state meanwhile, and this call has replaced these of its values: "
                f"{shorten(dump_json(overwritten), 1000)}. Change the state again if they should count too."
            )
        return None

    def _confirm(self, draft: _Draft) -> None:
        self._saved, self._unconfirmed = draft.own, None
        self._overwritten |= draft.overwritten or {}
        if draft.change:
            self._lease.known_state = draft.change.state

    def _reset(self) -> None:
        """Go back to the saved state, so that one call's invalid change does not block those of the others."""
        saved = from_json(self._saved)
        for key in self.value.keys() - saved.keys():
            del self.value[key]
        self.value.update(saved)


def rules_of(rt: Runtime, thread: Thread) -> StateRules:
    served = rt.find(thread.agent)
    return served.agent.state_rules if served else StateRules()


def catch_up(j: Journal) -> None:
    """Let a task see what other tasks have changed."""
    if (
        j.thread.root is not None
        and (version := states.latest_version(j.tx, j.thread)) > j.thread.state_version
    ):
        j.update(state_version=version)
