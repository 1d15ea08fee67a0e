"""Histories that providers refuse, made through a real server. The mocks fail a test on any invalid request."""

import asyncio
from copy import deepcopy

import pytest

from agui_server import tool
from tests.models.wire import only, openai_format
from tests.support.providers import Call, Hold, Stop
from tests.support.server import new_id


def called(*ids):
    function = {"name": "balance", "arguments": "{}"}
    calls = [{"id": each, "type": "function", "function": function} for each in ids]
    return {"id": new_id(), "role": "assistant", "toolCalls": calls}


def result(call_id, content):
    return {"id": new_id(), "role": "tool", "toolCallId": call_id, "content": content}


def user(content):
    return {"id": new_id(), "role": "user", "content": content}


class Slow:
    """A tool that runs until it is let go."""

    def __init__(self):
        self.started, self.go = asyncio.Event(), asyncio.Event()

        @tool
        async def slow() -> str:
            """Take a while."""
            self.started.set()
            await self.go.wait()
            return "Slowly done"

        self.tool = slow


async def test_a_tool_that_does_not_exist_is_an_error_result(bank):
    tab = await bank.open(Call("balanse"), Call("no such.tool"), "Sorry.", "Fine.")
    run = await tab.say("Balance?")
    assert (run.outcome, run.text, bank.ran) == ("success", "Sorry.", [])
    assert "Did you mean 'balance'?" in bank.sent
    assert (await tab.say("And you?")).text == "Fine."


@only("direct", "litellm", "anthropic", "responses")
async def test_arguments_that_do_not_parse_are_an_error_result(bank):
    tab = await bank.open(Call("pay", "{cents: 5}"), Call("pay", "[5]"), "Sorry.", "Fine.")
    run = await tab.say("Pay")
    assert (run.outcome, run.text, bank.ran) == ("success", "Sorry.", [])
    bank.sent_in_order("not valid JSON", "must be a JSON object")
    assert (await tab.say("And you?")).text == "Fine."


async def test_arguments_cut_by_the_token_limit_are_neither_run_nor_offered(bank):
    # Gemini sends arguments whole or not at all, so what it sent before the limit looks complete.
    cut = {"cents": 5} if bank.wire.path == "gemini" else '{"cents": 5'
    tab = await bank.open([Call("pay", cut), Stop("length")], "Too long.")
    run = await tab.say("Pay 500")
    assert (run.outcome, run.interrupts, run.text, bank.ran) == ("success", [], "Too long.", [])
    assert "the output limit cut the call off" in bank.sent


async def test_the_next_turn_works_after_a_cancel_at_each_point_between_call_and_result(bank):
    slow, hold = Slow(), Hold()
    turns = [Call("balance"), hold], Call("pay", {"cents": 5}), Call("slow"), "Fine."
    await bank.open(*turns, tools=[slow.tool])
    api = bank.api
    async with api.live("/threads/t/messages", {"content": "While it is written"}) as live:
        await live.until("TOOL_CALL_START")
        await api.post("/threads/t/cancel")
        assert (await live.rest()).outcome == "cancelled"
    await hold.hung_up
    assert (await api.say("While it waits")).outcome == "interrupt"
    await api.post("/threads/t/cancel")
    async with api.live("/threads/t/messages", {"content": "While it runs"}) as live:
        await slow.started.wait()
        await api.post("/threads/t/cancel")
        slow.go.set()
        assert (await live.rest()).outcome == "cancelled"
    assert ((await api.say("And now?")).text, bank.ran) == ("Fine.", [])
    bank.sent_in_order("cut short", "While it waits", "abandoned", "While it runs", "Slowly done", "And now?")


async def test_typing_instead_of_answering_closes_a_front_end_call(bank):
    tab = await bank.open(Call("paint"), "Left as it is.")
    assert (await tab.say("Paint it")).events[-1]["outcome"]["pendingToolCallIds"]
    run = await tab.say("Never mind")
    assert (run.outcome, run.text) == ("success", "Left as it is.")
    bank.sent_in_order("Paint it", "before the application answered", "Never mind")


async def test_a_clients_unpaired_and_disordered_history_is_regrouped(bank):
    tab = await bank.open("Fine.")
    tab.messages += [
        result("nobodys", "An orphan"),
        user("First words"),
        result("b", "Result B"),
        called("a", "b", "unanswered"),
        user("Between"),
        result("a", "Result A"),
        result("a", "A repeat"),
    ]
    run = await tab.say("Last words")
    assert (run.text, bank.ran) == ("Fine.", [])
    bank.sent_in_order(
        "First words", "Result A", "Result B", "No result was recorded", "Between", "Last words"
    )
    assert "An orphan" not in bank.sent
    assert "A repeat" not in bank.sent


@pytest.mark.parametrize("call", ["running", "awaiting approval"])
async def test_a_webhook_between_a_call_and_its_result_follows_the_result(bank, call):
    slow = Slow()
    first = Call("slow") if call == "running" else Call("pay", {"cents": 5})
    tab = await bank.open(first, "Noted.", tools=[slow.tool])
    asking = asyncio.create_task(tab.say("Go"))
    await (slow.started.wait() if call == "running" else asking)
    webhook = {"messageType": "ci", "textContent": "The build is green"}
    assert (await bank.api.post("/threads/t/external", json=webhook)).status_code == 202
    slow.go.set()
    run = await asking
    if call != "running":
        run = await tab.resume(*run.interrupts, approved=True)
    assert (run.text, len(bank.provider.requests)) == ("Noted.", 2)
    bank.sent_in_order(*run.results, "The build is green")


@openai_format
@pytest.mark.parametrize("echoed", [{}, {"content": ""}])
async def test_a_turn_with_calls_and_no_text_is_stored_and_sent_once(bank, echoed):
    tab = await bank.open(Call("balance", {"account": "savings"}), "It holds 100.", "Fine.")
    await tab.say("Balance?")
    before = deepcopy(tab.messages)
    tab.messages[1] |= echoed
    assert (await tab.say("Thanks")).text == "Fine."
    stored = await bank.api.messages()
    assert (stored[:-2], bank.ran) == (before, [("balance", "savings")])
    roles = [message["role"] for message in bank.provider.requests[-1]["messages"]]
    assert roles == ["user", "assistant", "tool", "assistant", "user"]
