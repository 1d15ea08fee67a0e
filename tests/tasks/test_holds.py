"""Orders of events in which a pause, an answer, a limit or the record of an effect is easily lost."""

from agui_server import Limits
from agui_server.core.base.errors import ModelError
from agui_server.testing import call
from tests.support.server import until
from tests.tasks.crew import Crew, nested, plan, task, told


async def test_cancelling_a_paused_tasks_thread_cancels_it_and_runs_nothing(launch):
    crew = await launch(task("a", "pay x"))
    (asked,) = (await crew.reach(a="waiting"))["a"]["interrupts"]
    paused = await crew.direct("a", "pause")
    await crew.api.resume(asked, approved=True)
    (await crew.api.post(f"/threads/{paused['id']}/cancel")).raise_for_status()
    await crew.api.settled()
    assert (await crew.statuses(), crew.effects) == ({"a": "cancelled"}, [])


async def test_a_task_that_failed_during_a_pause_asks_before_it_repeats_an_effect(serve):
    async def fail(request):
        await crew.wait_at("down")
        return ModelError("The model is down.")

    crew = Crew(plan(task("a", "post x")), first=[call("post", what="x"), fail])
    await crew.serve(serve)
    await crew.launch()
    await until(lambda: crew.reached)
    await crew.direct("a", "pause")
    crew.gates["down"].set()
    await crew.api.settled()
    await crew.direct("a", "resume")
    thread = await crew.api.settled()
    assert crew.effects == ["x"]
    assert "Do it again?" in thread["interrupts"][0]["message"]


async def test_nothing_starts_below_a_paused_task_whatever_frees_it(launch):
    crew = await launch(nested("a", task("b", "fail"), task("c", "post c", "b"), task("d", "ask Q")))
    await crew.reach(c="blocked", d="waiting")
    await crew.direct("a", "pause")
    await crew.direct("b", "complete", "By hand")
    await crew.direct("d", "redirect", "instead: post d")
    assert len((await crew.api.settled())["interrupts"]) == 1
    assert crew.effects == []
    assert "Resume that task" in (await crew.direct("c", "resume", status=409))["error"]["message"]
    await crew.direct("a", "resume")
    await crew.reach(a="succeeded")
    assert sorted(crew.effects) == ["c", "d"]


async def test_an_answer_wakes_a_task_that_also_waits_for_its_own_tasks(serve):
    crew = Crew(plan(task("a")), first=[[plan(task("b", "ask Q")), call("pay", what="x")]])
    await crew.serve(serve)
    await crew.launch()
    await crew.reach(b="waiting")
    await crew.answer("a", approved=True)
    await crew.api.settled()
    assert crew.effects == ["x"]
    assert "interrupts" not in (await crew.tasks())["a"]


async def test_a_supervisor_hears_what_an_unfinished_task_has_already_done(launch):
    crew = await launch(nested("a", task("b", "post x"), task("c", "ask Q", "b")), task("d", "post y"))
    await crew.reach(c="waiting")
    await crew.direct("a", "cancel")
    await crew.api.settled()
    news = told(crew.boss.requests[-1])
    assert news["a"]["effects"] == 'post with {"what":"x"} was carried out, and is not undone.'
    assert "effects" not in news["d"]


async def test_an_approval_renews_nobodys_tokens(serve):
    words = "word " * 100
    tasks = task("a", "pay x"), task("b", f"say {words}", "a"), task("c", "say", "b")
    crew = Crew([words, plan(*tasks)], limits=Limits(tokens=300))
    api = await crew.serve(serve)
    (asked,) = (await api.say("Go")).interrupts
    assert (await api.resume(asked, approved=True)).outcome == "cancelled"
    assert await crew.statuses() == {"a": "succeeded", "b": "succeeded", "c": "cancelled"}


async def test_an_answer_given_while_tasks_work_buys_the_supervisor_no_second_run(launch):
    crew = await launch(task("a", "pay x"), task("b", "think b"), limits=Limits(turns=1))
    await crew.answer("a", approved=True)
    await crew.reach(a="succeeded")
    crew.gates["b"].set()
    await crew.api.settled()
    assert len(crew.boss.requests) == 1


async def test_a_request_that_was_stopped_in_the_queue_leaves_a_later_graph_alone(serve):
    crew = Crew(plan(task("a", "pay x"), task("b", "think b")), plan(task("c", "pay y")))
    api = await crew.serve(serve)
    await crew.launch()
    (await api.post("/threads/t/messages?stream=false", json={"content": "Next"})).raise_for_status()
    await crew.answer("a", approved=True)
    await api.post("/threads/t/cancel")
    await api.settled()
    assert (await crew.statuses())["c"] == "waiting"
