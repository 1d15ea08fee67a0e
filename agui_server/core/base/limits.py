"""Limits on what a run may spend, what a server takes on, and what one request may bring."""

from dataclasses import dataclass, fields
from typing import Any

from agui_server.core.base.errors import ConfigError, TooLarge
from agui_server.core.base.request import RunRequest
from agui_server.core.base.text import Json, dump_json, text_of

MESSAGE_LENGTH = 2_000_000
"""The longest message, in characters. It is above the longest tool result, because clients send those back."""
STATE_LENGTH = 4_000_000
"""The longest state, set-up (tools, context, forwardedProps) or answer, in characters of JSON."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """What one agent's runs may spend."""

    turns: int = 25
    """Model calls in one run."""
    runs_per_minute: int = 30
    """For each user of this agent."""
    agent_runs_per_minute: int = 600
    tokens: int | None = None
    """Input and output tokens in one run."""
    cost: float | None = None
    """US dollars in one run."""
    first_token_seconds: float = 120
    stall_seconds: float = 60
    tasks: int = 200
    """Tasks below one of this agent's threads. The next three limits also count all those tasks together."""
    task_depth: int = 3
    parallel_tasks: int = 8
    task_turns: int = 1000

    def __post_init__(self) -> None:
        check_positive(self)


@dataclass(frozen=True, slots=True, kw_only=True)
class ServerLimits:
    runs_per_user: int = 50
    """Runs that one user may have live at once, in all processes. It applies only with authentication."""
    runs: int = 2_000
    """Runs that may be live at once, for all users and processes together."""
    streams_per_user: int = 50
    """Streams that one user may have open in each process. It applies only with authentication."""
    streams: int = 25_000
    """Streams that may be open in each process."""
    requests: int = 2_000
    """Requests that may be waiting for their response to begin, in each process."""
    storage_per_user: int = 20_000_000_000
    """Bytes of one user's threads, with their documents, and files. It applies only with authentication."""
    storage_per_guest: int = 100_000_000
    """The same for one guest."""
    storage_all_guests: int = 20_000_000_000
    """Bytes of all guests together, since anyone can become any number of them."""

    def __post_init__(self) -> None:
        check_positive(self)


def check_positive(limits: Any) -> None:
    """Raise `ConfigError` unless each field of this dataclass is above 0, or is left at its default."""
    for limit in fields(limits):
        value = getattr(limits, limit.name)
        if not (value is limit.default or (isinstance(value, int | float) and value > 0)):
            raise ConfigError(f"The limit `{limit.name}` must be a number above 0, not {value!r}.")


def check_sizes(request: RunRequest) -> None:
    for message in request.messages:
        check_message(text_of(message.get("content")))
    parts = {
        "The state": request.state,
        "The set-up (tools, context, forwardedProps and system messages)": request.setup,
        "The answer": [answer.payload for answer in request.answers],
    }
    for name, part in parts.items():
        if part and is_oversized(part):
            raise TooLarge(f"{name} is longer than {STATE_LENGTH:,} characters of JSON. Send less.")


def check_message(text: str) -> None:
    if len(text) > MESSAGE_LENGTH:
        raise TooLarge(f"A message may have {MESSAGE_LENGTH:,} characters. Shorten it, or attach a file.")


def is_oversized(data: Json | list[Json]) -> bool:
    return len(dump_json(data)) > STATE_LENGTH
