"""Slack and e-mail together with background approvals, schedules, pending tools, deploys and erasure."""

from datetime import timedelta

import pytest

from agui_server import Ask, Context, Escalate, Pending, Schedule, tool
from agui_server.store import restores
from agui_server.testing import ScriptedModel, call
from tests.access.dumps import run
from tests.access.office import inbox
from tests.channels.company import PUBLIC_URL, ask, email_at, slack_at
from tests.support.server import until
from tests.support.tools import Gate
from tests.timers.scene import fates, swept, waiting

APPROVE = {"decision": "approve"}
HOUR = timedelta(hours=1)
DELETED = "This request has been deleted."


@pytest.fixture
def channels(slack, boxes):
    return {"slack": slack_at(slack.url, channels={"director": "#board"}), "email": email_at(boxes.address)}


async def quiet(company):
    await swept(company.serve)
    for channel in ("slack", "email"):
        await company.drained(channel)


def mailed(boxes):
    """Who got which subject since the last look."""
    found = sorted((mail.to[0].split("@")[0], mail.subject.split(":")[0]) for mail in boxes.mails)
    boxes.mails.clear()
    return found


async def test_a_users_own_confirmation_goes_to_nobody_else_until_it_needs_them(
    company, slack, boxes, channels, clock
):
    await company.start(Ask(remind=HOUR), **channels)
    await ask(company.ana)
    await quiet(company)
    assert (mailed(boxes), slack.messages) == ([], [])

    clock.jump(minutes=61)
    await quiet(company)
    assert (mailed(boxes), slack.messages) == ([("ana", "Reminder, approval needed")], [])

    await company.start(Ask(allow_requester=False), **channels)
    await quiet(company)
    assert mailed(boxes) == [("olga", "Approval needed"), ("otto", "Approval needed")]
    assert [card.channel for card in slack.messages] == ["C1"]


async def test_a_schedules_approval_is_mailed_to_its_user_alone(company, slack, boxes, channels, clock):
    daily = Schedule(name="Daily", cron="0 9 * * *", user="ana", tenant="acme", message="pay 7")
    await company.open(
        server={"public_url": PUBLIC_URL, "directory": company.staff, **channels}, schedules=[daily]
    )
    clock.jump(hours=24)
    mail = await boxes.mail("ana.acme")
    await company.stranger.post(mail.path, data=APPROVE)
    await until(lambda: company.paid)
    await quiet(company)
    assert (boxes.mails, slack.messages, company.paid) == ([mail], [], [7])


async def test_a_background_approval_takes_a_press_and_a_link_and_is_asked_anew_after_a_restore(
    company, slack, boxes, channels
):
    rule = Ask(role="finance", quorum=2, background=True)
    await company.start(rule, **channels)
    assert (await company.ana.say('{"cents": 5}')).outcome == "success"
    await quiet(company)
    await company.serve.server._rt.db.write(restores.declare)
    await company.start(rule, **channels)
    await quiet(company)
    (old, new), (stale, fresh) = slack.messages, boxes.of("fred")
    assert ("Approve" in old.buttons, "restored" in new.text) == (False, True)
    await company.stranger.post(stale.path, data=APPROVE)
    await slack.press(company.stranger, new, "Run it again", "UFAY")
    await new.shows("1 of 2 approvals: fay.")
    assert company.paid == []
    await company.stranger.post(fresh.path, data=APPROVE)
    await fates(company.ana, "done")
    await new.shows("The call: Done")
    assert company.paid == [5]


async def test_an_escalation_that_meets_a_reminder_or_a_closed_channel_tells_everyone_once(
    company, slack, boxes, channels, clock
):
    rule = Ask(role="finance", quorum=2, remind=HOUR, escalate=Escalate(after=HOUR, role="director"))
    await company.start(rule, **channels)
    await ask(company.ana)
    await quiet(company)
    boxes.mails.clear()
    board = slack.channels.pop("#board")
    clock.jump(minutes=61)
    await boxes.mail("fay")

    async def failed_twice():
        return await company.metric('delivery_attempts_total{channel="slack",result="failed"}') >= 2

    await until(failed_twice)
    # The channel that works has had its reply, and goes on showing votes.
    await slack.card(1)
    await slack.press(company.stranger, slack.messages[0], "Approve", "UFAY")
    await slack.messages[0].shows("1 of 2 approvals: fay.")
    slack.channels["#board"] = board
    await quiet(company)
    assert sorted((each.channel, bool(each.thread_ts)) for each in slack.messages) == [
        ("C1", False),
        ("C1", True),
        ("C3", False),
    ]
    assert mailed(boxes) == [
        ("dora", "Escalated, approval needed"),
        ("fay", "Reminder, approval needed"),
        ("fred", "Reminder, approval needed"),
    ]


async def test_a_deploy_that_changes_the_role_moves_the_request_and_calls_it_no_escalation(
    company, slack, boxes, channels
):
    await company.start(**channels)
    await ask(company.ana)
    await quiet(company)
    await company.start(Ask(role="director"), **channels)
    await quiet(company)
    old, new = slack.messages
    assert ("role director" in old.text, new.channel) == (True, "C3")
    assert boxes.of("dora")[0].subject == "Approval needed: Refund"
    await slack.press(company.stranger, old, "Approve", "UFAY")
    assert "role director" in await slack.told("UFAY")
    assert (await company.stranger.post(boxes.of("fay")[0].path, data=APPROVE)).status_code == 403
    await company.stranger.post(boxes.of("dora")[0].path, data=APPROVE)
    await old.shows("Approved by dora.The call: Done")
    assert company.paid == [5]


async def test_a_pending_call_that_misses_its_deadline_is_put_to_the_present_role(
    company, slack, channels, clock
):
    paths = []

    async def deploy(role):
        @tool(approval=Ask(role=role))
        async def render(ctx: Context) -> Pending:
            """Render."""
            paths.append(ctx.callback_url.removeprefix(PUBLIC_URL))
            return Pending(expires=HOUR)

        server = {"public_url": PUBLIC_URL, "directory": company.staff, **channels}
        await company.open(model=model, tools=[render], server=server)

    async def handed_on():
        return len(await company.audit(action="started")) == 2

    model = ScriptedModel(call("render"), then="Done.")
    await deploy("finance")
    await company.ana.say("Render")
    await slack.press(company.stranger, first := await slack.card(), "Approve", "UFAY")
    await until(handed_on)
    await deploy("auditor")
    await quiet(company)
    clock.jump(hours=2)
    await slack.card(1)
    assert await inbox(company.fay) == []
    await waiting(company.aud)
    await company.stranger.post(paths[0], json={"result": "a.mp4"})
    await fates(company.ana, "done")
    await quiet(company)
    assert ([list(card.buttons) for card in slack.messages], len(paths)) == ([["Open in the console"]] * 2, 1)
    assert "The call: Done" in first.text


@pytest.mark.databases("sqlite", "postgres")
async def test_an_erasure_empties_open_cards_even_one_that_is_being_posted(
    company, slack, channels, database
):
    await company.start(**channels)
    await ask(company.ana, memo="Private")
    await quiet(company)
    slack.before_reply = gate = Gate()
    await ask(company.ana, "late", memo="Private too")
    await slack.card(1)
    assert (await company.olga.delete("/users/ana")).status_code == 204
    gate.open()
    for card in slack.messages:
        await card.shows(DELETED)
    await quiet(company)
    assert await run(database, "SELECT * FROM slack_cards") == []
