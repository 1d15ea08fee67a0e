"""Approvals that the conversation does not wait for."""

from datetime import timedelta

import pytest

from agui_server import Ask, tool
from agui_server.store import restores
from agui_server.testing import ScriptedModel, call
from tests.access.dumps import dump
from tests.access.office import clerk, code, decide, inbox
from tests.support.official import official_client
from tests.support.server import Tab, until
from tests.support.tools import Gate, paying
from tests.timers.scene import fates, read_by, waiting

pytestmark = pytest.mark.databases("sqlite", "postgres")
FILED = Ask(role="finance", background=True)


async def test_the_chat_goes_on_and_nothing_but_a_decision_ends_the_request(office):
    await office.open(FILED)
    run = await office.ana.say("pay 5")
    assert (run.outcome, run.text.endswith("Done.")) == ("success", True)
    assert "was filed" in run.results[0]
    assert "Not run yet" in read_by(office.model)
    (asked,) = await inbox(office.fay)
    assert asked["metadata"]["background"]

    assert (await office.ana.say("Hello")).text == "Done."
    await office.ana.post("/threads/t/cancel")
    again = await office.ana.say("pay 5")
    assert "Not filed again" in again.results[0]
    await office.ana.say("pay 6")
    thread = await office.ana.thread()
    assert (thread["status"], thread["interrupts"], len(await inbox(office.fay))) == ("idle", [], 2)
    assert code(await decide(office.ana, asked, approved=True)) == (403, "may_not_answer")

    await office.open(FILED)
    await decide(office.fay, asked, approved=True)
    await decide(office.fay, asked, approved=True)
    await decide(office.fay, (await inbox(office.fay))[0], approved=False, reason="Too much")
    results = await fates(office.ana, "done", "declined", "declined")
    assert (results[0]["content"], results[2]["metadata"]["why"]) == ("Paid 5", "Reason: Too much")
    read = read_by(office.model)
    assert (read.count("Not run yet"), read.count("Paid 5"), read.count("Too much")) == (2, 1, 1)
    assert ((await office.ana.messages())[-1]["content"], office.paid) == ("Done.", [5])
    (await office.olga.delete("/users/fay")).raise_for_status()
    assert "Too much" not in str(await dump(office.serve.database))


@pytest.mark.parametrize("ending", ["answer", "stop", "failure"])
async def test_an_approval_during_a_run_is_acted_on_however_that_run_ends(office, ending):
    gate = Gate()
    last = ValueError("The model broke") if ending == "failure" else "it."
    await office.open(FILED, model=ScriptedModel(clerk, clerk, ["Let me see ", gate, last], then=clerk))
    await office.ana.say("pay 5")
    (asked,) = await inbox(office.fay)
    async with office.ana.live("/threads/t/messages", {"content": "Think"}) as live:
        await gate.reached()
        await decide(office.fay, asked, approved=True)
        if ending == "stop":
            await office.ana.post("/threads/t/cancel")
        else:
            gate.open()
        await live.rest()
    await fates(office.ana, "done")
    assert ("Paid 5" in read_by(office.model), office.paid) == (True, [5])


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize("decided", ["before", "after"])
@pytest.mark.parametrize("client", ["direct", "stock"])
async def test_trying_again_neither_loses_nor_doubles_a_filed_call(office, client, decided):
    broke, again = ValueError("The model broke"), call("pay", cents=5)
    turns = [clerk, ["Fil", broke], *[["Pai", broke]] * (decided == "before"), again]
    await office.open(FILED, model=ScriptedModel(*turns, then="Done."))
    first = (tab := Tab(office.ana)).type("pay 5").body()
    assert (await tab.run()).outcome == "error"
    (asked,) = await inbox(office.fay)
    if decided == "before":
        await decide(office.fay, asked, approved=True)
        await fates(office.ana, "done")
    path, body = ("/threads/t/retry", {}) if client == "direct" else (tab.path, first)
    run = await office.ana.run(path, body)
    assert run.outcome == "success"
    if decided == "before":
        (anew,) = await inbox(office.fay)
        assert "may be a repeat" in anew["message"]
        await fates(office.ana, "done", "waiting")
    else:
        assert "Not filed again" in run.results[-1]
        await decide(office.fay, asked, approved=True)
        await fates(office.ana, "done", "declined")
    read = read_by(office.model)
    assert (read.count("Paid 5"), office.paid) == (1, [5])


async def test_another_approval_holds_back_neither_the_call_nor_its_fate(office):
    await office.open(lambda cents: FILED if cents == 5 else Ask())
    await office.ana.say("pay 5")
    (filed,) = await inbox(office.fay)
    in_front = await office.ask(6)
    await decide(office.fay, filed, approved=True)
    await fates(office.ana, "done")
    assert [each["id"] for each in (await office.ana.thread())["interrupts"]] == [in_front["id"]]
    await office.ana.resume(in_front, approved=True)
    assert ("Paid 5" in read_by(office.model), office.paid) == (True, [5, 6])


async def test_after_an_edit_the_request_stays_in_sight_and_each_approver_knows_of_the_other(office):
    await office.open(FILED, model=ScriptedModel(clerk, clerk, call("pay", cents=6), then="Done."))
    await office.ana.say("pay 5", messageId="m")
    run = await office.ana.say("pay 6", replaces="m")
    assert "still open" in run.of("ACTIVITY_SNAPSHOT")[0]["content"]["message"]
    assert "still open" in read_by(office.model)
    old, new = await inbox(office.fay)
    assert [each["args"] for each in new["metadata"]["repeats"]] == [{"cents": 5}]
    await decide(office.fay, new, approved=True)
    await fates(office.ana, "done")
    await decide(office.fay, old, approved=True)
    (anew,) = await waiting(office.fay)
    assert ([each["args"] for each in anew["metadata"]["repeats"]], office.paid) == ([{"cents": 6}], [6])
    await decide(office.fay, anew, approved=True)
    await until(lambda: "Paid 5" in read_by(office.model))
    assert office.paid == [6, 5]


async def test_four_eyes_edits_expiry_withdrawal_and_deletion_hold_in_the_background(office, clock):
    await office.open(Ask(role="finance", allow_requester=False, expires=timedelta(hours=1), background=True))
    for cents in (1, 2, 3):
        await office.fred.say(f"pay {cents}")
    edited, withdrawn, late = await inbox(office.fay)
    assert code(await decide(office.fred, edited, approved=True))[0] == 403
    await decide(office.fay, edited, approved=True, editedArgs={"cents": 9})
    await fates(office.fred, "done", "waiting", "waiting")
    await Tab(office.fred).run(resume=[{"interruptId": withdrawn["id"], "status": "cancelled"}])
    clock.jump(hours=2)
    await fates(office.fred, "done", "declined", "expired")
    assert code(await decide(office.fay, late, approved=True))[0] == 409
    await office.fred.say("pay 4")
    assert (await office.fred.delete("/threads/t")).status_code == 204
    assert (len(await office.audit(action="cancelled")), office.paid) == (2, [9])


async def test_after_a_restore_it_is_asked_anew_and_shown_as_in_doubt(office):
    await office.open(FILED)
    await office.ana.say("pay 5")
    (old,) = await inbox(office.fay)
    await office.serve.server._rt.db.write(restores.declare)
    await office.open(FILED)
    await fates(office.ana, "may_have_run")
    await decide(office.fay, old, approved=True)
    (anew,) = await inbox(office.fay)
    assert ("restored" in anew["message"], office.paid) == (True, [])
    assert (await office.ana.say("Hello")).text == "Done."
    await decide(office.fay, anew, approved=True)
    await fates(office.ana, "done")


@pytest.mark.databases("sqlite")
async def test_a_private_result_reaches_only_the_model(serve):
    @tool(approval=Ask(background=True), private=True)
    def look() -> str:
        """Look."""
        return "the password"

    api = await serve(model := ScriptedModel(call("look"), then="Done."), [look])
    await api.say("Look")
    await decide(api, (await inbox(api))[0], approved=True)
    await fates(api, "done")
    assert "the password" not in str(await api.messages())
    assert "the password" in read_by(model)
    assert model.requests[-1].private


@pytest.mark.databases("sqlite")
async def test_the_official_client_catches_up_with_the_true_fate(serve, paid):
    api = await serve(ScriptedModel(then=clerk), [paying(paid, approval=Ask(background=True))])
    async with official_client(api) as client:
        await client.say("pay 5")
        await decide(api, (await inbox(api))[0], approved=True)
        await fates(api, "done")
        await client.say("Well?")
        (result,) = [each for each in client.messages if each["role"] == "tool"]
    assert (result["content"], result["metadata"]["fate"]) == ("Paid 5", "done")
    assert len((await api.get("/threads/t/branches")).json()["items"]) == 1
