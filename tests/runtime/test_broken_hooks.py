"""Whatever a developer's own code does, the run ends and the truth is told."""

import asyncio
import threading

import pytest

from agui_server import Allow, Ask, ConfigError, Middleware, tool
from agui_server.testing import ScriptedModel, call
from tests.durability.scene import read
from tests.support.tools import Gate, paying

pytestmark = pytest.mark.databases("sqlite")


class Abort(BaseException):
    """Such as `pytest.fail` raises."""


ODD_ERRORS = [asyncio.CancelledError, SystemExit, GeneratorExit, Abort]


@pytest.mark.parametrize("error", ODD_ERRORS)
async def test_review_denies_whatever_it_raises(serve, error):
    class Broken(Middleware):
        async def review(self, call, ctx):
            raise error

    paid = []
    api = await serve(ScriptedModel(call("pay", cents=5), "No."), [paying(paid)], middleware=[Broken()])
    run = await api.say("pay")
    assert (run.outcome, paid) == ("success", [])
    assert "denied" in run.results[0]


@pytest.mark.parametrize("error", ODD_ERRORS)
async def test_tool_has_a_result_whatever_it_raises(serve, error):
    @tool
    async def broken() -> str:
        raise error

    run = await (await serve(ScriptedModel(call("broken"), "Sorry."), [broken])).say("go")
    assert (run.outcome, run.of("TOOL_CALL_RESULT")[0]["metadata"]["status"]) == ("success", "failed")


async def test_instructions_that_exit_fail_only_their_run(serve):
    async def instructions(ctx):
        raise SystemExit

    api = await serve(ScriptedModel(), instructions=instructions)
    assert (await api.say("hi")).outcome == "error"
    assert (await api.thread())["status"] == "idle"


async def test_sync_review_and_instructions_work_off_the_loop(serve):
    threads = []

    class Plain(Middleware):
        def review(self, call, ctx):
            threads.append(threading.current_thread())
            return Ask("Sure?")

    def instructions(ctx):
        threads.append(threading.current_thread())
        return "Be brief."

    api = await serve(
        ScriptedModel(call("pay", cents=5)), [paying([])], middleware=[Plain()], instructions=instructions
    )
    assert (await api.say("pay")).interrupts[0]["message"] == "Sure?"
    assert len(threads) == 2
    assert threading.current_thread() not in threads


async def test_model_learns_that_the_tool_ran_when_a_wrap_fails_afterwards(serve):
    class Logs(Middleware):
        async def wrap(self, call, ctx, proceed):
            await proceed()
            raise OSError("the log is full")

    paid, model = [], ScriptedModel(call("pay", cents=5), then="Done.")
    api = await serve(model, [paying(paid)], middleware=[Logs()])
    run = await api.say("pay", messageId="m")
    assert paid == [5]
    assert "was carried out" in read(model)[-1]
    assert "was carried out" in run.results[0]
    assert "not undone: pay" in (await api.say("do not", replaces="m")).notices[0]


async def test_call_that_a_wrap_cuts_short_may_have_taken_effect(serve):
    class Hurries(Middleware):
        async def wrap(self, call, ctx, proceed):
            async with asyncio.timeout(0.01):
                return await proceed()

    model = ScriptedModel(call("pay", cents=5), "Done.")
    await (await serve(model, [paying([], Gate())], middleware=[Hurries()])).say("pay")
    assert "may or may not have taken effect" in read(model)[-1]


async def test_cancel_does_not_wait_for_a_slow_review(serve):
    gate, paid = Gate(), []

    class Slow(Middleware):
        async def review(self, call, ctx):
            await gate()
            return Allow()

    api = await serve(ScriptedModel(call("pay", cents=5)), [paying(paid)], middleware=[Slow()])
    async with api.live("/threads/t/messages", {"content": "pay"}) as live:
        await gate.reached()
        await api.post("/threads/t/cancel")
        run = await live.rest()
    assert (run.outcome, run.results, paid) == ("cancelled", ["Not run: the run was stopped."], [])


@pytest.mark.parametrize(
    "options", [{"role": ["a", 2]}, {"quorum": "2"}, {"details": "diff"}, {"allow_requester": "no"}]
)
def test_ask_names_an_option_of_the_wrong_type(options):
    with pytest.raises(ConfigError, match=next(iter(options))):
        Ask(**options)


async def test_forgotten_await_does_not_pass_for_a_call_that_ran(serve):
    class Forgets(Middleware):
        async def wrap(self, call, ctx, proceed):
            return proceed()

    paid = []

    @tool
    async def settle() -> str:
        return paying(paid)(5)

    api = await serve(ScriptedModel(call("settle"), "Done."), [settle], middleware=[Forgets()])
    assert ((await api.say("pay")).results, paid) == (["Paid 5"], [5])


@pytest.mark.parametrize("in_a_task", [False, True])
async def test_a_tool_that_raises_generator_exit_fails(serve, in_a_task):
    async def give_up():
        raise GeneratorExit

    @tool
    async def leave() -> str:
        return await (asyncio.create_task(give_up()) if in_a_task else give_up())

    run = await (await serve(ScriptedModel(call("leave"), "Sorry."), [leave])).say("Go")
    (result,) = [event for event in run.events if event["type"] == "TOOL_CALL_RESULT"]
    assert (run.outcome, result["metadata"]) == (
        "success",
        {
            "status": "failed",
            "uncertain": True,
            "fate": "may_have_run",
            "why": "It may have taken effect. Check before you try it again.",
        },
    )
