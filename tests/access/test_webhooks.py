import base64
from datetime import timedelta

import pytest
import standardwebhooks
from starlette.responses import Response
from starlette.routing import Route, Router

from agui_server import Ask, Webhook
from agui_server.runtime.base import timer
from agui_server.runtime.ops.channels import webhooks
from tests.access.office import Office, decide
from tests.conftest import Servers
from tests.support.server import running, until

SECRET = "whsec_" + base64.b64encode(b"k" * 32).decode()


class Receiver:
    def __init__(self):
        self.statuses = []
        self.tried = []
        self.events = []

    async def receive(self, request):
        event = standardwebhooks.Webhook(SECRET).verify(await request.body(), dict(request.headers))
        self.tried.append((request.url.path, request.headers["webhook-id"]))
        status = self.statuses.pop(0) if self.statuses else 204
        if status == 204:
            self.events.append(event)
        return Response(status_code=status, headers={"Location": "/elsewhere"})

    def hooks(self, *events):
        chosen = {"events": events} if events else {}
        return {"webhooks": [Webhook(f"{self.url}/hook", secret=SECRET, **chosen)]}

    def of(self, kind):
        return [event["data"] for event in self.events if event["type"] == kind]


@pytest.fixture
async def receiver():
    receiver = Receiver()
    async with running(Router([Route("/{name}", receiver.receive, methods=["POST"])])) as receiver.url:
        yield receiver


async def drained(office):
    async def empty():
        return "agui_webhooks_pending 0.0" in (await office.mon.get("/metrics")).text

    await until(empty)


@pytest.mark.databases("sqlite", "postgres")
async def test_signed_events_tell_of_an_approval_and_its_runs_and_never_of_a_refused_answer(receiver, office):
    await office.open(Ask("Large", role="finance"), server=receiver.hooks())
    asked = await office.ask()
    await decide(office.ana, asked, approved=True)
    await decide(office.fay, asked, approved=False, reason="No")
    await office.ana.settled()
    await drained(office)
    (requested,), (settled,) = receiver.of("approval.requested"), receiver.of("approval.settled")
    expected = {"interruptId": asked["id"], "threadId": "t", "args": {"cents": 5}, "roles": ["finance"]}
    assert requested.items() >= expected.items()
    assert settled.items() >= (expected | {"status": "declined", "decidedBy": "fay"}).items()
    assert sorted(run["outcome"] for run in receiver.of("run.ended")) == ["interrupt", "success"]


async def test_failed_delivery_is_retried_under_one_id_and_follows_no_redirect(receiver, office, monkeypatch):
    monkeypatch.setattr(webhooks, "RETRY_SECONDS", (0.01, 0.01))
    receiver.statuses = [500, 307, 204, 500, 500, 500]
    await office.open(server=receiver.hooks("run.ended"))
    for _ in range(2):
        await office.ana.say("hi")
        await drained(office)
    assert receiver.tried == [receiver.tried[0]] * 3 + [receiver.tried[3]] * 3
    assert len(receiver.events) == 1
    assert 'agui_webhook_attempts_total{result="dropped"} 1.0' in (await office.mon.get("/metrics")).text


async def test_undelivered_event_and_deadline_outlast_a_restart(receiver, office, monkeypatch):
    async def idle(*_):
        return None

    hooks = receiver.hooks("approval.requested", "approval.settled")
    with monkeypatch.context() as stalled:
        stalled.setattr(timer.Timer, "repeat", idle)
        await office.open(Ask(expires=timedelta(milliseconds=1)), server=hooks)
        await office.ask()
    assert receiver.tried == []
    await office.open(server=hooks)
    await until(lambda: len(receiver.events) == 2)
    assert [event["status"] for event in receiver.of("approval.settled")] == ["expired"]


@pytest.mark.databases("postgres")
async def test_servers_that_share_a_database_expire_and_deliver_each_once(
    receiver, office, database, monkeypatch
):
    monkeypatch.setattr(timer, "POLL_SECONDS", 0.02)
    options = {"approval": Ask(expires=timedelta(milliseconds=100)), "server": receiver.hooks()}
    await office.open(**options)
    servers = Servers(database)
    async with servers.stack:
        other = await Office(servers).open(**options)
        for number in range(8):
            await (office, other)[number % 2].ask(number, f"t{number}")
        await until(lambda: len(receiver.events) >= 8 * 4)
        await drained(office)
    assert len(receiver.tried) == len(set(receiver.tried)) == 8 * 4
    assert len(await office.audit(action="decision")) == 8
