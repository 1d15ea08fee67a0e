"""The content of each type of activity message."""

from typing import Any, ClassVar, Literal

from agui_server.core.base.text import Json
from agui_server.core.base.wire import Wire

Level = Literal["info", "success", "warning", "error"]


class Activity(Wire):
    activity_type: ClassVar[str]

    def as_message(self, message_id: str) -> Json:
        return {
            "id": message_id,
            "role": "activity",
            "activityType": self.activity_type,
            "content": self.data(),
        }


class Notification(Activity):
    """A notice that pauses nothing."""

    activity_type = "notification"
    message: str
    level: Level = "info"
    effects: list[Json] | None = None
    """The calls that a new branch has left behind, each as `{callId, tool, args, status}`."""
    unlisted: int | None = None
    """How many earlier calls were left behind besides those in `effects`."""
    displaced: bool | None = None
    """Beside `effects`: a new message started the branch, perhaps by accident."""


class Progress(Activity):
    """How far a call has come. Each update replaces the last."""

    activity_type = "progress"
    tool_call_id: str
    done: float
    total: float | None = None
    message: str | None = None


class Edit(Activity):
    """The arguments that a call runs with, since a person has changed those that the model gave."""

    activity_type = "edit"
    tool_call_id: str
    edited_args: Json
    fields: list[Json]


class External(Activity):
    """Something that happened outside the chat."""

    activity_type = "external"
    message_type: str
    text_content: str
    """What the model reads."""
    body: Any = None
    """What the chat may show. The model never sees it."""
