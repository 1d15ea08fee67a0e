"""A typed async client for agui-server. It speaks HTTP only."""

from agui_client.calls import Call, Calls
from agui_client.client import Client
from agui_client.errors import ClientError, Refused, RunFailed, Unreachable
from agui_client.gated import NoResult
from agui_client.inbox import Inbox, InboxItem
from agui_client.runs import Prompt, RunRecord, Step
from agui_client.shapes import (
    Agent,
    Effect,
    Feedback,
    FeedbackItem,
    Note,
    Preview,
    Receipt,
    Thread,
    ThreadSummary,
    Usage,
)
from agui_client.streams import Feed, Run

__all__ = [
    "Agent",
    "Call",
    "Calls",
    "Client",
    "ClientError",
    "Effect",
    "Feed",
    "Feedback",
    "FeedbackItem",
    "Inbox",
    "InboxItem",
    "NoResult",
    "Note",
    "Preview",
    "Prompt",
    "Receipt",
    "Refused",
    "Run",
    "RunFailed",
    "RunRecord",
    "Step",
    "Thread",
    "ThreadSummary",
    "Unreachable",
    "Usage",
]
