"""The gate serves any responder. The one here asks no model: it proposes a payment, and then reports its result."""

import asyncio

import pytest

from agui_server import Server, tool
from agui_server.core.runs import decide
from agui_server.models import Model
from agui_server.runtime.calls.propose import Origin, propose
from agui_server.runtime.responders.responder import NextTurn
from agui_server.store import messages
from tests.support.server import until


class Clerk:
    def __init__(self):
        self.turns = 0
        self.may_answer = asyncio.Event()
        self.may_answer.set()

    def prepare(self, j):
        return NextTurn(lambda lease: self)

    def after_crash(self, j):
        return decide.Fail("turn_unknown", "The clerk's turn was cut off, and is not repeated.")

    async def stream(self):
        self.turns += 1
        await self.may_answer.wait()

    async def close(self, end):
        pass

    def store(self, j):
        j.update_run(reply=False)
        if messages.last_spoken(j.tx, j.thread.id, j.thread.leaf).role == "user":
            for _ in range(2):
                propose(Origin(j, j.thread.leaf), "pay", {"cents": 500}, key="order-7")


@pytest.fixture
def clerk(monkeypatch):
    clerk = Clerk()
    monkeypatch.setattr(Server, "_responders", lambda *_: {"agent": clerk})
    return clerk


async def test_a_call_from_any_responder_waits_for_approval_and_runs_once_for_its_key(serve, clerk, paid):
    @tool(approval=True)
    def pay(cents: int) -> str:
        paid.append(cents)
        return "Paid."

    api = await serve(Model(), [pay])
    (asked,) = (await api.say("Pay")).interrupts
    assert (asked["toolCallId"], paid) == ("order-7", [])
    assert [(await api.resume(asked, approved=True)).results for _ in range(2)] == [["Paid."], []]
    assert paid == [500]
    trail = (await api.get("/audit", params={"order": "oldest"})).json()["items"]
    assert [entry["action"] for entry in trail] == [
        "proposed",
        "awaiting",
        "decision",
        "ready",
        "started",
        "succeeded",
    ]


@pytest.mark.databases("sqlite")
async def test_a_responder_decides_whether_its_cut_turn_is_repeated(serve, clerk):
    clerk.may_answer.clear()
    api = await serve(Model())
    await api.post("/threads/t/messages?stream=false", json={"content": "Pay", "runId": "r"})
    await until(lambda: clerk.turns)
    api = await serve(Model())
    assert (await api.say("Pay", runId="r")).events[-1]["code"] == "turn_unknown"
    assert clerk.turns == 1
