"""The stand-ins refuse what the services refuse. Each case spoils one thing in a request that is taken."""

from copy import deepcopy

import httpx
import jsonpatch
import pytest

from tests.providers.dialects import DIALECTS, KEY, only, signature, signed_call
from tests.providers.sdk_types import faults
from tests.support.providers.claude import BINDING_BETA

SCHEMA = {"type": "object", "properties": {"cents": {"type": "integer"}}}
HELLO = {"role": "user", "content": "Hello " * 3000}
HEADERS = {
    "authorization": f"Bearer {KEY}",
    "x-api-key": KEY,
    "x-goog-api-key": KEY,
    "anthropic-version": "2023-06-01",
}
ROUTES = {
    "chat": "/chat/completions",
    "responses": "/responses",
    "anthropic": "/v1/messages",
    "gemini": "/models/gemini-3.8-flash:streamGenerateContent?alt=sse",
}
OPENINGS = {
    "chat": {
        "model": "gpt-5.4",
        "stream": True,
        "tools": [{"type": "function", "function": {"name": "pay", "parameters": SCHEMA}}],
        "messages": [HELLO],
    },
    "responses": {
        "model": "gpt-6-luna",
        "stream": True,
        "tools": [{"type": "function", "name": "pay", "parameters": SCHEMA, "strict": False}],
        "input": [HELLO],
    },
    "anthropic": {
        "model": "claude-sonnet-5-5",
        "stream": True,
        "max_tokens": 2048,
        "cache_control": {"type": "ephemeral"},
        "system": "Be brief.",
        "tools": [{"name": "pay", "input_schema": SCHEMA}],
        "messages": [HELLO],
    },
    "gemini": {
        "tools": [{"functionDeclarations": [{"name": "pay", "parametersJsonSchema": SCHEMA}]}],
        "contents": [{"role": "user", "parts": [{"text": HELLO["content"]}]}],
    },
}


def round_trip(name, tag):
    """What a client adds to the history for `signed_call(tag, "pay")` and its result."""
    signed = signature(tag)
    match name:
        case "chat":
            call = {"id": tag, "type": "function", "function": {"name": "pay", "arguments": "{}"}}
            result = {"role": "tool", "tool_call_id": tag, "content": "Done"}
            return [{"role": "assistant", "tool_calls": [call]}, result]
        case "responses":
            return [
                {"type": "reasoning", "id": f"rs_{tag}", "summary": [], "encrypted_content": signed},
                {"type": "function_call", "call_id": tag, "name": "pay", "arguments": "{}"},
                {"type": "function_call_output", "call_id": tag, "output": "Done"},
            ]
        case "anthropic":
            thought = {"type": "thinking", "thinking": "", "signature": signed}
            call = {"type": "tool_use", "id": tag, "name": "pay", "input": {}}
            result = {"type": "tool_result", "tool_use_id": tag, "content": "Done"}
            return [{"role": "assistant", "content": [thought, call]}, {"role": "user", "content": [result]}]
        case "gemini":
            call = {"functionCall": {"name": "pay", "id": tag}, "thoughtSignature": signed}
            result = {"functionResponse": {"name": "pay", "id": tag, "response": {"output": "Done"}}}
            return [{"role": "model", "parts": [call]}, {"role": "user", "parts": [result]}]


@pytest.fixture
def post(dialect, provider):
    with httpx.Client(headers=HEADERS, verify=False) as client:
        yield lambda body, **headers: client.post(
            provider.url + ROUTES[dialect.name], json=body, headers=headers
        )
    provider.invalid.clear()


@pytest.fixture
def body(dialect, provider, post):
    """A request that the stand-in takes, after three signed calls."""
    body = deepcopy(OPENINGS[dialect.name])
    for tag in "abc":
        thought, call = signed_call(tag, "pay")
        call.id = tag
        provider.play([[thought, call]])
        post(body).raise_for_status()
        list(body.values())[-1].extend(round_trip(dialect.name, tag))
    provider.play(lambda _: "Fine.")
    post(body).raise_for_status()
    return body


def changed(body, changes):
    """`changes` maps JSON pointers to new values. None removes what is there."""
    patch = [
        {"op": "remove" if value is None else "add", "path": path, "value": value}
        for path, value in changes.items()
    ]
    return jsonpatch.apply_patch(body, patch)


BOUND = "bound to a different conversation"
BUDGET = {"/model": "claude-haiku-4-5", "/thinking": {"type": "enabled", "budget_tokens": 2048}}
DROP = {"/thinking": {"type": "adaptive", "block_binding": {"prefix_mismatch_behavior": "drop_block"}}}
REFUSED = {
    "chat": [
        ({"/reasoning_effort": "low"}, "use /v1/responses"),
        ({"/model": "gpt-6-luna"}, "use /v1/responses"),
        ({"/max_tokens": 99}, "max_completion_tokens"),
        ({"/tools/0/function/name": "set colour"}, "Invalid tool name"),
        ({"/tools/0/function/parameters/anyOf": [SCHEMA]}, "at the top level"),
        ({"/tools/0/function/parameters/properties/cents/type": "array"}, "missing items"),
        ({"/messages/2/content": [{"type": "image_url"}]}, "role 'user'"),
        ({"/messages/2": None}, "no tool message"),
    ],
    "responses": [
        ({"/tools/0/name": "x" * 65}, "Invalid tool name"),
        ({"/tools/0/parameters/oneOf": [SCHEMA]}, "at the top level"),
        ({"/input/1/encrypted_content": None}, "not persisted"),
        ({"/input/1/encrypted_content": signature("a")[:1]}, "could not be verified"),
        ({"/input/2": HELLO}, "required following item"),
        ({"/input/3/call_id": "fc_a"}, "No tool call found"),
        ({"/input/3": None}, "No tool output found"),
        ({"/input/0/content": [{"type": "output_text", "text": "Hello"}]}, "Invalid value"),
    ],
    "anthropic": [
        ({"/system": "Be kind."}, BOUND),
        ({"/tools/0/description": "Pays"}, BOUND),
        ({"/messages/0/content": "Hi"}, BOUND),
        ({"/messages/3/content/0": None}, BOUND),
        (DROP, "block_binding: Extra inputs"),
        ({"/messages/1/content/0/thinking": "Forged"}, "Invalid `signature`"),
        ({"/tool_choice": {"type": "tool", "name": "pay"}}, "tool_choice"),
        ({"/tool_choice": {"type": "any"}}, "tool_choice"),
        ({"/temperature": 0}, "temperature"),
        ({"/thinking": BUDGET["/thinking"]}, "thinking.type.enabled"),
        (BUDGET, "must be greater than `thinking.budget_tokens`"),
        ({**BUDGET, "/thinking/budget_tokens": 1023}, "1024"),
        ({"/tools/0/name": "set colour"}, "should match pattern"),
        ({"/tools/0/input_schema/allOf": [SCHEMA]}, "at the top level"),
        ({"/messages/-": {"role": "assistant", "content": "Well"}}, "prefill"),
        ({"/messages/6/content/0": {"type": "text", "text": "Look"}}, "must come first"),
    ],
    "gemini": [
        ({"/contents/5/parts/0/thoughtSignature": None}, "missing a thought_signature"),
        ({"/contents/1/parts/0/thoughtSignature": None}, "missing a thought_signature"),
        ({"/contents/1/parts/0/thoughtSignature": "Zm9yZ2Vk"}, "Corrupted"),
        ({"/contents/1/parts/0": {"text": "Hm", "thoughtSignature": signature("a")}}, "another part"),
        ({"/tools/0/functionDeclarations/0/name": "1st"}, "Invalid function name"),
        ({"/contents/2/parts/0/functionResponse/name": "other"}, "must match"),
        ({"/contents/2/parts/0/functionResponse/response": "Done"}, "must be a struct"),
    ],
}


def test_a_spoilt_request_is_refused_with_its_cause(dialect, post, body):
    for changes, cause in REFUSED[dialect.name]:
        response = post(changed(body, changes))
        assert response.status_code == 400, changes
        assert cause in response.json()["error"]["message"], changes


def test_a_wrong_key_is_refused(post, body):
    wrong = {name: "wrong" for name, value in HEADERS.items() if KEY in value}
    assert "key" in post(body, **wrong).json()["error"]["message"]


def test_an_invalid_request_fails_the_test_that_sent_it():
    with pytest.raises(AssertionError, match="No such route"), DIALECTS["chat"].stand_in() as provider:
        httpx.post(f"{provider.url}/other", json={}, headers=HEADERS)


@only("anthropic")
def test_claude_drops_spoilt_thinking_when_it_is_asked_to(provider, post, body):
    edited = changed(body, {**DROP, "/messages/2/content/0/content": "Edited"})
    assert post(edited, **{"anthropic-beta": BINDING_BETA}).is_success
    assert provider.dropped(edited) == ["messages.3.content.0", "messages.5.content.0"]


@only("anthropic")
def test_claudes_thinking_may_be_left_out_from_the_start(post, body):
    assert post(changed(body, {"/messages/1/content/0": None})).is_success


def test_only_an_unchanged_start_is_read_from_the_cache(dialect, provider, post, body):
    (again,) = provider.usages
    assert 4096 < again.cached < again.input
    post(changed(OPENINGS[dialect.name], {"/tools": None})).raise_for_status()
    assert provider.usages[-1].cached == 0


@only("anthropic")
def test_claude_caches_only_when_it_is_asked_to(provider, post, body):
    post(changed(body, {"/cache_control": None}))
    assert (provider.usages[-1].cached, provider.usages[-1].written) == (0, 0)


def test_the_sdks_types_take_a_good_request_and_no_unknown_key(dialect, body):
    history = list(body)[-1]
    assert faults(dialect.name, body) == []
    deepest = {
        "chat": "1/tool_calls/0/function",
        "responses": "2",
        "anthropic": "1/content/1",
        "gemini": "1/parts/0",
    }
    for place in ("", "/tools/0", f"/{history}/0", f"/{history}/{deepest[dialect.name]}"):
        assert "surprise" in str(faults(dialect.name, changed(body, {f"{place}/surprise": 1}))), place
    assert faults(dialect.name, changed(body, {f"/{history}/0/role": 5}))
