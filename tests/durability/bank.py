"""The app that the crash tests kill. It waits at a step only through what any user may write: a model, a tool, a hook.

A thread is named after its step, and waits there for good while STALL is set. Steps and effects go to the file JOURNAL.
"""

import asyncio
import os
import time
import zlib

from agui_server import Agent, Allow, Cluster, Context, Limits, Middleware, Server, tool
from agui_server.core.responders.model import ToolResult
from agui_server.testing import ScriptedModel, call


def note(line):
    with open(os.environ["JOURNAL"], "a") as journal:
        journal.write(f"{line}\n")


async def reach(step, thread):
    if "STALL" in os.environ and thread.split(".")[0] == step:
        note(f"at {thread}")
        await asyncio.Event().wait()
    await asyncio.sleep(float(os.environ.get("PAUSE", 0)))


async def _transfer(ctx):
    await reach("started", ctx.thread_id)
    note(f"paid {ctx.thread_id} {ctx.idempotency_key}")
    await reach("took-effect", ctx.thread_id)
    return "Paid"


@tool(approval=True)
async def pay(ctx: Context, cents: int) -> str:
    """Pay."""
    return await _transfer(ctx)


@tool(approval=True, idempotent=True)
async def pay_with_key(ctx: Context, cents: int) -> str:
    """Pay through a bank that knows a repeated key."""
    return await _transfer(ctx)


@tool(approval=True)
def pay_slowly(ctx: Context, cents: int) -> str:
    """Pay on a thread that nothing can interrupt, once a file appears."""
    note(f"at {ctx.thread_id}")
    while not os.path.exists(f"{os.environ['JOURNAL']}.{ctx.thread_id}"):
        time.sleep(0.01)
    note(f"paid {ctx.thread_id} {ctx.idempotency_key}")
    return "Paid"


class Steps(Middleware):
    def __init__(self):
        self.reviewed = set()

    async def review(self, call, ctx):
        await reach("approved" if call.id in self.reviewed else "proposed", ctx.thread_id)
        self.reviewed.add(call.id)
        return Allow()


async def instructions(ctx):
    await reach("admitted", ctx.thread_id)
    return ctx.thread_id


def turn(request):
    thread, last = request.append_only().instructions, request.messages[-1]

    def at(step):
        return lambda _: reach(step, thread)

    if isinstance(last, ToolResult):
        return [at("result-stored"), f"Result: {last.text}", at("finishing")]
    if not last.text.startswith("pay"):
        return "Heard."
    # Each thread pays its own amount, or one thread's payment would be named as a repeat of another's.
    cents = zlib.crc32(thread.encode())
    return ["I will", at("mid-text"), " pay.", call(last.text, cents=cents), at("mid-call")]


def app():
    agent = Agent(
        "agent",
        model=ScriptedModel(then=turn),
        instructions=instructions,
        tools=[pay, pay_with_key, pay_slowly],
        middleware=[Steps()],
        limits=Limits(runs_per_minute=10_000, agent_runs_per_minute=10_000),
    )
    return Server(
        [agent], cluster=Cluster(takeover_after=3), shutdown_grace=float(os.environ.get("GRACE", 20))
    )
