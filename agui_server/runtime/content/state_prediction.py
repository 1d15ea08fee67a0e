"""Predictive state: shows a call's arguments in the state while the model writes them.

If the call then does not succeed, the state is put back.
"""

from collections.abc import Sequence
from dataclasses import asdict, replace

from ag_ui import core as agui
from jsonpointer import escape
from pydantic_core import from_json

from agui_server.core.base.records import Call
from agui_server.core.base.text import clean
from agui_server.core.content.state import PredictState, foreseen, rolled_back, still_shown
from agui_server.core.content.state_versions import as_object, as_stored, change_to
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.content.state import rules_of
from agui_server.store import calls, states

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
    taken: set[str] = set()
    for call in calls.unfinished(j.tx, j.thread.id):
        values = foreseen(predictions(j), call.name, call.args)
        if not values:
            continue
        first, latest = (
            {key: value for key, value in values.items() if key not in taken},
            states.latest(j.tx, j.thread),
        )
        state = as_object(latest.value())
        if rules_of(j.rt, j.thread).problem(state | first, state):
            continue
        predicted = {
            key: {"value": first[key]} | ({"before": state[key]} if key in state else {}) for key in first
        }
        calls.rows.save(j.tx, call, replace(call, predicted=predicted))
        if change := change_to(latest, latest.value(), state | first):
            j.store_state(change)
        taken |= first.keys()
    j.emit_state()


def settle(j: Journal, call: Call, *, succeeded: bool) -> None:
    """Keep the arguments that ran, which a person may have edited, or else put back what was there."""
    if call.predicted is None:
        return
    latest = states.latest(j.tx, j.thread)
    stored = latest.value()
    before = as_object(stored)
    if succeeded:
        changed = call.predicted.keys() - still_shown(call.predicted, before)
        values = foreseen(predictions(j), call.name, call.args)
        state = before | {key: value for key, value in values.items() if key not in changed}
        if state == before or rules_of(j.rt, j.thread).problem(state, before):
            return
    else:
        state = rolled_back(call.predicted, before)
    if change := change_to(latest, stored, as_stored(state, stored)):
        j.store_state(change)
    j.emit_state()
