"""A server for a process of its own, whose disk can be made full, and whose memory is capped."""

import asyncio
import resource

import psutil
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route

from agui_server import Agent, Server, tool
from agui_server.dispatch.local import LocalDispatcher
from agui_server.testing import ScriptedModel
from tests.access.office import clerk

SPARE_BYTES = 400 * 2**20
FILLS_BEFORE_THE_START, FILLS_WHILE_IT_RUNS, NEVER_ENDS = 1, 2, 3


def set_disk(*, full):
    """The kernel then refuses every write to a file, and lets reads through."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (0 if full else resource.RLIM_INFINITY, resource.RLIM_INFINITY))


def app():
    paid, reviewed = [], []

    def asks(cents):
        reviewed.append(cents)
        if cents == FILLS_BEFORE_THE_START and reviewed.count(cents) == 2:
            set_disk(full=True)
        return True

    @tool(approval=asks)
    async def pay(cents: int) -> str:
        """Pay."""
        paid.append(cents)
        if cents == FILLS_WHILE_IT_RUNS:
            set_disk(full=True)
        if cents == NEVER_ENDS:
            await asyncio.Event().wait()
        return f"Paid {cents}"

    async def control(request):
        if disk := request.query_params.get("disk"):
            set_disk(full=disk == "full")
        if "cap" in request.query_params:
            cap = psutil.Process().memory_info().data + SPARE_BYTES
            resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
        return JSONResponse(paid)

    server = Server([Agent("agent", model=ScriptedModel(then=clerk), tools=[pay])])
    return Starlette(routes=[Route("/control", control), Mount("", server)], lifespan=server.lifespan)


def full_app():
    """The same server, on a disk that is full from the moment its database is open."""
    start = LocalDispatcher.start

    async def start_when_full(self, worker):
        set_disk(full=True)
        await start(self, worker)

    LocalDispatcher.start = start_when_full
    return app()
