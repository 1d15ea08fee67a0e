"""What each dialect sends fits its official SDK's types, and its stand-in takes it."""

import json
from base64 import b64encode
from contextlib import aclosing

import pytest

from agui_server import Agent
from agui_server.models import (
    AssistantMessage,
    Media,
    ModelCall,
    ModelRequest,
    ToolResult,
    ToolSpec,
    UserMessage,
    build_model,
)
from tests.models.wire import collect
from tests.providers.dialects import DIALECTS, only, signature
from tests.providers.sdk_types import faults
from tests.support import pdfs
from tests.support.providers import Call, Cite, Interleaved, Phase, Stop, Think

pytestmark = only(*DIALECTS)

OBJECT = {"type": "object", "properties": {"cents": {"type": "integer"}}, "required": ["cents"]}
PAY = ToolSpec("pay", "Pay someone.", OBJECT)
HELLO = UserMessage("Hello")


@pytest.fixture
def ask(dialect, provider):
    async def ask(turn, messages=(HELLO,), tools=(PAY,), settings=(), **fields):
        provider.play([turn])
        async with aclosing(build_model(Agent("a", **dialect.reach(provider.url) | dict(settings)))) as model:
            await model.start()
            answer = await collect(model, ModelRequest("Be brief.", messages, tools, cache_key="k", **fields))
        assert answer.error is None
        # Away from OpenAI's own address, chat completions tries the name that local servers know first.
        assert [refusal for refusal in provider.unsupported if "max_completion_tokens" not in refusal] == []
        assert [fault for request in provider.requests for fault in faults(dialect.name, request)] == []
        return answer

    return ask


async def test_a_rich_answer_goes_back_whole_and_in_order(dialect, provider, ask):
    thoughts = [Think("First this.", signature("first")), Think("Then that.", signature("second"))]
    calls = Interleaved(Call("pay", {"cents": 5}, id="call_a"), Call("pay", {"cents": 6}, id="call_b"))
    said = [Phase("commentary"), "One moment.", Cite("https://bank.example/fees")]
    # OpenAI's own chat completions has no reasoning to send back.
    first, second = ([], []) if dialect.name == "chat" else ([thought] for thought in thoughts)
    answer = await ask([*first, *said, *second, calls])
    assert all(thought.text in answer.reasoning for thought in first + second)
    await ask("Done", [HELLO, *answer.as_history()])
    order = {
        "chat": ["One moment."],
        "gemini": ["One moment.", *provider.issued][:2],
        "anthropic": [signature("first"), "One moment.", signature("second")],
    }.get(dialect.name, [signature("first"), "commentary", signature("second")])
    sent = json.dumps(provider.requests[0])
    assert sorted(order, key=sent.index) == order
    assert sent.index("One moment.") < sent.index("call_a") < sent.index("call_b")


async def test_an_answer_that_was_cut_while_it_thought_does_not_spoil_the_thread(dialect, ask):
    answer = await ask([*[Think("Hmm.")] * (dialect.name != "chat"), Stop("length")])
    assert (await ask("Done", [HELLO, *answer.as_history(), HELLO])).text == "Done"


@pytest.mark.parametrize("source", ["user", "tool"])
async def test_pictures_and_pdfs_reach_the_model(provider, ask, source):
    files = [Media("image/png", pdfs.png(), "cat.png"), Media("application/pdf", pdfs.invoice(), "bill.pdf")]
    calls = [ModelCall("a", "pay", "{}"), ModelCall("b", "pay", "{}")]
    results = [ToolResult("a", "pay", "Two files", media=files), ToolResult("b", "pay", "No file")]
    history = (
        [UserMessage("Look", files)] if source == "user" else [HELLO, AssistantMessage("", calls), *results]
    )
    await ask("A cat.", history)
    sent = json.dumps(provider.requests[0])
    assert [sent.count(b64encode(file.data).decode()) for file in files] == [1, 1]


@pytest.mark.parametrize("effort", ["none", "minimal", "low", "high", "max"])
async def test_settings_take_each_providers_form(provider, ask, effort):
    await ask("Hi", tools=(), settings={"reasoning_effort": effort, "max_tokens": 2048})
    assert ": 2048" in json.dumps(provider.requests[-1])


async def test_a_forced_tool_and_an_output_schema_take_each_providers_form(ask):
    assert (await ask(Call("pay", {"cents": 5}), force_tool="pay")).calls
    assert (await ask('{"cents": 5}', output_schema=OBJECT)).text == '{"cents": 5}'


async def test_awkward_tools_are_adapted_and_their_calls_keep_the_real_names(dialect, provider, ask):
    pair = {"type": "array", "prefixItems": [{"type": "number"}] * 2}
    tools = [
        ToolSpec("set colour", "", {"type": "object", "properties": {"at": pair, "rest": {"type": "array"}}}),
        ToolSpec("set_colour", "", {"anyOf": [OBJECT, {"type": "object"}]}),
        ToolSpec("3d.view", "", {}),
        ToolSpec("long" * 40, "", OBJECT),
    ]
    await ask("Hi", tools=tools)
    offered = provider.requests[0]["tools"]
    offered = offered[0]["functionDeclarations"] if dialect.name == "gemini" else offered
    answer = await ask([Call(each.get("function", each)["name"]) for each in offered], tools=tools)
    assert [name for name, _ in answer.calls] == [tool.name for tool in tools]
    await ask("Done", [HELLO, *answer.as_history()], tools=tools)


async def test_no_provider_is_left_to_store_the_conversation(dialect, provider, ask):
    """Anthropic has no such setting, and chat completions stores nothing unless it is asked to."""
    await ask("Hi")
    assert provider.requests[0].get("store", dialect.name not in ("chat", "anthropic")) is False
