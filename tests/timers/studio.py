"""The app that the crash test kills. Its tools write to the file JOURNAL, and never return in a `stuck` thread."""

import asyncio
from datetime import timedelta

from agui_server import Agent, Ask, Cluster, Context, Pending, Server, tool
from agui_server.core.ops.cluster import SOONEST_TAKEOVER
from agui_server.testing import ScriptedModel, call
from tests.durability.bank import note


async def _begin(ctx):
    note(f"{ctx.thread_id} {ctx.callback_url.removeprefix('https://shop.example')}")
    if ctx.thread_id.startswith("stuck"):
        await asyncio.Event().wait()


@tool
async def render(ctx: Context) -> Pending:
    """Render."""
    await _begin(ctx)
    return Pending(expires=timedelta(hours=1))


@tool(approval=Ask(background=True))
async def pay(ctx: Context) -> str:
    """Pay."""
    await _begin(ctx)
    return "Paid"


def app():
    model = ScriptedModel(
        then=lambda r: call(said) if (said := r.messages[-1].text) in ("render", "pay") else "Done."
    )
    agent = Agent("agent", model=model, tools=[render, pay])
    return Server(
        [agent], public_url="https://shop.example", cluster=Cluster(takeover_after=SOONEST_TAKEOVER)
    )
