"""CopilotKit's runtime routes, so that a page needs no Node server: its `runtimeUrl` is `/copilotkit`."""

from importlib.metadata import version
from typing import Any

from ag_ui import core as agui
from pydantic import ConfigDict, Field
from starlette.requests import Request
from starlette.responses import Response

from agui_server.api import sse
from agui_server.api.gateway import Gateway
from agui_server.api.inputs import Id, RunInput, to_request
from agui_server.api.links import Linker
from agui_server.api.routes import agents, runs, threads
from agui_server.api.routes.copilotkit_endings import Endings, is_ending
from agui_server.api.routing import Params, Routes
from agui_server.core.base.errors import BadRequest, NotFound
from agui_server.core.base.request import RunRequest
from agui_server.core.base.scope import Scope
from agui_server.core.base.user import User
from agui_server.core.base.wire import Wire
from agui_server.runtime.base import access
from agui_server.runtime.base.runtime import Runtime, Served
from agui_server.runtime.runs import admit, follow, stop

route = Routes()

DEFAULT = "default"
"""The id that a page uses when it names no agent."""


class CopilotAgent(Wire):
    name: str
    description: str
    capabilities: agui.AgentCapabilities


class CopilotThreadEndpoints(Wire):
    list: bool = True
    mutations: bool = True
    inspect: bool = False
    realtime_metadata: bool = False


class CopilotInfo(Wire):
    version: str
    mode: str = "sse"
    agents: dict[str, CopilotAgent]
    thread_endpoints: CopilotThreadEndpoints
    suggestions: bool = True
    telemetry_disabled: bool = True


class CopilotThread(Wire):
    id: str
    agent_id: str
    name: str
    archived: bool
    created_at: str
    updated_at: str


class CopilotThreads(Wire):
    threads: list[CopilotThread]
    next_cursor: str | None = None


class CopilotThreadParams(Params):
    agent_id: str | None = None
    include_archived: bool = False
    limit: int = Field(50, ge=1, le=500)
    cursor: str | None = None


class CopilotBody(Wire):
    """The shape is CopilotKit's, and a later version may add to it."""

    model_config = ConfigDict(extra="ignore")


class CopilotStop(CopilotBody):
    run_id: Id | None = None


class CopilotThreadChange(CopilotBody):
    name: threads.Title | None = None
    archived: bool | None = None


class CopilotDeleted(Wire):
    deleted: bool = True


@route("GET", "/copilotkit/info")
async def copilotkit_info(rt: Runtime, user: User) -> CopilotInfo:
    """Tell CopilotKit about the agents."""
    found = {
        name: agents.view(rt, served)
        for name, served in access.agents(rt, Scope.of(user)).items()
        if served.agent.converses
    }
    if found:
        found.setdefault(DEFAULT, next(iter(found.values())))
    described = {
        name: CopilotAgent(name=view.name, description=view.description, capabilities=view.capabilities)
        for name, view in found.items()
    }
    return CopilotInfo(
        version=version("agui-server"), agents=described, thread_endpoints=CopilotThreadEndpoints()
    )


@route("POST", "/copilotkit")
async def copilotkit_single_endpoint() -> None:
    """Say why CopilotKit cannot connect. It asks here after `/info` has failed, and reports only this answer."""
    raise BadRequest(
        "This server has no single endpoint. Load the page again, or set `useSingleEndpoint={false}`.",
        code="no_single_endpoint",
    )


@route("POST", "/copilotkit/agent/{agent}/run", streams=True)
async def copilotkit_run(
    gateway: Gateway, user: User, agent: str, body: RunInput, request: Request
) -> Response:
    """Run an agent. The run outlives the connection, so that a reloaded page can connect to it."""
    wanted = _to_request(_served(gateway.rt, user, agent), body)
    admitted = await admit.submit(gateway.rt, user, wanted)
    return sse.run_stream(gateway, admitted, rewrite=_for_page(gateway.rt, user, request))


@route("POST", "/copilotkit/agent/{agent}/connect", streams=True)
async def copilotkit_connect(
    gateway: Gateway, user: User, agent: str, body: RunInput, request: Request
) -> Response:
    """Stream a thread's history, and then its live run or its open interrupts."""
    _served(gateway.rt, user, agent)
    try:
        frames = await follow.connect(gateway.rt, user, body.thread_id, body.run_id)
    except NotFound:
        # A page connects to each new thread before its first message.
        return Response(media_type="text/event-stream")
    return sse.Stream(gateway, frames, rewrite=_for_page(gateway.rt, user, request))


@route("POST", "/copilotkit/agent/{agent}/stop/{thread_id}")
async def copilotkit_stop(
    rt: Runtime, user: User, agent: str, thread_id: str, body: CopilotStop
) -> runs.Stopped:
    """Stop a run."""
    _served(rt, user, agent)
    return runs.Stopped(stopped=await stop.cancel(rt, user, thread_id, body.run_id))


@route("POST", "/copilotkit/agent/{agent}/suggest", streams=True)
async def copilotkit_suggest(gateway: Gateway, user: User, agent: str, body: RunInput) -> Response:
    """Ask the model for suggestions. This creates no thread and runs no server tool."""
    served = _served(gateway.rt, user, agent)
    request = _to_request(served, body)
    responder = gateway.responders[served.agent.name]
    return sse.Stream(gateway, await responder.suggest(gateway.rt, user, request, _chosen_tool(body)))


@route("GET", "/copilotkit/threads")
async def copilotkit_threads(rt: Runtime, user: User, query: CopilotThreadParams) -> CopilotThreads:
    """List threads, newest first."""
    wanted = threads.ThreadParams(
        q="",
        agent=_served(rt, user, query.agent_id).agent.name if query.agent_id else None,
        archived="any" if query.include_archived else False,
        limit=query.limit,
        cursor=query.cursor,
    )
    page = await threads.list_threads(rt, user, wanted)
    return CopilotThreads(
        threads=[_thread(found, query.agent_id) for found in page.items], next_cursor=page.next_cursor
    )


@route("PATCH", "/copilotkit/threads/{thread_id}")
async def copilotkit_change(
    rt: Runtime, user: User, thread_id: str, body: CopilotThreadChange
) -> CopilotThread:
    """Rename, archive or unarchive a thread."""
    change = threads.ThreadChange(title=body.name, archived=body.archived)
    return _thread(await threads.change_thread(rt, user, thread_id, change))


@route("POST", "/copilotkit/threads/{thread_id}/archive")
async def copilotkit_archive(rt: Runtime, user: User, thread_id: str) -> CopilotThread:
    """Archive a thread."""
    return _thread(await threads.change_thread(rt, user, thread_id, threads.ThreadChange(archived=True)))


@route("DELETE", "/copilotkit/threads/{thread_id}")
async def copilotkit_delete(rt: Runtime, user: User, thread_id: str) -> CopilotDeleted:
    """Stop a thread and delete it."""
    await threads.delete_thread(rt, user, thread_id)
    return CopilotDeleted()


def _served(rt: Runtime, user: User, name: str) -> Served:
    usable = access.agents(rt, Scope.of(user))
    if name == DEFAULT and name not in usable:
        name = next((each for each, served in usable.items() if served.agent.converses), name)
    return access.conversing_agent(rt, Scope.of(user), name)


def _to_request(served: Served, body: RunInput) -> RunRequest:
    body.messages = [message for message in body.messages if not is_ending(message)]
    return to_request(served.agent.name, body)


def _for_page(rt: Runtime, user: User, request: Request) -> sse.Rewrite:
    """Add what CopilotKit's chat needs to show files, and a run that ended badly."""
    linker, endings = Linker(rt, user, request), Endings()
    return lambda batch: linker.frames(endings.add_to(batch))


def _thread(thread: threads.ThreadSummary, agent_id: str | None = None) -> CopilotThread:
    return CopilotThread(
        id=thread.id,
        agent_id=agent_id or thread.agent,
        name=thread.title,
        archived=thread.archived,
        created_at=thread.created_at,
        updated_at=thread.updated_at,
    )


def _chosen_tool(given: RunInput) -> str | None:
    props: Any = given.forwarded_props
    match props:
        case {"toolChoice": {"function": {"name": str(name)}}}:
            return name
    return None
