import pytest

from agui_server import Agent, Limits, Server, User
from agui_server.core.base.errors import ConfigError
from agui_server.testing import ScriptedModel
from tests.support.server import until
from tests.support.streams import Transcript
from tests.tasks.crew import Crew, nested, plan, task, told


async def test_independent_tasks_run_side_by_side_and_a_dependant_gets_their_results(serve):
    crew = Crew(plan(task("sum", "say total", "a", "b"), task("a", "think one"), task("b", "think two")))
    api = await crew.serve(serve)
    async with api.live("/threads/t/messages", {"content": "Go"}) as live:
        await until(lambda: crew.reached == {"one", "two"})
        crew.gates["one"].set()
        await crew.reach(a="succeeded", b="running", sum="pending")
        crew.gates["two"].set()
        run = await live.rest()

    brief = crew.model.requests[-1].messages[0].text
    assert '"result":"one"' in brief
    assert '"result":"two"' in brief
    assert told(crew.boss.requests[-1])["sum"] == {
        "id": "sum",
        "agent": "worker",
        "status": "succeeded",
        "result": "total",
    }
    assert [message.text for message in crew.boss.requests[-1].messages[:2]] == ["Go", ""]
    assert len(crew.boss.requests[-1].messages) == 3
    assert [event["result"] for event in run.of("SUBAGENT_FINISHED")] == ["one", "two", "total"]
    assert run.outcome == "success"


async def test_deltas_alone_give_the_graph_and_usage_covers_the_tasks(serve):
    crew = Crew(plan(task("a", "post x"), nested("b", task("c"), after=["a"])))
    api = await crew.serve(serve)
    run = await api.say("Go")

    deltas = [event for event in run.events if event["type"].startswith("ACTIVITY")]
    stored = [message for message in await api.messages() if message["role"] == "activity"]
    assert Transcript().apply(deltas).messages == stored
    tasks = await crew.tasks()
    assert tasks["c"]["parent"] == tasks["b"]["id"]
    assert list(await crew.tasks(tasks["b"]["id"])) == ["c"]
    read = [
        len(m.text.split()) for model in (crew.boss, crew.model) for r in model.requests for m in r.messages
    ]
    assert run.events[-1]["usage"][0]["inputTokens"] == sum(read)
    assert tasks["c"]["usage"][0]["inputTokens"] == 2


async def test_a_supervisor_adds_tasks_that_use_earlier_results(serve):
    crew = Crew(plan(task("a", "say first")), plan(task("b", "say second", "a")))
    await (await crew.serve(serve)).say("Go")
    assert '"result":"first"' in crew.model.requests[-1].messages[0].text
    assert list(told(crew.boss.requests[-1])) == ["b"]


async def test_two_plans_in_one_turn_each_get_their_own_results(serve):
    crew = Crew([plan(task("a", "say one")), plan(task("b", "say two"))])
    await (await crew.serve(serve)).say("Go")
    first, second = crew.boss.requests[-1].messages[-2:]
    assert ("one" in first.text, "two" in first.text, "two" in second.text) == (True, False, True)


@pytest.mark.parametrize(
    ("tasks", "cause"),
    [
        ([task("a", "say", "b"), task("b", "say", "a")], "wait for each other: a -> b -> a"),
        ([task("a", "say", "a")], "wait for each other"),
        ([task("a", agent="wroker")], "Did you mean 'worker'?"),
        ([task("a", agent="agent")], "unknown agent 'agent'"),
        ([task("a", "say", "z")], "unknown task 'z'"),
        ([task("a"), task("a")], "two tasks have the id 'a'"),
        ([task(f"t{n}") for n in range(4)], "only 3 of the 3 allowed are left"),
        ([], "tasks"),
    ],
)
async def test_a_bad_plan_starts_nothing_and_the_model_corrects_it(serve, tasks, cause):
    crew = Crew(plan(*tasks), plan(task("good")), limits=Limits(tasks=3))
    run = await (await crew.serve(serve)).say("Go")
    assert cause in run.results[0]
    assert (await crew.statuses(), run.outcome) == ({"good": "succeeded"}, "success")


async def test_a_failure_blocks_only_its_dependants_and_the_supervisor_is_told(serve):
    crew = Crew(plan(task("a", "fail"), task("b", "say", "a"), task("c", "say", "b"), task("d")))
    run = await (await crew.serve(serve)).say("Go")
    assert await crew.statuses() == {"a": "failed", "b": "blocked", "c": "blocked", "d": "succeeded"}
    assert told(crew.boss.requests[-1])["a"]["error"] == "The model is down."
    assert [event["code"] for event in run.of("SUBAGENT_ERROR")] == ["task_failed"]
    assert run.outcome == "success"


async def test_depth_is_limited_and_a_waiting_supervisor_takes_no_place(serve):
    limits = Limits(task_depth=2, parallel_tasks=1)
    crew = Crew(plan(nested("a", nested("b", task("c")))), limits=limits)
    await (await crew.serve(serve)).say("Go")
    tasks = await crew.tasks()
    assert list(tasks) == ["a", "b"]
    assert "only 2 deep" in tasks["b"]["result"]


async def test_concurrency_is_limited(serve):
    crew = Crew(plan(*(task(name, f"think {name}") for name in "abc")), limits=Limits(parallel_tasks=2))
    await crew.serve(serve)
    await crew.launch()
    await crew.reach(a="running", b="running", c="pending")
    crew.gates["a"].set()
    await crew.reach(a="succeeded", b="running", c="running")


@pytest.mark.parametrize(
    ("limit", "outcome"), [({"task_turns": 3}, "success"), ({"tokens": 14}, "cancelled")]
)
async def test_the_budget_holds_for_the_whole_tree(serve, limit, outcome):
    crew = Crew(plan(*(task(f"t{n}") for n in range(8))), limits=Limits(parallel_tasks=1, **limit))
    run = await (await crew.serve(serve)).say("Go")
    assert list((await crew.statuses()).values()) == ["succeeded"] * len(crew.model.requests) + [
        "cancelled"
    ] * (8 - len(crew.model.requests))
    assert len(crew.model.requests) <= 4
    assert run.outcome == outcome


async def test_the_budget_outlasts_an_approval_and_is_renewed_by_a_message(serve):
    turns = plan(task("a", "pay x")), plan(task("b")), "No more.", plan(task("c"))
    crew = Crew(*turns, limits=Limits(tasks=1))
    api = await crew.serve(serve)
    (asked,) = (await api.say("Go")).interrupts
    assert "only 0 of the 1" in (await api.resume(asked, approved=True)).results[-1]
    await api.say("Again")
    assert list(await crew.statuses()) == ["a", "c"]


async def test_cancelling_the_root_cancels_all_below_and_lets_a_tool_finish(serve):
    crew = Crew(
        plan(
            nested("a", task("b", "think b"), task("c", "slow c")), task("d", "say", "a"), task("e", "pay e")
        )
    )
    api = await crew.serve(serve)
    async with api.live("/threads/t/messages", {"content": "Go"}) as live:
        await until(lambda: crew.reached == {"b", "c"})
        await crew.reach(e="waiting")
        await api.post("/threads/t/cancel")
        assert set((await crew.statuses()).values()) == {"cancelled"}
        crew.gates["c"].set()
        run = await live.rest()
    assert (run.outcome, crew.effects) == ("cancelled", ["c"])
    assert "finished c" in run.results
    assert (await api.thread())["interrupts"] == []
    assert (await api.say("Hello")).text == "All done."


async def test_task_threads_are_their_owners_unlisted_and_go_with_their_root(serve):
    crew = Crew(plan(task("a"), task("b", "think b")))
    await crew.serve(serve, auth=lambda request: User(request.headers["x-user"]))
    crew.api, other = (serve.client(headers={"x-user": name}) for name in ("ana", "ben"))
    api = crew.api
    await crew.launch()
    await crew.launch()
    child = (await crew.reach(a="succeeded", b="running"))["b"]["threadId"]

    listed = (await api.get("/threads")).json()["items"]
    assert [(each["id"], each["objective"]) for each in listed] == [("t", True)]
    assert (await api.thread(child))["owner"] == "ana"
    for path in (f"/tasks/{child}", f"/threads/{child}", "/threads/t/tasks"):
        assert (await other.get(path)).status_code == 404
    assert (await other.post(f"/tasks/{child}/directives", json={"command": "cancel"})).status_code == 404
    refused = [
        await api.post(f"/threads/{child}/messages", json={"content": "Hello"}),
        await api.post(f"/threads/{child}/external", json={"messageType": "x", "textContent": "x"}),
        await api.delete(f"/threads/{child}"),
    ]
    assert {response.json()["error"]["code"] for response in refused} == {"task_thread"}

    assert (await api.delete("/threads/t")).status_code == 204
    assert [(await api.get(f"/{kind}/{child}")).status_code for kind in ("tasks", "threads")] == [404, 404]


async def test_a_subagent_that_the_server_was_not_given_is_out_of_clients_reach(serve):
    api = await Crew().serve(serve)
    (agent,) = (await api.get("/agents")).json()["items"]
    assert agent["capabilities"]["multiAgent"]["subagents"] == [{"name": "worker"}]
    assert (await api.post("/threads", json={"agent": "worker"})).status_code == 404
    assert (await api.post("/tasks", json={"agent": "worker", "objective": "pay x"})).status_code == 404


def test_an_unknown_subagent_stops_start_up():
    with pytest.raises(ConfigError, match="Did you mean 'agent'"):
        Server([Agent("agent", model=ScriptedModel(), subagents=["agnet"])])


async def test_a_branch_tells_the_supervisor_what_its_tasks_did(serve):
    crew = Crew(plan(task("a", "post x")))
    api = await crew.serve(serve)
    await api.say("Go", messageId="m1")
    assert 'not undone: post with {"what":"x"}' in (await api.say("Other", replaces="m1")).notices[0]
