"""A run as `GET /threads/{id}/runs` shows it: its outcome, its totals and the steps of its timeline."""

from typing import Annotated, Literal

from ag_ui import core as agui
from pydantic import Field

from agui_server.core.base.call_records import CallState, InterruptStatus
from agui_server.core.base.records import Via
from agui_server.core.base.text import Json
from agui_server.core.base.wire import BareId, Wire
from agui_server.core.calls.fates import Fate

WaitReason = Literal["queue", "worker", "person", "front_end", "callback", "tasks", "directive"]


class RunProblem(Wire):
    code: str
    message: str | None = None


class TimedStep(Wire):
    started_at: str
    duration_ms: int | None = None
    """Absent while the step is `live`, and where nobody knows how long it took."""
    live: bool | None = None
    """True while the step goes on."""


class ModelStep(TimedStep):
    """One request to a model, or one turn of a remote agent. Each retry is a step of its own."""

    type: Literal["model", "remote"]
    model: str | None = None
    summary: bool | None = None
    """True if the model was asked to summarise the history, and not to answer."""
    attempt: int | None = None
    """From 2 on, where the requests just before this one failed."""
    fallback: bool | None = None
    """True if this model is one of the agent's `fallbacks`."""
    first_token_ms: int | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None
    cached_input_tokens: int | None = None
    cache_write_input_tokens: int | None = None
    cost: float | None = None
    """US dollars. Absent where no price is known."""
    finish: Literal["stop", "length", "filtered", "empty", "cancelled", "error", "cut"] | None = None
    """How the answer ended. `cut` means that its worker stopped."""
    error: RunProblem | None = None
    """Only operators get its `message`, and the name of a model that failed."""
    message_id: str | None = None
    """The message that it wrote."""
    prompt_id: str | None = None
    """For operators, where the request was recorded."""
    prompt_dropped: bool | None = None
    """For operators. True if requests were being recorded, but this one is not kept."""


class CallStep(TimedStep):
    call_id: str | None = None
    tool: str | None = None
    args: Json | None = None
    """As they stood at this step. Long values are shortened, and erased arguments are absent."""


class ToolStep(CallStep):
    """A tool at work. Without a duration, it is the moment at which a call ended that did not run here."""

    type: Literal["tool"] = "tool"
    status: CallState
    fate: Fate
    """`status` and `fate` are those of the call when this step ended."""
    review_ms: int | None = None
    """How long its rules took before it started."""
    approved_by: list[str] | None = None
    edited: bool | None = None
    """True once a call has ended whose `args` are an approver's, and not the model's."""
    result: str | None = None
    error: RunProblem | None = None
    """`result`, or the error's `message`, is what clients were told, shortened. Its `code` is the `status`."""


class WaitAnswer(Wire):
    at: str
    decision: Literal["voted", InterruptStatus]
    user: BareId | None = None
    """Absent where the server acted, as it does at a deadline."""


class AwaitedTask(Wire):
    id: str
    """Also the id of the thread that has its runs."""
    name: str
    agent: str
    status: str


class WaitStep(CallStep):
    """A wait for someone else. It belongs to the run in which it began, and may outlast that run."""

    type: Literal["wait"] = "wait"
    reason: WaitReason
    interrupt_id: str | None = None
    answers: list[WaitAnswer] | None = None
    tasks: list[AwaitedTask] | None = None


class TakeoverStep(TimedStep):
    """The run's worker stopped, and another took the run. A model call that was under way is not timed."""

    type: Literal["takeover"] = "takeover"
    planned: bool
    """True after a reload, or if a worker of a cluster handed the run on as it shut down."""


TimelineStep = Annotated[ModelStep | ToolStep | WaitStep | TakeoverStep, Field(discriminator="type")]


class RunOutline(Wire):
    id: str
    status: Literal["queued", "running", "ended"]
    outcome: Literal["success", "interrupt", "cancelled", "error"] | None = None
    reason: str | None = None
    """Why it was cancelled."""
    error: RunProblem | None = None
    created_at: str
    ended_at: str | None = None


class RunView(RunOutline):
    via: Via
    """How it was asked for: on an AG-UI route, on a plain route, or by the server itself."""
    user: BareId
    turns: int
    usage: list[agui.TokenUsage]
    cost: float | None = None
    """US dollars. `usage` and `cost` include its tasks."""
    unpriced_calls: int | None = None
    untimed: bool | None = None
    """True if an earlier version began it, which kept no steps for model calls or the queue."""
    steps: list[TimelineStep] | None = None
    """In the order in which they began."""
