"""Work that no request of its user started has their present rights."""

from dataclasses import replace
from datetime import timedelta

import pytest

from agui_server import Agent, ApiKeys, Ask, ConfigError, Deny, Directory, Person, Server, User, tool
from agui_server.core.base.people import PeopleList
from agui_server.runtime.base import directory as lookups
from agui_server.runtime.base.directory import DirectoryDown, People
from agui_server.runtime.calls import rights
from agui_server.runtime.runs import recover
from agui_server.runtime.worker import driver
from agui_server.testing import ScriptedModel, call
from tests.host.application import Staff, approve, login, signed_in, wake
from tests.support.server import until
from tests.support.tools import Gate
from tests.tasks.crew import plan, task

OPERATOR = User("hooks", ["operator"], tenant="acme")
PROMOTED = Person("ana", ["lead"], tenant="acme")


@pytest.fixture(autouse=True)
def no_burst(monkeypatch):
    monkeypatch.setattr(driver, "BURST_SECONDS", 0)


async def ending(api):
    await api.settled()
    async with api.live("/threads/t/events") as feed:
        return (await feed.until("RUN_FINISHED")).get("metadata", {}).get("ending")


@pytest.mark.parametrize(
    ("directory", "roles"),
    [(None, ()), ([], ()), ([PROMOTED], ("lead",)), (Staff(PROMOTED), ("lead",))],
    ids=["no directory", "not listed", "listed", "the host's"],
)
async def test_only_a_users_own_request_has_the_roles_of_its_sign_in(
    serve, tools, seen, ana, max_, directory, roles
):
    told = []
    model = ScriptedModel(call("look"), "Hi.", call("look"), "Seen.", call("refund", cents=5), "Done.")
    await serve(
        model,
        tools,
        instructions=lambda ctx: told.append(ctx.user.roles) or "",
        server={"auth": login, "directory": directory},
    )
    api = signed_in(serve, ana)
    await api.say("Look")
    assert (seen, told) == ([ana], [("support",)] * 2)

    await wake(signed_in(serve, OPERATOR))
    await api.settled()
    assert (seen[1:], told[2:]) == ([replace(ana, roles=roles)], [roles] * 2)

    (asked,) = (await api.say("Refund")).interrupts
    await approve(signed_in(serve, max_), asked)
    await api.settled()
    assert (seen[2:], told[4:]) == ([replace(ana, roles=roles)], [("support",), roles])


@pytest.mark.parametrize("directory", [None, []], ids=["no directory", "not listed"])
async def test_a_rule_that_reads_unknown_roles_lets_no_call_through_unasked(
    serve, seen, ana, max_, directory
):
    def rule(ctx):
        if ctx.user.has_role("intern"):
            return Deny("No interns.")
        return Ask(role="manager") if "trainee" in ctx.user.roles else False

    @tool(approval=rule)
    def refund():
        seen.append("refund")

    @tool(approval=lambda ctx: ctx.user.id != "ana")
    def look():
        seen.append("look")

    async def late(thread, roles, name):
        """The open approvals after a call that an external message has led to."""
        model.turns.extend(["Hi.", call(name)])
        await signed_in(serve, replace(ana, roles=roles)).say("Hi", thread)
        await wake(operator, thread)
        await operator.settled(thread)
        return (await operator.get(f"/threads/{thread}")).json()["interrupts"]

    model = ScriptedModel(then="Done.")
    await serve(model, [refund, look], server={"auth": login, "directory": directory})
    operator = signed_in(serve, OPERATOR)
    assert (await late("a", ["intern"], "refund"), seen) == ([], [])
    assert model.requests[-1].messages[-1].text == "Not run: denied by policy. No interns."

    (asked,) = await late("b", ["trainee"], "refund")
    assert (await operator.post(f"/interrupts/{asked['id']}", json={"approved": True})).status_code == 403
    await approve(signed_in(serve, max_), asked)
    await operator.settled("b")
    assert seen == ["refund"]

    # She may have become an intern since she last signed in.
    (asked,) = await late("c", ["support"], "refund")
    assert ("roles" in asked["message"], seen) == (True, ["refund"])
    await signed_in(serve, replace(ana, roles=["intern"])).resume(asked, "c", approved=True)
    assert seen == ["refund"]
    (asked,) = await late("d", ["support"], "refund")
    await approve(operator, asked)
    await operator.settled("d")
    assert seen == ["refund"] * 2

    assert (await late("e", ["intern"], "look"), seen[2:]) == ([], ["look"])


async def test_a_user_who_answers_days_later_has_the_roles_of_that_request(serve, tools, seen, ana):
    directory = Staff()
    await serve(
        ScriptedModel(call("refund", cents=5), "Done."), tools, server={"auth": login, "directory": directory}
    )
    (asked,) = (await signed_in(serve, ana).say("Refund")).interrupts
    now = replace(ana, roles=["manager"], claims={"plan": "free"})
    await signed_in(serve, now).resume(asked, approved=True)
    assert (seen, directory.asked) == ([now], 0)


@pytest.mark.databases("sqlite", "postgres")
async def test_nothing_runs_for_a_removed_user(serve, tools, seen, ana, max_):
    model, directory = ScriptedModel(call("refund", cents=5), then=call("look")), Staff(PROMOTED)
    await serve(model, tools, server={"auth": login, "directory": directory})
    (asked,) = (await signed_in(serve, ana).say("Refund")).interrupts
    directory.people.clear()
    operator = signed_in(serve, OPERATOR)

    await approve(signed_in(serve, max_), asked)
    assert (await ending(operator))["code"] == "user_removed"
    # The manager approved it, so nothing may say that it was declined.
    result, ended = (await operator.messages())[-1], (await operator.get("/audit")).json()["items"][-1]
    assert (result["metadata"]["fate"], ended["action"]) == ("failed", "failed")
    assert result["content"] == ended["detail"]["reason"] == f"Not run: {result['metadata']['why']}"
    assert "does not know the user 'ana'" in result["content"]
    await wake(operator)
    assert (await ending(operator))["code"] == "user_removed"
    assert (seen, len(model.requests)) == ([], 1)


async def test_a_removed_users_task_ends_and_so_does_its_supervisor(serve, tools, seen, ana, max_):
    worker = Agent("worker", model=ScriptedModel(call("refund", cents=5)), tools=tools)
    boss, directory = (
        Agent("agent", model=ScriptedModel(plan(task("a"))), subagents=[worker]),
        Staff(PROMOTED),
    )
    await serve.agents([boss], auth=login, directory=directory)
    (asked,) = (await signed_in(serve, ana).say("Go")).interrupts
    directory.people.clear()
    await approve(signed_in(serve, max_), asked)
    assert ((await ending(signed_in(serve, OPERATOR)))["code"], seen) == ("user_removed", [])


async def test_an_api_keys_user_has_the_roles_that_the_key_has_today(serve, tools, seen, ana):
    async def restart(*users):
        keys = ApiKeys({f"the-key-number-{number}": user for number, user in enumerate([OPERATOR, *users])})
        await serve(ScriptedModel(call("look"), "Seen."), tools, server={"auth": keys})
        return [serve.client(headers={"authorization": f"Bearer the-key-number-{n}"}) for n in (0, 1)]

    _, hers = await restart(ana)
    await hers.say("Look")
    for users in ([replace(ana, roles=["lead"])], [ana, replace(ana, roles=["admin"])], []):
        operator, _ = await restart(*users)
        await wake(operator)
        await operator.settled()
    assert [user.roles for user in seen] == [("support",), ("lead",), ("support",)]
    assert (await ending(operator))["code"] == "user_removed"


def key_auth(*users):
    return ApiKeys({f"the-secret-key-of-{user.id}": user for user in users})


@pytest.mark.parametrize(
    ("before", "by_key", "after", "runs"),
    [
        (["key"], True, ["new key"], True),
        (["key"], True, ["login"], True),
        (["key"], True, ["other keys", "login"], True),
        (["key", "login"], False, ["other keys", "login"], True),
        (["key", "login"], True, ["login"], False),
    ],
    ids=["rotated", "all moved", "she moved", "an unused key deleted", "the used key deleted"],
)
async def test_an_open_approval_is_lost_only_with_the_key_that_asked_for_it(
    serve, tools, seen, ana, max_, before, by_key, after, runs
):
    ways = {
        "key": key_auth(ana, max_),
        "new key": ApiKeys({"her-new-secret-key": ana, "the-secret-key-of-max": max_}),
        "other keys": key_auth(max_),
        "login": login,
    }

    def client(user, by_key):
        headers = {"authorization": f"Bearer the-secret-key-of-{user.id}"}
        return serve.client(headers=headers) if by_key else signed_in(serve, user)

    model = ScriptedModel(call("refund", cents=5), "Done.")
    await serve(model, tools, server={"auth": [ways[name] for name in before]})
    (asked,) = (await client(ana, by_key).say("Refund")).interrupts
    await serve(model, tools, server={"auth": [ways[name] for name in after]})
    await approve(client(max_, "login" not in after), asked)
    owner = signed_in(serve, ana) if "login" in after else None
    await (owner or serve.client(headers={"authorization": "Bearer her-new-secret-key"})).settled()
    assert [user.id for user in seen] == ["ana"] * runs


async def test_in_a_rolling_deploy_only_the_newer_process_can_say_that_a_user_was_removed(monkeypatch, ana):
    def process(started, *keys):
        monkeypatch.setattr(lookups, "now", lambda: started)
        return People(None, [OPERATOR, *keys], only_keys=True)

    older, hers, newer = process(1), process(2, ana), process(3)
    assert (await older.present(hers.marked(ana))).roles.last == ana.roles
    assert await newer.present(hers.marked(ana)) is None


@pytest.mark.parametrize("left", [[], None], ids=["an empty list", "no list"])
async def test_nothing_runs_for_someone_who_was_taken_off_the_list(serve, tools, seen, ana, max_, left):
    model = ScriptedModel(call("refund", cents=5), call("look"), "Seen.")
    await serve(model, tools, server={"auth": login, "directory": [PROMOTED]})
    (asked,) = (await signed_in(serve, ana).say("Refund")).interrupts
    await serve(model, tools, server={"auth": login, "directory": left})
    operator = signed_in(serve, OPERATOR)
    await approve(signed_in(serve, max_), asked)
    assert (await ending(operator))["code"] == "user_removed"
    await wake(operator)
    assert ((await ending(operator))["code"], seen) == ("user_removed", [])

    # Whoever can still sign in is from then on a user whom the list need not name.
    await signed_in(serve, ana).say("Look")
    model.turns.extend([call("look"), "Seen."])
    await wake(operator)
    await operator.settled()
    assert seen == [ana, replace(ana, roles=())]


@pytest.mark.parametrize(
    ("directory", "hour", "roles"),
    [([PROMOTED], 3_600_000, ("lead",)), (None, 3_600_000, ("support",)), (None, 0, ())],
    ids=["a directory", "a recent sign-in", "an old sign-in"],
)
async def test_a_takeover_and_a_task_ask_the_directory_or_trust_a_recent_sign_in(
    serve, monkeypatch, tools, seen, ana, directory, hour, roles
):
    async def start(*turns):
        worker = Agent("worker", model=ScriptedModel(call("look"), "Seen."), tools=tools)
        boss = Agent("agent", model=ScriptedModel(*turns), tools=tools, subagents=[worker])
        await serve.agents([boss], auth=login, directory=directory)
        return signed_in(serve, ana)

    monkeypatch.setattr(rights, "SIGN_IN_MS", hour)
    api = await start(plan(task("a")), gate := Gate())
    await api.post("/threads/t/messages?stream=false", json={"content": "Go"})
    await gate.reached()
    await (await start(call("look"), "Done.")).settled()
    assert seen == [replace(ana, roles=roles)] * 2


async def test_after_an_expiry_the_agent_goes_on_with_present_rights(serve, tools, seen, ana):
    @tool(approval=Ask(expires=timedelta(milliseconds=50)))
    def hurry(): ...

    model = ScriptedModel(call("hurry"), call("look"), "Too late.")
    await serve(model, [*tools, hurry], server={"auth": login, "directory": [PROMOTED]})
    await signed_in(serve, ana).say("Hurry")
    await until(lambda: seen)
    assert seen == [replace(ana, roles=["lead"])]


async def test_rules_judge_an_approved_call_and_its_edit_by_present_rights(serve, seen, ana, max_):
    @tool(approval=lambda ctx: Ask(role="manager") if ctx.user.has_role("support") else Deny("No longer."))
    def refund(cents: int):
        seen.append(cents)

    model = ScriptedModel(call("refund", cents=5), "Denied.")
    await serve(model, [refund], server={"auth": login, "directory": [PROMOTED]})
    api, manager = signed_in(serve, ana), signed_in(serve, max_)
    (asked,) = (await api.say("Refund")).interrupts
    preview = await manager.post(f"/interrupts/{asked['id']}/preview", json={"args": {"cents": 4}})
    assert "No longer." in preview.json()["error"]["message"]
    await approve(manager, asked)
    await api.settled()
    assert (seen, model.requests[-1].messages[-1].text) == ([], "Not run: denied by policy. No longer.")


@pytest.mark.databases("sqlite", "postgres")
async def test_while_the_directory_is_down_work_waits_and_nothing_is_lost(
    serve, monkeypatch, tools, seen, ana, max_, caplog
):
    monkeypatch.setattr(recover, "TAKEOVERS", 1)
    model, directory = ScriptedModel(call("refund", cents=5), "Done.", "Noted."), Staff(PROMOTED)
    options = {"auth": login, "directory": directory}
    await serve(model, tools, server=options)
    (asked,) = (await signed_in(serve, ana).say("Refund")).interrupts
    directory.error = OSError("postgresql://app:hunter2@db")

    manager = signed_in(serve, max_)
    edit = await manager.post(
        f"/interrupts/{asked['id']}", json={"approved": True, "editedArgs": {"cents": 4}}
    )
    assert (edit.status_code, edit.json()["error"]["code"]) == (503, "directory_unavailable")
    await approve(manager, asked)
    await directory.asked_again()
    for _ in range(2):
        await serve(model, tools, server=options)
        await directory.asked_again()
    assert seen == []

    directory.error, api = None, signed_in(serve, ana)
    await api.settled()
    assert seen == [replace(ana, roles=["lead"])]

    directory.error = OSError()
    await wake(signed_in(serve, OPERATOR))

    async def is_told():
        return (await api.messages())[-1]["content"] == {
            "message": driver.DIRECTORY_NOTICE,
            "level": "warning",
        }

    await until(is_told)
    directory.error = None
    await api.settled()
    assert (await api.messages())[-1]["content"] == "Noted."
    assert "The directory failed with OSError" in caplog.text
    assert "hunter2" not in caplog.text


async def test_a_run_that_waits_for_the_directory_can_be_stopped(serve, tools, seen, ana, max_):
    directory = Staff(PROMOTED)
    await serve(ScriptedModel(call("refund", cents=5)), tools, server={"auth": login, "directory": directory})
    api = signed_in(serve, ana)
    (asked,) = (await api.say("Refund")).interrupts
    directory.error = OSError()
    await approve(signed_in(serve, max_), asked)
    await directory.asked_again()
    await api.post("/threads/t/cancel")
    assert (await ending(api), seen) == ({"reason": "stopped"}, [])


async def test_people_are_found_by_id_role_or_slack_id_within_their_tenant():
    acme = Person("ana", ["finance"], tenant="acme", email="ana@acme.example", slack="U1")
    other, staff = Person("ana", ["hr"], slack="U1"), Person("sam", ["operator"], tenant="*")
    keys = [User("ana", ["ci"], tenant="acme"), User("bot", ["finance"], tenant="acme"), User("bot", ["hr"])]
    people = People(PeopleList([acme, other, staff]), keys)
    merged = replace(acme, roles=["finance", "ci"])

    assert await people.by_id("acme", "ana") == await people.by_slack("acme", "U1") == merged
    assert await people.by_id(None, "ana") == await people.by_slack("", "U1") == other
    assert await people.by_role("acme", "finance") == [merged, Person("bot", ["finance"], tenant="acme")]
    assert await people.by_role("acme", "ci") == [merged]
    assert (await people.by_role("acme", "hr"), await people.by_id("globex", "ana")) == ([], None)
    assert (await people.present(User("sam", tenant="*").entering("acme"))).roles == ("operator",)
    assert (await people.present(User("sam", ["operator"], tenant="acme"))).roles == ()


async def test_the_directory_may_replace_claims(ana):
    people = People(PeopleList([replace(PROMOTED, claims={"plan": "free"})]))
    assert (await people.present(ana)).claims == {"plan": "free"}


@pytest.mark.parametrize(
    "answer",
    [Person("ana", ["admin"]), Person("bob", tenant="acme"), User("ana", tenant="acme"), "ana", Gate()],
)
async def test_a_wrong_or_late_answer_from_the_directory_counts_as_none(monkeypatch, answer):
    class Careless(Directory):
        async def by_id(self, tenant, user):
            return await answer() if isinstance(answer, Gate) else answer

    monkeypatch.setattr(lookups, "LOOKUP_SECONDS", 0.01)
    with pytest.raises(DirectoryDown):
        await People(Careless()).by_id("acme", "ana")


@pytest.mark.parametrize(
    ("directory", "problem"),
    [
        (Staff, "an instance of a Directory"),
        (Directory(), "must define `by_id"),
        ([User("ana")], "holds Person"),
        ([Person("ana"), Person("ana")], "listed twice"),
        ([Person("ana", slack="U1"), Person("bob", slack="U1")], "the Slack id 'U1'"),
    ],
)
def test_a_mistake_in_the_directory_is_named_at_once(directory, problem):
    with pytest.raises(ConfigError, match=problem):
        Server([Agent("agent", model=ScriptedModel())], directory=directory)
