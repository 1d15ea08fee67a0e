"""The shared state that a run's tools change."""

import logging

import jsonpatch
from ag_ui import core as agui
from pydantic_core import to_json

from agui_server.core.activities import Notification
from agui_server.core.limits import STATE_LENGTH
from agui_server.core.merge import merged
from agui_server.core.text import Json, clean, dump_json, jsonable
from agui_server.runtime.journal import Journal

log = logging.getLogger(__name__)


class SharedState:
    """One dict for all concurrent calls, so that none overwrites another's change."""

    def __init__(self, stored: Json) -> None:
        self.value = clean(stored)
        self._saved = stored
        self._seen = self._look()

    def changed(self) -> bool:
        """Since the last time that this was asked."""
        before, self._seen = self._seen, self._look()
        return before != self._seen

    def _look(self) -> bytes | None:
        try:
            return to_json(self.value, fallback=str, bytes_mode="base64")
        except (ValueError, RuntimeError):
            return None

    def save(self, j: Journal) -> None:
        try:
            state = jsonable(self.value)
        except ValueError as error:
            log.error("A tool's change to the state was not saved: %s", error)
            return
        # Tasks change their root's state too, while its own tools run.
        replace_state(j, merged(self._saved, state, j.thread.state) if j.thread.tally else state)
        j.tx.after_commit(lambda: setattr(self, "_saved", state))


def replace_state(j: Journal, state: Json) -> None:
    if (text := dump_json(state)) == dump_json(j.thread.state):
        return
    if len(text) > STATE_LENGTH:
        # Clients send the state back, and would be refused from then on.
        message = (
            f"A change to the state was not saved: the state may have {STATE_LENGTH:,} characters of JSON."
        )
        j.show(Notification(message=message, level="error").as_message(f"{j.run.key}_state_too_large"))
        return
    if patch := jsonpatch.make_patch(j.thread.state, state).patch:
        j.emit(agui.StateDeltaEvent.model_validate({"delta": patch}))
    j.update(state=state)
