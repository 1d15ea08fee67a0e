"""What holds for all channels together: order, outages, kills, erasure, reminders and escalation."""

import asyncio
from datetime import timedelta

import httpx
import pytest

from agui_server import Ask, Escalate
from agui_server.runtime.base import timer
from agui_server.runtime.ops import maintenance
from agui_server.runtime.ops.channels import webhooks
from agui_server.store import threads
from tests.access.dumps import run
from tests.access.office import bearer, decide, key_of
from tests.access.test_webhooks import receiver  # noqa: F401
from tests.channels.company import TWO_OF_FINANCE, Company, ask, email_at, slack_at
from tests.conftest import Servers
from tests.support.process import ServerProcess
from tests.support.server import Api, until
from tests.support.tools import Gate

pytestmark = pytest.mark.databases("sqlite", "postgres")
APPROVE = {"decision": "approve"}


async def test_channels_that_are_down_delay_nothing_lose_nothing_and_keep_their_order(
    receiver,  # noqa: F811
    company,
    slack,
    boxes,
    monkeypatch,
):
    monkeypatch.setattr(webhooks, "RETRY_SECONDS", (0.05,) * 10_000)
    monkeypatch.setattr(maintenance, "OUTBOX_DAYS", 0)
    slack.down = boxes.down = True
    receiver.statuses = [500] * 10_000
    events = ("approval.requested", "approval.voted", "approval.settled")
    channels = {"slack": slack_at(slack.url), "email": email_at(boxes.address), **receiver.hooks(*events)}
    await company.start(TWO_OF_FINANCE, **channels)
    decided, _ = await ask(company.ana, "decided"), await ask(company.ana, "open", cents=6)
    for api in (company.fay, company.fred):
        await decide(api, decided, approved=True)
    await company.ana.settled("decided")
    assert company.paid == [5]
    for channel in ("slack", "email", "webhook"):
        await company.tried(channel, "failed")
        assert await company.metric(f'oldest_delivery_seconds{{channel="{channel}"}}') > 0
    assert await company.metric("webhooks_pending") == 4
    assert len(set(receiver.tried)) <= 2
    await maintenance.tidy(company.serve.server._rt)

    boxes.down = False
    await company.drained("email")
    assert ["Cents: 6" in mail.text for mail in boxes.mails] == [True, True]
    slack.down, receiver.statuses = False, []
    for channel in ("slack", "webhook"):
        await company.drained(channel)
    assert sorted("The call: Done" in card.text for card in slack.messages) == [False, True]
    assert tuple(each["type"] for each in receiver.events if each["data"]["threadId"] == "decided") == events


async def test_reminders_reach_those_yet_to_answer_and_pile_up_to_one_in_an_outage(
    company, slack, boxes, database
):
    async def piled_up():
        rows = await run(database, "SELECT body FROM outbox WHERE target = 'slack:'")
        return sum("reminder" in body for (body,) in rows) >= 2

    async def addressed():
        """Each event has become a mail to a person, so none is still on its way when the outage ends."""
        rows = await run(database, "SELECT body FROM outbox WHERE target <> 'slack:'")
        return all('"to":' in body for (body,) in rows)

    channels = {"slack": slack_at(slack.url), "email": email_at(boxes.address)}
    slack.down = boxes.down = True
    await company.start(Ask(role="finance", quorum=2, remind=timedelta(seconds=1)), **channels)
    await decide(company.fay, await ask(company.ana), approved=True)
    await until(piled_up)
    # Later reminders are kept out, so that the count does not depend on the machine's speed.
    for each in company.serve.server._rt.channels.values():
        each.hears = lambda *_: False
    await company.serve.server._rt.db.write(lambda tx: threads.lock(tx, "t"))
    await until(addressed)
    slack.down = boxes.down = False
    for channel in channels:
        await company.drained(channel)
    card, reply = slack.messages
    assert (reply.thread_ts, reply.body["reply_broadcast"]) == (card.ts, True)
    assert reply.text == "Reminder. Waiting for someone with the role finance. 1 of 2 approvals: fay."
    assert [mail.subject for mail in boxes.mails] == [
        "Approval needed: Refund",
        "Reminder, approval needed: Refund",
    ]
    assert boxes.mails == boxes.of("fred")


async def test_new_terms_reach_the_card_and_an_escalation_reaches_the_new_role(company, slack, boxes):
    async def deploy(**terms):
        places = slack_at(slack.url, channels={"director": "#board"})
        await company.start(Ask(role="finance", **terms), slack=places, email=email_at(boxes.address))

    await deploy()
    await ask(company.ana)
    for channel in ("slack", "email"):
        await company.drained(channel)
    await deploy(expires=timedelta(days=1))
    await (await slack.card()).shows("It expires at")
    await company.drained("slack")
    await deploy(escalate=Escalate(after=timedelta(seconds=1), role="director"))
    mail = await boxes.mail("dora")
    await until(lambda: any(message.channel == "C3" for message in slack.messages))
    cards = [message for message in slack.messages if message.thread_ts is None]
    assert [(card.channel, "finance or director" in card.text) for card in cards] == [
        ("C1", True),
        ("C3", True),
    ]
    await company.drained("email")
    assert (mail.subject, len(boxes.of("fay"))) == ("Escalated, approval needed: Refund", 1)
    await slack.press(company.stranger, cards[1], "Approve", "UDORA")
    for card in cards:
        await card.shows("Approved by dora.The call: Done")
    assert ("Approved by dora." in (await company.stranger.get(mail.path)).text, company.paid) == (True, [5])


async def test_an_erased_user_leaves_no_delivery_card_or_link(company, slack, boxes, database):
    await company.start(slack=slack_at(slack.url), email=email_at(boxes.address))
    await ask(company.ana)
    for channel in ("slack", "email"):
        await company.drained(channel)
    slack.down = boxes.down = True
    await ask(company.ana, "unsent")
    for name in ("ana", "fay", "fred"):
        assert (await company.olga.delete(f"/users/{name}")).status_code == 204
    assert await run(database, "SELECT owner FROM outbox") == [("",)]
    slack.down = False
    await company.drained("slack")
    assert [card.text for card in slack.messages] == ["This request has been deleted."]
    for table in ("outbox", "slack_cards", "answer_links"):
        assert await run(database, f"SELECT * FROM {table}") == []


@pytest.mark.databases("postgres")
async def test_servers_that_share_a_database_send_each_message_once(
    company, slack, boxes, database, monkeypatch
):
    monkeypatch.setattr(timer, "POLL_SECONDS", 0.02)
    channels, other = (
        {"slack": slack_at(slack.url), "email": email_at(boxes.address)},
        Company(Servers(database)),
    )
    async with other.serve.stack:
        for each in (company, other):
            await each.start(**channels)
        for number in range(6):
            await ask((company, other)[number % 2].ana, f"t{number}", cents=number)
        for number in range(6):
            await boxes.mail("fay", number)
        await company.drained("email")
        await asyncio.gather(*(other.stranger.post(mail.path, data=APPROVE) for mail in boxes.mails))
        for number in range(6):
            await (await slack.card(number)).shows("The call: Done")
    assert (len(slack.messages), len(boxes.mails)) == (6, 12)
    assert sorted(company.paid + other.paid) == [*range(6)]


async def test_kills_lose_no_message_and_no_vote_and_the_call_runs_once(slack, boxes, database, tmp_path):
    refunds = tmp_path / "refunds"
    env = {"SLACK": slack.url, "MAIL": boxes.address, "REFUNDS": str(refunds)}
    slack.before_reply = boxes.before_reply = gate = Gate()
    async with (
        ServerProcess("tests.channels.company:app", database=database, env=env) as server,
        Api(
            server.url, headers=bearer(key_of("ana")), limits=httpx.Limits(max_keepalive_connections=0)
        ) as ana,
    ):
        await ask(ana)
        # Both have taken their message, and the server dies before it learns of that.
        first, mail = await slack.card(), await boxes.mail("fred")
        await server.kill()
        gate.open()
        await server.start()
        card = await slack.card(1)
        await boxes.mail("fred", 1)

        slack.down, press = True, slack.press_of(first, "Approve", "UFAY")
        await slack.send(server.api, press)

        async def counted():
            return "1 of 2 approvals" in (await server.api.get(mail.path)).text

        await until(counted)
        await server.restart()
        slack.down = False
        await card.shows("1 of 2 approvals: fay.")
        await slack.send(server.api, press)
        assert "approved this already" in await slack.told("UFAY")
        assert not refunds.exists()

        for each in boxes.of("fred"):
            assert (await server.api.post(each.path, data=APPROVE)).status_code == 303
        await card.shows("Approved by fay, fred.The call: Done")
    assert refunds.read_text() == "5\n"
