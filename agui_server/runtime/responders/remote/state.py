"""Keeps the thread's shared state in step with a remote's, under the agent's own rules for it."""

import logging
from functools import partial
from typing import Any

from agui_server.core.base.errors import ToolError
from agui_server.core.base.state import State
from agui_server.core.base.text import Json, dump_json
from agui_server.core.content.state import StateRules
from agui_server.runtime.base.lease import Lease
from agui_server.runtime.content.state import SharedState
from agui_server.runtime.responders.remote.dialects.base import Dialect
from agui_server.tools.invoke import off_loop
from agui_server.tools.state import changed

log = logging.getLogger(__name__)

_OPERATIONS = ("add", "remove", "replace", "move", "copy", "test")


class RemoteState:
    def __init__(self, lease: Lease, dialect: Dialect, start: State) -> None:
        self._lease, self._dialect = lease, dialect
        self._shared = SharedState(lease, start)
        self.value: Json = dict(self._shared.value)
        """As the remote has it. The thread's may lag behind, where `state_schema` has refused a change."""
        self.unsaved = False
        self.changed = False
        self._warned = False

    async def apply(self, change: Json | list[Any]) -> None:
        if isinstance(change, dict):
            after = self._dialect.state_after(self.value, change)
        else:
            patch: Any = [each for each in change if isinstance(each, dict) and each.get("op") in _OPERATIONS]
            text = dump_json(self.value).encode()
            try:
                after = await off_loop(len(text), partial(changed, text, patch, StateRules()))
            except (ToolError, LookupError):
                if not self._warned:
                    log.warning("A remote agent's change does not apply to the state, and is passed over")
                self._warned = True
                return
        self.unsaved |= after != self.value
        self.changed |= self.unsaved
        self.value = after

    async def save(self, *, ended: bool) -> None:
        """An invalid state is passed over in mid-turn, and reported in the chat once the turn has `ended`."""
        self.unsaved = False
        self._shared.value.clear()
        self._shared.value.update(self.value)
        await self._shared.save(self._lease.commit, ended=ended)
