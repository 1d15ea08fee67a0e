"""Nothing that was unfinished in a copy runs until a person, told of the restore, decides anew."""

import pytest
from starlette.routing import Route, Router

from agui_server import Agent, Allow, Ask, Middleware, tool
from agui_server.models import Finish
from agui_server.runtime.calls import restores
from agui_server.runtime.ops.channels import sender, webhooks
from agui_server.testing import ScriptedModel, call
from tests.access.office import Office
from tests.access.test_commands import command
from tests.access.test_webhooks import Receiver
from tests.restores.scene import PAY, asked_anew, audit, payer
from tests.support.requests import check_request
from tests.support.server import Tab, running, until
from tests.support.tools import PAINT, Gate, paying
from tests.upgrade import scene

on_both = pytest.mark.databases("sqlite", "postgres")


class SlowReview(Middleware):
    """Holds the review that follows the first `quick` ones."""

    def __init__(self, quick):
        self.quick, self.gate = quick, Gate()

    async def review(self, call, ctx):
        self.quick -= 1
        if self.quick < 0:
            await self.gate()
        return Allow()


@on_both
async def test_an_old_answer_approves_nothing_and_a_new_one_runs_the_call_once(serve, back_up, pay, paid):
    api = await serve(payer(), [pay])
    (old,) = (await api.say("Pay")).interrupts
    restore = await back_up()
    await api.resume(old, approved=True)
    assert (paid, await audit(api, action="restored")) == ([5], [])
    last_entry = max(entry["id"] for entry in await audit(api))

    await restore()
    api = await serve(payer(), [pay])
    new = await asked_anew(api)
    assert (new["metadata"]["kind"], new["toolCallId"]) == ("unknown_outcome", old["toolCallId"])
    assert (await api.resume(old, approved=True, remember="thread")).interrupts == [new]
    assert (await Tab(api).resume(old, approved=True)).interrupts == [new]
    replaced = (await api.get(f"/interrupts/{old['id']}")).json()
    assert (replaced["status"], replaced["supersededBy"]) == ("superseded", new["id"])
    said = await command("approvals", "approve", old["id"], AGUI_URL=serve.url)
    assert (new["id"] in said, "Approved" in said) == (True, False)
    assert (paid, (await api.thread())["grants"]) == ([5], [])

    api = await serve(payer(), [pay])
    assert await asked_anew(api) == new
    for _ in range(2):
        await api.resume(new, approved=True)
    assert paid == [5, 5]
    (entry,) = await audit(api, action="restored")
    assert entry["id"] > last_entry
    doubts = await audit(api, action="unknown")
    assert all(each["detail"]["restoredAt"] == entry["at"] and each["id"] > entry["id"] for each in doubts)
    assert new["message"] in [each["detail"].get("shown", {}).get("message") for each in doubts]


@pytest.mark.parametrize("ending", ["declined", "cancelled"])
async def test_a_call_that_is_not_run_again_ends_in_doubt(serve, back_up, pay, paid, ending):
    await (await serve(payer(), [pay])).say("Pay")
    await (await back_up())()
    api = await serve(payer(), [pay])
    if ending == "declined":
        await api.resume(await asked_anew(api), approved=False)
    else:
        await api.post("/threads/t/cancel")
    (result,) = [message for message in await api.messages() if message["role"] == "tool"]
    assert (result["metadata"]["uncertain"], "was restored" in result["content"], paid) == (True, True, [])


@on_both
async def test_a_call_that_was_approved_and_not_started_waits(serve, back_up, pay, paid):
    api = await serve(payer(), [pay], middleware=[slow := SlowReview(1)])
    (old,) = (await api.say("Pay")).interrupts
    await api.post("/threads/t/resume?stream=false", json={"interruptId": old["id"], "approved": True})
    await slow.gate.reached()
    restore = await back_up()
    slow.gate.open()
    await api.settled()

    await restore()
    api = await serve(payer(), [pay])
    new = await asked_anew(api)
    await api.resume(old, approved=True)
    assert paid == [5]
    assert (await api.resume(new, approved=True)).results == ["Paid 5"]


@pytest.mark.parametrize("mark", [{}, {"idempotent": True}, {"read_only": True}], ids=str)
@pytest.mark.parametrize("state", ["proposed", "started"])
async def test_only_a_read_only_tool_goes_on_unasked(serve, back_up, paid, mark, state):
    slow = SlowReview(quick=state == "started")
    api = await serve(payer(), [paying(paid, slow.gate, **mark)], middleware=[slow])
    await api.post("/threads/t/messages?stream=false", json={"content": "Pay"})
    await slow.gate.reached()
    await (await back_up())()

    api = await serve(payer(), [paying(paid, **mark)])
    if "read_only" not in mark:
        new = await asked_anew(api)
        assert paid == []
        await api.resume(new, approved=True)
    assert ((await api.settled())["status"], paid) == ("idle", [5])


async def test_live_and_queued_runs_and_held_messages_ask_until_a_person_writes_again(serve, back_up, paid):
    gate, tools = Gate(), [paying(paid)]
    api = await serve(ScriptedModel(["Let me", gate]), tools)
    for text in ("Pay", "Pay once more"):
        await api.post("/threads/t/messages?stream=false", json={"content": text})
    await gate.reached()
    told = await api.post("/threads/t/external", json={"messageType": "bill", "textContent": "A bill"})
    told.raise_for_status()
    await (await back_up())()

    # The queued message was typed before the first of these calls, so it abandons none.
    api = await serve(ScriptedModel(PAY, PAY, PAY, "Not paid.", PAY, "Done."), tools)
    for _ in range(3):
        await api.resume(await asked_anew(api), approved=False)
    assert ((await api.settled())["status"], paid) == ("idle", [])
    assert "Pay once more" in [message.get("content") for message in await api.messages()]
    run = await api.say("Now pay")
    assert (paid, ["was restored" in str(notice) for notice in run.notices]) == ([5], [True])


async def test_an_external_message_asks_for_a_day(serve, back_up, paid, monkeypatch):
    async def bill():
        await api.post("/threads/t/external", json={"messageType": "bill", "textContent": "A bill"})

    await (await serve(ScriptedModel("Hello."))).say("Hi")
    await (await back_up())()
    api = await serve(payer(), [paying(paid)])
    await bill()
    await api.resume(await asked_anew(api), approved=False)
    monkeypatch.setattr(restores, "DAY_MS", 0)
    await bill()
    assert ((await api.settled())["status"], paid) == ("idle", [5])


async def test_permissions_end_and_every_approver_is_told_for_a_day(serve, back_up, pay, paid, monkeypatch):
    api = await serve(payer(), [pay])
    await api.resume((await api.say("Pay")).interrupts[0], approved=True, remember="thread")
    await (await back_up())()

    api = await serve(payer(), [pay])
    assert [entry["tool"] for entry in await audit(api, action="grant_withdrawn")] == ["pay"]
    for thread in ("t", "new"):
        await api.say("Pay", thread)
        await asked_anew(api, thread)
    monkeypatch.setattr(restores, "DAY_MS", 0)
    assert "restored" not in (await api.say("Pay", "later")).interrupts[0]["message"]
    assert paid == [5]


async def test_a_second_restore_voids_the_answer_to_the_first(serve, back_up, pay, paid):
    await (await serve(payer(), [pay])).say("Pay")
    await (await back_up())()
    first = await asked_anew(await serve(payer(), [pay]))
    await (await back_up())()
    api = await serve(payer(), [pay])
    assert (await api.resume(first, approved=True)).interrupts[0]["id"] != first["id"]
    assert paid == []


@on_both
async def test_a_task_is_asked_about_again_and_its_graph_goes_on(serve, back_up):
    api = await serve.agents(scene.agents(paid := []))
    (old,) = (await api.say("Settle the bills")).interrupts
    await (await back_up())()

    api = await serve.agents(scene.agents(paid))
    new = await asked_anew(api)
    assert ((await api.resume(old, approved=True)).interrupts, paid) == ([new], [])
    await api.resume(new, approved=True)
    tasks = (await api.get("/threads/t/tasks")).json()["items"]
    assert ([task["status"] for task in tasks], len(paid)) == (["succeeded"] * 3, 1)


async def test_a_task_that_had_not_begun_asks_before_it_writes(serve, back_up, paid):
    def team(model):
        plan = call("delegate", tasks=[{"id": "pay", "agent": "clerk", "goal": "Pay"}])
        clerk = Agent("clerk", model=payer(), tools=[paying(paid)])
        return [Agent("office", model=model or payer(plan), subagents=[clerk])]

    api = await serve.agents(team(ScriptedModel([gate := Gate()])))
    await api.post("/threads/t/messages?stream=false", json={"content": "Pay"})
    await gate.reached()
    await (await back_up())()
    assert (await asked_anew(await serve.agents(team(None))))["metadata"]["taskId"]
    assert paid == []


async def test_a_front_end_call_is_not_handed_out_again_until_a_person_writes(serve, back_up):
    paint = call("paint")
    await Tab(await serve(ScriptedModel(paint)), tools=[PAINT]).say("Paint")
    await (await back_up())()

    api = await serve(ScriptedModel(paint, "Shall I paint?", paint))
    await api.settled()
    results = [message["metadata"] for message in await api.messages() if message["role"] == "tool"]
    assert results == [
        {
            "status": "failed",
            "uncertain": True,
            "fate": "may_have_run",
            "why": "It may have taken effect. Check before you try it again.",
        },
        {"status": "denied", "fate": "declined", "why": "It is not allowed, so it did not run."},
    ]
    assert (await api.say("Yes")).events[-1]["outcome"]["pendingToolCallIds"]


async def test_a_client_that_remembers_the_lost_time_keeps_its_history_and_is_asked(serve, back_up, paid):
    tab = Tab(await serve(ScriptedModel("Hello.", PAY, "Done."), [paying(paid)]))
    await tab.say("Hi")
    restore = await back_up()
    await tab.say("Pay")

    await restore()
    tab.api = await serve(payer(), [paying(paid)])
    await tab.say("Did that work?")
    await asked_anew(tab.api)
    assert ("Paid 5" in [message.get("content") for message in await tab.api.messages()], paid) == (True, [5])


@on_both
async def test_a_cursor_from_the_lost_time_gets_snapshots_however_the_thread_grows(serve, back_up):
    api = await serve(ScriptedModel(then="Hello."))
    await api.say("One")
    restore = await back_up()
    async with api.live("/threads/t/messages", {"content": "Lost"}) as lost:
        await lost.rest()

    await restore()
    api = await serve(ScriptedModel(then="Hello."))
    for text in ("Two", "Three"):
        await api.say(text)
    async with api.live("/threads/t/events", headers={"Last-Event-ID": str(lost.last_id)}) as feed:
        await feed.until("RUN_FINISHED")
    assert feed.events[0]["metadata"] == {"snapshot": True}
    await api.say("Four")
    async with api.live("/threads/t/events", headers={"Last-Event-ID": str(feed.last_id)}) as feed:
        assert (await feed.until("RUN_STARTED"))["input"]["messages"][0]["content"] == "Four"


async def test_votes_from_before_the_restore_do_not_count(serve, back_up):
    office = Office(serve)
    await office.open(two := Ask("Large", role="finance", quorum=2))
    old = await office.ask()
    await office.fay.post(f"/interrupts/{old['id']}", json={"approved": True})
    await (await back_up())()

    await office.open(two)
    new = await asked_anew(office.ana)
    assert (new["metadata"]["approvedBy"], new["message"][:5]) == ([], "Large")
    for who, asked in ((office.fay, old), (office.fred, old), (office.fred, new)):
        (await who.post(f"/interrupts/{asked['id']}", json={"approved": True})).raise_for_status()
    assert ((await office.ana.settled())["status"], office.paid) == ("interrupted", [])
    await office.fay.post(f"/interrupts/{new['id']}", json={"approved": True})
    assert ((await office.ana.settled())["status"], office.paid) == ("idle", [5])


async def test_an_answer_from_the_lost_time_puts_a_new_thread_in_doubt(serve, back_up, paid):
    await serve(payer())
    await (await back_up())()
    tab = Tab(await serve(payer(), [paying(paid)])).type("Pay")
    await tab.resume({"id": "int_lost"}, approved=True)
    await asked_anew(tab.api)
    assert paid == []


async def test_an_undelivered_webhook_keeps_its_id_and_tells_of_the_restore(serve, back_up, pay, monkeypatch):
    monkeypatch.setattr(webhooks, "RETRY_SECONDS", [0.05] * 10_000)
    receiver = Receiver()
    receiver.statuses = [503] * 10_000
    async with running(Router([Route("/{name}", receiver.receive, methods=["POST"])])) as receiver.url:
        hooks = receiver.hooks("approval.requested")
        monkeypatch.setattr(sender, "CLAIM_SECONDS", 0.2)
        (old,) = (await (await serve(payer(), [pay], server=hooks)).say("Pay")).interrupts
        _, first_id = (await until(lambda: receiver.tried))[0]
        await (await back_up())()
        receiver.statuses, receiver.tried = [], []
        new = await asked_anew(await serve(payer(), [pay], server=hooks))
        await until(lambda: len({event["data"]["interruptId"] for event in receiver.events}) == 2)
    marks = {event["data"]["interruptId"]: event.get("restoredAt") for event in receiver.events}
    assert marks == {old["id"]: new["metadata"]["restoredAt"], new["id"]: None}
    assert first_id in [delivery for _, delivery in receiver.tried]


async def test_a_queued_resume_with_an_edit_is_asked_about_with_that_edit(serve, back_up, pay, paid):
    slow = SlowReview(2)

    @tool(read_only=True)
    async def look() -> None:
        await slow.gate()

    api = await serve(ScriptedModel([PAY, call("look")]), [pay, look], middleware=[slow])
    await api.post("/threads/t/messages?stream=false", json={"content": "Pay"})
    await slow.gate.reached()
    (old,) = (await api.get("/interrupts")).json()["items"]
    slow.quick = 1
    answer = {"interruptId": old["id"], "approved": True, "editedArgs": {"cents": 7}}
    (await api.post("/threads/t/resume?stream=false", json=answer)).raise_for_status()
    await (await back_up())()

    slow.gate.open()
    api = await serve(payer(), [pay, look])
    new = await asked_anew(api)
    assert (new["metadata"]["args"], paid) == ({"cents": 7}, [])
    await api.resume(new, approved=True)
    assert paid == [7]


async def test_a_tab_that_remembers_the_lost_answer_leaves_the_model_something_to_answer(serve, back_up, pay):
    model = ScriptedModel(PAY, "Paid.", ["Check your account.", Finish(replay={"signed": 1})], "Goodbye.")
    tab = Tab(await serve(model, [pay]))
    (old,) = (await tab.say("Pay")).interrupts
    restore = await back_up()
    await tab.resume(old, approved=True)

    await restore()
    tab.api = await serve(model, [pay])
    assert (await tab.resume(await asked_anew(tab.api), approved=False)).text == "Check your account."
    check_request(asked := model.requests[-1])
    await tab.say("Thanks")
    assert model.requests[-1].messages[: len(asked.messages)] == asked.messages


async def test_a_version_of_the_state_that_a_restore_lost_is_not_given_out_again(serve, back_up):
    api = await serve(ScriptedModel(then="Done."))
    await api.say("Hello", state={"paid": False})
    restore = await back_up()
    await api.say("Note", state={"paid": False, "note": "lost"})
    lost = await api.thread()
    await restore()
    api = await serve(ScriptedModel(then="Done."))
    await api.say("Paid", state={"paid": True})
    assert (await api.thread())["stateVersion"] > lost["stateVersion"]
    await api.say("Again", state=lost["state"], stateVersion=lost["stateVersion"])
    assert (await api.thread())["state"] == {"paid": True}
