import pytest

from agui_server.testing import ScriptedModel, call
from tests.durability.scene import contents, read
from tests.support.server import Tab, resolved, until
from tests.support.tools import PAINT, Gate, paying


@pytest.fixture
def gate():
    return Gate()


@pytest.fixture
def model(gate):
    return ScriptedModel(["Half", gate, " whole"], then="Next")


async def cancel(api):
    return (await api.post("/threads/t/cancel")).json()["stopped"]


async def test_cancel_closes_the_models_stream_and_keeps_the_partial_text(serve, model, gate):
    api = await serve(model)
    async with api.live("/threads/t/messages", {"content": "one"}) as live:
        await live.until("TEXT_MESSAGE_CONTENT")
        assert await cancel(api)
        assert ((await live.rest()).outcome, gate.waiting) == ("cancelled", 0)
    assert (await api.messages())[-1]["metadata"] == {"incomplete": "cancelled"}
    assert not await cancel(api)
    await api.say("two")
    assert read(model) == ["one", "Half", "two"]


async def test_hanging_up_on_the_agui_endpoint_cancels(serve, model):
    tab = Tab(api := await serve(model)).type("one")
    async with api.live(tab.path, tab.body()) as live:
        await live.until("TEXT_MESSAGE_CONTENT")
    await api.settled()
    assert contents(await api.messages()) == ["one", "Half"]


@pytest.mark.parametrize("path", ["/agents/agent?on_disconnect=continue", "/threads/t/messages"])
async def test_run_outlives_any_other_connection(serve, model, gate, path):
    api = await serve(model)
    async with api.live(
        path, Tab(api).type("one").body() if "agents" in path else {"content": "one"}
    ) as live:
        await live.until("TEXT_MESSAGE_CONTENT")
    # A write of its own, which comes after any that the hang-up caused.
    await api.patch("/threads/t", json={"title": "Later"})
    gate.open()
    await api.settled()
    assert contents(await api.messages()) == ["one", "Half whole"]


async def test_cancel_lets_a_started_tool_finish_and_stores_its_result(serve, gate):
    paid, model = [], ScriptedModel(call("pay", cents=5), "Next")
    api = await serve(model, [paying(paid, gate)])
    async with api.live("/threads/t/messages", {"content": "pay"}) as live:
        await gate.reached()
        await cancel(api)
        gate.open()
        run = await live.rest()
    assert (run.outcome, run.results, paid, len(model.requests)) == ("cancelled", ["Paid 5"], [5], 1)
    await api.say("and?")
    assert read(model) == ["pay", "", "Paid 5", "and?"]


async def test_hanging_up_right_after_approving_still_runs_the_call(serve):
    paid = []
    tab = Tab(
        api := await serve(ScriptedModel(call("pay", cents=5), then="Done"), [paying(paid, approval=True)])
    )
    (asked,) = (await tab.say("pay")).interrupts
    async with api.live(tab.path, tab.body(resume=[resolved(asked, approved=True)])):
        pass
    await api.settled()
    assert (paid, contents(await api.messages())[2]) == ([5], "Paid 5")


async def test_cancel_abandons_an_open_approval_for_good(serve):
    paid = []
    api = await serve(ScriptedModel(call("pay", cents=5)), [paying(paid, approval=True)])
    (asked,) = (await api.say("pay")).interrupts
    assert await cancel(api)
    late = await api.post("/threads/t/resume", json={"interruptId": asked["id"], "approved": True})
    assert (late.status_code, paid, (await api.thread())["status"]) == (409, [], "idle")


async def test_message_typed_instead_of_an_answer_abandons_it_and_is_heard(serve):
    paid, model = [], ScriptedModel(call("pay", cents=5), "Stopped")
    api = await serve(model, [paying(paid, approval=True)], memory="stateless")
    await api.say("pay")
    assert ((await api.say("no, stop")).text, paid) == ("Stopped", [])
    assert "abandoned" in read(model)[-2]
    assert read(model)[-1] == "no, stop"


async def test_message_typed_instead_of_a_front_end_result_closes_that_call(serve):
    tab = Tab(api := await serve(model := ScriptedModel(call("paint"), "Fine")), tools=[PAINT])
    await tab.say("paint")
    assert (await tab.say("never mind")).text == "Fine"
    assert (read(model)[-2][:9], read(model)[-1]) == ("No result", "never mind")
    assert tab.messages == await api.messages()


async def test_queued_requests_get_runs_of_their_own_in_order(serve, model, gate):
    api = await serve(model)
    early, late = Tab(api).type("one"), Tab(api)
    async with api.live(early.path, early.body()) as first:
        await gate.reached()
        late.messages = list(early.messages)
        async with (
            api.live(late.path, late.type("two").body()) as second,
            api.live("/threads/t/messages", {"content": "three"}) as third,
        ):
            gate.open()
            assert [(await live.rest()).text for live in (first, second, third)] == [
                "Half whole",
                "Next",
                "Next",
            ]
    assert contents(late.apply(second.events).messages) == ["one", "Half whole", "two", "Next"]
    assert read(model) == ["one", "Half whole", "two", "Next", "three"]


async def test_full_queue_says_when_to_come_back(serve, model, gate):
    api = await serve(model)
    answers = [await api.post("/threads/t/messages?stream=false", json={"content": "hi"}) for _ in range(22)]
    assert [answer.status_code for answer in answers] == [202] * 21 + [429]
    assert (answers[-1].json()["error"]["code"], answers[-1].headers["retry-after"]) == ("queue_full", "5")


async def test_interrupt_policy_stops_the_live_run_first(serve, model):
    api = await serve(model, when_busy="interrupt")
    async with api.live("/threads/t/messages", {"content": "one"}) as live:
        await live.until("TEXT_MESSAGE_CONTENT")
        assert (await api.say("two")).text == "Next"
        assert (await live.rest()).outcome == "cancelled"
    assert read(model) == ["one", "Half", "two"]


async def test_reject_policy_refuses_a_message_but_not_a_resume_or_one_behind_a_stop(serve, gate):
    api = await serve(
        ScriptedModel(call("pay", cents=5), then="Next"),
        [paying([], gate, approval=True)],
        when_busy="reject",
    )
    answer = {"interruptId": (await api.say("pay")).interrupts[0]["id"], "approved": True}

    async def status(route, body):
        return (await api.post(f"/threads/t/{route}?stream=false", json=body)).status_code

    assert await status("resume", answer) == 202
    await gate.reached()
    assert (await status("messages", {"content": "refused"}), await status("resume", answer)) == (409, 202)
    await cancel(api)
    assert await status("messages", {"content": "waits"}) == 202
    gate.open()
    await until(api.settled)
    assert contents(await api.messages()) == ["pay", None, "Paid 5", "waits", "Next"]
