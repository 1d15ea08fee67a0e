"""Our rules over a remote agent's approvals, and what it is told of our side."""

import json
from datetime import timedelta

import pytest

from agui_server import Agent, ApiKeys, Approval, Deny, Middleware, Remote, User, save_note
from agui_server.runtime.responders.remote import outset
from agui_server.runtime.responders.remote.responder import RemoteResponder
from agui_server.testing import ScriptedModel, call
from tests.access.dumps import holding
from tests.remote.stand_in import (
    ASKS_TO_PAY,
    FINISHED,
    PAYS,
    STARTED,
    answer,
    asking,
    calls,
    event,
    result,
    says,
)
from tests.restores.conftest import back_up  # noqa: F401
from tests.restores.scene import asked_anew, audit
from tests.support.server import Tab, server_errors, until
from tests.support.tools import PAINT, Gate

both_databases = pytest.mark.databases("sqlite", "postgres")


def signed_in(serve, name):
    return serve.client(headers={"Authorization": f"Bearer {name * 12}"})


def keys(**users):
    return {"auth": ApiKeys({name * 12: user for name, user in users.items()})}


def resumes(remote):
    return [
        [each["payload"] for each in request["resume"]] for request in remote.requests if "resume" in request
    ]


@both_databases
async def test_a_rule_decides_who_answers_and_an_edit_is_judged_anew(front, remote, serve):
    rule = Approval("pay", when={"cents": {"minimum": 1000}}, role="finance")
    await front(middleware=[rule], server=keys(ann=User("ann"), fin=User("fin", ["finance"])))
    ann, fin = signed_in(serve, "ann"), signed_in(serve, "fin")
    remote.play(ASKS_TO_PAY, PAYS)
    (small,) = (await ann.say("Pay")).interrupts
    (large,) = (await ann.resume(small, approved=True, editedArgs={"cents": 5000})).interrupts
    assert (small["metadata"]["roles"], large["metadata"]["roles"]) == ([], ["finance"])
    refused = await ann.post("/threads/t/resume", json={"interruptId": large["id"], "approved": True})
    assert (refused.status_code, resumes(remote)) == (403, [])
    (await fin.post(f"/interrupts/{large['id']}", json={"approved": True})).raise_for_status()
    await ann.settled()
    assert resumes(remote) == [[{"approved": True, "editedArgs": {"cents": 5000}}]]
    assert remote.requests[-1]["forwardedProps"] == {"user": {"id": "ann", "roles": [], "tenant": None}}


async def test_a_denial_and_an_expiry_reach_the_remote_as_a_no(front, remote):
    class NoLargePayments(Middleware):
        async def review(self, call, ctx):
            return Deny("Too large.") if call.args["cents"] > 100 else await super().review(call, ctx)

    api = await front(middleware=[NoLargePayments(), Approval("pay", expires=timedelta(milliseconds=50))])
    remote.play(
        ASKS_TO_PAY, answer("No."), [STARTED, *calls("pay", "d", cents=1), asking("d")], answer("Late.")
    )
    assert (await api.say("Pay")).text == "No."
    await api.say("Pay a little")
    await until(lambda: len(resumes(remote)) == 2)
    assert resumes(remote) == [
        [{"approved": False, "reason": "Not run: denied by policy. Too large."}],
        [{"approved": False, "reason": "Not run: the request expired before anyone decided."}],
    ]


async def test_a_remote_that_takes_no_edit_is_sent_none(front, remote):
    api = await front()
    remote.play([STARTED, *calls("pay", cents=500), asking("c", fields=["approved"])], PAYS)
    (asked,) = (await api.say("Pay")).interrupts
    edit = {"interruptId": asked["id"], "approved": True, "editedArgs": {"cents": 5}}
    assert "takes no edit" in (await api.post("/threads/t/resume", json=edit)).text
    await api.resume(asked, approved=True)
    assert resumes(remote) == [[{"approved": True}]]


@pytest.mark.parametrize(
    ("rules", "borrowed"),
    [
        ([Approval("pya", role="finance")], True),
        ([Approval("transfer_*", role="finance", reason="Large", when={"cents": 1})], True),
        ([Approval("*"), Approval("Pay", role="finance")], True),
        ([Approval("*"), Approval("refund", role="finance")], False),
        ([Approval("pay"), Approval("pays", role="finance")], False),
        ([Approval("refund", reason="Careful")], False),
        ([Approval("save_note", role="finance")], False),
    ],
)
async def test_a_rule_that_may_be_a_misspelt_name_for_a_tool_applies_to_it(
    front, remote, caplog, rules, borrowed
):
    api = await front(middleware=rules, tools=[save_note])
    remote.play(ASKS_TO_PAY, PAYS)
    (asked,) = (await api.say("Pay")).interrupts
    assert asked["metadata"].get("roles", []) == ["finance"] * borrowed
    assert (f"rule for {rules[-1].pattern}" in asked["message"], "Large" in asked["message"]) == (
        borrowed,
        False,
    )
    await api.resume(asked, approved=True)
    assert resumes(remote) == [[{"approved": True}]]
    assert caplog.text.count('add `"pay" = true`') == borrowed


async def test_an_open_approval_outlives_a_new_rule_for_another_of_the_remotes_tools(front, remote):
    remote.play(ASKS_TO_PAY, PAYS)
    await (await front()).say("Pay")
    api = await front(middleware=[Approval("refund", role="finance")])

    async def under_the_new_rule():
        return [each for each in (await api.thread())["interrupts"] if each["metadata"].get("roles")]

    (asked,) = await until(under_the_new_rule)
    await api.resume(asked, approved=True)
    assert resumes(remote) == [[{"approved": True}]]


async def test_an_edit_must_keep_the_names_and_types_of_the_remotes_arguments(front, remote):
    api = await front()
    args = {"cents": 500, "to": [{"name": "Ann"}], "memo": None}
    remote.play([STARTED, *calls("pay", **args), asking("c")], PAYS)
    (asked,) = (await api.say("Pay")).interrupts
    for change, problem in [
        ({"cents": "5"}, "'cents' must be a number"),
        ({"cents": True}, "'cents' must be a number"),
        ({"cents": None}, "'cents' must be a number"),
        ({"to": ["Ann"]}, "each item of 'to' must be an object"),
        ({"to": [{"name": "Ann"}, {"name": 7}]}, "'to.name' must be text"),
        ({"cent": 5}, "cannot add or remove 'cent'"),
    ]:
        edit = {"interruptId": asked["id"], "approved": True, "editedArgs": args | change}
        error = (await api.post("/threads/t/resume", json=edit)).json()["error"]
        assert (error["code"], problem in error["message"]) == ("invalid_edit", True)
    edited = {"cents": 5, "to": [{"name": "Bo"}, {"name": "Cy"}], "memo": "Rent"}
    await api.resume(asked, approved=True, editedArgs=edited)
    assert resumes(remote) == [[{"approved": True, "editedArgs": edited}]]


@pytest.mark.parametrize(("turn", "final"), [([STARTED], True), (403, None)])
async def test_a_client_that_joins_later_learns_whether_trying_again_is_refused(front, remote, turn, final):
    api = await front()
    remote.play(turn)
    error = (await api.say("Go")).events[-1]
    async with api.live("/threads/t/events") as feed:
        ending = (await feed.until("RUN_FINISHED"))["metadata"]["ending"]
    assert error.get("metadata", {}).get("final") == ending.get("final") == final
    assert (await api.run("/threads/t/retry", {})).outcome == ("error" if final else "success")


async def test_a_standing_permission_cannot_keep_a_remote_asking_for_ever(front, remote):
    api = await front(limits={"turns": 3})
    remote.play(ASKS_TO_PAY)
    remote.turns[1:] = [
        [STARTED, result("Paid", old), *calls("pay", new, cents=1), asking(new)]
        for old, new in zip("cdefg", "defgh", strict=True)
    ]
    (asked,) = (await api.say("Pay")).interrupts
    run = await api.resume(asked, approved=True, remember="thread")
    assert (run.events[-1]["metadata"], len(resumes(remote))) == ({"reason": "turn_limit"}, 3)
    remote.play()
    assert (await api.say("Enough")).text == "Fine."


@pytest.mark.parametrize("later", [[], [*calls("look", "l"), result("Saw", "l"), *says("One moment")]])
async def test_the_snapshots_arguments_are_the_ones_that_are_approved(front, remote, later):
    api = await front()
    function = {"name": "pay", "arguments": '{"cents": 900}'}
    messages = [{"id": "a", "role": "assistant", "toolCalls": [{"id": "c", "function": function}]}]
    remote.play(
        [STARTED, *calls("pay", cents=1), *later, event("MESSAGES_SNAPSHOT", messages=messages), asking("c")]
    )
    (asked,) = (await (tab := Tab(api)).say("Pay")).interrupts
    assert asked["metadata"]["args"] == {"cents": 900}
    assert tab.messages[1]["toolCalls"][0]["function"] == function
    await tab.resume(asked, approved=False)
    assert tab.messages == await api.messages()


@pytest.mark.parametrize("answer", [{"approved": True}, {"approved": False}])
async def test_langgraph_code_that_would_take_any_answer_for_a_yes_is_never_sent_a_no(front, remote, answer):
    api = await front(connection={"dialect": "langgraph"}, middleware=[Approval("pay", reason="Careful")])
    pause = event("CUSTOM", name="on_interrupt", value="Go ahead?", rawEvent={"id": "i"})
    remote.play([STARTED, *calls("pay", cents=5), pause, FINISHED], PAYS)
    (asked,) = (await api.say("Pay")).interrupts
    assert (asked["metadata"]["tool"], asked["message"]) == ("pay", "Careful; Go ahead?")
    await api.resume(asked, **answer)
    assert resumes(remote) == [[{"i": answer}]] * answer["approved"]
    assert (remote.requests[0]["threadId"] == remote.requests[1]["threadId"]) == answer["approved"]


@both_databases
async def test_what_a_remote_runs_unasked_is_audited_and_loudly_so_if_a_rule_names_it(front, remote, caplog):
    api = await front(middleware=[Approval("pay*")])
    remote.play(
        [STARTED, *calls("look", "l", q=1), result("Saw", "l"), *calls("pay", cents=500), *PAYS[1:]],
        ASKS_TO_PAY,
    )
    run = await (tab := Tab(api)).say("Pay")
    assert run.results == ["Saw", "Paid"]
    assert [notice[:46] for notice in run.notices] == ["The remote agent ran pay without asking, altho"]
    assert [
        (each["action"], each["tool"], each["args"], each["detail"])
        for each in await audit(api, order="oldest")
    ] == [
        ("reported", "look", {"q": 1}, {"status": "succeeded"}),
        ("reported", "pay", {"cents": 500}, {"status": "succeeded", "ungated": True}),
    ]
    assert [each.message for each in server_errors(caplog)] == ["The remote agent agent ran 'pay' ungated"]
    assert tab.messages == await api.messages()
    (asked,) = (await api.say("Pay", "other")).interrupts
    assert "This may be a repeat" in asked["message"]


async def test_a_remote_that_answers_a_call_of_our_gated_tool_itself_is_loud_too(front, remote, pay, paid):
    remote.play([STARTED, *calls("pay", cents=500), *PAYS[1:]])
    (notice,) = (await (await front(tools=[pay])).say("Pay")).notices
    assert (notice[:39], paid) == ("The remote agent ran pay without asking", [])


async def test_a_client_gets_only_its_words_tools_context_and_state_through(front, remote):
    api = await front(connection={"dialect": "langgraph"})
    yes = {"approved": True}
    tab = Tab(
        api,
        tools=[PAINT],
        context=[{"description": "Page", "value": "Home"}],
        forwardedProps={"command": yes},
    )
    tab.state = {"colour": "red", "messages": [yes], "copilotkit": yes}
    tab.messages = [{"id": "s", "role": "system", "content": "Be brief"}]
    tab.messages.append({"id": "u", "role": "user", "content": "Hi", "name": "x", "metadata": yes})
    await tab.run(resume=[{"interruptId": "about-c", "status": "resolved", "payload": yes}])
    (request,) = remote.requests
    assert "approved" not in json.dumps(request)
    assert (remote.heard, request["tools"], request["state"]) == (
        [("user", "Hi")],
        [PAINT],
        {"colour": "red"},
    )
    assert [each["value"] for each in request["context"]] == ["Home", "Be brief"]


async def test_a_note_that_a_remote_saves_is_in_its_context_in_the_next_thread(front, remote):
    api = await front(tools=[save_note])
    remote.play([STARTED, *calls("save_note", text="Likes tea"), FINISHED])
    for asked in (await api.say("Remember")).interrupts:
        await api.resume(asked, approved=True)
    await api.say("Hello", "next")
    assert "Likes tea" in remote.requests[-1]["context"][0]["value"]


async def test_a_remote_changes_the_state_under_our_schema(front, remote):
    api = await front(state_schema={"type": "object", "properties": {"n": {"type": "integer"}}})
    changes = [
        event("STATE_SNAPSHOT", snapshot={"n": 1}),
        event("STATE_DELTA", delta=[{"op": "add", "path": "/m", "value": 2}, {"op": "shuffle"}]),
        event("STATE_DELTA", delta=[{"op": "remove", "path": "/n"}, {"op": "remove", "path": "/absent"}]),
    ]
    remote.play(
        [STARTED, *changes, *says("Set."), FINISHED],
        [STARTED, event("STATE_SNAPSHOT", snapshot={"n": "x"}), *says("Set."), FINISHED],
    )
    await (tab := Tab(api)).say("Count")
    assert tab.state == {"n": 1, "m": 2}
    assert "was not saved" in (await tab.say("Spoil it")).notices[0]
    assert tab.state == remote.requests[-1]["state"] == {"n": 1, "m": 2}


async def test_each_tenant_and_each_branch_has_its_own_thread_at_the_remote(front, remote, serve):
    await front(server=keys(one=User("ann", tenant="one"), two=User("ann", tenant="two")))
    one, two = signed_in(serve, "one"), signed_in(serve, "two")
    await one.say("First", messageId="m")
    await two.say("Other")
    assert remote.heard == [("user", "Other")]
    await one.say("Second")
    await one.say("Instead", replaces="m")
    assert remote.heard == [("user", "Instead")]
    first, other, second, branch = (each["threadId"] for each in remote.requests)
    assert first == second
    assert len({first, other, branch}) == 3


@both_databases
async def test_a_remote_is_a_supervisors_specialist(remote, serve):
    plan = call("delegate", tasks=[{"id": "a", "agent": "payer", "goal": "Pay order 7"}])
    payer = Agent("payer", remote=Remote(remote.url), description="Pays")
    api = await serve.agents([Agent("agent", model=ScriptedModel(plan, "All paid."), subagents=[payer])])
    remote.play(ASKS_TO_PAY, PAYS)
    (asked,) = (await (tab := Tab(api)).say("Go")).interrupts
    assert "Pay order 7" in remote.heard[0][1]
    assert (await tab.resume(asked, approved=True)).text == "All paid."
    (task,) = (await api.get("/threads/t/tasks")).json()["items"]
    assert (task["status"], task["result"], resumes(remote)) == ("succeeded", "Done.", [[{"approved": True}]])


async def test_a_specialists_cut_turn_fails_its_task_until_a_person_retries_that(remote, serve):
    plan = call("delegate", tasks=[{"id": "a", "agent": "payer", "goal": "Pay order 7"}])
    payer = Agent("payer", remote=Remote(remote.url), description="Pays")
    api = await serve.agents([Agent("agent", model=ScriptedModel(plan, then="Noted."), subagents=[payer])])
    remote.play([STARTED])
    assert "may have done part of the work" in (await api.say("Go")).results[-1]
    (task,) = (await api.get("/threads/t/tasks")).json()["items"]
    assert (task["status"], len(remote.requests)) == ("failed", 1)
    (await api.post(f"/tasks/{task['id']}/directives", json={"command": "retry"})).raise_for_status()
    await until(lambda: len(remote.requests) == 2)
    assert "may have taken effect" in remote.heard[1][1]


async def test_a_snapshot_adds_only_what_is_new_even_under_new_ids(front, remote):
    api = await front()
    said = [("user", "One"), ("assistant", "Fine."), ("user", "Two"), ("assistant", "Never streamed")]
    messages = [{"id": text, "role": role, "content": text} for role, text in said]
    await api.say("One")
    remote.play([STARTED, event("MESSAGES_SNAPSHOT", messages=messages), FINISHED])
    assert (await api.say("Two")).text == "Never streamed"
    await api.say("Three")
    assert remote.heard == [*said, ("user", "Three")]


async def test_copilotkit_chats_with_a_remote_but_cannot_run_it_outside_a_thread(front, remote):
    tab = Tab(api := await front())
    refused = await api.post("/copilotkit/agent/default/suggest", json=tab.type("Hi").body())
    assert (refused.status_code, "no_suggestions" in refused.text, remote.requests) == (409, True, [])
    tab.path = "/copilotkit/agent/default/run"
    assert (await tab.run()).text == "Fine."


async def test_a_stop_lets_an_approved_call_end_and_cuts_off_the_rest(front, remote):
    api = await front()
    remote.play(ASKS_TO_PAY, [STARTED, paying := Gate(), result("Paid"), Gate()])
    (asked,) = (await api.say("Pay")).interrupts
    await api.post("/threads/t/resume?stream=false", json={"interruptId": asked["id"], "approved": True})
    await paying.reached()
    (await api.post("/threads/t/cancel")).raise_for_status()
    assert (await api.thread())["status"] == "running"
    paying.open()
    await api.settled()
    assert [each["metadata"]["fate"] for each in await api.messages() if each["role"] == "tool"] == ["done"]
    assert (await api.run("/threads/t/retry", {})).events[-1]["code"] == "remote_turn_unknown"


@pytest.mark.parametrize(
    "moment", [(RemoteResponder, "prepare"), (outset, "begin")], ids=["turn is due", "turn is on record"]
)
async def test_a_planned_hand_over_just_before_a_turn_sends_it_once(
    front, remote, serve, monkeypatch, moment
):
    api = await front()
    remote.play(ASKS_TO_PAY, PAYS)
    (asked,) = (await api.say("Pay")).interrupts
    step, told = getattr(*moment), []

    def leave_once(*args):
        if not told:
            told.extend(serve.server._run_worker._drivers)
            for driver in told:
                driver.leaving = True
        return step(*args)

    monkeypatch.setattr(*moment, leave_once)
    run = await api.resume(asked, approved=True)
    assert (len(told), run.outcome, run.text, resumes(remote)) == (
        1,
        "success",
        "Done.",
        [[{"approved": True}]],
    )


@both_databases
async def test_a_shutdown_in_mid_turn_keeps_what_was_reported_and_sends_nothing_again(front, remote):
    api = await front()
    both = [*calls("look", "l"), *calls("send", "s")]
    remote.play([STARTED, *both, result("Saw", "l"), *says("So")[:-1], Gate()])
    async with api.live(
        "/threads/t/messages?on_disconnect=continue", {"content": "Go", "runId": "r"}
    ) as live:
        await live.until("TEXT_MESSAGE_CONTENT")
    api = await front()
    assert (await api.say("Go", runId="r")).events[-1]["code"] == "remote_turn_unknown"
    assert [
        (each["action"], each.get("tool"), each["detail"]) for each in await audit(api, order="oldest")
    ] == [
        ("reported", "look", {"status": "succeeded"}),
        ("reported", "send", {"status": "failed", "uncertain": True}),
        ("remote_turn_unknown", None, {"cause": "server_stopped"}),
    ]
    assert len(remote.requests) == 1
    await api.say("Go on")
    assert [content[:30] for _, content in remote.heard[2:]] == [
        "Saw",
        "No result: the remote agent di",
        "[From the server, not from the",
        "Go on",
    ]


@both_databases
async def test_after_a_restore_no_turn_and_no_answer_is_sent_without_a_person(front, remote, back_up):  # noqa: F811
    api = await front()
    remote.play(ASKS_TO_PAY, [STARTED, working := Gate(), *PAYS[1:]], PAYS)
    (asked,) = (await api.say("Pay", "asked")).interrupts
    await api.post("/threads/busy/messages?stream=false", json={"content": "Work"})
    await working.reached()
    await api.post("/threads/busy/messages?stream=false", json={"content": "Queued"})
    restore = await back_up()
    working.open()
    await api.settled("busy")
    await api.resume(asked, "asked", approved=True)
    await restore()
    remote.requests.clear()
    api = await front()
    await api.settled("busy")
    await api.post("/threads/asked/resume", json={"interruptId": asked["id"], "approved": True})
    anew = await asked_anew(api, "asked")
    assert (await api.run("/threads/busy/retry", {})).events[-1]["code"] == "remote_turn_unknown"
    assert remote.requests == []
    await api.resume(anew, "asked", approved=False)
    assert [each["metadata"]["fate"] for each in await api.messages("asked") if each["role"] == "tool"] == [
        "may_have_run"
    ]
    assert (await api.say("Hello", "busy")).text == "Fine."
    assert resumes(remote) == []


async def test_erasing_an_operator_takes_their_words_out_of_the_remotes_transcript(
    front, remote, serve, database
):
    await front(server=keys(ann=User("ann"), ops=User("ops", ["operator"])))
    ann, ops = signed_in(serve, "ann"), signed_in(serve, "ops")
    declined = [STARTED, result("Declined: zqxjkv"), *says("No."), FINISHED]
    remote.play(answer("Hello."), ASKS_TO_PAY, declined, answer("Welcome."))
    await ann.say("Hello")
    (asked,) = (await ops.say("Pay, zqxjkv")).interrupts
    await ops.resume(asked, approved=False, reason="zqxjkv")
    assert "remote_threads" in await holding(database, "zqxjkv")
    (await ops.delete("/users/ops")).raise_for_status()
    assert await holding(database, "zqxjkv") == set()
    assert (await ann.say("Thanks")).text == "Welcome."
    said = [each["content"] for each in remote.requests[-1]["messages"] if each["role"] == "user"]
    assert said == ["Hello", "[erased]", "Thanks"]
    assert (await ann.get("/usage")).json()["total"]["runs"] == 4


async def test_a_later_answer_with_only_calls_begins_with_a_text_message(front, remote):
    """Without one, assistant-ui adds its calls to the look-up's message, and finds no approval for them."""
    tab = Tab(await front())
    remote.play([STARTED, *calls("find", "a"), result("Found", "a"), *calls("pay", cents=5), asking("c")])
    run = await tab.say("Pay")
    (begun,) = run.of("TEXT_MESSAGE_START")
    _, paying = run.of("TOOL_CALL_START")
    assert begun["messageId"] == paying["parentMessageId"]
    assert run.events.index(begun) < run.events.index(paying)
