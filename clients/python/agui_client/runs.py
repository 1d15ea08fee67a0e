"""A thread's runs, with what each did and spent."""

from datetime import datetime
from typing import Literal

from ag_ui import core as agui

from agui_client.shapes import Json, RunOutline, RunProblem, Shape


class WaitAnswer(Shape):
    at: datetime
    decision: str
    user: str | None = None


class AwaitedTask(Shape):
    id: str
    name: str
    agent: str
    status: str


class Step(Shape):
    """One step of a run's timeline. Only the fields of its `type` are set."""

    type: Literal["model", "remote", "tool", "wait", "takeover"]
    started_at: datetime
    duration_ms: int | None = None
    live: bool = False

    model: str | None = None
    summary: bool = False
    attempt: int = 1
    fallback: bool = False
    first_token_ms: int | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None
    cached_input_tokens: int | None = None
    cache_write_input_tokens: int | None = None
    cost: float | None = None
    finish: str | None = None
    error: RunProblem | None = None
    message_id: str | None = None
    prompt_id: str | None = None
    """Give it to `Client.prompt`."""
    prompt_dropped: bool = False

    call_id: str | None = None
    tool: str | None = None
    args: Json | None = None
    status: str | None = None
    fate: str | None = None
    review_ms: int | None = None
    approved_by: list[str] | None = None
    edited: bool = False
    result: str | None = None

    reason: str | None = None
    interrupt_id: str | None = None
    answers: list[WaitAnswer] | None = None
    tasks: list[AwaitedTask] | None = None

    planned: bool | None = None


class RunRecord(RunOutline):
    via: Literal["agui", "direct", "server"]
    user: str
    turns: int
    usage: list[agui.TokenUsage]
    cost: float | None = None
    """US dollars. None if no model call had a known price."""
    unpriced_calls: int = 0
    untimed: bool = False
    steps: list[Step]


class Prompt(Shape):
    """A recorded request to a model."""

    id: str
    at: datetime
    model: str
    format: str
    body: str
    """JSON text."""
