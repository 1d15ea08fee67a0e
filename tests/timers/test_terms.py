"""Either-of roles, reminders, escalation, and open approvals after a deploy."""

from datetime import timedelta

import pytest

from agui_server import Approval, Ask, ConfigError, Deny, Escalate, User
from agui_server.core.base import roles
from agui_server.core.calls.approval import strictest, why_not
from agui_server.runtime.ops import rule_changes
from agui_server.store import timers
from tests.access.office import Office, code, decide, inbox
from tests.conftest import Servers
from tests.support.server import until
from tests.timers.scene import fates, swept, waiting

pytestmark = pytest.mark.databases("sqlite", "postgres")
HOUR = timedelta(hours=1)
TO_AUDITOR = Escalate(after=24 * HOUR, role="auditor")


@pytest.mark.parametrize(
    ("asks", "words", "may", "may_not"),
    [
        ([Ask(role=["a", "b"])], "a or b", ["a", "b"], ["c", "operator"]),
        ([Ask(role=["a", "b"]), Ask(role="c")], "c and (a or b)", ["a c", "b c"], ["a b", "c"]),
        ([Ask(role=["a", "b"]), Ask(role=["b", "c"])], "(a or b) and (b or c)", ["b", "a c"], ["a", "c"]),
        ([Ask(escalate=TO_AUDITOR), Ask(role=["a"])], "a", ["a"], ["auditor", "operator"]),
        ([Ask(role="a", escalate=TO_AUDITOR)], "a", ["a"], ["auditor"]),
    ],
)
def test_a_list_needs_one_of_its_roles_and_several_asks_add_up(asks, words, may, may_not):
    needed = strictest(asks)
    assert roles.in_words(roles.answering(needed)) == words
    for held in (*may, *may_not):
        assert (why_not(User("u", held.split()), needed, owner="o", requester="o") is None) == (held in may)


@pytest.mark.parametrize(
    "options",
    [
        {"role": []},
        {"role": [""]},
        {"remind": 4},
        {"escalate": "24h"},
        {"escalate": TO_AUDITOR, "expires": HOUR},
    ],
)
def test_terms_that_cannot_hold_are_refused(options):
    with pytest.raises(ConfigError):
        Ask(**options)


async def test_either_role_finds_and_answers_and_each_vote_is_told(office, receiver):
    await office.open(Ask(role=["finance", "auditor"], quorum=2), server=receiver.hooks("approval.voted"))
    asked = await office.ask()
    assert (asked["metadata"]["roles"], asked["metadata"]["anyRoles"]) == ([], [["finance", "auditor"]])
    for api, count in ((office.fay, 1), (office.aud, 1), (office.mon, 0), (office.at("acme").fay, 0)):
        assert len(await inbox(api)) == count
    refused = await decide(office.olga, asked, approved=True)
    assert "role finance or auditor" in refused.json()["error"]["message"]
    await decide(office.aud, asked, approved=True)
    await decide(office.fay, asked, approved=True)
    await fates(office.ana, "done")
    await until(lambda: receiver.events)
    assert ([each["votedBy"] for each in receiver.of("approval.voted")], office.paid) == (["aud"], [5])


async def test_reminders_repeat_without_a_flood_and_escalation_outlasts_a_restart(
    office, receiver, clock, database, database_kind
):
    ask = Ask(role="finance", remind=5 * HOUR, escalate=TO_AUDITOR)
    hooks = receiver.hooks("approval.reminder", "approval.escalated", "approval.settled")
    await office.open(ask, server=hooks)
    second = Servers(database)
    async with second.stack:
        if database_kind == "postgres":
            await Office(second).open(ask, server=hooks)
            clock.servers.append(second)
        asked = await office.ask()
        for hours in (4, 2, 15):
            clock.jump(hours=hours)
            await swept(office.serve)
        assert await inbox(office.aud) == []
        assert code(await decide(office.aud, asked, approved=True))[0] == 404
    await office.serve.stack.aclose()
    clock.jump(hours=3.5)
    await office.open(ask, server=hooks)
    (item,) = await waiting(office.aud)
    assert (item["id"], item["metadata"]["escalatedTo"]) == (asked["id"], ["auditor"])
    assert len(await inbox(office.fay)) == 1
    await decide(office.aud, asked, approved=True)
    await fates(office.ana, "done")
    await until(lambda: receiver.of("approval.settled"))
    # A delivery that a stop cut short is sent again, under the same id.
    events = {key: event for (_, key), event in zip(receiver.tried, receiver.events, strict=True)}
    told = [event["type"].removeprefix("approval.") for event in events.values()]
    assert (sorted(told), office.paid) == (["escalated", "reminder", "reminder", "settled"], [5])
    assert [each["detail"]["because"] for each in await office.audit(action="terms_changed")] == ["escalated"]


async def test_an_escalation_leaves_the_owner_in_and_does_not_carry_over_to_another_rule(office, clock):
    large = Approval("pay", when={"cents": {"minimum": 100}}, role="finance", escalate=TO_AUDITOR)
    await office.open(Ask(escalate=TO_AUDITOR), middleware=[large])
    asked = await office.ask()
    clock.jump(hours=25)
    await waiting(office.aud)
    assert [len(await inbox(api)) for api in (office.ana, office.olga, office.fay)] == [1, 1, 0]
    await decide(office.aud, asked, approved=True, editedArgs={"cents": 500})
    await waiting(office.fay)
    assert (await inbox(office.aud), office.paid) == ([], [])


async def test_open_approvals_follow_new_rules_once_and_none_starts_because_of_it(
    office, receiver, monkeypatch
):
    monkeypatch.setattr(rule_changes, "BATCH", 2)
    reviewed = []

    async def deploy(verdict):
        def rule(cents):
            reviewed.append(cents)
            return verdict

        reviewed.clear()
        await office.open(rule, server=receiver.hooks("approval.escalated"))
        await swept(office.serve)

    await deploy(Ask(role="finance", quorum=2))
    asked = [await office.ask(cents, f"t{cents}") for cents in (1, 2, 3)]
    await office.at("acme").ask(4)
    await decide(office.fay, asked[0], approved=True)
    await office.ana.settled("t1")
    await deploy(Ask(role="finance", quorum=2))
    assert reviewed == []

    await deploy(Ask(role=["finance", "auditor"]))
    assert sorted(reviewed) == [1, 2, 3, 4]
    assert [each["id"] for each in await inbox(office.aud)] == [each["id"] for each in asked]
    assert (len(await inbox(office.fay)), len(await inbox(office.at("acme").aud))) == (3, 1)
    await until(lambda: len(receiver.events) == 3)

    await deploy(Ask(role="auditor"))
    assert await inbox(office.fay) == []
    for verdict in (False, None, Deny("No")):
        await deploy(verdict)
        assert (len(await inbox(office.aud)), await inbox(office.ana), office.paid) == (3, [], [])
    await decide(office.aud, asked[0], approved=True)
    await fates(office.ana, "declined", thread="t1")
    assert (len(await office.serve.server._rt.db.read(timers.jobs)), office.paid) == (1, [])


@pytest.mark.databases("postgres")
async def test_an_approval_that_an_old_process_raises_late_follows_too(office, clock, database):
    await office.open(Ask(role="finance"))
    second = Servers(database)
    async with second.stack:
        new = await Office(second).open(Ask(role="auditor"), server={"worker": False})
        await swept(second)
        await office.ask()
        assert await inbox(new.aud) == []
        clock.servers.append(second)
        clock.jump(minutes=16)
        await waiting(new.aud)
