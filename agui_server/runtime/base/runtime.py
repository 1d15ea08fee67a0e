"""The services and settings that all parts of the runtime share."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from agui_server.core.agent import Agent
from agui_server.core.base.errors import BadRequest, NotFound, suggest
from agui_server.core.base.limits import ServerLimits
from agui_server.core.calls.context import DepsFactory
from agui_server.core.calls.direct import caller_tool
from agui_server.core.calls.tool import Tool, matches
from agui_server.dispatch.dispatcher import Dispatcher
from agui_server.runtime.base.channels import Channel
from agui_server.runtime.base.directory import People
from agui_server.runtime.base.headroom import Headroom
from agui_server.runtime.base.hooks import ChatHooks, TaskHooks
from agui_server.runtime.base.metrics import Metrics
from agui_server.runtime.base.timer import Timer
from agui_server.store.database import Database


@dataclass(frozen=True, slots=True)
class Served:
    """An agent, with all of its tools by name."""

    agent: Agent
    tools: Mapping[str, Tool]

    def tool(self, name: str) -> Tool | None:
        """One of its own tools, or else one that the caller of a direct call runs."""
        if name not in self.tools and matches(name, self.agent.caller_tools):
            return caller_tool(name)
        return self.tools.get(name)


@dataclass(frozen=True, slots=True, kw_only=True)
class Runtime:
    db: Database
    dispatcher: Dispatcher
    chat_hooks: ChatHooks[Any]
    task_hooks: Callable[[], TaskHooks[Any]]
    """Makes the task hooks of one journal."""
    agents: Mapping[str, Served]
    specialists: Mapping[str, Served] = field(default_factory=dict)
    """The agents that only a supervisor can use."""
    deps: Any = None
    deps_factory: DepsFactory | None = None
    directory: People = field(default_factory=People)
    single_user: bool = True
    guests_may_approve: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each tenant, patterns of the tools that a guest may approve."""
    limits: ServerLimits = field(default_factory=ServerLimits)
    headroom: Headroom = field(default_factory=Headroom)
    retention: timedelta | None = None
    audit_retention: timedelta | None = None
    record_prompts: bool = False
    public_url: str | None = None
    """The base of the links that people are sent."""
    channels: Mapping[str, Channel["Runtime"]] = field(default_factory=dict)
    """Each webhook, each tenant's Slack and the mail server, by its target in the outbox."""
    deadlines: Timer = field(default_factory=Timer)
    """Wakes the sweep of all timers."""
    callback_key: bytes = field(default_factory=secrets.token_bytes, repr=False)
    metrics: Metrics = field(default_factory=Metrics)

    def find(self, name: str) -> Served | None:
        """Any agent, a specialist too. None if it has been removed since a thread was made for it."""
        return self.agents.get(name) or self.specialists.get(name)

    def served(self, name: str | None) -> Served:
        """As `find`, but an unknown name raises `NotFound`."""
        return self.specialists.get(name or "") or self.offered(name)

    def offered(self, name: str | None) -> Served:
        """The agent that a client names. Where the server has only one, the name may be left out."""
        if name is None:
            if len(self.agents) != 1:
                raise BadRequest(f"Name an `agent`. {suggest('', self.agents)}", code="agent_required")
            return next(iter(self.agents.values()))
        if name not in self.agents:
            raise NotFound(
                f"There is no agent {name[:80]!r}. {suggest(name, self.agents)}", code="unknown_agent"
            )
        return self.agents[name]
