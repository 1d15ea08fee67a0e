"""Predictive state: shows a call's arguments in the state while the model writes them.

If the call then does not succeed, the state is put back.
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import TypeVar

from ag_ui import core as agui
from jsonpointer import escape
from pydantic_core import from_json

from agui_server.core.base.call_records import Call
from agui_server.core.base.state import Change, State
from agui_server.core.base.text import Json, clean, dump_json
from agui_server.core.content.state import PredictState, StateRules, foreseen, rolled_back, still_shown
from agui_server.core.content.state_versions import as_object, as_stored, change_to
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.content.state import rules_of
from agui_server.store import calls, states
from agui_server.store.outside import work_out

A = TypeVar("A")
T = TypeVar("T")

GROWTH = 1.05
"""A new delta is sent once the arguments have grown by this factor.

Each delta holds the whole value, so one for every token would take quadratic space.
"""


class Forecast:
    """Makes the predictive state events for one answer."""

    def __init__(self, rules: Sequence[PredictState]) -> None:
        self._rules = rules
        self._shown: dict[str, int] = {}

    @property
    def began(self) -> bool:
        return bool(self._shown)

    def announce(self, call_id: str, tool: str) -> list[agui.BaseEvent]:
        """The `PredictState` event for a call that begins. With it, CopilotKit fills in the state by itself."""
        if not (rules := [asdict(rule) for rule in self._rules if rule.tool == tool]):
            return []
        self._shown[call_id] = 0
        return [agui.CustomEvent(name="PredictState", value=rules)]

    def deltas(self, call_id: str, tool: str, pieces: Sequence[str]) -> list[agui.BaseEvent]:
        if call_id not in self._shown or len(text := "".join(pieces)) <= self._shown[call_id] * GROWTH:
            return []
        self._shown[call_id] = len(text)
        try:
            args = clean(from_json(text, allow_partial="trailing-strings", allow_inf_nan=False))
        except ValueError:
            return []
        values = foreseen(self._rules, tool, args) if isinstance(args, dict) else {}
        patch = [{"op": "add", "path": f"/{escape(key)}", "value": value} for key, value in values.items()]
        return [agui.StateDeltaEvent.model_validate({"delta": patch})] if patch else []


def predictions(j: Journal) -> Sequence[PredictState]:
    """The agent's prediction rules. A task has none, since no client watches its state."""
    return j.served.agent.predict_state if j.served and j.thread.root is None else ()


def store(j: Journal) -> None:
    """Replace what was streamed with the arguments of the calls that were proposed.

    Of several calls for one key the first shows now, and the others once they succeed.
    """
    proposed = {call.id: call for call in calls.unfinished(j.tx, j.thread.id)}
    values = [
        (call.id, found)
        for call in proposed.values()
        if (found := foreseen(predictions(j), call.name, call.args))
    ]
    if values:
        change, predicted = _on_state(j, "predictions", values, _predict)
        for call_id, shown in predicted.items():
            calls.rows.save(j.tx, proposed[call_id], replace(proposed[call_id], predicted=shown))
        if change:
            j.store_state(change)
    j.emit_state()


def settle(j: Journal, call: Call, *, succeeded: bool) -> None:
    """Keep the arguments that ran, which a person may have edited, or else put back what was there."""
    if call.predicted is None:
        return
    if not succeeded:
        change = _on_state(j, f"undo {call.id}", call.predicted, _undo)
    else:
        ran = foreseen(predictions(j), call.name, call.args)
        if (change := _on_state(j, f"keep {call.id}", (call.predicted, ran), _keep)) is None:
            return
    if change:
        j.store_state(change)
    j.emit_state()


def _on_state(j: Journal, name: str, given: A, work: Callable[[A, State, StateRules], T]) -> T:
    """Do `work` on the latest state, outside the transaction if there is much to compare."""
    latest = states.latest(j.tx, j.thread)
    text = dump_json(given)
    bound = partial(work, given, latest, rules_of(j.rt, j.thread))
    return work_out(j.tx, name, (text, latest.fingerprint()), len(text) + latest.size, bound)


def _predict(
    proposed: Sequence[tuple[str, Json]], latest: State, rules: StateRules
) -> tuple[Change | None, dict[str, Json]]:
    """The change that shows these calls' values, and for each call what it shows and what was there before."""
    stored = latest.value()
    state = as_object(stored)
    predicted: dict[str, Json] = {}
    taken: set[str] = set()
    for call_id, values in proposed:
        first = {key: value for key, value in values.items() if key not in taken}
        if rules.problem(state | first, state):
            continue
        predicted[call_id] = {
            key: {"value": first[key]} | ({"before": state[key]} if key in state else {}) for key in first
        }
        state = state | first
        taken |= first.keys()
    return change_to(latest, stored, state) if predicted else None, predicted


def _keep(given: tuple[Json, Json], latest: State, rules: StateRules) -> Change | None:
    (predicted, ran), stored = given, latest.value()
    before = as_object(stored)
    changed = predicted.keys() - still_shown(predicted, before)
    state = before | {key: value for key, value in ran.items() if key not in changed}
    if state == before or rules.problem(state, before):
        return None
    return change_to(latest, stored, as_stored(state, stored))


def _undo(predicted: Json, latest: State, _: StateRules) -> Change | None:
    stored = latest.value()
    return change_to(latest, stored, as_stored(rolled_back(predicted, as_object(stored)), stored))
