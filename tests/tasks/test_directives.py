import pytest

from agui_server import Limits
from tests.support.server import until
from tests.tasks.crew import Crew, nested, plan, task, told


async def test_a_pause_holds_back_even_an_approved_call_and_outlives_a_restart(launch, serve):
    crew = await launch(task("a", "pay x"))
    (asked,) = (await crew.reach(a="waiting"))["a"]["interrupts"]
    await crew.direct("a", "pause")
    (paused,) = (await crew.api.resume(asked, approved=True)).interrupts
    assert (paused["metadata"]["kind"], crew.effects) == ("paused", [])
    await crew.serve(serve)
    resumed = await crew.direct("a", "resume")
    assert [each["command"] for each in resumed["directives"]] == ["pause", "resume"]
    await crew.reach(a="succeeded")
    assert crew.effects == ["x"]


async def test_cancelling_a_paused_task_never_runs_what_was_approved_meanwhile(launch):
    crew = await launch(task("a", "pay x"))
    (asked,) = (await crew.reach(a="waiting"))["a"]["interrupts"]
    await crew.direct("a", "pause")
    (paused,) = (await crew.api.resume(asked, approved=True)).interrupts
    assert (await crew.api.resume(paused, approved=False)).outcome == "success"
    assert (await crew.statuses(), crew.effects) == ({"a": "cancelled"}, [])


async def test_a_pause_covers_the_tasks_below(launch):
    crew = await launch(nested("a", task("b", "think b"), task("c", "post c", "b")))
    await until(lambda: crew.reached)
    await crew.direct("a", "pause")
    crew.gates["b"].set()
    assert len((await crew.api.settled())["interrupts"]) == 1
    assert set((await crew.statuses()).values()) == {"paused"}
    await crew.direct("a", "resume")
    await crew.reach(a="succeeded", b="succeeded", c="succeeded")


async def test_completing_by_hand_wins_over_a_late_result(launch):
    crew = await launch(task("a", "slow a"), task("b", "say next", "a"))
    await until(lambda: crew.reached)
    assert (await crew.direct("a", "complete", "By hand"))["status"] == "succeeded"
    assert (await crew.statuses())["b"] == "pending"
    crew.gates["a"].set()
    await crew.api.settled()
    assert '"result":"By hand"' in crew.model.requests[-1].messages[0].text
    assert told(crew.boss.requests[-1])["a"]["result"] == "By hand"


async def test_a_redirect_abandons_the_approval_and_the_task_goes_on(launch):
    crew = await launch(task("a", "pay x"))
    (asked,) = (await crew.reach(a="waiting"))["a"]["interrupts"]
    await crew.direct("a", "redirect", "instead: say elsewhere")
    assert (await crew.reach(a="succeeded"))["a"]["result"] == "elsewhere"
    late = await crew.api.post("/threads/t/resume", json={"interruptId": asked["id"], "approved": True})
    assert (late.status_code, crew.effects) == (409, [])


@pytest.mark.parametrize("goal", [task("a", "slow x"), nested("a", task("b", "slow x"))])
@pytest.mark.parametrize("commands", [["redirect"], ["cancel", "retry"]])
async def test_running_a_task_again_asks_before_it_repeats_an_effect(launch, goal, commands):
    crew = await launch(goal)
    await until(lambda: crew.reached)
    for command in commands:
        await crew.direct("a", command, "Once more")
    crew.gates["x"].set()
    (asked,) = (await crew.api.settled())["interrupts"]
    assert "Do it again?" in asked["message"]
    assert crew.effects == ["x"]
    assert (await crew.api.resume(asked, approved=True)).outcome == "success"
    assert crew.effects == ["x", "x"]


async def test_a_stopped_supervisors_last_words_come_before_its_end(serve):
    crew = Crew(plan(nested("a", task("b", "pay b"))))
    api = await crew.serve(serve)
    await api.say("Go")
    async with api.live("/threads/t/events") as feed:
        await feed.until("RUN_FINISHED")
        await crew.direct("a", "cancel")
        await feed.until("RUN_FINISHED")
    kinds = [
        event["type"] for event in feed.events if event["type"] in ("TOOL_CALL_RESULT", "SUBAGENT_ERROR")
    ]
    assert kinds == ["TOOL_CALL_RESULT", "SUBAGENT_ERROR"] * 2 + ["TOOL_CALL_RESULT"]


async def test_cancel_blocks_dependants_and_prune_cancels_them(launch):
    chain = task("a", "think a"), task("b", "say", "a"), task("c", "say", "b")
    crew = await launch(*chain, task("other", "think other"))
    await crew.direct("a", "cancel", "Not needed")
    assert await crew.statuses() == {"a": "cancelled", "b": "blocked", "c": "blocked", "other": "running"}
    await crew.direct("a", "retry")
    await crew.reach(a="running", b="pending", c="pending")
    await crew.direct("b", "prune")
    assert await crew.statuses() == {"a": "running", "b": "cancelled", "c": "cancelled", "other": "running"}
    assert (
        "Retry or complete that task first"
        in (await crew.direct("c", "retry", status=409))["error"]["message"]
    )


async def test_a_retry_after_the_final_answer_brings_a_new_one(launch):
    crew = await launch(task("a", "fail"), task("b", "say next", "a"))
    await crew.api.settled()
    assert (await crew.tasks())["a"]["commands"] == ["redirect", "complete", "retry"]
    await crew.direct("a", "retry", "instead: say fine")
    await crew.api.settled()
    assert {name: each["result"] for name, each in told(crew.boss.requests[-1]).items()} == {
        "a": "fine",
        "b": "next",
    }
    assert (await crew.api.messages())[-1]["content"] == "All done."


async def test_an_added_dependency_is_waited_for_and_may_make_no_cycle(launch):
    tasks = task("a", "think a"), task("b", "say b"), task("c", "say c")
    crew = await launch(*tasks, limits=Limits(parallel_tasks=1))
    await crew.direct("b", "add_dependency", "c")
    for name, needed, cause in [("c", "b", "cycle"), ("c", "zz", "no task"), ("a", "b", "status is running")]:
        assert cause in (await crew.direct(name, "add_dependency", needed, status=409))["error"]["message"]
    crew.gates["a"].set()
    await crew.api.settled()
    assert '"result":"c"' in crew.model.requests[-1].messages[0].text


async def test_a_directive_that_does_not_apply_says_why_and_leaves_no_trace(launch):
    crew = await launch(task("a"), nested("b", task("c", "fail")))
    await crew.api.settled()
    for command in ("pause", "resume", "cancel", "redirect", "complete", "retry", "prune", "add_dependency"):
        refusal = (await crew.direct("a", command, "text", status=409))["error"]
        assert refusal["code"] == "not_applicable"
        assert "status is succeeded" in refusal["message"]
    assert "Direct that task instead" in (await crew.direct("c", "retry", status=409))["error"]["message"]
    assert "needs `text`" in (await crew.direct("a", "redirect", " ", status=400))["error"]["message"]
    assert all(each["directives"] == [] for each in (await crew.tasks()).values())
