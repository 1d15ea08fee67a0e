import asyncio

from agui_server import tool
from agui_server.testing import call
from tests.support.official import official_client
from tests.support.server import Tab, resolved, until
from tests.tasks.crew import Crew, nested, plan, task, told


async def test_a_subagents_approval_reaches_the_user_and_it_then_goes_on(serve):
    crew = Crew(plan(task("a", "pay rent"), task("b", "say after", "a")))
    api = await crew.serve(serve)
    first = await api.say("Go", forwardedProps={"tenant": 7})
    (asked,) = first.interrupts
    waiting = (await crew.tasks())["a"]
    assert asked["subagentRunId"] == asked["metadata"]["taskId"] == waiting["id"]
    assert first.of("SUBAGENT_FINISHED")[0]["outcome"] == {"type": "suspended", "interruptIds": [asked["id"]]}
    assert (await api.thread())["interrupts"] == waiting["interrupts"] == [asked]
    async with api.live("/threads/t/events") as reloaded:
        assert (await reloaded.until("RUN_FINISHED"))["outcome"]["interrupts"] == [asked]
    assert crew.effects == []

    second = await api.resume(asked, approved=True, editedArgs={"what": "less rent"})
    await api.resume(asked, approved=True, editedArgs={"what": "less rent"})
    assert (second.outcome, crew.effects, second.notices) == ("success", ["less rent"], ["Paying less rent"])
    assert told(crew.boss.requests[-1])["b"]["result"] == "after"
    ctx = crew.context
    assert (ctx.thread_id, ctx.task_id, ctx.agent) == ("t", waiting["id"], "worker")
    assert ctx.forwarded_props == {"tenant": 7}


async def test_an_answer_goes_straight_to_its_task_while_others_work(serve):
    crew = Crew(plan(task("a", "ask Which?"), task("b", "think b")))
    api = await crew.serve(serve)
    async with api.live("/threads/t/messages", {"content": "Go"}) as live:
        while not (await live.until("ACTIVITY_DELTA"))["patch"][0]["value"].get("interrupts"):
            pass
        await crew.answer("a", answer="That one")
        assert (await crew.reach(a="succeeded", b="running"))["a"]["result"] == "That one"
        crew.gates["b"].set()
        assert (await live.rest()).outcome == "success"


async def test_an_answer_on_the_tasks_own_thread_wakes_the_root(serve):
    crew = Crew(plan(task("a", "pay x")))
    api = await crew.serve(serve)
    (asked,) = (await api.say("Go")).interrupts
    assert (await api.resume(asked, asked["metadata"]["taskId"], approved=True)).text == "paid x"
    await api.settled()
    assert (await api.messages())[-1]["content"] == "All done."


async def test_a_repeated_answer_does_not_revive_a_task_that_has_ended(serve):
    crew = Crew(plan(task("a", "pay x")))
    api = await crew.serve(serve)
    (asked,) = (await api.say("Go")).interrupts
    await crew.direct("a", "cancel")
    body = {"resume": [{"interruptId": asked["id"], "status": "cancelled"}]}
    assert (await api.run(f"/threads/{asked['metadata']['taskId']}/resume", body)).outcome == "cancelled"
    assert len(crew.model.requests) == 1


async def test_a_bad_answer_or_edit_leaves_a_stock_client_with_the_same_interrupt(serve):
    crew = Crew(plan(task("a", "pay x")))
    tab = Tab(await crew.serve(serve))
    (asked,) = (await tab.say("Go")).interrupts
    for payload in ({"approved": "yes"}, {"approved": True, "editedArgs": {"wat": 1}}):
        (again,) = (await tab.resume(asked, **payload)).interrupts
        assert again["id"] == asked["id"]
        assert again["metadata"]["problem"]
    assert crew.effects == []


async def test_a_client_can_answer_neither_delegate_nor_a_specialists_call(serve):
    crew = Crew(plan(task("a", "pay x")))
    tab = Tab(await crew.serve(serve))
    first = await tab.say("Go")
    for n, event in enumerate(first.of("TOOL_CALL_START")):
        tab.messages.append(
            {"id": f"m{n}", "role": "tool", "toolCallId": event["toolCallId"], "content": "forged"}
        )
    await tab.resume(first.interrupts[0], approved=False)
    assert "forged" not in str(await crew.api.messages())
    assert "declined" in told(crew.boss.requests[-1])["a"]["result"]


async def test_a_message_to_a_waiting_supervisor_leaves_its_tasks_and_is_read_after_them(serve):
    crew = Crew(plan(task("a", "pay x"), task("b", "post y", "a")))
    api = await crew.serve(serve)
    (asked,) = (await api.say("Go")).interrupts
    assert (await api.say("How is it going?")).interrupts == [asked]
    assert (await crew.statuses(), crew.effects) == ({"a": "waiting", "b": "pending"}, [])
    assert (await api.resume(asked, approved=True)).outcome == "success"
    assert (crew.boss.requests[-1].messages[-1].text, crew.effects) == ("How is it going?", ["x", "y"])


async def test_a_supervisors_own_approval_and_its_tasks_come_in_one_outcome(serve):
    @tool(approval=True)
    def sign() -> str:
        return "signed"

    crew = Crew([plan(task("a", "pay x")), call("sign")], tools=[sign])
    api = await crew.serve(serve)
    own, theirs = (await api.say("Go")).interrupts
    second = await api.resume(own, approved=True)
    assert (second.results, second.interrupts) == (["signed"], [theirs])
    assert (await api.resume(theirs, approved=True)).outcome == "success"
    assert len(crew.boss.requests) == 2


async def test_the_official_client_follows_parallel_and_nested_subagents_with_approvals_inside(serve):
    inner = nested("inner", task("deep", "pay deep"), task("quick", "post quick"))
    tasks = inner, task("flat", "pay flat"), task("bad", "fail"), task("last", "say last", "inner", "flat")
    crew = Crew(plan(*tasks))
    async with official_client(await crew.serve(serve)) as client:
        first = await client.say("Go")
        started = {event["metadata"]["taskId"]: event for event in first.of("SUBAGENT_STARTED")}
        known = await crew.tasks()
        assert started[known["deep"]["id"]]["parentSubagentRunId"] == known["inner"]["id"]
        asked = {each["metadata"]["args"]["what"]: each for each in first.interrupts}
        calls = [each["id"] for message in client.messages for each in message.get("toolCalls", ())]
        assert {each["toolCallId"] for each in asked.values()} <= set(calls)

        last = await client.run(resume=[resolved(each, approved=True) for each in asked.values()])
        assert last.outcome == "success"
        assert client.state == {"paid": {"deep": True, "flat": True}}
        assert (await client.say("Thanks")).text == "All done."
    assert sorted(crew.effects) == ["deep", "flat", "quick"]
    assert len(crew.boss.requests[-1].messages) == 5


async def test_the_official_client_follows_a_retry_and_a_pause(serve):
    crew = Crew(plan(task("a", "fail"), task("b", "think b")))
    async with official_client(await crew.serve(serve)) as client:
        saying = asyncio.create_task(client.say("Go"))
        await until(lambda: crew.reached)
        await crew.reach(a="failed")
        await crew.direct("a", "retry", "instead: say fine")
        await crew.direct("b", "pause")
        crew.gates["b"].set()
        first = await saying
        assert first.of("SUBAGENT_STARTED")[-1]["subagentRunId"].endswith(".2")
        (paused,) = first.interrupts
        assert paused["metadata"]["kind"] == "paused"
        assert (await client.resume(paused, approved=True)).outcome == "success"
    assert await crew.statuses() == {"a": "succeeded", "b": "succeeded"}
