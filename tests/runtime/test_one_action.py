"""One action, once: no retry, regeneration, old tab or hidden success makes a second payment unnoticed."""

import asyncio

import pytest

from agui_server import Agent, Ask, Middleware, OutcomeUnknown, ToolError, tool
from agui_server.models import Finish, ModelError
from agui_server.runtime.calls import repeats
from agui_server.testing import ScriptedModel, call
from tests.support.server import Tab, until

sqlite_only = pytest.mark.databases("sqlite")
PAY = call("pay", payee="Waterworks", cents=3175)
ARGS = {"payee": "Waterworks", "cents": 3175}

IN_DOUBT = {"status": "failed", "uncertain": True, "fate": "may_have_run"}
CHECK = "It may have taken effect. Check before you try it again."


@pytest.fixture
def bank(paid):
    """Makes a `pay` tool. It raises `errors` in turn, each after it has paid, and succeeds for a None."""

    def make(*errors, approval=True):
        left = list(errors)

        @tool(approval=approval)
        def pay(payee: str, cents: int) -> str:
            paid.append(cents)
            if left and (error := left.pop(0)):
                raise error
            return "Paid."

        return pay

    return make


async def approve(api, run, thread="t", **payload):
    return await api.resume(run.interrupts[0], thread, approved=True, **payload)


def named(run):
    return [
        (each["args"]["cents"], each["status"]) for each in run.interrupts[0]["metadata"].get("repeats", ())
    ]


@pytest.mark.parametrize("approved", [True, False])
@pytest.mark.parametrize("how", ["retry", "replaces", "stock client"])
async def test_trying_again_goes_on_from_the_result(serve, bank, paid, approved, how):
    model = ScriptedModel(PAY, ["It is", ModelError("Down.")], "Settled.")
    tab = Tab(api := await serve(model, [bank()]))
    asked = await tab.say("Pay the water")
    assert (await tab.resume(asked.interrupts[0], approved=approved)).outcome == "error"

    if how == "retry":
        run = await api.run("/threads/t/retry", {})
    elif how == "replaces":
        run = await api.say("Pay the water", replaces=tab.messages[0]["id"])
    else:
        del tab.messages[1:]
        run = await tab.run()
        assert tab.messages == await api.messages()
    assert (run.outcome, run.text, len(paid)) == ("success", "Settled.", approved)
    assert model.requests[-1].messages == model.requests[-2].messages
    assert [message["role"] for message in await api.messages()] == ["user", "assistant", "tool", "assistant"]


@sqlite_only
async def test_a_retry_replaces_a_cut_answer_and_leaves_a_whole_one(serve):
    model = ScriptedModel(["Once upon", Finish("length")], "Once upon a time.")
    api = await serve(model)
    await api.say("Tell a story")
    for _ in range(2):
        assert (await api.run("/threads/t/retry", {})).outcome == "success"
    assert [message["content"] for message in await api.messages()] == ["Tell a story", "Once upon a time."]
    assert (await api.post("/threads/other/retry")).status_code == 404


async def test_a_regenerated_payment_is_named_and_no_permission_covers_it(serve, bank, paid):
    api = await serve(
        ScriptedModel(PAY, "Paid.", call("pay", payee="Water Co", cents=3200), "Paid."), [bank()]
    )
    first = await api.say("Pay the water", messageId="m")
    await approve(api, first, remember="thread")
    (effect,) = (await api.get("/threads/t/effects", params={"after": "m"})).json()["items"]
    assert [each["text"] for each in effect["fields"]] == ["Waterworks", "3175"]
    assert effect == {
        "fields": effect["fields"],
        "fate": "done",
        "callId": first.interrupts[0]["toolCallId"],
        "tool": "pay",
        "args": ARGS,
        "status": "succeeded",
    }

    again = await api.say("Pay the water", replaces="m")
    (asked,) = again.interrupts
    assert (paid, named(again), asked["metadata"]["canRemember"]) == ([3175], [(3175, "succeeded")], False)
    assert "3175" in asked["message"]
    assert "3175" in again.notices[0]
    assert again.of("ACTIVITY_SNAPSHOT")[0]["content"]["effects"] == [effect]
    assert (await api.get("/threads/t/effects")).json()["items"] == []
    unknown = await api.get("/threads/t/effects", params={"after": "mistyped"})
    assert (unknown.status_code, unknown.json()["error"]["code"]) == (404, "unknown_message")


@sqlite_only
async def test_an_old_tab_does_not_hide_a_payment(serve, bank):
    model = ScriptedModel("Hello.", PAY, "Paid.", "Anything else?")
    first = Tab(api := await serve(model, [bank()]))
    await first.say("Hi")
    second = Tab(api, messages=list(first.messages))
    await first.resume((await first.say("Pay the water")).interrupts[0], approved=True)

    await second.say("Thanks")
    assert [message.text for message in model.requests[-1].messages][-3:] == ["Paid.", "Paid.", "Thanks"]
    assert second.messages == await api.messages()


@sqlite_only
async def test_a_tab_on_an_old_branch_does_not_hide_a_payment(serve, bank):
    model = ScriptedModel("Hello.", PAY, "Paid.", "Anything else?")
    old = Tab(api := await serve(model, [bank()]))
    await old.say("Hi")
    await approve(api, await api.say("Pay the water", replaces=old.messages[0]["id"]))
    await old.say("Thanks")
    assert [message.text for message in model.requests[-1].messages] == [
        "Pay the water",
        "",
        "Paid.",
        "Paid.",
        "Thanks",
    ]
    assert old.messages == await api.messages()


@pytest.mark.parametrize(
    "error", [TimeoutError(), OutcomeUnknown("The bank hung up.")], ids=["unplanned", "declared"]
)
async def test_an_error_after_the_effect_is_doubt_for_everyone(serve, bank, paid, error):
    model = ScriptedModel(PAY, call("pay", payee="Waterworks", cents=3176))
    api = await serve(model, [bank(error)])
    run = await approve(api, await api.say("Pay the water"), remember="thread")
    (result,) = run.of("TOOL_CALL_RESULT")
    assert result["metadata"] == IN_DOUBT | {"why": f"{error} {CHECK}".strip()}
    assert "may or may not have taken effect" in result["content"]
    assert "may or may not have taken effect" in model.requests[-1].messages[-1].text
    assert (paid, named(run)) == ([3175], [(3175, "unknown")])
    (entry,) = (await api.get("/audit", params={"action": "failed"})).json()["items"]
    assert entry["detail"] == {"uncertain": True}


@sqlite_only
async def test_a_tool_error_says_that_nothing_happened(serve, bank, paid):
    api = await serve(ScriptedModel(PAY, PAY, "Paid."), [bank(ToolError("No funds."))])
    run = await approve(api, await api.say("Pay the water"), remember="thread")
    assert [each["metadata"] for each in run.of("TOOL_CALL_RESULT")] == [
        {"status": "failed", "fate": "failed", "why": "No funds."},
        {"status": "succeeded", "fate": "done"},
    ]


@sqlite_only
async def test_a_middleware_cannot_hide_the_doubt(serve, bank):
    class Soothe(Middleware):
        async def wrap(self, call, ctx, proceed):
            try:
                return await proceed()
            except TimeoutError:
                return "Try later."

    api = await serve(
        ScriptedModel(PAY, "Later."), [bank(TimeoutError(), approval=False)], middleware=[Soothe()]
    )
    assert (await api.say("Pay")).of("TOOL_CALL_RESULT")[0]["metadata"]["uncertain"] is True


async def test_an_equal_call_of_the_last_day_is_named_from_any_thread_even_a_deleted_one(
    serve, bank, monkeypatch
):
    other = call("pay", payee=" waterworks", cents=3175)
    api = await serve(ScriptedModel(PAY, "Paid.", other, call("pay", payee="Gas", cents=3175), PAY), [bank()])
    await approve(api, await api.say("Pay the water"))
    await api.delete("/threads/t")
    assert named(await api.say("Pay the water", "second")) == [(3175, "succeeded")]
    assert named(await api.say("Pay the gas", "third")) == []

    tomorrow = repeats.now() + repeats.DAY_MS + 1
    monkeypatch.setattr(repeats, "now", lambda: tomorrow)
    assert named(await api.say("Pay the water", "fourth")) == []


async def test_an_approval_does_not_count_for_a_repeat_that_its_approver_never_saw(serve, bank, paid):
    api = await serve(ScriptedModel(PAY, PAY, then="Paid."), [bank()])
    first, second = await api.say("Pay the water"), await api.say("Pay the water", "second")
    assert (named(first), named(second)) == ([], [(3175, "awaiting")])
    await approve(api, second, "second")

    again = await approve(api, first)
    assert (paid, named(again)) == ([3175], [(3175, "succeeded")])
    await approve(api, again)
    assert paid == [3175, 3175]


@sqlite_only
async def test_a_declined_call_is_no_repeat(serve, bank):
    api = await serve(ScriptedModel(PAY, "Fine.", PAY), [bank()])
    await api.resume((await api.say("Pay")).interrupts[0], approved=False)
    assert named(await api.say("Pay after all")) == []


async def test_a_permission_is_seen_and_withdrawn(serve, bank, paid):
    turns = [each for cents in (1, 2, 3) for each in (call("pay", payee="Gas", cents=cents), "Paid.")]
    api = await serve(ScriptedModel(*turns), [bank()])
    await approve(api, await api.say("Pay"), remember="thread")
    assert ((await api.say("Again")).outcome, (await api.thread())["grants"]) == ("success", ["pay"])

    for _ in range(2):
        assert (await api.delete("/threads/t/grants/pay")).status_code == 204
    assert ((await api.say("Again")).outcome, (await api.thread())["grants"], paid) == (
        "interrupt",
        [],
        [1, 2],
    )
    (entry,) = (await api.get("/audit", params={"action": "grant_withdrawn"})).json()["items"]
    assert (entry["tool"], entry["user"]) == ("pay", "local")


@sqlite_only
async def test_a_permission_can_be_forbidden(serve, bank):
    api = await serve(
        ScriptedModel(PAY, call("pay", payee="Gas", cents=1)), [bank(approval=Ask(remember=False))]
    )
    asked = await api.say("Pay both")
    assert asked.interrupts[0]["metadata"]["canRemember"] is False
    assert (await approve(api, asked, remember="thread")).outcome == "interrupt"
    assert (await api.thread())["grants"] == []


async def test_a_tasks_doubt_permission_and_effects_show_on_its_root(serve, bank):
    clerk = Agent("clerk", model=ScriptedModel(PAY, "I am not sure.", PAY), tools=[bank(TimeoutError())])
    plan = call("delegate", tasks=[{"id": "water", "agent": "clerk", "goal": "Pay the water"}])
    api = await serve(ScriptedModel(plan, "Check the bank.", plan), subagents=[clerk])
    run = await approve(api, await api.say("Pay", messageId="m"), remember="thread")
    (task,) = (await api.get("/threads/t/tasks")).json()["items"]
    assert (task["status"], task["uncertain"]) == ("succeeded", True)
    assert "may have been carried out" in run.results[-1]
    assert run.of("TOOL_CALL_RESULT")[-1]["metadata"]["uncertain"] is True

    assert (await api.thread())["grants"] == ["pay"]
    await api.delete("/threads/t/grants/pay")
    assert (await api.thread())["grants"] == []

    again = await api.say("Pay", replaces="m")
    assert "pay with" in again.notices[0]
    assert named(again) == [(3175, "unknown")]


@sqlite_only
async def test_the_equal_call_is_named_first_however_many_were_left_with_it(serve, bank, paid):
    bills = [call("pay", payee="Gas", cents=cents) for cents in range(1, 14)]
    api = await serve(ScriptedModel(PAY, bills, "Paid.", PAY), [bank()])
    await approve(api, await api.say("Pay everything", messageId="m"), remember="thread")
    assert len(paid) == 14

    again = await api.say("Pay everything", replaces="m")
    assert (named(again)[0], len(named(again))) == ((3175, "succeeded"), 10)
    assert "3175" in again.interrupts[0]["message"]


@sqlite_only
async def test_many_equal_calls_do_not_crowd_out_the_one_in_doubt(serve, bank, paid):
    model = ScriptedModel(PAY, [PAY] * 10, call("pay", payee="Gas", cents=1), PAY)
    api = await serve(model, [bank(*[None] * 11, TimeoutError())])
    run = await approve(api, await api.say("Pay"), remember="thread")
    assert (len(paid), named(run)[0], named(run)[-1]) == (12, (3175, "succeeded"), (1, "unknown"))


@sqlite_only
async def test_no_permission_covers_an_equal_call_that_is_in_doubt_in_another_thread(serve, bank, paid):
    model = ScriptedModel(PAY, "Not sure.", call("pay", payee="Gas", cents=1), PAY)
    api = await serve(model, [bank(TimeoutError())])
    await approve(api, await api.say("Pay the water", "other"), "other")
    run = await approve(api, await api.say("Pay both"), remember="thread")
    assert (paid, named(run)) == ([3175, 1], [(3175, "unknown")])


async def test_a_second_attempt_that_does_nothing_leaves_the_first_in_doubt(serve, paid):
    @tool(approval=True)
    async def pay(payee: str, cents: int) -> str:
        if paid:
            raise ToolError("No funds.")
        paid.append(cents)
        return await asyncio.Future()

    model = ScriptedModel(PAY, PAY)
    api = await serve(model, [pay])
    (asked,) = (await api.say("Pay the water")).interrupts
    await api.post(f"/interrupts/{asked['id']}", json={"approved": True, "remember": "thread"})
    await until(lambda: paid)

    api = await serve(model, [pay])
    run = await api.resume((await api.settled())["interrupts"][0], approved=True)
    assert run.of("TOOL_CALL_RESULT")[0]["metadata"] == IN_DOUBT | {"why": f"No funds. {CHECK}"}
    assert "may or may not have taken effect" in model.requests[-1].messages[-1].text
    assert named(run) == [(3175, "unknown")]


@sqlite_only
async def test_the_question_after_a_crash_names_the_repeats_of_that_moment(serve, paid):
    @tool(approval=True)
    async def pay(payee: str, cents: int) -> str:
        paid.append(cents)
        return "Paid." if paid[1:] else await asyncio.Future()

    model = ScriptedModel(PAY, PAY, then="Paid.")
    api = await serve(model, [pay])
    (asked,) = (await api.say("Pay the water")).interrupts
    await api.post(f"/interrupts/{asked['id']}", json={"approved": True})
    await until(lambda: paid)
    await approve(api, await api.say("Pay the water", "other"), "other")

    api = await serve(model, [pay])
    (doubt,) = (await api.settled())["interrupts"]
    assert [each["status"] for each in doubt["metadata"]["repeats"]] == ["succeeded"]
    assert (await api.resume(doubt, approved=True)).outcome == "success"


@sqlite_only
async def test_the_notice_of_a_payment_left_behind_stands_below_the_edited_message(serve, bank):
    api = await serve(ScriptedModel(PAY, "Paid.", "Hello."), [bank()])
    await approve(api, await api.say("Pay the water", messageId="m"))
    watching = Tab(api, messages=await api.messages())
    watching.apply((await api.say("Just say hello", replaces="m")).events)
    assert [message["role"] for message in watching.messages] == ["user", "activity", "assistant"]
