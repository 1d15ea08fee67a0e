import asyncio
from typing import Annotated

from agui_server import Agent, Context, Money, ask_user, tool
from agui_server.core.base.errors import ModelError
from agui_server.testing import Reasoning, ScriptedModel, call
from tests.support.official import official_client
from tests.support.server import resolved
from tests.support.tools import PAINT
from tests.tasks.crew import plan, task


@tool(approval=True)
async def pay(ctx: Context, cents: int) -> dict:
    """Pay."""
    await ctx.notify("Contacting the bank")
    await ctx.progress(1, 2, "Sending")
    ctx.state.setdefault("paid", []).append(cents)
    return {"paid": cents}


async def test_text_reasoning_and_a_front_end_tool(serve):
    model = ScriptedModel(
        [Reasoning("Hm."), "Hello \u2028 you."], ["Painting.", call("paint", colour="red")], "Red."
    )
    async with official_client(await serve(model)) as client:
        run = await client.say("hi")
        assert (run.outcome, run.text) == ("success", "Hello \u2028 you.")
        assert [message["role"] for message in client.messages] == ["user", "reasoning", "assistant"]
        run = await client.say("paint it", tools=[PAINT])
        (pending,) = run.events[-1]["outcome"]["pendingToolCallIds"]
        result = {"id": "r", "role": "tool", "toolCallId": pending, "content": "painted"}
        assert (await client.run(add=[result], tools=[PAINT])).text == "Red."
    assert model.requests[-1].messages[-1].text == "painted"


async def test_approve_decline_edit_and_state(serve):
    model = ScriptedModel(*[turn for cents in (1, 2, 3) for turn in (call("pay", cents=cents), "Done.")])
    async with official_client(await serve(model, [pay])) as client:
        (asked,) = (await client.say("one", state={"theme": "dark", "note": None})).interrupts
        assert (await client.resume(asked, approved=True)).notices == ["Contacting the bank"]
        (asked,) = (await client.say("two")).interrupts
        await client.resume(asked, approved=False, reason="no")
        (asked,) = (await client.say("three")).interrupts
        (asked,) = (await client.resume(asked, approved=True, editedArgs={"cents": "many"})).interrupts
        assert (await client.resume(asked, approved=True, editedArgs={"cents": 30})).outcome == "success"
    assert client.state == {"theme": "dark", "note": None, "paid": [1, 30]}


async def test_several_interrupts_with_a_message_typed_beside_them(serve):
    turn = [Reasoning("Both."), call("pay", cents=1), call("ask_user", question="Why?"), call("pay", cents=2)]
    async with official_client(await serve(ScriptedModel(turn, "Done."), [pay, ask_user])) as client:
        first, question, second = (await client.say("go")).interrupts
        abandoned = {"interruptId": second["id"], "status": "cancelled"}
        answers = [resolved(first, approved=True), resolved(question, answer="Rent"), abandoned]
        assert (await client.say("and thanks", resume=answers)).text == "Done."
    assert [message["content"] for message in client.messages[-2:]] == ["and thanks", "Done."]


async def test_stale_tab_edit_and_regenerate(serve):
    api = await serve(ScriptedModel(then=[Reasoning("Hm."), "Yes."]))
    async with official_client(api) as client:
        await client.say("one")
        await api.say("from curl")
        await client.say("two")
        assert [m["content"] for m in client.messages if m["role"] == "user"] == ["one", "from curl", "two"]
        await client.run(keep=4)
        await client.say("changed", keep=0)
    assert [message["role"] for message in client.messages] == ["user", "activity", "reasoning", "assistant"]


async def test_failed_answer_is_regenerated(serve):
    async with official_client(await serve(ScriptedModel(["Half", ModelError("Cut")], "Whole."))) as client:
        assert (await client.say("hi")).outcome == "error"
        await client.run()
    assert [message["content"] for message in client.messages] == ["hi", "Whole."]


async def test_abort_cancels_the_run_and_keeps_the_text(serve):
    api = await serve(ScriptedModel(["Once", lambda _: asyncio.Event().wait()]))
    async with official_client(api) as client:
        await client.send(add=[{"id": "u", "role": "user", "content": "hi"}], stopAt="TEXT_MESSAGE_CONTENT")
    await api.settled()
    assert [message["content"] for message in await api.messages()] == ["hi", "Once"]


async def test_a_calls_fields_reach_the_client_from_an_agent_and_from_a_specialist(serve):
    @tool(read_only=True)
    def quote(cents: Annotated[int, Money("EUR", minor_units=True)]) -> str:
        """Quote."""
        return "Quoted."

    worker = Agent("worker", model=ScriptedModel(call("quote", cents=200), "Done."), tools=[quote])
    model = ScriptedModel(call("quote", cents=100), plan(task("a")), "Done.")
    async with official_client(await serve(model, [quote], subagents=[worker])) as client:
        run = await client.say("Quote")
    # The plan has none, although its argument is a model, which has a title in the schema.
    ends = [each for each in run.events if each["type"] == "TOOL_CALL_END" and "metadata" in each]
    assert [end["metadata"]["fields"][0]["text"] for end in ends] == ["€1.00", "€2.00"]
