"""What the storm's processes serve: a slow bank, and a model that proposes a payment whenever it has an excuse.

A flow arranges trouble for its own order with a file: `timeout-ORDER` makes the next payment raise after it was made,
`outage-ORDER` makes the model fail after the next result, and `hold-ORDER` makes payments wait.
"""

import asyncio
import json
import os
import re

from agui_server import Agent, Cluster, Context, Remote, Server, tool
from agui_server.core.responders.model import (
    CallArgs,
    CallStart,
    Finish,
    Model,
    Text,
    ToolResult,
    UserMessage,
)
from agui_server.models import ModelError
from tests.cluster.bank import FOLDER, UNLIMITED, WORDS, note
from tests.support.payments import Witness

TAKEOVER_SECONDS = 3
STEP_SECONDS = 0.06
OUTAGE = "The provider is down."


def _show_up(where):
    """So that a fault can be aimed at a worker that is in the middle of something."""
    (FOLDER / f"in-{where}-{os.getpid()}").touch()


def _takes(name):
    """Whether this file was there. It is gone afterwards."""
    try:
        (FOLDER / name).unlink()
    except FileNotFoundError:
        return False
    return True


@tool(approval=True)
async def pay(ctx: Context, order: str, cents: int) -> str:
    """Pay for an order."""
    _show_up("tool")
    await asyncio.sleep(STEP_SECONDS * 3)
    while (FOLDER / f"hold-{order}").exists():
        await asyncio.sleep(STEP_SECONDS)
    note(FOLDER, order, "paid", ctx.idempotency_key, ctx.thread_id, {"order": order, "cents": cents})
    await asyncio.sleep(STEP_SECONDS * 4)
    if _takes(f"timeout-{order}"):
        note(FOLDER, order, "doubt", ctx.idempotency_key)
        raise TimeoutError
    return f"Paid {cents}"


class Teller(Model):
    """Pays for the last `pay ORDER CENTS` unless it sees a result, and again after an error. Then it says WORDS."""

    async def stream(self, request):
        _show_up("model")
        for message in request.messages:
            if isinstance(message, UserMessage) and (
                asked := re.search(r"^pay (\S+) (\d+)$", message.text, re.M)
            ):
                (order, cents), result = asked.groups(), None
            elif isinstance(message, ToolResult):
                result = message.text
        if result is None or "Error: TimeoutError" in result:
            yield CallStart(0, "pay")
            await asyncio.sleep(STEP_SECONDS)
            yield CallArgs(0, json.dumps({"order": order, "cents": int(cents)}))
        elif _takes(f"outage-{order}"):
            raise ModelError(OUTAGE)
        else:
            for word in WORDS:
                yield Text(word)
                await asyncio.sleep(STEP_SECONDS)
        yield Finish()


witness = Witness(lambda call: note(FOLDER, call.args["order"], "proposed", call.id))
server = Server(
    [
        Agent("agent", model=Teller(), tools=[pay], middleware=[witness], limits=UNLIMITED),
        Agent("remote", remote=Remote(os.environ.get("REMOTE", "http://127.0.0.1:9")), limits=UNLIMITED),
        Agent("ops", tools=[pay], caller_tools=["pay_by_hand"], callers_may_approve=True, limits=UNLIMITED),
    ],
    cluster=Cluster(takeover_after=TAKEOVER_SECONDS),
    shutdown_grace=20,
)
