"""What the cluster's real processes serve. Its effects go to a file, outside the server's reach."""

import asyncio
import json
import os
import signal
from pathlib import Path

from agui_server import Agent, Cluster, Limits, Middleware, Server, tool
from agui_server.core.responders.model import (
    CallArgs,
    CallStart,
    Finish,
    Model,
    Text,
    ToolResult,
    UserMessage,
)

WORDS = [f"w{number} " for number in range(12)]
FOLDER = Path(os.environ.get("BANK", ""))


def note(folder, *entry):
    with (folder / "record").open("a") as record:
        record.write(json.dumps(entry) + "\n")


def noted(folder):
    record = folder / "record"
    return [tuple(json.loads(line)) for line in record.read_text().splitlines()] if record.exists() else []


async def _pause(where):
    """A test holds things up with a file named `hold-model` or `hold-tool`."""
    while (FOLDER / f"hold-{where}").exists():
        await asyncio.sleep(0.02)


@tool(approval=True)
async def pay(order: str, cents: int) -> str:
    """Pay for an order."""
    note(FOLDER, "paid", order, cents)
    await _pause("tool")
    return f"Paid {cents}"


class Teller(Model):
    """Proposes a payment for `pay ORDER CENTS`, and answers anything else with WORDS. It remembers nothing."""

    async def stream(self, request):
        said = next(message.text for message in request.messages if isinstance(message, UserMessage)).split()
        if said[0] == "pay" and not any(isinstance(message, ToolResult) for message in request.messages):
            yield CallStart(0, "pay")
            await _pause("model")
            yield CallArgs(0, json.dumps({"order": said[1], "cents": int(said[2])}))
        else:
            for word in WORDS:
                yield Text(word)
                await _pause("model")
        yield Finish()


class Freezer(Middleware):
    """Stops the process at the last moment before a tool, once, if there is a file named `freeze`."""

    async def wrap(self, call, ctx, proceed):
        if (FOLDER / "freeze").exists():
            (FOLDER / "freeze").unlink()
            os.kill(os.getpid(), signal.SIGSTOP)
        return await proceed()


UNLIMITED = Limits(runs_per_minute=10**9, agent_runs_per_minute=10**9)
server = Server(
    [Agent("agent", model=Teller(), tools=[pay], middleware=[Freezer()], limits=UNLIMITED)],
    shutdown_grace=float(os.environ.get("BANK_GRACE", 20)),
    cluster=Cluster(takeover_after=float(os.environ.get("BANK_TAKEOVER", 600))),
)
