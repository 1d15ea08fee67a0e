"""Predictive state: shows a call's arguments in the state while the model writes them.

If the call then does not succeed, the state is put back.
"""

from collections.abc import Sequence
from dataclasses import asdict, replace

from ag_ui import core as agui
from jsonpointer import escape
from pydantic_core import from_json

from agui_server.core.base.records import Call
from agui_server.core.base.text import Json, clean
from agui_server.core.content.state import PredictState, foreseen, rolled_back, still_shown
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.content.state import rules_of
from agui_server.store import calls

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
        first, state = {key: value for key, value in values.items() if key not in taken}, j.thread.state
        if not values or rules_of(j).problem(state | first):
            continue
        predicted = {
            key: {"value": first[key]} | ({"before": state[key]} if key in state else {}) for key in first
        }
        calls.rows.save(j.tx, call, replace(call, predicted=predicted))
        j.update(state=state | first)
        taken |= first.keys()
    j.emit_state()


def settle(j: Journal, call: Call, *, succeeded: bool) -> None:
    """Keep the arguments that ran, which a person may have edited, or else put back what was there."""
    if call.predicted is None:
        return
    state: Json = j.thread.state
    if succeeded:
        changed = call.predicted.keys() - still_shown(call.predicted, state)
        values = foreseen(predictions(j), call.name, call.args)
        state = state | {key: value for key, value in values.items() if key not in changed}
        if state == j.thread.state or rules_of(j).problem(state):
            return
    else:
        state = rolled_back(call.predicted, state)
    j.update(state=state)
    j.emit_state()
