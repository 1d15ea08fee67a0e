import asyncio
import json
import sys
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agui_server import Agent, Allow, Ask, Context, Deny, Limits, Middleware, ToolError, tool
from agui_server.core.base.text import dump_json
from agui_server.core.responders.model import CallArgs, CallStart, Finish, Text
from agui_server.testing import Harness, Reasoning, ScriptedModel, call
from tests.support.server import Tab
from tests.support.streams import Transcript


@tool(read_only=True)
def add(a: int, b: int) -> int:
    """Add."""
    return a + b


def told(model):
    return model.requests[-1].messages[-1].text


async def test_run_streams_reasoning_and_text_and_reports_usage(serve):
    api = await serve(ScriptedModel([Reasoning("Hm."), "Hello there."]))
    tab = Tab(api)
    run = await tab.say("hi", runId="mine")
    assert (run.events[0]["threadId"], run.events[0]["runId"]) == ("t", "mine")
    assert [(m["role"], m["content"]) for m in tab.messages[1:]] == [
        ("reasoning", "Hm."),
        ("assistant", "Hello there."),
    ]
    assert run.events[-1]["usage"] == [
        {"model": "scripted", "inputTokens": 1, "outputTokens": 3, "totalTokens": 4}
    ]
    assert tab.messages == await api.messages()


async def test_usage_covers_only_the_runs_own_model_calls(serve):
    api = await serve(ScriptedModel(call("add", a=1, b=2), "Three.", "Bye."), [add])
    outputs = [(await api.say(text)).events[-1]["usage"][0]["outputTokens"] for text in ("add", "bye")]
    assert outputs == [3, 1]
    assert (await api.thread())["usage"][0]["outputTokens"] == 4


async def test_tokens_are_joined_into_few_events(serve):
    run = await (await serve(ScriptedModel("word " * 2000))).say("talk")
    assert run.text == "word " * 2000
    assert len(run.of("TEXT_MESSAGE_CONTENT")) < 10


async def test_interleaved_deltas_keep_their_own_parts(serve):
    deltas = [
        Text("A"),
        CallStart(0, "add"),
        CallStart(1, "add"),
        CallArgs(0, '{"a":1,'),
        CallArgs(1, '{"a":3,'),
    ]
    deltas += [Text("B"), CallArgs(1, '"b":4}'), CallArgs(0, '"b":2}')]
    api = await serve(ScriptedModel(deltas, "Done."), [add])
    tab = Tab(api)
    assert sorted((await tab.say("add")).results) == ["3", "7"]
    assert tab.messages[1]["content"] == "AB"
    assert tab.messages == await api.messages()


async def test_context_system_messages_and_state_reach_the_model_after_its_instructions(serve):
    model = ScriptedModel(then="Hi.")
    api = await serve(model, instructions=lambda ctx: f"Serve {ctx.user} on {ctx.forwarded_props['plan']}.")
    tab = Tab(api, messages=[{"id": "s", "role": "system", "content": "Speak French"}])
    tab.state = {"cart": ["tea"]}
    await tab.say(
        "hi", context=[{"description": "Page", "value": "Checkout"}], forwardedProps={"plan": "gold"}
    )
    instructions = model.requests[0].instructions
    assert instructions.startswith("Serve local on gold.")
    assert all(word in instructions for word in ("Speak French", "Page", "Checkout", "tea"))
    assert tab.messages == await api.messages()


async def test_tool_sees_its_context_after_an_approval():
    seen = []

    @tool(approval=True)
    def look(ctx: Context) -> None:
        """Look."""
        seen.append((ctx.user.id, ctx.thread_id, ctx.deps, ctx.forwarded_props, ctx.idempotency_key))

    async with Harness(Agent("a", model=ScriptedModel(call("look"), "Ok."), tools=[look]), deps="db") as chat:
        (asked,) = (await chat.send("look", forwarded_props={"x": 1})).interrupts
        await chat.approve()
    assert seen == [("local", chat.thread_id, "db", {"x": 1}, asked["toolCallId"])]


async def test_sync_calls_of_one_turn_run_at_once_and_leave_the_loop_free(serve):
    together = threading.Barrier(21, timeout=60)

    @tool
    def meet(ctx: Context, n: int) -> int:
        """Meet."""
        ctx.notify(f"here {n}")
        together.wait()
        ctx.state.setdefault("met", []).append(n)
        return n

    api = await serve(ScriptedModel([call("meet", n=n) for n in range(20)], "Done."), [meet])
    async with api.live("/threads/t/messages", {"content": "meet"}) as live:
        for _ in range(20):
            await live.until("ACTIVITY_SNAPSHOT")
        await asyncio.to_thread(together.wait)
        run = await live.rest()
    assert sorted(map(int, run.results)) == sorted((await api.thread())["state"]["met"]) == list(range(20))


async def test_progress_and_state_arrive_while_the_tool_runs(serve):
    go_on = asyncio.Event()

    @tool
    async def work(ctx: Context) -> str:
        """Work."""
        ctx.state["step"] = 1
        await go_on.wait()
        for done in range(1, 1001):
            await ctx.progress(done, 1000)
        return "ok"

    api = await serve(ScriptedModel(call("work"), "Done."), [work])
    async with api.live("/threads/t/messages", {"content": "work"}) as live:
        assert (await live.until("STATE_DELTA"))["delta"] == [{"op": "add", "path": "/step", "value": 1}]
        go_on.set()
        run = await live.rest()
    assert len(run.of("ACTIVITY_SNAPSHOT")) < 500
    assert [m["content"]["done"] for m in await api.messages() if m["role"] == "activity"] == [1000]


def _exact(value):
    """Python holds `True == 1`, and JSON does not."""
    return json.dumps(value, sort_keys=True)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 2) | st.sampled_from(["a", "b"]),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["a", "0", "1", "-", "~/"]), inner)
    ),
    max_leaves=10,
)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(VALUES, min_size=10, max_size=10))
async def test_state_deltas_lead_a_client_to_the_stored_state(values):
    @tool
    async def put(ctx: Context, index: int) -> None:
        """Put."""
        ctx.state["value"] = values[index]

    model = ScriptedModel(*(call("put", index=index) for index in range(10)), "Done.")
    async with Harness(Agent("a", model=model, tools=[put])) as chat:
        client = Transcript().apply((await chat.send("go")).events)
        assert _exact(client.state) == _exact(await chat.state()) == _exact({"value": values[-1]})


@pytest.mark.parametrize(
    ("scripted", "cause"),
    [
        (call("add", a=1), "b"),
        (call("add", a=1, b="two"), "b"),
        (call("add", '{"a": 1,'), "not valid JSON"),
        (call("add", '{"a": NaN, "b": 1}'), "not valid JSON"),
        (call("add", "[1, 2]"), "JSON object"),
        (call("ad", a=1, b=2), "Did you mean 'add'?"),
        ([call("add", a=1, b=2), Finish("length")], "cut the call off"),
    ],
)
async def test_bad_call_is_a_result_that_the_model_can_act_on(serve, scripted, cause):
    model = ScriptedModel(scripted, "Sorry.")
    run = await (await serve(model, [add])).say("add")
    assert told(model).startswith("Not run")
    assert cause in told(model)
    metadata = run.of("TOOL_CALL_RESULT")[0]["metadata"]
    assert not metadata.pop("why").startswith("Not run")
    assert (run.outcome, metadata) == ("success", {"status": "failed", "fate": "failed"})


@pytest.mark.parametrize(
    ("failure", "for_model", "shown"),
    [
        (ToolError("No such order"), "No such order", True),
        (KeyError("postgres://secret"), "postgres://secret", False),
        (SystemExit("bye"), "bye", False),
        (asyncio.CancelledError(), "was cancelled", True),
    ],
)
async def test_tools_failure_is_a_result(serve, failure, for_model, shown):
    @tool
    async def fail() -> None:
        """Fail."""
        raise failure

    model = ScriptedModel(call("fail"), "Sorry.")
    run = await (await serve(model, [fail])).say("go")
    assert for_model in told(model)
    assert (for_model in dump_json(run.events)) == shown
    assert run.outcome == "success"


@pytest.mark.parametrize("read_only", [True, False])
async def test_timeout_says_whether_the_call_may_have_taken_effect(serve, read_only):
    release = threading.Event()

    @tool(timeout=0.05, read_only=read_only)
    def hang() -> None:
        """Hang."""
        release.wait(60)

    model = ScriptedModel(call("hang"), "Sorry.")
    await (await serve(model, [hang])).say("go")
    release.set()
    assert "timed out" in told(model)
    assert ("taken effect" in told(model)) != read_only


async def test_private_result_reaches_only_the_model(serve):
    @tool(private=True)
    def secret() -> str:
        """Secret."""
        return "swordfish"

    model = ScriptedModel(call("secret"), "Noted.")
    api = await serve(model, [secret])
    run = await api.say("go")
    assert told(model) == "swordfish"
    assert "swordfish" not in dump_json([run.events, await api.messages()])


async def test_turn_limit_cancels_the_run_and_the_thread_goes_on(serve):
    model = ScriptedModel(*[call("add", a=1, b=1)] * 3, "Done.")
    api = await serve(model, [add], limits=Limits(turns=3))
    run = await api.say("loop")
    assert (run.outcome, run.events[-1]["metadata"], len(model.requests)) == (
        "cancelled",
        {"reason": "turn_limit"},
        3,
    )
    assert (await api.say("again")).text == "Done."


async def test_answer_cut_by_the_output_limit_is_no_success(serve):
    run = await (await serve(ScriptedModel(["Once upon", Finish("length")]))).say("tell")
    assert (run.outcome, run.text) == ("cancelled", "Once upon")


async def test_broken_instructions_fail_the_run_without_leaking_the_cause(serve):
    api = await serve(ScriptedModel(), instructions=lambda ctx: sys.secret_thing)
    run = await api.say("hi")
    assert (run.outcome, (await api.thread())["status"]) == ("error", "idle")
    assert "secret_thing" not in dump_json(run.events)


class Says(Middleware):
    def __init__(self, verdict):
        self.verdict = verdict

    async def review(self, call, ctx):
        call.args["a"] = 100
        if isinstance(self.verdict, Exception):
            raise self.verdict
        return self.verdict


@pytest.mark.parametrize(
    ("verdicts", "status"),
    [
        ([Allow(), Allow()], "succeeded"),
        ([Ask(), Allow()], None),
        ([Allow(), Deny("No"), Ask()], "denied"),
        ([RuntimeError(), Allow()], "denied"),
        ([None], "denied"),
        ([True], "denied"),
        ([Ask(quorum=2)], "denied"),
    ],
)
async def test_strictest_verdict_wins_and_review_cannot_change_the_call(serve, verdicts, status):
    api = await serve(
        ScriptedModel(call("add", a=1, b=2), "Done."), [add], middleware=list(map(Says, verdicts))
    )
    run = await api.say("add")
    assert [event["metadata"]["status"] for event in run.of("TOOL_CALL_RESULT")] == (
        [status] if status else []
    )
    assert (run.results == ["3"]) == (status == "succeeded")


async def test_wrap_surrounds_the_call_and_cannot_repeat_it(serve):
    ran = []

    @tool
    def pay() -> str:
        """Pay."""
        ran.append(1)
        return "paid"

    class Outer(Middleware):
        async def wrap(self, call, ctx, proceed):
            return f"<{await proceed()}>"

    class Twice(Middleware):
        async def wrap(self, call, ctx, proceed):
            first = await proceed()
            with pytest.raises(ToolError):
                await proceed()
            return first.upper()

    api = await serve(ScriptedModel(call("pay"), "Done."), [pay], middleware=[Outer(), Twice()])
    assert ((await api.say("pay")).results, ran) == (["<PAID>"], [1])
