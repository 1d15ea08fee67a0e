"""The tools of the agents in these tests, and a server with such an agent for each dialect."""

import json
import os
import sys

from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route

from agui_server import Agent, Context, Limits, Server, tool


def tools(record):
    @tool(approval=True)
    async def pay(ctx: Context, cents: int) -> str:
        """Pay."""
        record((ctx.agent, cents))
        return f"Paid {cents}"

    @tool(read_only=True)
    async def balance() -> str:
        """The balance."""
        return "It holds 100"

    @tool
    async def choose(ctx: Context, colour: str) -> str:
        """Choose a colour."""
        ctx.state["colour"] = colour
        return "Chosen"

    return [pay, balance, choose]


def _record(payment):
    with open(os.environ["SHOP_PAYMENTS"], "a", encoding="utf-8") as file:
        print(*payment, file=file)


def app():
    """SHOP_AGENTS holds each agent's settings. A limit on cost makes the server look prices up."""
    settings = json.loads(os.environ["SHOP_AGENTS"])
    common = {"tools": tools(_record), "limits": Limits(cost=5)}
    server = Server([Agent(name, **common, **own) for name, own in settings.items()])
    modules = Route("/modules", lambda _: JSONResponse(list(sys.modules)))
    return Starlette(routes=[modules, Mount("/", server)], lifespan=server.lifespan)
