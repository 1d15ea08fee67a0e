"""The shared state that a run's tools change."""

import jsonpatch
from ag_ui import core as agui
from pydantic_core import to_json

from agui_server.core.base.activities import Notification
from agui_server.core.base.text import Json, clean, dump_json, jsonable
from agui_server.core.content.state import StateRules
from agui_server.core.content.state_merge import merged
from agui_server.runtime.base.journal import Journal


class SharedState:
    """One dict for all concurrent calls, so that none overwrites another's change."""

    def __init__(self, stored: Json) -> None:
        self.value = clean(stored)
        self._saved = stored
        self._seen = self._look()

    def changed(self) -> bool:
        """Whether the state has changed since this was last asked."""
        before, self._seen = self._seen, self._look()
        return before != self._seen

    def _look(self) -> bytes | None:
        try:
            return to_json(self.value, fallback=str, bytes_mode="base64")
        except Exception:
            return None

    def save(self, j: Journal, *, ended: bool = False) -> str | None:
        """Save the tools' changes.

        A state that is invalid is skipped while a call is still at work. If the call has `ended`, the change is
        undone, and this returns why.
        """
        try:
            own = jsonable(self.value)
        except Exception as error:
            problem: str | None = f"{error}."
        else:
            # Tasks and predictions change the stored state too, while tools run.
            state = merged(self._saved, own, j.thread.state)
            if (problem := _problem(j, state)) is None:
                _change(j, state)
                j.tx.after_commit(lambda: setattr(self, "_saved", own))
                return None
        if not ended:
            return None
        j.tx.after_commit(self._reset)
        return _refuse(j, problem or "")

    def _reset(self) -> None:
        """Go back to the saved state, so that one call's invalid change does not block those of the others."""
        for key in self.value.keys() - self._saved.keys():
            del self.value[key]
        self.value.update(clean(self._saved))


def rules_of(j: Journal) -> StateRules:
    return j.served.agent.state_rules if j.served else StateRules()


def replace_state(j: Journal, state: Json) -> None:
    if problem := _problem(j, state):
        _refuse(j, problem)
    else:
        _change(j, state)


def take_state(j: Journal, state: Json) -> str | None:
    """Store a client's state, or else say why not."""
    if (problem := _problem(j, state)) is None:
        j.update(state=state)
    return problem


def warn_of_state(j: Journal, problem: str) -> None:
    message = f"The application's state was not taken: {problem}"
    j.show(Notification(message=message, level="warning").as_message(f"{j.run.key}_state_not_taken"))


def _problem(j: Journal, state: Json) -> str | None:
    return None if dump_json(state) == dump_json(j.thread.state) else rules_of(j).problem(state)


def _refuse(j: Journal, problem: str) -> str:
    message = f"A change to the state was not saved: {problem}"
    j.show(Notification(message=message, level="error").as_message(f"{j.run.key}_state_not_saved"))
    return message


def _change(j: Journal, state: Json) -> None:
    if dump_json(state) == dump_json(j.thread.state):
        return
    if patch := jsonpatch.make_patch(j.thread.state, state).patch:
        j.emit(agui.StateDeltaEvent.model_validate({"delta": patch}))
    j.update(state=state)
