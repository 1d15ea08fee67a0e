import base64
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agui_server.core.agent import Agent
from agui_server.core.responders.model import AssistantMessage, Media, ModelRequest, ToolResult, UserMessage
from agui_server.models import build_model
from agui_server.models.dialects.chat import Chat
from agui_server.models.prompt import Prompt
from tests.models.wire import HELLO, NOW, PATHS, PAY, Wire, collect, only, openai_format, stored, turn
from tests.support.providers import Call, OpenAIMock, Raw, Refuse, Think

SIGNATURE = base64.b64encode(bytes(range(256)) * 4).decode()
PNG = Media("image/png", b"\x89PNG\r\n\x1a\n pixels", "cat.png")
PDF = Media("application/pdf", b"%PDF-1.4 pages", "../Résumé v1.2.final.PDF")


ODD_HISTORIES = {
    "arguments that do not parse": [HELLO, *turn(("a", "pay", '{"cents": 1'), ("b", "pay", ""))],
    "arguments that are no object": [HELLO, *turn(("a", "pay", "[1]"), ("b", "pay", '{"cents": NaN}'))],
    "odd ids": [HELLO, *turn(("functions.pay:0", "pay", "{}"), ("", "now", "{}"), ("x" * 99, "pay", "{}"))],
    "repeated ids": [HELLO, *turn(("a", "pay", "{}"), ("a", "now", "{}")), *turn(("a", "pay", "{}"))],
    "odd tool names": [HELLO, *turn(("a", "multi_tool_use.parallel now", "{}"), ("b", "", "{}"))],
    "empty texts": [
        UserMessage(" "),
        AssistantMessage(""),
        HELLO,
        *turn(("a", "now", "{}"), text="\n", result=""),
    ],
    "users in a row": [HELLO, HELLO, *turn(("a", "now", "{}")), HELLO, HELLO],
    "assistants in a row": [HELLO, AssistantMessage("Hi"), *turn(("a", "now", "{}"))],
    "the assistant first": turn(("a", "now", "{}")),
    "the assistant last": [HELLO, AssistantMessage("Hi ")],
    "nothing": [],
}


@pytest.mark.parametrize("tools", [(PAY, NOW), ()], ids=["tools", "no tools"])
async def test_every_history_makes_a_request_that_the_provider_takes(wire, tools):
    for name, history in ODD_HISTORIES.items():
        answer = await wire.ask("Hi", history=history, tools=tools)
        assert (answer.text, answer.error) == ("Hi", None), name


async def test_results_reach_the_model_when_no_tools_are_on_offer(wire):
    await wire.ask("Hi", history=[HELLO, *turn(("a", "now", "{}"), result="half past nine")], tools=())
    assert "half past nine" in json.dumps(wire.provider.requests[0])


words = st.sampled_from(["", " ", "a", "a.b:0", "{}", "[", "x" * 70])
turns = st.builds(
    lambda calls, text: turn(*calls, text=text, result=text), st.lists(st.tuples(words, words, words)), words
)


@settings(derandomize=True, deadline=None)
@given(st.lists(turns | words.map(lambda text: [UserMessage(text)])))
def test_any_history_pairs_each_call_and_takes_turns(parts):
    history = [message for part in parts for message in part]
    model = build_model(Agent("a", model="openai/mistral-small", api_base="http://127.0.0.1:1/v1"))
    body = Chat(model.target, model.settings).body(Prompt(ModelRequest("", history, [PAY]), model.target))
    OpenAIMock.check(None, body, "/v1/chat/completions")
    roles = "".join(message["role"][0] for message in body["messages"])
    assert roles[0] == "u"
    assert roles[-1] != "a"
    assert not any(pair in roles for pair in ("uu", "aa", "tu"))
    assert roles.count("t") == sum(isinstance(message, ToolResult) for message in history)
    assert all(len(message.get("tool_call_id", "123456789")) == 9 for message in body["messages"])


async def test_settings_and_a_forced_tool_reach_the_provider(wire):
    answer = await wire.ask(Call("now"), temperature=0.25, max_tokens=77, force_tool="now")
    chat = {
        "temperature": 0.25,
        "max_tokens": 77,
        "tool_choice": {"type": "function", "function": {"name": "now"}},
    }
    expected = {
        "anthropic": {"temperature": 0.25, "max_tokens": 77, "tool_choice": {"type": "tool", "name": "now"}},
        "responses": {
            "temperature": 0.25,
            "max_output_tokens": 77,
            "tool_choice": {"type": "function", "name": "now"},
        },
        "gemini": {
            "generationConfig": {
                "temperature": 0.25,
                "maxOutputTokens": 77,
                "thinkingConfig": {"includeThoughts": True},
            },
            "toolConfig": {"functionCallingConfig": {"mode": "ANY", "allowedFunctionNames": ["now"]}},
        },
    }.get(wire.path, chat)
    sent = wire.provider.requests[0]
    assert {name: sent.get(name) for name in expected} == expected
    assert ("Be brief." in json.dumps(sent), '"pay"' in json.dumps(sent)) == (True, False)
    assert answer.calls == [("now", "{}")]


async def test_reasoning_effort_reaches_each_provider_in_its_own_words(wire):
    assert (await wire.ask("Hi", reasoning_effort="low")).text == "Hi"
    words = {
        "anthropic": '"thinking": {"type": "enabled"',
        "gemini": '"thinkingLevel": "low"',
        "responses": '"effort": "low"',
    }
    assert words.get(wire.path, '"reasoning_effort": "low"') in json.dumps(wire.provider.requests[0])


@only("anthropic")
async def test_settings_that_thinking_rules_out_give_way_to_it(wire):
    def script(body):
        if "temperature" in body:
            return Refuse(400, "`temperature` may only be set to 1 when thinking is enabled.")
        if "tool_choice" in body:
            return Refuse(400, "Thinking may not be enabled when tool_choice forces tool use.")
        return "Hi"

    wire.provider.play(script)
    assert (await wire.ask(reasoning_effort="low", temperature=0.2, force_tool="now")).text == "Hi"
    assert "thinking" in wire.provider.requests[-1]


@openai_format
async def test_a_field_that_the_server_refuses_is_left_out_from_then_on(wire):
    model = await wire.model(temperature=0.2, max_tokens=9)

    def script(body):
        if "max_tokens" in body:
            return Refuse(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        if "temperature" in body:
            return Refuse(400, "Unsupported value: 'temperature' does not support 0.2 with this model.")
        return Refuse(422, "Unknown field stream_options") if "stream_options" in body else "Hi"

    wire.provider.play(script)
    for _ in range(2):
        assert (await collect(model, ModelRequest("", [HELLO]))).text == "Hi"
    assert len(wire.provider.requests) == 5
    assert wire.provider.requests[-1]["max_completion_tokens"] == 9


@openai_format
async def test_reasoning_content_call_ids_and_signatures_go_back_intact(wire):
    first = await wire.ask([Think("I "), Think("should."), Call("pay", id="call_x", signature=SIGNATURE)])
    await wire.ask("Done", history=[HELLO, *stored(first)])
    assistant, result = wire.provider.requests[0]["messages"][-2:]
    assert assistant["reasoning_content"] == "I should."
    assert assistant["tool_calls"][0]["id"] == result["tool_call_id"] == "call_x"
    assert assistant["tool_calls"][0]["extra_content"] == {"google": {"thought_signature": SIGNATURE}}


@openai_format
async def test_signed_reasoning_details_go_back_whole(wire):
    block = {"type": "reasoning.text", "index": 0}
    pieces = [{"text": "I "}, {"text": "should."}, {"signature": "s"}]
    chunks = [Raw(OpenAIMock.chunk(reasoning=p.get("text"), reasoning_details=[block | p])) for p in pieces]
    first = await wire.ask([*chunks, Call("now")])
    await wire.ask("Done", history=[HELLO, *stored(first)])
    sent = wire.provider.requests[0]["messages"][-2]["reasoning_details"]
    assert sent == [{**block, "text": "I should.", "signature": "s"}]


@openai_format
async def test_a_provider_that_repeats_its_call_ids_gets_distinct_ones_back(wire):
    first = await wire.ask(Call("now", id="call_0"))
    assert (await wire.ask("Done", history=[HELLO, *stored(first), *stored(first)])).text == "Done"


@only("anthropic")
async def test_thinking_blocks_go_back_intact_with_empty_and_redacted_ones(wire):
    thoughts = [Think("First this.", "s1"), Think("", "s2"), Think("", "secret", redacted=True)]
    wire.provider.play([[*thoughts, "Paying.", Think("Then that.", "s3"), Call("now", id="toolu_1")], "Done"])
    first = await wire.ask()
    assert (await wire.ask(history=[HELLO, *stored(first)])).text == "Done"
    assert wire.provider.requests[1]["messages"][1]["content"] == [
        {"type": "thinking", "thinking": "First this.", "signature": "s1"},
        {"type": "thinking", "thinking": "", "signature": "s2"},
        {"type": "redacted_thinking", "data": "secret"},
        {"type": "text", "text": "Paying."},
        {"type": "thinking", "thinking": "Then that.", "signature": "s3"},
        {"type": "tool_use", "id": "toolu_1", "name": "now", "input": {}, "caller": {"type": "direct"}},
    ]


@only("gemini")
async def test_a_thought_signature_goes_back_on_its_own_call(wire):
    wire.provider.play([[Think("Hmm"), "On it.", Call("pay", signature=SIGNATURE), Call("now")], "Done"])
    first = await wire.ask()
    assert (await wire.ask(history=[HELLO, *stored(first)])).text == "Done"
    parts = wire.provider.requests[1]["contents"][1]["parts"]
    assert [part.get("thoughtSignature") for part in parts if "text" not in part] == [SIGNATURE, None]
    assert json.dumps(parts).count(SIGNATURE) == 1


@pytest.mark.parametrize("other", PATHS)
async def test_what_one_provider_signed_never_goes_to_another(wire, other):
    first = await wire.ask([Think("Private.", SIGNATURE), Call("pay", id="theirs", signature=SIGNATURE)])
    async with Wire(other) as second:
        assert (await second.ask("Done", history=[HELLO, *stored(first)])).text == "Done"
        sent = json.dumps(second.provider.requests)
    assert not any(part in sent for part in (SIGNATURE[:30], "Private.", "theirs"))


async def test_files_go_as_data_with_a_text_beside_them_and_a_safe_name(wire):
    name = wire.provider.model.replace("mock", "gpt-4o")
    assert (await wire.ask("Hi", model=name, history=[UserMessage("", [PNG, PDF])])).text == "Hi"
    sent = json.dumps(wire.provider.requests[0])
    assert all(base64.b64encode(media.data).decode() in sent for media in (PNG, PDF))
    assert "See the attached file." in sent
    assert "final.PDF" not in sent
    beside_the_data = {
        "anthropic": '{"type": "document", "source": {"type": "base64", "media_type": "application/pdf", "data": "',
        "gemini": '{"inlineData": {"mimeType": "application/pdf", "data": "',
    }.get(wire.path, '"filename": "Resume-v1-2-final.pdf", "file_data": "data:application/pdf;base64,')
    assert beside_the_data + base64.b64encode(PDF.data).decode() in sent


async def test_a_file_that_the_model_cannot_take_becomes_a_note(wire):
    files = [Media("image/tiff", b"II*", "scan.tif"), Media("text/csv", b"\xef\xbb\xbfa,b", "t.csv")]
    assert (await wire.ask("Hi", history=[UserMessage("Look", files)])).text == "Hi"
    sent = json.dumps(wire.provider.requests[0])
    assert "scan (image/tiff) was skipped" in sent
    assert "\\na,b" in sent


@pytest.mark.parametrize(
    "refusal",
    [Refuse(500, "image input is not supported - hint: provide the mmproj"), Refuse(400, "Corrupt.")],
)
async def test_a_file_that_the_provider_refuses_does_not_fail_the_run(wire, refusal):
    assert (await wire.ask(refusal, "Hi", history=[UserMessage("Look", [PNG])])).text == "Hi"
    with_file, without = map(json.dumps, wire.provider.requests)
    assert base64.b64encode(PNG.data).decode() in with_file
    assert "cat (image/png) was skipped" in without


@only("responses")
async def test_encrypted_reasoning_goes_back_before_its_call(wire):
    first = await wire.ask([Think("Hmm", SIGNATURE), Call("now", id="call_x")])
    await wire.ask("Done", history=[HELLO, *stored(first)])
    reasoning, call, _ = wire.provider.requests[0]["input"][-3:]
    assert (reasoning["encrypted_content"], call["call_id"]) == (SIGNATURE, "call_x")
