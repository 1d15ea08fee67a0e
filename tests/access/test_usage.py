"""Cost on runs, threads, webhooks and metrics, and its sums. Each model call must count exactly once."""

import asyncio
import base64
import json
from datetime import UTC, date, datetime

import pytest
from ag_ui.core import TokenUsage

from agui_server import Agent, User, Webhook
from agui_server.core.base.errors import ModelError
from agui_server.core.responders import memory
from agui_server.core.responders.model import Finish, ToolResult
from agui_server.runtime.base import spending
from agui_server.testing import ScriptedModel, call
from tests.access.dumps import run
from tests.access.office import bearer, code, key_of
from tests.support.docs import Page, run_shell
from tests.support.needs import need
from tests.support.server import Tab
from tests.support.tools import PAINT, Gate

pytestmark = [pytest.mark.slow, pytest.mark.databases("sqlite", "postgres")]

USAGE = TokenUsage(model="priced", input_tokens=100, output_tokens=10)


class Meter:
    """A model that charges 25 cents for each answer that it finishes, unless it is told that the price is unknown."""

    def __init__(self):
        self.gate, self.charged, self.summaries = Gate(), 0, 0

    def bill(self, _):
        self.charged += 1
        return Finish(usage=USAGE, cost=0.25)

    def __call__(self, request):
        last = request.messages[-1]
        self.summaries += not request.tools
        if isinstance(last, ToolResult):
            return ModelError("Down") if last.text == "Paid 13" else ["Done.", self.bill]
        plan = [{"id": name, "agent": "helper", "goal": goal} for name, goal in (("a", "pay"), ("b", "hi"))]
        return {
            "pay": [call("pay", cents=5), self.bill],
            "fail": [call("pay", cents=13), self.bill],
            "plan": [call("delegate", tasks=plan), self.bill],
            "wait": ["Wait.", self.gate],
            "unknown": ["Hello.", Finish(usage=USAGE)],
            "free": ["Hello.", Finish(usage=USAGE, cost=0.0)],
        }.get(last.text.split()[0], ["Hello.", self.bill])


async def usage(api, **params):
    return (await api.get("/usage", params=params)).raise_for_status().json()


async def test_every_model_call_counts_once_on_its_run_its_thread_and_in_the_sums(
    office, pay, database, monkeypatch
):
    meter = Meter()
    helper = Agent("helper", model=ScriptedModel(then=meter), tools=[pay])
    # Nothing listens at the port of a socket that was just closed, so the webhooks stay in the outbox.
    closed = await asyncio.start_server(print, "127.0.0.1", 0)
    url = f"http://127.0.0.1:{closed.sockets[0].getsockname()[1]}/"
    closed.close()
    hook = Webhook(url, secret=base64.b64encode(bytes(32)).decode(), events="run.ended")
    await office.open(
        lambda cents: cents == 5,
        model=ScriptedModel(then=meter),
        subagents=[helper],
        server={"webhooks": [hook]},
    )
    ana, costs = office.ana, []

    async def ended(running, cost):
        done = await running
        assert done.events[-1]["metadata"]["cost"] == cost
        costs.append(cost)
        total = (await usage(ana))["total"]
        assert (
            (total["runs"], total["cost"]) == (len(costs), meter.charged * 0.25) == (len(costs), sum(costs))
        )
        return done

    await ended(ana.say("hi"), 0.25)
    await ended(ana.resume(*(await ended(ana.say("pay"), 0.25)).interrupts, approved=True), 0.25)
    assert (await ended(ana.say("fail"), 0.25)).outcome == "error"
    # The budget of a tree of tasks carries over an approval. The cost does not.
    await ended(ana.resume(*(await ended(ana.say("plan"), 0.75)).interrupts, approved=True), 0.5)
    monkeypatch.setattr(memory, "SUMMARISE_ABOVE", 3000)
    await ended(ana.say("long " * 500, "long"), 0.25)
    await ended(ana.say("long " * 500, "long"), 0.5)
    assert meter.summaries == 1
    monkeypatch.undo()

    async with ana.live("/threads/t/messages", {"content": "wait"}) as stopped:
        await stopped.until("TEXT_MESSAGE_CONTENT")
        await ana.post("/threads/t/cancel")
        await stopped.rest()
    thread = await ana.thread()
    assert (thread["cost"], thread["unpricedCalls"]) == (2.25, 1)
    await ana.run("/copilotkit/agent/agent/suggest", Tab(ana).type("hi").body(tools=[PAINT]))

    told = [
        json.loads(body)["data"]
        for (body,) in await run(database, "SELECT body FROM outbox ORDER BY created_at")
    ]
    assert [(each.get("cost"), each.get("unpricedCalls")) for each in told] == [
        *((c, None) for c in costs),
        (None, 1),
    ]
    metrics = (await office.mon.get("/metrics")).text
    assert 'agui_cost_dollars_total{agent="agent"} 3.25' in metrics
    assert 'agui_unpriced_calls_total{agent="agent"} 1.0' in metrics
    assert 'agui_tokens_total{agent="agent",kind="input"} 1300.0' in metrics

    await ana.delete("/threads/t")
    await office.olga.delete("/users/ana")
    figures = {"runs": 9, "inputTokens": 1300, "outputTokens": 130, "cost": 3.25, "unpricedCalls": 1}
    assert (await usage(office.olga, by="agent"))["items"] == [{"agent": "agent", **figures}]
    assert meter.charged == 13


async def test_sums_are_grouped_limited_in_time_and_kept_to_what_the_reader_may_see(office, monkeypatch):
    await office.open(model=ScriptedModel(then=Meter()))
    acme = office.at("acme")
    staff = office.serve.client(headers=bearer(key_of("olga", "*")))
    for time, api, text in (
        ("2026-03-01T23:59:59", acme.ana, "hi"),
        ("2026-03-02T00:00:00", acme.ana, "hi"),
        ("2026-03-02T09:00:00", acme.eve, "unknown"),
        ("2026-03-03T09:00:00", acme.fay, "free"),
        ("2026-03-03T09:00:00", office.ana, "hi"),
    ):
        moment = int(datetime.fromisoformat(time).replace(tzinfo=UTC).timestamp() * 1000)
        monkeypatch.setattr(spending, "now", lambda moment=moment: moment)
        await api.say(text, f"{text}-thread")

    async def rows(api, by, **params):
        items = (await usage(api, by=by, **params))["items"]
        return [(each[by], each["runs"], each.get("cost"), each.get("unpricedCalls")) for each in items]

    days = [("2026-03-01", 1, 0.25, None), ("2026-03-02", 2, 0.25, 1), ("2026-03-03", 1, 0, None)]
    assert await rows(acme.olga, "day") == days
    assert await rows(acme.olga, "day", since="2026-03-02", until="2026-03-03") == days[1:2]
    # A model with no price has no cost. One that is free has 0.
    users = [("ana", 2, 0.5, None), ("eve", 1, None, 1), ("fay", 1, 0, None)]
    assert await rows(acme.olga, "user") == users
    assert "cost" not in await acme.eve.thread("unknown-thread")
    page = await usage(acme.olga, by="user", limit=2)
    assert (len(page["items"]), page["total"]["runs"]) == (2, 4)
    assert await rows(acme.olga, "user", cursor=page["nextCursor"]) == users[2:]

    assert (await rows(acme.ana, "user"), await rows(acme.lim, "user")) == (users[:1], [])
    tenants = [("acme", 4, 0.5, 1), ("", 1, 0.25, None)]
    assert [await rows(api, "tenant") for api in (staff, acme.olga, office.olga)] == [
        tenants,
        tenants[:1],
        tenants[1:],
    ]
    assert await rows(office.serve.client(headers=bearer(key_of("ana", "*"))), "tenant") == []
    assert await rows(staff, "user", tenant="acme") == users
    assert code(await staff.get("/usage?by=model"))[0] == 400

    async with office.serve.server.client(User("ana", tenant="acme")) as client:
        (day,) = await client.usage(since=date(2026, 3, 2), until=datetime(2026, 3, 2, 1, tzinfo=UTC))
        assert (day.day, day.cost, day.unpriced_calls) == (date(2026, 3, 2), 0.25, 0)
        assert (await client.send("hi-thread", "hi")).cost == 0.25
        assert (await client.thread("hi-thread")).cost == 0.75


@pytest.mark.databases("sqlite")
async def test_the_guides_command(office):
    need("curl")
    await office.open(model=ScriptedModel(then=Meter()))
    await office.ana.say("hi")
    guide = Page("docs/guides/usage.md")
    shown = await run_shell(guide.example("sh", url=office.serve.url), AGUI_API_KEY=key_of("olga"))
    assert json.loads(shown) == json.loads(guide.example("json"))


async def test_a_change_that_asks_no_model_counts_as_no_run(office):
    ana = (await office.open()).ana
    await ana.say("hi")
    await ana.post("/threads/t/external", json={"messageType": "mail", "textContent": "Hi", "wake": False})
    await office.ask()
    await ana.delete("/threads/t")
    assert (await usage(ana))["total"]["runs"] == 2
