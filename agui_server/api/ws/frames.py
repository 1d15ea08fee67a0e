"""The frames of `/ws`. A request is the body or query of its HTTP route, with a `type` and the path's parts."""

from typing import Annotated, Any, Literal, get_args

from ag_ui import core as agui
from pydantic import ConfigDict, Field, StrictInt, StrictStr, TypeAdapter

from agui_server.api.inputs import ThreadId
from agui_server.api.openapi import without_agui_descriptions
from agui_server.api.responses import Accepted, Page, Problem
from agui_server.api.routes import runs, threads
from agui_server.core.base.text import Json
from agui_server.core.base.wire import Wire

RequestId = Annotated[StrictStr, Field(max_length=256)] | StrictInt


class Tagged(Wire):
    request_id: RequestId | None = None
    """The client's own label for a request. Every frame in answer repeats it."""


class AboutThread(Tagged):
    thread_id: ThreadId


class StartsRun(AboutThread):
    stream: bool | None = None
    """Whether to send the run's events. By default they are sent, unless a subscription brings them already."""


class SignIn(Tagged):
    """Signs the socket in. Send it first, and again with a fresh token before the old one expires."""

    type: Literal["sign_in"]
    token: str | None = Field(None, max_length=16_384, pattern=r"^\s*[ -~]+\s*$")


class CreateThread(Tagged, threads.NewThread):
    type: Literal["create_thread"]


class ListThreads(Tagged, threads.ThreadParams):
    model_config = ConfigDict(extra="forbid")

    type: Literal["list_threads"]


class GetThread(AboutThread):
    type: Literal["get_thread"]


class History(AboutThread, threads.HistoryParams):
    model_config = ConfigDict(extra="forbid")

    type: Literal["history"]


class ListEffects(AboutThread, threads.EffectParams):
    model_config = ConfigDict(extra="forbid")

    type: Literal["list_effects"]


class WithdrawGrant(AboutThread):
    type: Literal["withdraw_grant"]
    tool: str = Field(min_length=1, max_length=256)


class Send(StartsRun, runs.NewMessage):
    type: Literal["send"]


class Answer(StartsRun, runs.Resume):
    """Give `interruptId` and the answer's fields, or a `resume` list, or front-end `toolResults`."""

    model_config = ConfigDict(extra="allow")

    type: Literal["resume"]


class Retry(StartsRun, runs.Retry):
    type: Literal["retry"]


class Cancel(AboutThread):
    type: Literal["cancel"]


class Subscribe(AboutThread, runs.FeedParams):
    model_config = ConfigDict(extra="forbid")

    type: Literal["subscribe"]


class Unsubscribe(AboutThread):
    type: Literal["unsubscribe"]


ClientFrame = (
    SignIn
    | CreateThread
    | ListThreads
    | GetThread
    | History
    | ListEffects
    | WithdrawGrant
    | Send
    | Answer
    | Retry
    | Cancel
    | Subscribe
    | Unsubscribe
)
BY_TYPE: dict[str, type[ClientFrame]] = {
    get_args(model.__annotations__["type"])[0]: model for model in get_args(ClientFrame)
}


class SignedIn(Wire):
    user: str


class Subscription(Wire):
    subscribed: bool


class ResultFrame(Tagged):
    type: Literal["result"]
    result: (
        SignedIn
        | threads.ThreadView
        | Page[threads.ThreadSummary]
        | Page[threads.EffectView]
        | Page[Json]
        | Accepted
        | runs.Stopped
        | Subscription
    )


class ErrorFrame(Tagged):
    type: Literal["error"]
    error: Problem
    retry_after: float | None = None
    """Seconds to wait before trying again."""


class EventFrame(AboutThread):
    type: Literal["event"]
    seq: int | None = None
    """The event's number in its thread. To continue after it, subscribe with it as `after`."""
    event: agui.Event


class EndFrame(AboutThread):
    """No more events follow for this request."""

    type: Literal["end"]


ServerFrame = ResultFrame | ErrorFrame | EventFrame | EndFrame


def json_schema() -> Json:
    sides: dict[str, Any] = {"ClientFrame": ClientFrame, "ServerFrame": ServerFrame}
    found, shared = TypeAdapter.json_schemas(
        [(name, "validation", TypeAdapter(side)) for name, side in sides.items()]
    )
    return {
        "title": "The frames of /ws",
        "anyOf": [{"$ref": f"#/$defs/{name}"} for name in sides],
        "$defs": {name: schema for (name, _), schema in found.items()}
        | without_agui_descriptions(shared["$defs"]),
    }
