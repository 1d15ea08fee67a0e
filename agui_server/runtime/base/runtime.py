"""What every part of the runtime needs at hand."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from agui_server.core.agent import Agent
from agui_server.core.base.errors import BadRequest, NotFound, suggest
from agui_server.core.base.limits import ServerLimits
from agui_server.core.calls.tool import Tool
from agui_server.core.ops.webhooks import Webhook
from agui_server.core.responders.model import Model
from agui_server.dispatch.dispatcher import Dispatcher
from agui_server.runtime.base.metrics import Metrics
from agui_server.runtime.base.timer import Timer
from agui_server.store.database import Database


@dataclass(frozen=True, slots=True)
class Served:
    """An agent with its model built and its tools found."""

    agent: Agent
    model: Model
    tools: Mapping[str, Tool]


@dataclass(frozen=True, slots=True, kw_only=True)
class Runtime:
    db: Database
    dispatcher: Dispatcher
    agents: Mapping[str, Served]
    specialists: Mapping[str, Served] = field(default_factory=dict)
    """The agents that only a supervisor can use."""
    deps: Any = None
    single_user: bool = True
    limits: ServerLimits = field(default_factory=ServerLimits)
    retention: timedelta | None = None
    webhooks: Mapping[Webhook, Timer] = field(default_factory=dict)
    """Each with the alarm of its deliveries."""
    deadlines: Timer = field(default_factory=Timer)
    metrics: Metrics = field(default_factory=Metrics)

    def served(self, name: str | None) -> Served:
        return self.specialists.get(name or "") or self.offered(name)

    def offered(self, name: str | None) -> Served:
        """The agent that a client means by this name. A server's only agent needs none."""
        if name is None:
            if len(self.agents) != 1:
                raise BadRequest(f"Name an `agent`. {suggest('', self.agents)}", code="agent_required")
            return next(iter(self.agents.values()))
        if name not in self.agents:
            raise NotFound(
                f"There is no agent {name[:80]!r}. {suggest(name, self.agents)}", code="unknown_agent"
            )
        return self.agents[name]
