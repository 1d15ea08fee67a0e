"""What goes back to a provider: signed reasoning while it is valid, and the files that it has not refused."""

import base64
import json
from dataclasses import replace

import pytest

from agui_server.core.responders.model import Media, ModelRequest, UserMessage
from tests.models.wire import CURRENT, HELLO, NOW, PAY, collect, direct_paths, only, stored, turn
from tests.support.providers import Call, Phase, Refuse, Stop, Think

CLAUDE = "anthropic/claude-sonnet-5-5"
claude_paths = only("anthropic", "anthropic by litellm")


def picture(name):
    return Media("image/png", b"\x89PNG\r\n\x1a\n" + name.encode(), f"{name}.png")


def holds(text, media):
    return base64.b64encode(media.data).decode() in text


def signatures(wire):
    return [name for name in ("c2lnMQ==", "c2lnMg==") if name in wire.sent]


CHANGES = {
    "instructions": lambda history: {"history": history, "request": {"instructions": "Be kind."}},
    "tools": lambda history: {"history": history, "tools": [NOW, PAY]},
    "a cut history": lambda history: {"history": history[1:]},
    "a dropped picture": lambda history: {"history": [history[0], HELLO, *history[2:]]},
}


@claude_paths
@pytest.mark.parametrize("change", CHANGES)
async def test_bound_thinking_is_left_out_after_a_change_and_later_thinking_is_kept(wire, change):
    history = [UserMessage("Hi"), UserMessage("Hello", [picture("cat")])]
    history += stored(await wire.ask([Think("One", "c2lnMQ=="), Call("now")], history=history, model=CLAUDE))
    await wire.ask("Same", history=history, model=CLAUDE)
    assert signatures(wire) == ["c2lnMQ=="]
    options = CHANGES[change](history) | {"model": CLAUDE}
    options["history"] += stored(await wire.ask([Think("Two", "c2lnMg=="), Call("now")], **options))
    assert (signatures(wire), wire.provider.unsupported) == ([], [])
    assert (await wire.ask("Done", **options)).text == "Done"
    assert (signatures(wire), wire.provider.unsupported) == (["c2lnMg=="], [])


@only("anthropic", "gemini", "responses")
async def test_reasoning_that_is_not_bound_survives_a_change(wire):
    first = await wire.ask([Think("One", "c2lnMQ=="), Call("now", signature="c2lnMQ==")])
    await wire.ask("Done", **CHANGES["instructions"]([HELLO, *stored(first)]))
    assert signatures(wire) == ["c2lnMQ=="]


@only("anthropic", "gemini", "responses")
async def test_reasoning_that_the_provider_refuses_is_left_out_for_good(wire):
    def signed(signature):
        return [Think("Hm", signature), Call("now", signature=signature)]

    words = {
        "gemini": "Corrupted thought signature.",
        "responses": "The encrypted content could not be verified.",
    }
    refusal = Refuse(400, words.get(wire.path, "Invalid `signature` in `thinking` block"))
    history = [HELLO, *stored(await wire.ask(signed("c2lnMQ==")))]
    history += stored(await wire.ask(refusal, signed("c2lnMg=="), history=history))
    assert (await wire.ask("Done", history=history)).text == "Done"
    assert signatures(wire) == ["c2lnMg=="]


@only("anthropic", "gemini", "responses")
@pytest.mark.parametrize("litellm_first", [True, False])
async def test_a_thread_moves_between_litellm_and_the_direct_path(wire, litellm_first):
    steps = [Think("Hm", "c2lnMQ=="), "On it.", Call("now", signature="c2lnMQ==")]
    first = await wire.ask(steps, via_litellm=litellm_first)
    answer = await wire.ask("Done", history=[HELLO, *stored(first)], via_litellm=not litellm_first)
    assert (answer.text, "On it." in wire.sent) == ("Done", True)
    assert signatures(wire) == (["c2lnMQ=="] if litellm_first else [])


@only("anthropic", "responses")
async def test_reasoning_at_the_end_of_a_cut_answer_is_not_sent_back(wire):
    first = await wire.ask(["Well", Think("Hm", "c2lnMQ=="), Stop("length")])
    assert (await wire.ask("Done", history=[HELLO, *stored(first), HELLO])).text == "Done"
    assert (signatures(wire), "Well" in wire.sent) == ([], True)


@only("responses")
async def test_items_go_back_in_their_order_with_their_phase_and_nothing_is_stored(wire):
    first = await wire.ask([Think("A"), Phase("commentary"), "Looking.", Think("B"), Call("now")])
    await wire.ask("Done", history=[HELLO, *stored(first)], request={"cache_key": "k"})
    sent = wire.provider.requests[0]
    kinds = [item.get("phase", item["type"]) for item in sent["input"][1:]]
    assert kinds == ["reasoning", "commentary", "reasoning", "function_call", "function_call_output"]
    assert (sent["store"], sent["prompt_cache_key"], sent["reasoning"]) == (False, "k", {"summary": "auto"})


@only("responses by litellm", "gemini by litellm")
async def test_nothing_is_stored_through_litellm_either(wire):
    await wire.ask("Hi")
    assert wire.provider.requests[0]["store"] is False


@only("direct", "litellm", "anthropic", "gemini", "responses", "anthropic by litellm", "gemini by litellm")
@pytest.mark.parametrize("tools", [(NOW,), ()], ids=["tools", "no tools"])
async def test_the_model_sees_the_files_in_tool_results(wire, tools):
    files = picture("chart"), Media("application/pdf", b"%PDF-1.4 pages", "report.pdf")
    message, *results = turn(("a", "now", "{}"), ("b", "now", "{}"))
    history = [
        HELLO,
        message,
        *(replace(result, media=[file]) for result, file in zip(results, files, strict=True)),
    ]
    name = wire.provider.model.replace("mock", "gpt-4.1")
    assert (await wire.ask("Seen", history=history, tools=tools, model=name)).text == "Seen"
    assert all(holds(wire.sent, file) for file in files)


@direct_paths
@pytest.mark.parametrize("broken", [["b"], ["a", "d"]], ids=["one", "two"])
async def test_only_a_refused_picture_is_left_out_and_that_is_told_once(wire, broken):
    def script(body):
        refused = any(holds(json.dumps(body), picture(name)) for name in broken)
        return Refuse(400, "Could not process image") if refused else "Seen"

    def seen():
        return [name for name in "abcde" if holds(wire.sent, picture(name))]

    wire.provider.play(script)
    history = [UserMessage("Look", [picture(name) for name in "abcd"])]
    first = await wire.ask(history=history)
    good = [name for name in "abcd" if name not in broken]
    assert seen() == good
    assert sorted(first.finish.notices) == [
        f"The model could not read the file {name}.png, so it was left out." for name in broken
    ]
    wire.provider.play(script)
    second = await wire.ask(history=[*history, *stored(first), UserMessage("And this", [picture("e")])])
    assert (seen(), second.finish.notices, len(wire.provider.requests)) == ([*good, "e"], (), 1)


@only("anthropic")
async def test_a_request_that_is_too_large_loses_its_largest_file(wire):
    small, large = picture("small"), picture("large" * 99)
    await wire.ask(Refuse(413), "Seen", history=[UserMessage("Look", [large, small])])
    assert [holds(wire.sent, file) for file in (small, large)] == [True, False]


@only("direct")
async def test_a_refusal_that_no_file_explains_is_reported_after_few_attempts(wire):
    wire.provider.play(lambda _: Refuse(400, "The tool pay has a bad schema."))
    answer = await wire.ask(history=[UserMessage("Look", [picture(name) for name in "abcdef"])])
    assert ("bad schema" in answer.error.message, len(wire.provider.requests)) == (True, 8)


@only("responses", "anthropic", "gemini")
async def test_a_refused_output_schema_that_names_a_document_costs_no_file(wire):
    refusal = Refuse(400, "Invalid schema: in context=('properties', 'document'), too many enum values.")
    wire.provider.play(lambda body: refusal if "document_kind" in json.dumps(body) else "{}")
    schema = {
        "type": "object",
        "properties": {"document_kind": {"type": "string"}},
        "required": ["document_kind"],
    }
    answer = await wire.ask(
        history=[UserMessage("Read", [picture("bill")])],
        request={"output_schema": schema},
        model=CURRENT[wire.path],
    )
    assert (holds(wire.sent, picture("bill")), answer.finish.notices) == (True, ())


@only("responses")
async def test_what_was_left_out_in_vain_is_sent_again(wire):
    refusal = Refuse(400, "Unsupported image signature. Formats for reasoning models include PNG.")
    history = [HELLO, *stored(await wire.ask([Think("Hm", "c2lnMQ=="), Call("now")]))]
    wire.provider.play(lambda body: refusal if "input_image" in json.dumps(body) else "Hi")
    model = await wire.model(reasoning_effort="low")
    for last in UserMessage("Look", [picture("bad")]), HELLO:
        answer = await collect(model, ModelRequest("", [*history, last], [NOW]))
        sent = wire.provider.requests[-1]
        assert (sent.get("reasoning"), "include" in sent) == ({"effort": "low", "summary": "auto"}, True)
        assert (signatures(wire), "reasoning_effort" in str(answer.finish.notices)) == (["c2lnMQ=="], False)
