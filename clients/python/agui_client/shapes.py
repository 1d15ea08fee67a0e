"""The server's own JSON shapes. Events, messages and interrupts are AG-UI's types."""

from datetime import date, datetime
from typing import Any, Literal, Required, TypedDict

from ag_ui import core as agui
from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

Json = dict[str, Any]


class Shape(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, frozen=True)


class Agent(Shape):
    name: str
    description: str
    suggestions: list[str]
    capabilities: agui.AgentCapabilities


class RunProblem(Shape):
    code: str
    message: str | None = None


class RunOutline(Shape):
    id: str
    status: Literal["queued", "running", "ended"]
    outcome: Literal["success", "interrupt", "cancelled", "error"] | None = None
    reason: str | None = None
    """Why it was cancelled."""
    error: RunProblem | None = None
    created_at: datetime
    ended_at: datetime | None = None


class ThreadSummary(Shape):
    id: str
    agent: str
    owner: str
    title: str
    status: Literal["idle", "running", "interrupted"]
    archived: bool
    leaf: str
    usage: list[agui.TokenUsage]
    cost: float | None = None
    """US dollars. None if no model call had a known price."""
    unpriced_calls: int = 0
    last_run: RunOutline | None = None
    """The live run, or else the last that ended."""
    created_at: datetime
    updated_at: datetime


class Thread(ThreadSummary):
    state: Any
    state_version: int = 0
    interrupts: list[agui.Interrupt]
    grants: list[str]
    """The tools that a person has allowed for this thread, or for one of its tasks."""
    result: Any = None


class Usage(Shape):
    """What one tenant, user, agent or day has used. Only the key that was asked for is set."""

    tenant: str | None = None
    user: str | None = None
    staff: bool = False
    agent: str | None = None
    day: date | None = None
    runs: int
    input_tokens: int
    output_tokens: int
    cost: float | None = None
    """US dollars. None if no model call had a known price."""
    unpriced_calls: int = 0
    """How many model calls are missing from `cost`."""


class Note(Shape):
    """What an agent has saved about you."""

    id: str
    agent: str
    text: str
    created_at: datetime


class Feedback(Shape):
    """Your rating of an answer."""

    id: str
    thread_id: str
    message_id: str
    rating: Literal["up", "down"]
    comment: str | None = None
    updated_at: datetime


class FeedbackItem(Feedback):
    """Anyone's rating, as an operator lists it. `answer` and `question` are the starts of those messages."""

    run_id: str | None = None
    agent: str
    user: str
    staff: bool = False
    answer: str
    question: str


class Effect(Shape):
    """A call that has changed something, or may have."""

    call_id: str
    tool: str
    args: Json
    status: str
    """`unknown` if it may or may not have taken effect."""


class Preview(Shape):
    """How an approver would be shown a call with edited arguments."""

    message: str
    """The reason and every warning, as one text. The other fields are those of an interrupt's `metadata`."""
    reason: str | None = None
    fields: list[Json] | None = None
    changes: list[Json] | None = None
    details: Json | None = None
    repeats: list[Json] | None = None
    restored_at: str | None = None


class Receipt(Shape):
    message_id: str
    duplicate: bool


class RunOptions(TypedDict, total=False):
    """What any request for a run may bring, as in AG-UI's RunAgentInput."""

    run_id: str
    state: Json
    state_version: int
    tools: list[agui.Tool]
    context: list[agui.Context]
    forwarded_props: Json


class ToolResult(TypedDict, total=False):
    """The result of a front-end tool."""

    tool_call_id: Required[str]
    content: Required[str | list[agui.ContentPart]]
    """Text, or parts. `Client.upload` gives the part for a picture or another file."""
    error: str
