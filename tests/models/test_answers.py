"""What is read from a stream: tags, sources, repeated calls, exact numbers, pings and finish reasons."""

import asyncio
import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agui_server.core.base.limits import Limits
from agui_server.core.responders.model import Citation, ModelRequest, Reasoning, Text
from agui_server.models import provider
from agui_server.models.think_tags import ChatTemplate, ThinkTags
from tests.models.wire import HELLO, collect, direct_paths, only, openai_format, stored
from tests.support.providers import Call, Cite, Cut, Hold, OpenAIMock, Ping, Raw, Refuse, Stop, Think, Usage

EXACT = '{"cents": 1.234567890123456789, "list": [1e400, 12345678901234567890123]}'


@pytest.mark.parametrize(
    ("written", "thought", "said"),
    [
        ("<think>a < b</think>\n\nYes </think>", "a < b", "Yes </think>"),
        ("\n<think>One</think> <think>Two</think>Yes", "OneTwo", "Yes"),
        ("[THINK]Hm [1][/THINK]Yes", "Hm [1]", "Yes"),
        ("<thinking>Hm</thinking>Yes", "Hm", "Yes"),
        ("<think>Cut off </thi", "Cut off </thi", ""),
        ("</think>\nYes", "", "Yes"),
        (" Write <think>this</think>", "", " Write <think>this</think>"),
        ("<thin", "", "<thin"),
        ("<table>", "", "<table>"),
        ("a < b\n</think>\n\nYes</think>", "a < b\n", "Yes</think>"),
        ("Hm.</think>", "Hm.", ""),
        ("End with `</think>`.", "", "End with `</think>`."),
        ("So:\n```\nHm.\n</think>\n```", "", "So:\n```\nHm.\n</think>\n```"),
    ],
)
@settings(derandomize=True, deadline=None, max_examples=15)
@given(cuts=st.sets(st.integers(0, 45)) | st.just(set(range(46))))
def test_think_tags_are_found_wherever_the_text_is_cut(written, thought, said, cuts):
    thoughts, words = [], []
    tags, at = ThinkTags(thoughts.append, words.append, words.clear, ChatTemplate()), sorted({0, *cuts, 99})
    for start, end in pairwise(at):
        tags.feed(written[start:end])
    tags.close(whole=True)
    assert ("".join(thoughts), "".join(words)) == (thought, said)


@openai_format
async def test_reasoning_in_tags_is_reasoning_and_goes_back_as_it_was_written(wire):
    first = await wire.ask(["<th", "ink>Hm.</t", "hink>\n", "Yes."])
    assert (first.reasoning, first.text) == ("Hm.", "Yes.")
    await wire.ask("Ok", history=[HELLO, *stored(first), HELLO])
    assert wire.provider.requests[0]["messages"][2]["content"] == "<think>Hm.</think>\nYes."


@only("direct")
@pytest.mark.parametrize(
    ("turn", "thought", "said"),
    [
        (["So", ".</th", "ink>\n", "No."], "So.", "No."),
        (["<think>So.</think>No."], "So.", "No."),
        (["So", Stop("length")], "So", ""),
        ([Think("So."), "No."], "So.", "No."),
        (["No", ". <"], "No. ", "No. <"),
    ],
    ids=["again", "opened by the model", "cut", "parsed by the server", "no longer"],
)
async def test_once_a_template_has_opened_the_tag_answers_begin_as_reasoning(wire, turn, thought, said):
    wire.provider.play(["Hm.</think>Yes.", turn])
    model = await wire.model()
    await collect(model, ModelRequest("", [HELLO]))
    deltas = [delta async for delta in model.stream(ModelRequest("", [HELLO]))]
    texts = ["".join(each.text for each in deltas if isinstance(each, kind)) for kind in (Reasoning, Text)]
    assert texts == [thought, said]


@only("direct")
@pytest.mark.parametrize("thought", ["Hm.", [{"type": "text", "text": "Hm."}]])
async def test_a_thinking_part_in_a_content_list_is_reasoning(wire, thought):
    parts = [{"type": "thinking", "thinking": thought}, {"type": "text", "text": "Yes."}]
    answer = await wire.ask(Raw(OpenAIMock.chunk(content=parts)))
    assert (answer.reasoning, answer.text) == ("Hm.", "Yes.")


async def test_each_web_source_is_cited_once(wire):
    one, two = Cite("https://a.example/1", "One"), Cite("https://a.example/2", "Two")
    answer = await wire.ask(["It is so.", one, Cite("javascript:alert(1)"), two, one])
    assert answer.citations == [(one.url, "One"), (two.url, "Two")]


@openai_format
async def test_sources_that_come_before_the_text_follow_its_start(wire):
    urls = ["https://a.example/2", "https://a.example/1"]
    sources = {"citations": urls, "search_results": [{"url": urls[1], "title": "One"}]}
    wire.provider.play([[Raw(OpenAIMock.chunk(content=text) | sources) for text in ("So", " [1]")]])
    deltas = [delta async for delta in (await wire.model()).stream(ModelRequest("", [HELLO]))]
    assert deltas[:-1] == [Text("So"), Citation(urls[0]), Citation(urls[1], "One"), Text(" [1]")]


@direct_paths
async def test_a_call_that_is_repeated_with_its_id_and_arguments_comes_once(wire):
    calls = (
        Call("pay", {"cents": 5}, id="a"),
        Call("pay", {"cents": 5}, id="a"),
        Call("pay", {"cents": 5}, id="b"),
    )
    first = await wire.ask([*calls, Call("pay", {"cents": 6}, id="a")])
    assert [json.loads(arguments)["cents"] for _, arguments in first.calls] == [5, 5, 6]
    assert (await wire.ask("Done", history=[HELLO, *stored(first)])).text == "Done"


@only("direct")
async def test_a_call_that_is_repeated_at_the_same_index_comes_once(wire):
    head = {"index": 0, "id": "a", "function": {"name": "pay", "arguments": ""}}
    pieces = [head, {"index": 0, "function": {"arguments": '{"cents": 5}'}}] * 2
    answer = await wire.ask([Raw(OpenAIMock.chunk(tool_calls=[piece])) for piece in pieces])
    assert answer.calls == [("pay", '{"cents": 5}')]


@direct_paths
async def test_numbers_keep_every_digit_in_a_call_and_on_its_way_back(wire, monkeypatch):
    parsed = {
        "gemini": {
            "candidates": [{"content": {"parts": [{"functionCall": {"name": "pay", "args": "ARGS"}}]}}]
        },
        "direct": OpenAIMock.chunk(
            tool_calls=[{"id": "a", "function": {"name": "pay", "arguments": "ARGS"}}]
        ),
    }
    event = json.dumps(parsed.get(wire.path)).replace('"ARGS"', EXACT)
    first = await wire.ask(Raw(f"data: {event}\n\n".encode()) if wire.path in parsed else Call("pay", EXACT))
    assert first.calls == [("pay", EXACT)]
    bodies, loads = [], json.loads
    monkeypatch.setattr(json, "loads", lambda text, **options: bodies.append(text) or loads(text, **options))
    await wire.ask("Done", history=[HELLO, *first.as_history()])
    assert b"1.234567890123456789" in next(body for body in bodies if isinstance(body, bytes))


@direct_paths
async def test_an_unknown_finish_reason_is_an_error(wire):
    error = (await wire.ask(["Paying", Call("pay"), Stop("novel_reason")])).error
    assert (error.code, "novel_reason" in error.message) == ("model_error", True)


@only("anthropic by litellm", "gemini by litellm", "responses by litellm")
async def test_a_cut_stream_is_an_error_though_litellm_calls_it_a_stop(wire):
    assert (await wire.ask(["Paying", Call("pay"), Cut()])).error.code == "model_stream_cut"


@only("anthropic")
@pytest.mark.parametrize("during", ["an unseen thought", "a long argument"])
async def test_pings_in_an_open_block_are_progress(wire, during, monkeypatch):
    monkeypatch.setattr(provider, "PATIENCE", 1000)
    hold, pings = Hold(pings=True), iter(range(150))

    class Counted:
        """Ends the hold after 150 pings, which take at least 1.5 s."""

        def __bool__(self):
            if next(pings, None) is None:
                hold.release()
            return True

    hold.pings = Counted()
    step = Think("", during=[hold]) if "thought" in during else Call("pay", {"cents": 5}, during=[hold])
    answer = await wire.ask([step, "Done"], limits=Limits(first_token_seconds=1, stall_seconds=1))
    assert (answer.text, answer.error) == ("Done", None)


@only("anthropic")
async def test_pings_count_only_in_an_open_block_and_not_for_ever(wire, monkeypatch):
    limits = Limits(stall_seconds=0.05)
    assert (await wire.ask(["Hi", Ping(), Hold(pings=True)], limits=limits)).error.code == "model_stalled"
    monkeypatch.setattr(provider, "PATIENCE", 10**6)
    assert (await wire.ask([Call("now"), Hold(pings=True)], limits=limits)).error.code == "model_stalled"


@only("gemini", "responses")
async def test_silence_is_no_stall_where_the_provider_works_without_a_sign(wire, monkeypatch):
    """Gemini sends nothing while it writes a call, and OpenAI nothing between the summaries of its reasoning."""
    monkeypatch.setattr(provider, "PATIENCE", 1000)
    hold = Hold()
    steps = ["Well.", Think("Hm", during=[hold]) if wire.path == "responses" else hold, Call("now")]
    asking = asyncio.create_task(wire.ask(steps, limits=Limits(stall_seconds=0.3)))
    await hold.reached
    await asyncio.wait([asking], timeout=0.6)
    hold.release()
    assert ((await asking).calls, (await asking).error) == ([("now", "{}")], None)


@only("anthropic", "responses", "anthropic by litellm")
async def test_tokens_read_from_the_cache_and_written_to_it_are_counted_and_priced(wire):
    name = "openai/responses/gpt-6-luna" if wire.path == "responses" else "anthropic/claude-sonnet-5-5"
    finish = (await wire.ask(["Hi", Usage(1000, 20, cached=600, written=300)], model=name)).finish
    counts = (
        finish.usage.input_tokens,
        finish.usage.cached_input_tokens,
        finish.usage.cache_write_input_tokens,
    )
    assert counts == (1000, 600, 300)
    plain, read, written, output = (0.1, 0.01, 0.125, 0.5) if wire.path == "responses" else (2, 0.1, 2.5, 10)
    assert finish.cost == pytest.approx((100 * plain + 600 * read + 300 * written + 20 * output) / 1e6)
    assert ("cache_control" in wire.sent) == ("claude" in name)


@only("direct")
async def test_arguments_that_belong_to_no_call_are_an_error(wire):
    pieces = (
        {"index": 7, "id": "a", "function": {"name": "pay"}},
        {"index": 0, "function": {"arguments": "{}"}},
    )
    answer = await wire.ask([Raw(OpenAIMock.chunk(tool_calls=[piece])) for piece in pieces])
    assert "belong to no call" in answer.error.message


@only("gemini")
async def test_an_event_that_is_not_utf_8_is_an_error(wire):
    event = (
        b'data: {"candidates": [{"content": {"parts": [{"functionCall": {"name": "pay", "ar\xffgs": {}}}]}}]}'
    )
    assert (await wire.ask(["Paying", Raw(event + b"\n\n")])).error.code == "model_error"


WHOLE = {
    "anthropic": {
        "type": "message",
        "content": [
            {"type": "text", "text": "Hi"},
            {"type": "tool_use", "id": "a", "name": "pay", "input": {"cents": 5}},
        ],
        "stop_reason": "tool_use",
    },
    "gemini": [
        {
            "candidates": [
                {
                    "content": {
                        "parts": [{"text": "Hi"}, {"functionCall": {"name": "pay", "args": {"cents": 5}}}]
                    }
                }
            ]
        },
        {"candidates": [{"finishReason": "STOP"}]},
    ],
    "responses": {
        "object": "response",
        "status": "completed",
        "output": [
            {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Hi"}]},
            {"type": "function_call", "call_id": "a", "name": "pay", "arguments": '{"cents": 5}'},
        ],
    },
}


@only(*WHOLE)
async def test_a_gateway_that_does_not_stream_is_understood(wire):
    answer = await wire.ask(Refuse(200, body=WHOLE[wire.path]))
    assert (answer.text, answer.calls) == ("Hi", [("pay", '{"cents": 5}')])


@only("responses")
async def test_events_that_name_their_item_only_by_its_id_are_understood(wire):
    call = {"type": "function_call", "call_id": "fc_a", "name": "pay", "arguments": '{"cents": 5}'}
    events = [
        {"type": "response.output_item.added", "item": call | {"arguments": ""}},
        {"type": "response.function_call_arguments.delta", "item_id": "fc_a", "delta": '{"cents"'},
        {"type": "response.output_item.done", "item": call},
        {"type": "response.completed", "response": {"output": [call]}},
    ]
    assert (await wire.ask([*map(Raw, events), Cut()])).calls == [("pay", '{"cents": 5}')]
