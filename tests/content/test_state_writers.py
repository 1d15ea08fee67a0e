"""The state when several tasks and clients change it, and as it is stored."""

import asyncio

import pytest

from agui_server import Agent, Context, tool, update_state
from agui_server.core.base.errors import Unavailable
from agui_server.runtime.base.lease import Lease
from agui_server.runtime.runs import advance
from agui_server.store import states
from agui_server.testing import ScriptedModel, call
from tests.support.official import official_client
from tests.support.server import Tab, resolved, until
from tests.tasks.crew import plan, task

UNPAID = {"paid": False, "log": []}
PAID = {"paid": True, "log": ["paid"]}
LARGE = {"text": "x" * 20_000}


@tool(approval=True)
def pay(ctx: Context) -> str:
    ctx.state["paid"] = True
    ctx.state["log"].append("paid")
    return "Paid."


async def in_five_tasks(serve, turn, tools):
    """Each task's model is asked before any of them answers."""
    together = asyncio.Barrier(5)

    async def work(request):
        if len(request.messages) > 1:
            return "Done."
        await together.wait()
        return turn(int(request.messages[0].text))

    worker = Agent("worker", model=ScriptedModel(then=work), tools=tools)
    boss = ScriptedModel(plan(*(task(f"t{n}", str(n)) for n in range(5))), "Done.")
    tab = Tab(await serve.agents([Agent("agent", model=boss, subagents=[worker])]))
    run = await tab.say("Go", state={"items": [], "count": 0})
    assert tab.state == (await tab.api.thread())["state"]
    return tab.state, [event["content"] for event in run.of("TOOL_CALL_RESULT")]


@pytest.mark.databases("sqlite", "postgres")
async def test_parallel_tasks_keep_every_item_and_are_told_of_a_lost_count(serve):
    together = asyncio.Barrier(5)

    @tool
    async def add(ctx: Context, item: int) -> str:
        await together.wait()
        ctx.state["items"].append(item)
        ctx.state["count"] += 1
        return "Added."

    state, results = await in_five_tasks(serve, lambda n: call("add", item=n), [add])
    assert sorted(state["items"]) == [0, 1, 2, 3, 4]
    assert state["count"] + sum('{"/count":1}' in result for result in results) == 5


async def test_a_models_patch_is_taken_as_a_change_to_the_state_that_it_saw(serve):
    state, _ = await in_five_tasks(
        serve, lambda n: call("update_state", patch={"items": [n]}), [update_state]
    )
    assert sorted(state["items"]) == [0, 1, 2, 3, 4]


@pytest.fixture
async def api(serve):
    """A thread whose client last saw `UNPAID`, and in which a tool has since made that `PAID`."""
    api = await serve(ScriptedModel(call("pay"), then="Done."), [pay])
    (asked,) = (await api.say("Pay", state=UNPAID)).interrupts
    await api.post(f"/interrupts/{asked['id']}", json={"approved": True})
    assert (await api.settled())["state"] == PAID
    return api


async def after(api, state, **fields):
    run = await api.say("More", state=state, **fields)
    return (await api.thread())["state"], run.notices


@pytest.mark.databases("sqlite", "postgres")
async def test_an_older_state_undoes_nothing_and_its_own_changes_count(api):
    state, (notice,) = await after(api, UNPAID)
    assert (state, "/paid" in notice) == (PAID, True)
    for mine in (["one"], ["one", "two"], ["two"]):
        state, _ = await after(api, {"paid": False, "log": mine})
        assert (state["paid"], sorted(state["log"])) == (True, sorted(["paid", *mine]))


async def test_a_client_that_shows_the_newest_state_may_change_all_of_it(api):
    for state in (PAID | {"theme": "dark"}, UNPAID | {"theme": "light"}, UNPAID | {"theme": "dark"}, {}):
        assert await after(api, state) == (state, [])


async def test_a_named_version_says_exactly_what_the_client_changed(api, serve):
    unpaid, seen = await serve.server._rt.db.read(lambda tx: states.versions_after(tx, "t", 0))
    assert (await api.thread())["stateVersion"] == seen
    assert await after(api, UNPAID | {"a": 1}, stateVersion=unpaid) == (PAID | {"a": 1}, [])
    assert await after(api, UNPAID, stateVersion=seen) == (UNPAID | {"a": 1}, [])


async def test_a_resume_with_no_messages_undoes_nothing(serve):
    api = await serve(ScriptedModel([call("pay"), call("pay")], then="Done."), [pay])
    first, second = (await api.say("Pay", state=UNPAID)).interrupts
    await api.resume(first, approved=True)
    await Tab(api).run(state=UNPAID, resume=[resolved(second, approved=False)])
    assert (await api.thread())["state"] == PAID


async def test_a_queued_state_keeps_what_the_run_before_it_set(serve):
    go = asyncio.Event()

    @tool
    async def slow(ctx: Context) -> str:
        await go.wait()
        ctx.state["paid"] = True
        return "Paid."

    model = ScriptedModel(call("slow"), then="Done.")
    api = await serve(model, [slow])
    for state in ({"paid": False}, {"paid": False, "note": "x"}):
        await api.post("/threads/t/messages?stream=false", json={"content": "Go", "state": state})
    go.set()
    assert (await api.settled())["state"] == {"paid": True, "note": "x"}


async def test_a_change_whose_commit_was_not_confirmed_is_stored_once(serve, monkeypatch):
    commit, lost = Lease.commit, []

    async def lose_one_reply(lease, work):
        before = lease.thread.state_version if lease.loaded else None
        result = await commit(lease, work)
        if before and before != lease.thread.state_version and not lost:
            lost.append(True)
            raise Unavailable("The connection was lost.")
        return result

    @tool
    async def add(ctx: Context) -> str:
        ctx.state["log"].append("once")
        await until(lambda: lost)
        return "Added."

    monkeypatch.setattr(Lease, "commit", lose_one_reply)
    api = await serve(ScriptedModel(call("add"), "Done."), [add])
    await api.say("Go", state=UNPAID)
    assert (await api.thread())["state"]["log"] == ["once"]


@pytest.mark.parametrize("state", [[1, 2], [], "text", 0])
async def test_a_state_that_is_no_object_is_kept(serve, state):
    @tool
    def double(ctx: Context) -> str:
        ctx.state["value"] *= 2
        return "Doubled."

    tab = Tab(await serve(ScriptedModel("Hello.", call("double"), "Done."), [double]))
    await tab.say("One", state=state)
    assert tab.state == state
    await tab.say("Two")
    assert tab.state == (await tab.api.thread())["state"] == state * 2


async def test_the_official_client_follows_a_large_state_and_an_array(serve):
    turns = [
        call("update_state", patch={"n": 1}),
        "Done.",
        call("update_state", patch={"value": [2]}),
        "Done.",
    ]
    api = await serve(model := ScriptedModel(*turns, "Bye."), [update_state])
    async with official_client(api) as client:
        await client.say("One", state=LARGE)
        assert (await api.thread())["state"] == LARGE | {"n": 1}
        await client.say("Two", state=[1])
        await client.say("Three")
    assert (await api.thread())["state"] == [2]
    assert len(model.requests) == 5


@pytest.mark.databases("sqlite", "postgres")
async def test_old_versions_go_with_their_events_and_the_rest_replay(serve, monkeypatch):
    monkeypatch.setattr(advance, "KEPT_EVENTS", 30)
    turns = [turn for n in range(24) for turn in (call("update_state", patch={"n": n}), "Done.")]
    api = await serve(ScriptedModel("Hello.", *turns, then="Done."), [update_state])
    await api.say("Hello", state=LARGE)
    runs = [await api.say("Count", runId=f"r{n}") for n in range(24)]
    assert (await api.say("Count", runId="r22")).events == runs[22].events
    assert runs[22].of("STATE_SNAPSHOT")[0]["snapshot"] == LARGE | {"n": 21}
    kept = await serve.server._rt.db.read(lambda tx: states.versions_after(tx, "t", 0))
    assert len(kept) < 15
    assert (await after(api, LARGE))[0] == LARGE | {"n": 23}


async def test_a_copy_of_a_version_that_is_no_longer_kept_undoes_nothing(serve, monkeypatch):
    monkeypatch.setattr(advance, "KEPT_EVENTS", 1)
    turns = [turn for n in range(1, 5) for turn in (call("update_state", patch={"n": n}), "Done.")]
    api = await serve(ScriptedModel("Hello.", *turns, then="Done."), [update_state])
    await api.say("Hello", state={"n": 0})
    await api.say("Count")
    old = await api.thread()
    for _ in range(3):
        await api.say("Count")
    state, notices = await after(api, old["state"], stateVersion=old["stateVersion"])
    assert state == {"n": 4}
    assert "/n" in notices[0]


async def test_a_version_of_a_deleted_thread_means_nothing_in_a_new_one_with_its_id(serve):
    api = await serve(ScriptedModel(then="Done."))
    await api.say("Hello", state={"paid": False})
    old = await api.thread()
    await api.delete("/threads/t")
    await api.say("Hello", state={"paid": True})
    assert (await api.thread())["stateVersion"] > old["stateVersion"]
    state, notices = await after(api, old["state"], stateVersion=old["stateVersion"])
    assert (state, "/paid" in notices[0]) == ({"paid": True}, True)
