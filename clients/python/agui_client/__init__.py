"""A typed async client for agui-server. It speaks HTTP only."""

from agui_client.client import Client
from agui_client.errors import ClientError, Refused, RunFailed, Unreachable
from agui_client.inbox import Inbox, InboxItem
from agui_client.shapes import Agent, Effect, Preview, Receipt, Thread, ThreadSummary
from agui_client.streams import Feed, Run

__all__ = [
    "Agent",
    "Client",
    "ClientError",
    "Effect",
    "Feed",
    "Inbox",
    "InboxItem",
    "Preview",
    "Receipt",
    "Refused",
    "Run",
    "RunFailed",
    "Thread",
    "ThreadSummary",
    "Unreachable",
]
