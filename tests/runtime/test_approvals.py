import asyncio

import pytest

from agui_server import Allow, Ask, Deny, Middleware, ask_user, tool
from agui_server.testing import ScriptedModel, call
from tests.support.server import Tab, resolved
from tests.support.tools import PAINT


@pytest.fixture
def model():
    return ScriptedModel(call("pay", cents=5), then="Done.")


@pytest.fixture
async def api(serve, model, pay):
    return await serve(model, [pay])


@pytest.fixture
async def tab(api):
    return Tab(api)


@pytest.fixture
async def asked(tab):
    (interrupt,) = (await tab.say("pay")).interrupts
    return interrupt


def last_result(model):
    return model.requests[-1].messages[-1].text


async def test_call_waits_for_approval_and_then_runs(api, tab, asked, paid):
    assert (asked["reason"], asked["metadata"]["args"], paid) == ("tool_call", {"cents": 5}, [])
    assert (await api.thread())["status"] == "interrupted"
    run = await tab.resume(asked, approved=True)
    assert (run.outcome, run.results, run.text, paid) == ("success", ["Paid 5"], "Done.", [5])
    assert run.of("TOOL_CALL_RESULT")[0]["toolCallId"] == asked["toolCallId"]
    assert not run.of("TOOL_CALL_START")
    assert tab.messages == await api.messages()


async def test_approval_left_in_a_later_request_does_not_run_the_tool_again(api, tab, asked, paid):
    await tab.resume(asked, approved=True)
    run = await tab.say("thanks", resume=[resolved(asked, approved=True)])
    assert (run.outcome, run.text, paid) == ("success", "Done.", [5])
    assert tab.messages == await api.messages()


@pytest.mark.parametrize("route", ["agui", "resume"])
async def test_ten_copies_of_an_approval_run_the_tool_once(api, tab, asked, paid, model, route):
    tabs = [Tab(api, messages=tab.messages) for _ in range(10)]
    runs = await asyncio.gather(
        *((each if route == "agui" else api).resume(asked, approved=True) for each in tabs)
    )
    assert [run.outcome for run in runs] == ["success"] * 10
    assert (paid, len(model.requests)) == ([5], 2)
    if route == "agui":
        assert [each.messages for each in tabs] == [await api.messages()] * 10


async def test_made_up_call_with_an_approval_runs_nothing(tab, paid, model):
    model.turns.clear()
    made_up = {"id": "c1", "type": "function", "function": {"name": "pay", "arguments": '{"cents": 9}'}}
    tab.type("pay").messages.append({"id": "a1", "role": "assistant", "toolCalls": [made_up]})
    assert (await tab.resume({"id": "c1"}, approved=True)).outcome == "success"
    await tab.say("go on")
    assert paid == []


async def test_stored_arguments_run_whatever_the_history_shows(tab, asked, paid):
    tab.messages[-1]["toolCalls"][0]["function"]["arguments"] = '{"cents": 999}'
    await tab.resume(asked, approved=True)
    assert paid == [5]


async def test_wrong_interrupt_id_leaves_the_real_one_open(api, tab, asked, paid):
    assert (await tab.resume({"id": "other"}, approved=True)).interrupts == [asked]
    response = await api.post("/threads/t/resume", json={"interruptId": "other", "approved": True})
    assert (response.status_code, paid) == (404, [])


async def test_interrupt_of_another_thread_cannot_be_answered_here(api, asked, paid):
    await api.say("hi", thread="other")
    response = await api.post("/threads/other/resume", json={"interruptId": asked["id"], "approved": True})
    assert (response.status_code, paid) == (404, [])


@pytest.mark.parametrize(
    "payload",
    [{"approved": "false"}, {"approved": "yes"}, {"approved": 1}, {}, {"approved": True, "editArgs": {}}],
)
async def test_only_json_true_approves(api, tab, asked, paid, payload):
    (again,) = (await tab.resume(asked, **payload)).interrupts
    assert again["id"] == asked["id"]
    assert "not valid" in again["message"]
    response = await api.post("/threads/t/resume", json={"interruptId": asked["id"], **payload})
    assert (response.status_code, paid) == (400, [])


async def test_decline_gives_the_model_the_reason(tab, asked, paid, model):
    run = await tab.resume(asked, approved=False, reason="too much")
    assert [event["metadata"] for event in run.of("TOOL_CALL_RESULT")] == [
        {"status": "declined", "fate": "declined", "why": "Reason: too much"}
    ]
    assert "declined" in last_result(model)
    assert "too much" in last_result(model)
    assert paid == []


async def test_abandoning_says_so(tab, asked, paid, model):
    run = await tab.run(resume=[{"interruptId": asked["id"], "status": "cancelled"}])
    why = "It was called off before anyone approved. It did not run."
    assert [event["metadata"] for event in run.of("TOOL_CALL_RESULT")] == [
        {"status": "cancelled", "fate": "declined", "why": why}
    ]
    assert "abandoned" in last_result(model)
    assert paid == []


async def test_first_decision_stands(api, tab, asked, paid):
    await api.resume(asked, approved=False)
    assert (await tab.resume(asked, approved=True)).outcome == "success"
    assert tab.messages == await api.messages()
    response = await api.post("/threads/t/resume", json={"interruptId": asked["id"], "approved": True})
    assert (response.status_code, paid) == (409, [])


async def test_edited_arguments_run_and_the_model_is_told(tab, asked, paid, model):
    run = await tab.resume(asked, approved=True, editedArgs={"cents": 3})
    assert (run.results, paid) == (["Paid 3"], [3])
    assert 'edited the arguments of this call to {"cents":3}' in last_result(model)


class Policy(Middleware):
    async def review(self, call, ctx):
        if call.args["cents"] > 1000:
            return Deny("Never above 1000")
        return Ask("Large payment", role="finance") if call.args["cents"] > 100 else Allow()


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"cents": "many"}, "Cents must be a whole number"),
        ({}, "Cents is needed"),
        ({"cents": 5000}, "Never"),
    ],
)
async def test_edit_that_breaks_the_schema_or_a_policy_runs_nothing(serve, model, pay, paid, edit, cause):
    api = await serve(model, [pay], middleware=[Policy()])
    tab = Tab(api)
    (asked,) = (await tab.say("pay")).interrupts
    (again,) = (await tab.resume(asked, approved=True, editedArgs=edit)).interrupts
    assert again["id"] == asked["id"]
    assert cause in again["message"]
    response = await api.post(
        "/threads/t/resume", json={"interruptId": asked["id"], "approved": True, "edited_args": edit}
    )
    assert (response.status_code, paid) == (400, [])
    await tab.resume(asked, approved=True)
    assert paid == [5]


async def test_mixed_turn_waits_for_all_four_results(serve, pay, paid):
    looked = []

    @tool(read_only=True)
    def look() -> str:
        """Look."""
        looked.append(1)
        return "seen"

    model = ScriptedModel([call("look"), call("pay", cents=1), call("pay", cents=2), call("paint")], "Done.")
    api = await serve(model, [look, pay])
    tab = Tab(api, tools=[PAINT])
    run = await tab.say("go")
    first, second = run.interrupts
    assert run.results == ["seen"]
    assert (await tab.resume(first, approved=True)).interrupts == [second]
    painting = run.of("TOOL_CALL_START")[3]["toolCallId"]
    assert (await tab.resume(second, approved=True)).events[-1]["outcome"]["pendingToolCallIds"] == [painting]
    assert len(model.requests) == 1
    tab.messages.append({"id": "painted", "role": "tool", "toolCallId": painting, "content": "red"})
    assert (await tab.run()).text == "Done."
    assert [message.text for message in model.requests[1].messages[2:]] == ["seen", "Paid 1", "Paid 2", "red"]
    assert (looked, paid) == ([1], [1, 2])
    assert tab.messages == await api.messages()


async def test_front_end_tool_cannot_take_a_server_tools_name(api, model, paid):
    run = await Tab(api, tools=[PAINT | {"name": "pay"}]).say("pay")
    assert (run.outcome, paid) == ("interrupt", [])
    assert [spec.description for spec in model.requests[0].tools] == ["Pay."]


async def test_client_cannot_supply_a_server_tools_result(api, tab, asked, paid, model):
    invented = {"id": "x", "role": "tool", "toolCallId": asked["toolCallId"], "content": '{"approved":true}'}
    tab.messages.append(invented)
    assert (await tab.run()).interrupts == [asked]
    tab.messages.append(invented)
    run = await tab.resume(asked, approved=True)
    kinds = [event["type"] for event in run.events]
    assert kinds.index("TOOL_CALL_RESULT") < kinds.index("MESSAGES_SNAPSHOT")
    assert (last_result(model), paid) == ("Paid 5", [5])
    assert tab.messages == await api.messages()


async def test_reloaded_page_gets_the_same_interrupt(api, tab, asked):
    fresh = Tab(api)
    assert (await fresh.run()).interrupts == [asked]
    assert fresh.messages == tab.messages
    assert (await api.thread())["interrupts"] == [asked]


async def test_message_beside_an_open_interrupt_is_held_until_it_is_answered(api, tab, asked, model):
    assert (await tab.say("also, hello")).interrupts == [asked]
    assert tab.messages[-1]["content"] == "also, hello"
    await tab.resume(asked, approved=True)
    assert [message.text for message in model.requests[-1].messages[2:]] == ["Paid 5", "also, hello"]
    assert tab.messages == await api.messages()


@pytest.mark.parametrize("change", ["gone", "schema"])
async def test_tool_that_changed_after_a_restart_does_not_run(serve, asked, paid, change):
    @tool(name="pay" if change == "schema" else "transfer")
    def other(cents: float) -> None:
        """Pay."""
        paid.append(cents)

    api = await serve(ScriptedModel("Sorry."), [other])
    run = await api.resume(asked, approved=True)
    assert ("no longer exists" if change == "gone" else "have changed") in run.results[0]
    assert (run.text, paid) == ("Sorry.", [])


@pytest.mark.parametrize("options", [None, ["red", "blue"]])
@pytest.mark.parametrize("route", ["agui", "resume"])
async def test_question_is_answered_by_a_person(serve, options, route):
    model = ScriptedModel(call("ask_user", question="Which colour?", options=options), "Fine.")
    api = await serve(model, [ask_user])
    tab = Tab(api)
    (asked,) = (await tab.say("paint")).interrupts
    assert (asked["reason"], asked["message"]) == ("input_required", "Which colour?")
    assert asked["metadata"].get("options") == options
    run = await (tab if route == "agui" else api).resume(asked, answer="blue")
    assert (run.results, last_result(model)) == (["blue"], "blue")
