"""Providers' streams, from the provider's wire to the client's events and the stored thread."""

import json
import logging

import pytest

from agui_server import Agent
from agui_server.core.base.limits import Limits
from agui_server.models import provider
from agui_server.testing import ScriptedModel, call
from tests.models.wire import only, openai_format
from tests.support.official import official_client
from tests.support.providers import Call, Cut, Error, Hold, OpenAIMock, Raw, Refuse, Reset, Stop, Think, Usage

KEY = "sk-Zq8vT3mW9xLk2Pd7Rb5Nc4Hf6Jy1"


def piece(name=None, arguments="", **fields):
    function = {"arguments": arguments, **({"name": name} if name else {})}
    return Raw(OpenAIMock.chunk(tool_calls=[{"type": "function", "function": function, **fields}]))


def reasoning(run):
    return "".join(event["delta"] for event in run.of("REASONING_MESSAGE_CONTENT"))


async def approve_after_restart(bank, *first):
    """Take a turn that asks to pay 5 through a restart, the approval, and one more message."""
    tab = await bank.open(first, "Paid.", "Welcome.")
    asked = await tab.say("Pay 5")
    await bank.restart()
    run = await tab.resume(*asked.interrupts, approved=True)
    assert (run.outcome, run.text, bank.ran.count(("pay", 5))) == ("success", "Paid.", 1)
    assert (await tab.say("Thanks")).text == "Welcome."
    assert "c2lnbmVk" not in json.dumps([asked.events, run.events, await bank.api.messages()])
    return asked, bank.provider.requests[1:]


@openai_format
@pytest.mark.parametrize("fields", [{}, {"id": ""}, {"id": "", "index": 0}], ids=str)
async def test_calls_without_an_index_or_an_id_are_whole_and_run_though_the_reason_is_stop(bank, fields):
    pieces = [
        piece("balance", '{"account":', **fields),
        piece(None, '"one"}', **fields),
        piece("balance", '{"account":', **fields),
        piece(None, '"two"}', **fields),
    ]
    run = await (await bank.open([*pieces, Stop("stop")], "Done.")).say("Both")
    assert (run.text, sorted(bank.ran)) == ("Done.", [("balance", "one"), ("balance", "two")])
    ids = {event["toolCallId"] for event in run.of("TOOL_CALL_START")}
    assert (len(ids), all(ids)) == (2, True)


@openai_format
async def test_arguments_may_be_an_object_or_empty(bank):
    turns = piece("balance", {"account": "one"}, index=0, id="a"), piece("balance", "", index=0, id="b")
    run = await (await bank.open(*turns, "Done.")).say("Both")
    assert (run.text, bank.ran) == ("Done.", [("balance", "one"), ("balance", "main")])


@only("gemini")
async def test_a_thought_signature_survives_an_approval_and_a_restart(bank):
    signature = "c2lnbmVk" * 300 + "+/A="
    calls = Call("pay", {"cents": 5}, signature=signature), Call("balance")
    asked, requests = await approve_after_restart(bank, Think("Hm."), *calls)
    assert all(len(event["toolCallId"]) < 64 for event in asked.of("TOOL_CALL_START"))
    for request in requests:
        parts = [part for part in request["contents"][1]["parts"] if "text" not in part]
        assert parts[0]["thoughtSignature"] == signature


@only("anthropic")
async def test_thinking_blocks_survive_an_approval_and_a_restart(bank):
    thoughts = (
        Think("Let me see.", "c2lnbmVk1"),
        Think("", "c2lnbmVk2"),
        Think("", "c2lnbmVk3", redacted=True),
    )
    asked, requests = await approve_after_restart(bank, *thoughts, Call("pay", {"cents": 5}, id="toolu_1"))
    assert reasoning(asked) == "Let me see."
    for request in requests:
        assert request["messages"][1]["content"] == [
            {"type": "thinking", "thinking": "Let me see.", "signature": "c2lnbmVk1"},
            {"type": "thinking", "thinking": "", "signature": "c2lnbmVk2"},
            {"type": "redacted_thinking", "data": "c2lnbmVk3"},
            {
                "type": "tool_use",
                "id": "toolu_1",
                "name": "pay",
                "input": {"cents": 5},
                "caller": {"type": "direct"},
            },
        ]


@only("direct", "litellm", "deepseek")
async def test_reasoning_content_survives_an_approval_and_a_restart(bank):
    call = Call("pay", {"cents": 5}, id="theirs")
    _, requests = await approve_after_restart(bank, Think("Let me "), Think("see."), call)
    for request in requests:
        message = request["messages"][1]
        assert (message["reasoning_content"], message["tool_calls"][0]["id"]) == ("Let me see.", "theirs")


@only("responses")
async def test_encrypted_reasoning_survives_an_approval_and_a_restart(bank):
    _, requests = await approve_after_restart(bank, Think("Hm.", "c2lnbmVk"), Call("pay", {"cents": 5}))
    assert [request["input"][1]["encrypted_content"] for request in requests] == ["c2lnbmVk"] * 2


@openai_format
async def test_reasoning_is_streamed_once_under_either_name_or_both(bank):
    shapes = {"reasoning": "A"}, {"reasoning_content": "B"}, {"reasoning": "C", "reasoning_content": "C"}
    run = await (await bank.open([*(Raw(OpenAIMock.chunk(**shape)) for shape in shapes), "Hi"])).say("Hello")
    assert (reasoning(run), run.text) == ("ABC", "Hi")


async def test_usage_is_summed_over_the_runs_calls(bank):
    tab = await bank.open([Call("balance"), Usage(100, 7)], ["Done.", Usage(120, 3, cached=64)])
    (usage,) = (await tab.say("Balance?")).events[-1]["usage"]
    counts = [usage[f"{name}Tokens"] for name in ("input", "output", "total", "cachedInput")]
    assert counts == [220, 10, 230, 64]


async def test_a_broken_answer_is_an_error_that_keeps_its_text_and_runs_no_tool(bank, monkeypatch):
    monkeypatch.setattr(provider, "PATIENCE", 1)
    endings = [(Error(), "model_error"), (Cut(), "model_stream_cut"), (Reset(), "model_stream_cut")]
    endings.append((Hold(keep_alive=True), "model_stalled"))
    turns = [["Let me", " look", Call("balance"), ending] for ending, _ in endings]
    tab = await bank.open(*turns, "Fine.", limits=Limits(stall_seconds=1))
    for _, code in endings:
        run = await tab.say("Balance?")
        assert (run.events[-1]["type"], run.events[-1]["code"], run.text) == (
            "RUN_ERROR",
            code,
            "Let me look",
        )
    assert ((await tab.say("And now?")).text, bank.ran) == ("Fine.", [])
    assert [message.get("content") for message in await bank.api.messages()].count("Let me look") == 4


async def test_no_first_token_is_an_error_and_the_connection_is_closed(bank):
    tab = await bank.open(limits=Limits(first_token_seconds=0.2))
    holds = []
    bank.provider.play(lambda _: holds.append(Hold(keep_alive=True)) or holds[-1])
    assert (await tab.say("Hello")).events[-1]["code"] == "model_timeout"
    for hold in holds:
        await hold.hung_up


async def test_retries_honour_retry_after_and_are_bounded(bank, monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr(provider, "sleep", sleep)
    limited, down = Refuse(429, headers={"Retry-After": "7"}), Refuse(503, headers={"Retry-After": "2"})
    tab = await bank.open(limited, down, "Hi", limited, limited, limited, "Never asked for")
    assert ((await tab.say("Hello")).text, waits) == ("Hi", [7, 2])
    assert (await tab.say("Again")).events[-1]["code"] == "model_rate_limited"
    assert len(bank.provider.requests) == 6


async def test_an_overflow_summarises_older_turns_and_repeats_the_call(bank):
    overflow = Refuse(400, "prompt is too long: 210000 tokens > 200000 maximum")
    tab = await bank.open(Call("balance"), "Noted.")
    await tab.say("My cat is Tom. " + "Padding. " * 200)
    bank.provider.play(lambda body: answer(json.dumps(body)))

    def answer(sent):
        if "Summarise this conversation" in sent:
            return "The user has a cat, Tom."
        return overflow if "Padding" in sent else "Tom."

    run = await tab.say("Who is my cat?")
    assert (run.outcome, run.text) == ("success", "Tom.")
    assert "The user has a cat, Tom." in bank.sent
    assert tab.messages == await bank.api.messages()


async def test_a_key_that_the_provider_quotes_reaches_no_client_log_or_database(
    bank, monkeypatch, caplog, capfd, tmp_path
):
    monkeypatch.setenv("MINE", KEY)
    caplog.set_level(logging.DEBUG)
    quoted = f"Bad key {KEY}, that is {KEY[:10]}***{KEY[-4:]}"
    turns = Refuse(401, quoted), Refuse(400, quoted), ["Hi", Error(quoted)], *[Refuse(500, quoted)] * 3
    tab = await bank.open(*turns, api_key_env="MINE")
    runs = [await tab.say("Hello") for _ in range(4)]
    assert {run.outcome for run in runs} == {"error"}
    assert KEY in str(bank.provider.headers)
    pages = [(await bank.api.get(path)).text for path in ("/agents", "/threads/t", "/threads/t/messages")]
    stored = [file.read_bytes() for file in tmp_path.glob("agui.db*")]
    seen = str([runs, pages, stored, caplog.text, capfd.readouterr()])
    assert KEY[3:10] not in seen
    assert KEY[-8:] not in seen


@only("direct")
async def test_reasoning_that_the_template_opened_is_not_left_as_the_answer(bank):
    await bank.open(["I should", " add.\n</th", "ink>\n\n", '{"sum": 3}'], "So.</think>{}", output_schema={})
    async with official_client(bank.api) as client:
        await client.say("Add")
    stored = await bank.api.messages()
    for messages in client.messages, stored:
        assert [(each["role"], each["content"]) for each in messages[1:]] == [
            ("reasoning", "I should add.\n"),
            ("assistant", '{"sum": 3}'),
        ]
    assert (await bank.api.thread())["result"] == {"sum": 3}
    run = await bank.api.say("Again")
    assert (reasoning(run), run.text) == ("So.", "{}")
    assert bank.provider.requests[-1]["messages"][2]["content"] == 'I should add.\n</think>\n\n{"sum": 3}'


@only("direct")
async def test_a_client_that_sends_a_retracted_text_back_does_not_add_it(bank):
    tab = await bank.open(["Hm.", "</think>Yes."], "Fine.")
    first = await tab.say("Well?")
    retracted = first.of("TEXT_MESSAGE_START")[0]["messageId"]
    tab.messages.append({"id": retracted, "role": "assistant", "content": "Hm."})
    await tab.say("And?")
    said = [each["content"] for each in await bank.api.messages() if each["role"] == "assistant"]
    assert said == ["Yes.", "Fine."]


@only("direct")
async def test_reasoning_that_the_template_opened_is_no_part_of_a_summary(bank):
    turns = "Noted.", bank.provider.overflow, ["Let me see.", "</think>They said a lot."], "So.</think>Fine."
    tab = await bank.open(*turns)
    await tab.say("A lot. " * 500)
    assert (await tab.say("And?")).text == "Fine."
    assert ("They said a lot." in bank.sent, "Let me see." in bank.sent) == (True, False)


@only("direct")
async def test_reasoning_that_the_template_opened_is_no_part_of_a_tasks_result(wire, serve):
    wire.provider.play([["Let me see.", "</think>Twelve."]])
    plan = call("delegate", tasks=[{"id": "read", "agent": "reader", "goal": "Read it"}])
    reader = Agent("reader", model=wire.provider.model, api_base=wire.provider.url)
    run = await (await serve(ScriptedModel(plan, "Done."), subagents=[reader])).say("Go")
    assert json.loads(run.results[-1])[0]["result"] == "Twelve."
