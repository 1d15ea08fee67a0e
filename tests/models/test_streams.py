import json

import pytest

from agui_server.core.agent import Endpoint
from agui_server.models.catalog import load_litellm
from tests.models.wire import only, openai_format
from tests.support.providers import Call, OpenAIMock, Raw, Refuse, Stop, Think, Usage


def piece(name=None, arguments="", **fields):
    function = {"arguments": arguments} | ({"name": name} if name else {})
    return Raw(OpenAIMock.chunk(tool_calls=[{**fields, "function": function}]))


def parsed(calls):
    return [(name, json.loads(arguments)) for name, arguments in calls]


async def test_text_reasoning_and_calls_arrive(wire):
    answer = await wire.ask([Think("Let me see."), "One ", "moment.", Call("pay", {"cents": 5}), Call("now")])
    assert (answer.reasoning, answer.text) == ("Let me see.", "One moment.")
    assert parsed(answer.calls) == [("pay", {"cents": 5}), ("now", {})]
    assert answer.finish.reason == "stop"


A, B = '{"cents": 1}', '{"cents": 2}'
TWO_PAYMENTS = {
    "no index": [piece("pay", A[:4], id="a"), piece(None, A[4:]), piece("pay", B, id="b")],
    "no index and no id": [piece("pay", A[:4]), piece(None, A[4:]), piece("pay", B)],
    "empty ids": [piece("pay", A, index=0, id=""), piece("pay", B, index=1, id="")],
    "always index 0": [piece("pay", A, index=0, id="a"), piece("pay", B, index=0, id="b")],
    "the same id": [piece("pay", A, index=0, id="a"), piece("pay", B, index=1, id="a")],
    "counting from 1": [piece("pay", A, index=1, id="a"), piece("pay", B, index=2, id="b")],
    "objects": [piece("pay", {"cents": 1}, index=0, id="a"), piece("pay", {"cents": 2}, index=1, id="b")],
    "interleaved": [
        piece("pay", index=0, id="a"),
        piece("pay", B[:4], index=1, id="b"),
        piece(None, A, index=0),
        piece(None, B[4:], index=1),
    ],
    "name in every piece": [
        piece("pay", A[:4], index=0, id="a"),
        piece("pay", A[4:], index=0, id="a"),
        piece("pay", "", index=0, id="a"),
        piece("pay", B, index=1, id="b"),
    ],
    "name last": [piece(None, A, index=0, id="a"), piece("pay", index=0), piece("pay", B, index=1, id="b")],
}


@openai_format
@pytest.mark.parametrize("shape", TWO_PAYMENTS)
async def test_each_call_is_assembled_whole_though_the_finish_reason_is_stop(wire, shape):
    answer = await wire.ask([*TWO_PAYMENTS[shape], Stop("stop")])
    assert parsed(answer.calls) == [("pay", {"cents": 1}), ("pay", {"cents": 2})]
    assert answer.finish.reason == "stop"


@openai_format
@pytest.mark.parametrize("arguments", ["", None, {}])
async def test_empty_arguments_are_an_empty_object(wire, arguments):
    assert (await wire.ask(piece("now", arguments, index=0, id="a"))).calls == [("now", "{}")]


@only("direct", "litellm", "anthropic")
async def test_arguments_cut_by_the_token_limit_are_not_repaired(wire):
    answer = await wire.ask([Call("pay", '{"cents": 12'), Stop("length")])
    assert (answer.calls, answer.finish.reason) == ([("pay", '{"cents": 12')], "length")


@pytest.mark.parametrize(("sent", "reason"), [("length", "length"), ("content_filter", "filtered")])
async def test_an_answer_that_the_provider_ended_says_why(wire, sent, reason):
    answer = await wire.ask(["Well", Stop(sent)])
    assert (answer.text, answer.finish.reason) == ("Well", reason)


@openai_format
@pytest.mark.parametrize("names", [["reasoning"], ["reasoning_content"], ["reasoning", "reasoning_content"]])
async def test_reasoning_is_streamed_once_under_either_name(wire, names):
    answer = await wire.ask([Raw(OpenAIMock.chunk(**dict.fromkeys(names, "Hmm."))), "Yes."])
    assert (answer.reasoning, answer.text) == ("Hmm.", "Yes.")


@only("direct")
async def test_a_refusal_is_shown_as_text(wire):
    assert (await wire.ask(Raw(OpenAIMock.chunk(refusal="I cannot.")))).text == "I cannot."


async def test_broken_unicode_is_cleaned_and_a_split_pair_is_joined(wire):
    answer = await wire.ask(["a\x00b \ud83d", "\ude00", " \udc00 ", "\ud83d"])
    assert answer.text == "a\ufffdb 😀 \ufffd \ufffd"


@openai_format
async def test_a_pair_split_inside_arguments_is_joined(wire):
    answer = await wire.ask(
        [piece("pay", '{"to": "\ud83d', index=0, id="a"), piece(None, '\ude00"}', index=0)]
    )
    assert parsed(answer.calls) == [("pay", {"to": "😀"})]


async def test_an_answer_may_repeat_itself(wire):
    assert (await wire.ask(["tick "] * 150)).text == "tick " * 150


@openai_format
async def test_events_may_be_cut_anywhere_and_end_in_crlf(wire):
    data = json.dumps(OpenAIMock.chunk(content="é\u2028😀"), ensure_ascii=False)
    event = f": comment\r\n\r\ndata:{data}\r\n\r\n".encode()
    assert (await wire.ask([Raw(bytes([byte])) for byte in event])).text == "é\u2028😀"


@only("direct")
async def test_a_server_that_does_not_stream_is_understood(wire):
    body = {"choices": [{"message": {"role": "assistant", "content": "Hi"}, "finish_reason": "stop"}]}
    assert (await wire.ask(Refuse(200, body=body))).text == "Hi"


async def test_cached_tokens_are_part_of_the_input_and_unreported_counts_are_absent(wire):
    usage = (await wire.ask([Think("A long thought. " * 9), "Hi", Usage(100, 30, cached=60)])).finish.usage
    assert usage.model_dump(exclude_none=True, exclude={"provider", "model"}, by_alias=False) == {
        "input_tokens": 100,
        "output_tokens": 30,
        "total_tokens": 130,
        "cached_input_tokens": 60,
    }
    assert f"{usage.provider}/{usage.model}" == wire.provider.model


@only("direct", "litellm", "gemini")
async def test_reasoning_tokens_are_part_of_the_output(wire):
    usage = (await wire.ask(["Hi", Usage(100, 30, reasoning=20)])).finish.usage
    assert (usage.output_tokens, usage.reasoning_tokens, usage.total_tokens) == (30, 20, 130)


@openai_format
async def test_reasoning_counted_beside_the_completion_is_added_in(wire):
    counts = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 35}
    counts["completion_tokens_details"] = {"reasoning_tokens": 20}
    answer = await wire.ask(["Hi", Raw({**OpenAIMock.chunk(), "choices": [], "usage": counts}), Usage(None)])
    assert (answer.finish.usage.output_tokens, answer.finish.usage.total_tokens) == (25, 35)


@only("direct", "litellm", "gemini")
async def test_no_estimate_stands_in_for_usage_that_was_not_reported(wire):
    assert (await wire.ask(["Hello there", Usage(None)])).finish.usage is None


async def test_cost_follows_the_endpoints_own_prices(wire):
    model = Endpoint(wire.provider.model, input_price=2, output_price=10)
    answer = await wire.ask(["Hi", Usage(1_000_000, 500_000)], model=model)
    assert answer.finish.cost == pytest.approx(7)


@pytest.mark.parametrize("prompt", [1000, 300_000])
async def test_cost_of_a_listed_model_agrees_with_litellm(wire, prompt):
    name = wire.provider.model.replace("mock", "gpt-4o-mini")
    answer = await wire.ask(["Hi", Usage(prompt, 200, cached=400)], model=name)
    litellm = load_litellm()
    counts = litellm.Usage(prompt, 200, prompt + 200, prompt_tokens_details={"cached_tokens": 400})
    assert answer.finish.cost == pytest.approx(sum(litellm.cost_per_token(name, usage_object=counts)))
    assert answer.finish.cost > 0
