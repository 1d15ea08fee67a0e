"""The AG-UI endpoint, and what each agent can do."""

from typing import Literal

from ag_ui import core as agui
from starlette.requests import Request
from starlette.responses import Response

from agui_server.api import sse
from agui_server.api.gateway import Gateway
from agui_server.api.inputs import RunInput, to_request
from agui_server.api.links import Linker, LinkParams
from agui_server.api.responses import Page
from agui_server.api.routing import Params, Routes
from agui_server.core.base.scope import Scope
from agui_server.core.base.user import User
from agui_server.core.base.wire import Wire
from agui_server.runtime.base import access
from agui_server.runtime.base.runtime import Runtime, Served
from agui_server.runtime.runs import admit

route = Routes()


class AgentView(Wire):
    name: str
    description: str
    suggestions: list[str]
    objectives: list[str]
    document_readers: list[str]
    """Which of this agent and its specialists have the tool `search_documents`."""
    keeps_notes: bool | None = None
    """True if it has the tool `save_note`."""
    capabilities: agui.AgentCapabilities


class AgentParams(Params):
    all: bool = False
    """Also list the agents that only take direct calls."""


class RunParams(LinkParams):
    on_disconnect: Literal["cancel", "continue"] = "cancel"


@route("POST", "/agents/{agent}", streams=True)
async def run_agent(
    gateway: Gateway, user: User, agent: str, body: RunInput, query: RunParams, request: Request
) -> Response:
    """Run an agent: the AG-UI endpoint."""
    admitted = await admit.submit(gateway.rt, user, to_request(agent, body))
    rewrite = Linker(gateway.rt, user, request).frames if query.links else None
    return sse.run_stream(
        gateway, admitted, cancel_on_hang_up=query.on_disconnect == "cancel", rewrite=rewrite
    )


@route("GET", "/agents")
async def list_agents(rt: Runtime, user: User, query: AgentParams) -> Page[AgentView]:
    """List the agents that hold conversations."""
    usable = access.agents(rt, Scope.of(user)).values()
    return Page(items=[view(rt, served) for served in usable if query.all or served.agent.converses])


@route("GET", "/agents/{agent}")
async def get_agent(rt: Runtime, user: User, agent: str) -> AgentView:
    """Describe an agent."""
    return view(rt, access.agent(rt, Scope.of(user), agent))


def view(rt: Runtime, served: Served) -> AgentView:
    agent = served.agent
    tools = [
        agui.Tool(name=tool.name, description=tool.description, parameters=tool.parameters)
        for tool in served.tools.values()
    ]
    capabilities = agui.AgentCapabilities(
        identity=agui.IdentityCapabilities(name=agent.name, description=agent.description),
        transport=agui.TransportCapabilities(streaming=True),
        tools=agui.ToolsCapabilities(supported=True, items=tools, parallel_calls=True, client_provided=True),
        state=agui.StateCapabilities(snapshots=True, deltas=True, persistent_state=True),
        reasoning=agui.ReasoningCapabilities(supported=True, streaming=True),
        execution=agui.ExecutionCapabilities(max_iterations=agent.limits.turns),
        human_in_the_loop=agui.HumanInTheLoopCapabilities(
            supported=True, approvals=True, feedback=True, interrupts=True, approve_with_edits=True
        ),
    )
    if agent.subagents:
        specialists = [agui.SubagentInfo(name=name) for name in agent.specialists]
        capabilities.multi_agent = agui.MultiAgentCapabilities(
            supported=True, delegation=True, subagents=specialists
        )
    team = [served, *map(rt.find, agent.specialists)]
    return AgentView(
        name=agent.name,
        description=agent.description,
        suggestions=list(agent.suggestions),
        objectives=list(agent.objectives),
        document_readers=[each.agent.name for each in team if each and "search_documents" in each.tools],
        keeps_notes="save_note" in served.tools or None,
        capabilities=capabilities,
    )
