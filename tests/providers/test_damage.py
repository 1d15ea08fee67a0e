"""A stream that is cut or damaged gives the same answer or a clear error, and never a call with other arguments.

The formats set limits to that. Chat completions and Anthropic neither number the pieces of a call's arguments nor
repeat the whole, so nobody can tell that a piece is missing, doubled or misplaced if the rest is still valid JSON.
Gemini sends a call whole, so a call can be lost or repeated, but not changed. Responses repeats all of its output.
"""

import asyncio
import json
import random
from contextlib import aclosing, suppress
from itertools import accumulate, pairwise

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from agui_server import Agent
from agui_server.models import ModelRequest, ToolSpec, UserMessage, build_model
from agui_server.models import provider as retrying
from tests.models.wire import collect
from tests.providers.dialects import signature
from tests.support.providers import Call, Cite, Ping, Think

ANSWER = [
    Think("Zoë is owed 💶.", signature("thought")),
    "Paying ",
    Ping(),
    "Zoë\u2028now.",
    Cite("https://bank.example/fees"),
    # Without one of its middle pieces, or with one twice, each call is still valid JSON.
    Call("pay", ('{"to": "Zo', "ë", '", "cents": 1', "2", "00", "}"), id="call_a"),
    Call("refund", ('{"cents": 3', "4", "5", "}"), id="call_b"),
]
CALLS = [("pay", {"to": "Zoë", "cents": 1200}), ("refund", {"cents": 345})]
REQUEST = ModelRequest(
    "", [UserMessage("Pay")], [ToolSpec(name, "", {"type": "object"}) for name, _ in CALLS]
)


class Replay:
    """Answers each request with the same packets. It shares the client's event loop, so each is read by itself."""

    def __init__(self, events):
        self.events, self.whole = events, b"".join(events)

    async def handle(self, request):
        await request.read()
        response = web.StreamResponse(headers={"content-type": "text/event-stream"})
        with suppress(ConnectionError):
            await response.prepare(request)
            for packet in filter(None, self.packets):
                await response.write(packet)
                for _ in range(3):
                    await asyncio.sleep(0)
        if self.reset and request.transport:
            request.transport.abort()
        return response

    async def read(self, packets, *, reset=False):
        """`collect` fails the test on any exception but `ModelError`."""
        self.packets, self.reset = packets, reset
        answer = await collect(self.model, REQUEST)
        assert not answer.error or (answer.error.code.startswith("model_") and answer.error.message)
        return answer


def as_utf8(event):
    """The stand-ins escape all but ASCII. The services do not, so a packet can end inside a character."""
    head, found, data = event.partition(b"data: {")
    return (
        head + b"data: %s\n\n" % json.dumps(json.loads(b"{" + data), ensure_ascii=False).encode()
        if found
        else event
    )


@pytest.fixture
async def replay(dialect, provider, monkeypatch):
    monkeypatch.setattr(retrying, "BACKOFF_SECONDS", 0)
    provider.lifelike = False
    body = {"model": "any", "messages": [], "stream_options": {"include_usage": True}}
    replay = Replay([as_utf8(event) for event in provider.stream(ANSWER, body)])
    async with RawTestServer(replay.handle) as server:
        agent = Agent("a", **dialect.reach(str(server.make_url(provider.path))))
        async with aclosing(build_model(agent)) as replay.model:
            await replay.model.start()
            replay.intact = await replay.read([replay.whole])
            assert (replay.intact.text, runnable(replay.intact)) == ("Paying Zoë\u2028now.", CALLS)
            yield replay


def runnable(answer):
    """The calls that the server would go on to review. It refuses an unknown name, and arguments that do not parse."""
    calls = []
    for name, arguments in answer.calls if answer.finish and answer.finish.reason == "stop" else ():
        with suppress(ValueError):
            if name in dict(CALLS) and isinstance(parsed := json.loads(arguments), dict):
                calls.append((name, parsed))
    return calls


def is_unchecked_piece(event):
    return b"input_json_delta" in event or b'"function": {"arguments"' in event


def assert_same_calls_or_an_error(answer, damage, *, may_lose=False):
    calls = runnable(answer)
    assert all(call in CALLS for call in calls), damage
    some_are_refused = len(calls) < len(answer.calls)
    assert answer.error or calls == CALLS or some_are_refused or may_lose, damage


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"], ids=["lf", "crlf"])
async def test_packets_may_end_anywhere(replay, line_end):
    whole, rng = replay.whole.replace(b"\r", b"").replace(b"\n", line_end), random.Random(1)
    plans = [range(len(whole)), *(rng.sample(range(len(whole)), rng.randint(1, 40)) for _ in range(25))]
    for cuts in plans:
        packets = [whole[start:end] for start, end in pairwise([0, *sorted(cuts), len(whole)])]
        assert await replay.read(packets) == replay.intact, cuts


@pytest.mark.parametrize("reset", [False, True], ids=["ended", "reset"])
async def test_a_stream_that_stops_short_is_an_error_unless_the_answer_was_complete(replay, reset):
    ends = [end + step for end in accumulate(map(len, replay.events[:-1])) for step in (-3, -1, 0, 1)]
    for end in [0, *ends, *random.Random(2).sample(range(len(replay.whole)), 40)]:
        answer = await replay.read([replay.whole[:end]], reset=reset)
        assert answer.error or (answer.text, runnable(answer)) == (replay.intact.text, CALLS), end
        assert answer.error or answer.finish.replay == replay.intact.finish.replay, end


@pytest.mark.parametrize("times", [0, 2], ids=["dropped", "doubled"])
async def test_an_event_that_is_dropped_or_doubled_changes_no_call(replay, times):
    events = replay.events
    for n, event in enumerate(events):
        answer = await replay.read([b"".join([*events[:n], *[event] * times, *events[n + 1 :]])])
        if not is_unchecked_piece(event):
            assert_same_calls_or_an_error(answer, event, may_lose=b"functionCall" in event)


async def test_two_events_that_are_swapped_change_no_call(replay):
    events = replay.events
    for n, pair in enumerate(pairwise(events)):
        answer = await replay.read([b"".join([*events[:n], *reversed(pair), *events[n + 2 :]])])
        if not all(map(is_unchecked_piece, pair)):
            assert_same_calls_or_an_error(
                answer, pair, may_lose=all(b"functionCall" in each for each in pair)
            )


async def test_an_event_that_is_not_json_any_more_changes_no_call(replay):
    events, rng = replay.events, random.Random(3)
    for n, event in enumerate(events):
        if (start := event.find(b"data: {")) < 0:
            continue
        cut = rng.randrange(start + 7, len(event) - 3)
        for broken in (
            event[:cut] + b"\n\n",
            event[:cut] + b"\x00\xff" + event[cut:],
            event.replace(b"{", b"", 1),
        ):
            answer = await replay.read([b"".join([*events[:n], broken, *events[n + 1 :]])])
            assert_same_calls_or_an_error(answer, broken)


def places(value):
    """Each container in a JSON value, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


async def test_a_field_of_the_wrong_type_is_never_a_crash(replay):
    events, rng = replay.events, random.Random(4)
    for _ in range(250):
        n = rng.choice([n for n, event in enumerate(events) if b"data: {" in event])
        head, _, data = events[n].partition(b"data: ")
        container, key = rng.choice(list(places(event := json.loads(data))))
        container[key] = rng.choice(
            [v for v in (None, 7, "x", [], [7], {}) if type(v) is not type(container[key])]
        )
        broken = head + b"data: %s\n\n" % json.dumps(event).encode()
        answer = await replay.read([b"".join([*events[:n], broken, *events[n + 1 :]])])
        if not (is_unchecked_piece(events[n]) or b"functionCall" in events[n]):
            assert all(call in CALLS for call in runnable(answer)), broken
