"""The official SDKs talk to the stand-ins, so a stand-in that only our own client understands fails here.

Each SDK reads a rich answer, and sends it back in its own way. They are imported late because that takes seconds.
"""

import json

import pytest

from tests.providers.dialects import KEY, only, signature
from tests.support.providers import Call, Cite, Error, Interleaved, Phase, Ping, Stop, Think, Usage

SCHEMA = {"type": "object", "properties": {"cents": {"type": "integer"}}}
PAGE = "https://bank.example/fees"
ANSWER = [
    Think("Let me see.", signature("first"), during=[Ping()]),
    Phase("commentary"),
    "One ",
    "moment.",
    Cite(PAGE, "Fees"),
    Think("Now pay.", signature("second")),
    Interleaved(Call("pay", {"cents": 5}, id="call_a"), Call("pay", {}, id="call_b")),
    Usage(100, 30, cached=60, reasoning=20, written=8),
]
HELLO = {"role": "user", "content": "Hello"}
STRICT = {"api_key": KEY, "max_retries": 0, "_strict_response_validation": True}


@pytest.fixture
def sdk(dialect, provider):
    if dialect.name == "gemini":
        from google.genai import Client

        options = {"base_url": provider.url.removesuffix("/v1beta")}
        client = Client(vertexai=False, api_key=KEY, http_options=options)
    elif dialect.name == "anthropic":
        from anthropic import Anthropic

        client = Anthropic(base_url=provider.url, **STRICT)
    else:
        from openai import OpenAI

        client = OpenAI(base_url=provider.url + "/openai/v1" * (dialect.name == "azure"), **STRICT)
    with client:
        yield client


def ask_chat(sdk, *later):
    tools = [{"type": "function", "function": {"name": "pay", "parameters": SCHEMA}}]
    options = {"tools": tools, "stream_options": {"include_usage": True}}
    with sdk.chat.completions.stream(model="gpt-5.4", messages=[HELLO, *later], **options) as stream:
        return stream.until_done().current_completion_snapshot


def ask_responses(sdk, *later):
    tools = [{"type": "function", "name": "pay", "parameters": SCHEMA, "strict": False}]
    options = {"tools": tools, "store": False, "reasoning": {"summary": "auto"}}
    with sdk.responses.stream(model="gpt-6-luna", input=[HELLO, *later], **options) as stream:
        return list(stream)


def ask_anthropic(sdk, *later):
    tools = [{"name": "pay", "input_schema": SCHEMA}]
    options = {"tools": tools, "max_tokens": 999, "thinking": {"type": "adaptive", "display": "summarized"}}
    with sdk.messages.stream(model="claude-sonnet-5-5", messages=[HELLO, *later], **options) as stream:
        return stream.get_final_message()


def ask_gemini(sdk, *later):
    config = {
        "tools": [{"function_declarations": [{"name": "pay", "parameters_json_schema": SCHEMA}]}],
        "thinking_config": {"include_thoughts": True},
        "automatic_function_calling": {"disable": True},
    }
    contents = [{"role": "user", "parts": [{"text": "Hello"}]}, *later]
    return list(
        sdk.models.generate_content_stream(model="gemini-3.8-flash", contents=contents, config=config)
    )


ASK = {"chat": ask_chat, "responses": ask_responses, "anthropic": ask_anthropic, "gemini": ask_gemini}


@only("chat")
def test_openais_sdk_holds_a_conversation_on_chat_completions(sdk, provider):
    # The SDK's accumulator wants an `index` in every list item, which annotations do not have.
    provider.play([[step for step in ANSWER if not isinstance(step, Cite)], ["Paid.", Stop("length")]])
    answer = ask_chat(sdk)
    (choice,) = answer.choices
    calls = choice.message.tool_calls
    assert (choice.message.content, choice.finish_reason) == ("One moment.", "tool_calls")
    assert [(c.id, c.function.arguments) for c in calls] == [("call_a", '{"cents": 5}'), ("call_b", "{}")]
    assert (answer.usage.prompt_tokens, answer.usage.prompt_tokens_details.cached_tokens) == (100, 60)
    results = [{"role": "tool", "tool_call_id": call.id, "content": "Done"} for call in calls]
    assert ask_chat(sdk, choice.message, *results).choices[0].message.content == "Paid."


@only("responses", "azure")
def test_openais_sdk_holds_a_conversation_on_responses(sdk, provider):
    provider.play([ANSWER, ["Pa", Stop("length")]])
    events = ask_responses(sdk)
    answer = events[-1].response
    first, message, second, *calls = answer.output
    assert [event.sequence_number for event in events] == list(range(len(events)))
    assert (first.summary[0].text, second.encrypted_content) == ("Let me see.", signature("second"))
    assert (answer.output_text, message.phase) == ("One moment.", "commentary")
    assert message.content[0].annotations[0].url == PAGE
    assert [(call.call_id, call.arguments) for call in calls] == [
        ("call_a", '{"cents": 5}'),
        ("call_b", "{}"),
    ]
    built = {e.output_index: e.snapshot for e in events if e.type == "response.function_call_arguments.delta"}
    assert list(built.values()) == [call.arguments for call in calls]
    assert (answer.usage.input_tokens, answer.usage.input_tokens_details.cache_write_tokens) == (100, 8)
    results = [{"type": "function_call_output", "call_id": c.call_id, "output": "Done"} for c in calls]
    cut = ask_responses(sdk, *answer.output, *results)[-1].response
    assert (cut.output_text, cut.incomplete_details.reason) == ("Pa", "max_output_tokens")


@only("anthropic")
def test_anthropics_sdk_holds_a_conversation(sdk, provider):
    provider.play([[Think("", "c2VjcmV0", redacted=True), *ANSWER], ["Pa", Stop("length")]])
    answer = ask_anthropic(sdk)
    redacted, first, text, second, *calls = answer.content
    assert (redacted.data, first.thinking, second.signature) == (
        "c2VjcmV0",
        "Let me see.",
        signature("second"),
    )
    assert (text.text, text.citations[0].url, answer.stop_reason) == ("One moment.", PAGE, "tool_use")
    assert [(call.id, call.input) for call in calls] == [("call_a", {"cents": 5}), ("call_b", {})]
    usage = answer.usage
    assert (usage.input_tokens, usage.cache_read_input_tokens, usage.output_tokens) == (32, 60, 30)
    results = [{"type": "tool_result", "tool_use_id": call.id, "content": "Done"} for call in calls]
    later = {"role": "assistant", "content": answer.content}, {"role": "user", "content": results}
    assert ask_anthropic(sdk, *later).stop_reason == "max_tokens"


@only("gemini")
def test_googles_sdk_holds_a_conversation(sdk, provider):
    provider.play([ANSWER, ["Pa", Stop("length")]])
    chunks = ask_gemini(sdk)
    parts = [part for chunk in chunks for part in chunk.parts if part.text != ""]
    calls = [part for part in parts if part.function_call]
    assert [part.text for part in parts if part.thought] == ["Let me see.", "Now pay."]
    assert "".join(part.text for part in parts if part.text and not part.thought) == "One moment."
    assert [(c.function_call.args, bool(c.thought_signature)) for c in calls] == [
        ({"cents": 5}, True),
        ({}, False),
    ]
    (last,), usage = chunks[-1].candidates, chunks[-1].usage_metadata
    assert (last.finish_reason, last.grounding_metadata.grounding_chunks[0].web.uri) == ("STOP", PAGE)
    assert (usage.cached_content_token_count, usage.thoughts_token_count) == (60, 20)
    results = [
        {"function_response": {"id": c.function_call.id, "name": "pay", "response": {"output": "Done"}}}
        for c in calls
    ]
    later = {"role": "model", "parts": parts}, {"role": "user", "parts": results}
    assert ask_gemini(sdk, *later)[-1].candidates[0].finish_reason == "MAX_TOKENS"


@only("gemini")
def test_googles_types_know_every_field_that_the_stand_in_sends(provider):
    """Its client drops unknown fields in silence."""
    from google.genai.types import GenerateContentResponse

    events = [event for event in provider.stream(ANSWER, {}) if event.strip()]
    assert [GenerateContentResponse.model_validate_json(event.removeprefix(b"data: ")) for event in events]


@pytest.mark.parametrize(
    ("refusal", "status"), [("out_of_credit", 429), ("rate_limited", 429), ("overflow", 400)]
)
def test_each_sdk_reads_its_stand_ins_refusals(dialect, sdk, provider, refusal, status):
    provider.play([turn := getattr(provider, refusal)])
    message = turn.body["error"]["message"] if turn.body else turn.message
    with pytest.raises(Exception, match=message[:20]) as raised:
        ASK[dialect.name](sdk)
    assert (getattr(raised.value, "status_code", None) or raised.value.code) == status


def test_each_sdk_reads_an_error_in_mid_answer(dialect, sdk, provider):
    provider.play([["Well", Error("The service broke")]])
    if dialect.name == "responses":
        assert json.loads(ask_responses(sdk)[-1].response.error.to_json())["message"] == "The service broke"
        return
    with pytest.raises(Exception, match="The service broke"):
        ASK[dialect.name](sdk)
