from datetime import datetime

import pytest

from agui_server import Agent, ConfigError, Context, Directory, Person, Schedule, Server, save_note, tool
from agui_server.store import restores, timers
from agui_server.testing import ScriptedModel, call
from tests.access.office import Office, keys
from tests.conftest import Servers
from tests.timers.scene import fates, swept, waiting

pytestmark = pytest.mark.databases("sqlite", "postgres")


def at(text):
    return datetime.fromisoformat(text).timestamp()


def daily(cron="0 9 * * *", **options):
    return Schedule(**{"name": "report", "cron": cron, "message": "Report", "user": "ana", **options})


async def titles(api):
    return sorted(each["title"] for each in (await api.get("/threads")).json()["items"])


@pytest.mark.parametrize(
    ("cron", "after", "firings"),
    [
        ("0 9 * * *", "2030-03-30T07:00Z", ["2030-03-30T08:00Z", "2030-03-31T07:00Z"]),
        ("0,30 2 * * *", "2030-03-30T12:00Z", ["2030-03-31T01:00Z", "2030-04-01T00:00Z"]),
        ("30 2 * * *", "2030-10-26T12:00Z", ["2030-10-27T00:30Z", "2030-10-28T01:30Z"]),
        ("30 2 * * *", "2030-10-27T01:10Z", ["2030-10-28T01:30Z"]),
        ("0 * * * *", "2030-10-26T23:30Z", ["2030-10-27T00:00Z", "2030-10-27T01:00Z", "2030-10-27T02:00Z"]),
    ],
)
def test_a_time_that_the_clock_skips_or_repeats_fires_once(cron, after, firings):
    schedule, moment = daily(cron, timezone="Europe/Berlin"), int(at(after) * 1000)
    assert [(moment := schedule.next_after(moment)) / 1000 for _ in firings] == [*map(at, firings)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"cron": "* * * * * *"}, "five fields"),
        ({"cron": "61 * * * *"}, "minute"),
        ({"cron": "0 0 30 2 *"}, "day-of-month"),
        ({"timezone": "Berlin"}, "no time zone"),
        ({"tenant": "*"}, "one tenant"),
        ({"user": None}, "needs a `user`"),
        ({"user": "zoe"}, "user 'zoe' is not in `\\[\\[people]]`"),
        ({"tenant": "nowhere"}, "user 'ana' of the tenant 'nowhere' is not in"),
    ],
)
def test_a_schedule_that_cannot_work_is_refused_at_the_start(options, cause):
    with pytest.raises(ConfigError, match=cause):
        Server([Agent("a", model=ScriptedModel(), schedules=[daily(**options)])], auth=keys())


async def test_each_firing_is_one_thread_with_its_users_present_rights_and_downtime_gives_one(
    office, clock, database, database_kind, caplog
):
    people, seen = {"ana": ["finance"]}, []

    class Staff(Directory):
        def by_id(self, tenant, user):
            return Person(user, people[user], tenant=tenant) if user in people else None

    @tool(read_only=True)
    def look(ctx: Context) -> str:
        """Look."""
        seen.append((ctx.user.id, ctx.user.tenant, ctx.user.roles))
        return "Seen"

    async def start(office):
        model = ScriptedModel(then=lambda r: call("look") if r.messages[-1].text == "Report" else "Done.")
        schedules = [daily(tenant="acme", timezone="Asia/Tokyo"), daily(user="gone")]
        await office.open(model=model, tools=[look], schedules=schedules, server={"directory": Staff()})

    async def fired(count):
        await swept(office.serve)
        ana = office.at("acme").ana
        threads = (await ana.get("/threads")).json()["items"]
        for each in threads:
            await ana.settled(each["id"])
        assert len(threads) == len(seen) == count

    clock.set(at("2030-01-01T08:00+09:00"))
    await start(office)
    second = Servers(database)
    async with second.stack:
        if database_kind == "postgres":
            await start(Office(second))
            clock.servers.append(second)
        await fired(0)
        clock.jump(hours=1)
        await fired(1)
    assert await titles(office.at("acme").ana) == ["report, 2030-01-01 09:00"]
    await office.serve.stack.aclose()
    people["ana"] = []
    clock.jump(hours=24 * 5 + 3)
    await start(office)
    await fired(2)
    assert seen == [("ana", "acme", ("finance",)), ("ana", "acme", ())]
    assert await titles(office.olga) == []
    assert "does not know the user 'gone'" in caplog.text


@pytest.mark.parametrize("auth", [keys(), None], ids=["keys", "no authentication"])
def test_a_schedule_is_refused_once_its_user_is_taken_off_the_list(auth):
    agent = Agent("a", model=ScriptedModel(), schedules=[daily(user="zoe")])
    Server([agent], auth=auth, directory=[Person("zoe")])
    with pytest.raises(ConfigError, match="would never fire"):
        Server([agent], auth=auth, directory=[Person("max")])


async def test_a_changed_schedule_keeps_to_its_new_times_and_a_removed_one_is_forgotten(office, clock):
    clock.set(at("2030-01-01T08:00Z"))
    await office.open(schedules=[daily()])
    await office.open(schedules=[daily("0 7,10 * * *")])
    for hours in (1.5, 1):
        clock.jump(hours=hours)
        await swept(office.serve)
    assert await titles(office.ana) == ["report, 2030-01-01 10:30"]
    await office.open()
    clock.jump(hours=48)
    await swept(office.serve)
    assert [job.name for job in await office.serve.server._rt.db.read(timers.jobs)] == ["rules"]
    assert len(await titles(office.ana)) == 1


@pytest.mark.databases("postgres")
async def test_two_configurations_side_by_side_fire_a_time_that_they_share_once(office, clock, database):
    clock.set(at("2030-01-01T08:00Z"))
    await office.open(schedules=[daily()])
    second = Servers(database)
    async with second.stack:
        await Office(second).open(schedules=[daily("0 9,10 * * *")])
        clock.servers.append(second)
        for _ in range(2):
            clock.jump(hours=1)
            await swept(office.serve)
    assert await titles(office.ana) == ["report, 2030-01-01 09:00", "report, 2030-01-01 10:00"]


async def test_a_firing_that_the_original_of_a_restored_copy_may_have_had_asks_before_it_writes(
    office, clock
):
    clock.set(at("2030-01-01T08:00Z"))
    await office.open(False)
    await office.open(False, schedules=[daily(message="pay 5")])
    await office.open(False)
    clock.jump(minutes=65)
    await office.serve.server._rt.db.write(restores.declare)
    await office.open(False, schedules=[daily(message="pay 5")])
    (asked,) = await waiting(office.ana)
    assert ("restored" in asked["message"], office.paid) == (True, [])


@pytest.mark.databases("sqlite")
async def test_without_authentication_it_needs_no_user_and_its_message_saves_no_note(serve, clock):
    model = ScriptedModel(call("save_note", text="Likes reports"), "Done.")
    api = await serve(model, [save_note], schedules=[daily(user=None)])
    clock.jump(hours=24)
    await swept(serve)
    (thread,) = (await api.get("/threads")).json()["items"]
    (result,) = await fates(api, "failed", thread=thread["id"])
    assert "cannot change the notes" in result["content"]
