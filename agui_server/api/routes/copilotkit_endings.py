"""Says in a message why a run failed or was cut short, since CopilotKit's chat shows neither by itself.

The message is never stored. The page sends it back with its history, and it is left out there.
"""

import json
import re

from ag_ui import core as agui

from agui_server.core.base.events import encode
from agui_server.core.base.ids import new_id
from agui_server.core.base.text import Json
from agui_server.runtime.runs.follow import Frame

_PREFIX = "agui_ending"
_CUT_SHORT = {
    "turn_limit": "Stopped: the agent reached its limit of steps.",
    "token_limit": "Stopped: the agent reached its limit of tokens.",
    "cost_limit": "Stopped: the agent reached its spending limit.",
    "length": "The answer was cut off at its length limit.",
    "filtered": "The answer was stopped by a content filter.",
    "remote_cancelled": "The agent stopped before it had finished.",
}
_MARKDOWN = re.compile(r"[\\`*_\[\]<>#!|~$&]")


def is_ending(message: agui.Message) -> bool:
    return message.id.startswith(_PREFIX)


class Endings:
    """Adds the message to one stream."""

    def __init__(self) -> None:
        self._started = False
        """The stream of a queued run can end before its RUN_STARTED, and no message may come before that."""

    def add_to(self, batch: list[Frame]) -> list[Frame]:
        if not batch:
            return batch
        last = json.loads(batch[-1].data) if '"RUN_' in batch[-1].data else {}
        self._started |= len(batch) > 1 or last.get("type") != "RUN_ERROR"
        if not (self._started and (cause := _cause(last))):
            return batch
        message_id, text = new_id(_PREFIX), _MARKDOWN.sub(r"\\\g<0>", " ".join(cause.split()))
        told = (
            agui.TextMessageStartEvent(message_id=message_id, role="assistant"),
            agui.TextMessageContentEvent(message_id=message_id, delta=f"> ⚠ {text}"),
            agui.TextMessageEndEvent(message_id=message_id),
        )
        return [*batch[:-1], *(Frame(None, encode(event).data) for event in told), batch[-1]]


def _cause(event: Json) -> str | None:
    match event:
        case {"type": "RUN_ERROR", "message": str(cause)}:
            return cause
        case {"type": "RUN_FINISHED", "metadata": dict(metadata)}:
            # A page that connects later gets the last run's ending under `ending`.
            ending = metadata.get("ending", metadata)
            return ending.get("error") or _CUT_SHORT.get(ending.get("reason"))
    return None
