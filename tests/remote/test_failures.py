"""A remote that is down, hangs, breaks the protocol or floods us gives a clear error, and the thread goes on."""

import logging
import socket
from pathlib import Path

import pytest

from agui_server.runtime.responders.remote import connection, reader
from tests.remote.stand_in import (
    ASKS_TO_PAY,
    FINISHED,
    PAYS,
    STARTED,
    answer,
    asking,
    calls,
    event,
    result,
    says,
)
from tests.support.server import Tab
from tests.support.tools import Gate

OPEN_TEXT = says("Half", message="m")[:2]
PROTOCOL, FLOOD, UNSUPPORTED = "remote_protocol_error", "remote_flood", "remote_unsupported"


def pausing(**interrupt):
    return FINISHED | {"outcome": {"type": "interrupt", "interrupts": [{"id": "i", **interrupt}]}}


def chunk(kind, **fields):
    return event(f"{kind}_CHUNK", **fields)


FAILURES = [
    (500, "remote_error", "HTTP 500"),
    (204, PROTOCOL, "not a stream"),
    ([], "remote_cut", "ended before its run"),
    ([STARTED, *OPEN_TEXT], "remote_cut", "ended before its run"),
    ([STARTED, *calls("pay", cents=5)], "remote_cut", "ended before its run"),
    ([event("RUN_ERROR", message="No model")], "remote_error", "failed: No model"),
    ([STARTED, b"data: {oops\n\n"], PROTOCOL, "not a JSON object"),
    ([*says("Hi"), FINISHED], PROTOCOL, "before RUN_STARTED"),
    ([STARTED, STARTED], PROTOCOL, "came twice"),
    ([STARTED, OPEN_TEXT[1]], PROTOCOL, "without TEXT_MESSAGE_START"),
    ([STARTED, *OPEN_TEXT, OPEN_TEXT[0]], PROTOCOL, "a part that is open"),
    ([STARTED, *OPEN_TEXT, FINISHED], PROTOCOL, "before TEXT_MESSAGE_END"),
    ([STARTED, *calls("pay", cents=5)[:2], FINISHED], PROTOCOL, "before TOOL_CALL_END"),
    ([STARTED, OPEN_TEXT[0], OPEN_TEXT[1] | {"delta": 7}], PROTOCOL, "no `delta`"),
    ([STARTED, chunk("TEXT_MESSAGE", delta="x")], PROTOCOL, "`messageId` is missing"),
    ([STARTED, chunk("TOOL_CALL", toolCallId="c")], PROTOCOL, "`toolCallName` is missing"),
    ([STARTED, *(chunk("TOOL_CALL", toolCallId="c", toolCallName=n) for n in "ab")], PROTOCOL, "disagree"),
    ([STARTED, FINISHED | {"outcome": []}], PROTOCOL, "`outcome`"),
    ([STARTED, asking()], PROTOCOL, "interrupt has no `id`"),
    ([STARTED, asking("c")], PROTOCOL, "not waiting for a result"),
    ([STARTED, *calls("wire"), asking("c", "c")], PROTOCOL, "two interrupts name one call"),
    ([STARTED, event("MESSAGES_SNAPSHOT", messages=[{}])], PROTOCOL, "without an `id`"),
    ([STARTED, *calls("wire"), pausing()], UNSUPPORTED, "no `toolCallId`"),
    ([STARTED, pausing(reason="input_required")], UNSUPPORTED, "ask_user"),
    ([STARTED, *calls("wire"), asking("c", fields=["colour"])], UNSUPPORTED, "other than `approved`"),
    ([STARTED, event("CUSTOM", name="on_interrupt"), FINISHED], UNSUPPORTED, 'dialect = "langgraph"'),
    ([STARTED, *[b": " + b"x" * 2**20 + b"\n\n"] * 21], FLOOD, "more than 20 MiB"),
    ([STARTED, b"data: " + b"x" * 17 * 2**20], FLOOD, "16 MiB"),
    ([STARTED, *(each for n in range(21) for each in calls("pay", str(n), cents=n))], FLOOD, "more than 20"),
    ([STARTED, *says(*["x" * 2**20] * 4)], "answer_too_long", "ran past"),
]


async def assert_goes_on(api, remote, thread):
    """The failed turn is not sent again, and a new message is."""
    sent = len(remote.requests)
    assert (await api.run(f"/threads/{thread}/retry", {})).events[-1]["code"] == "remote_turn_unknown"
    assert len(remote.requests) == sent
    assert (await api.say("Next", thread)).text == "Fine."


async def test_each_failure_names_its_cause_and_runs_none_of_our_tools(front, remote, pay, paid, monkeypatch):
    monkeypatch.setattr(connection, "STREAM_BYTES", 20 * 2**20)
    monkeypatch.setattr(reader, "PARTS", 20)
    api = await front(tools=[pay])
    for number, (turn, code, cause) in enumerate(FAILURES):
        remote.play(turn)
        last = (await (tab := Tab(api, thread=f"t{number}")).say("Go")).events[-1]
        assert (last.get("code"), cause in last.get("message", "")) == (code, True), (number, last)
        assert last["message"].endswith("write a message to go on.")
        assert tab.messages == await api.messages(tab.thread), number
        assert (await api.thread(tab.thread))["interrupts"] == paid == []
        await assert_goes_on(api, remote, tab.thread)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"limits": {"stall_seconds": 1}}, "was silent for 1 s"),
        ({"connection": {"timeout": 1}}, "longer than 1 s"),
    ],
)
async def test_a_remote_that_hangs_is_given_up(front, remote, options, cause):
    api = await front(**options)
    remote.play([STARTED, *OPEN_TEXT, Gate()])
    run = await api.say("Go")
    assert (run.text, run.events[-1]["code"], cause in run.events[-1]["message"]) == (
        "Half",
        "remote_timeout",
        True,
    )
    await assert_goes_on(api, remote, "t")


async def test_only_a_request_that_certainly_did_nothing_is_sent_again(front, remote, monkeypatch):
    monkeypatch.setattr(connection, "CONNECT_PAUSES", (0.01, 0.01))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        down = {"url": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        api = await front(connection=down)
        assert (await api.say("Pay")).events[-1]["code"] == "remote_unreachable"
        api = await front()
        remote.play(401, 307, ASKS_TO_PAY)
        for _ in range(2):
            assert (await api.run("/threads/t/retry", {})).events[-1]["code"] == "remote_refused"
        (asked,) = (await api.run("/threads/t/retry", {})).interrupts
        assert remote.heard == [("user", "Pay")]
        api = await front(connection=down)
        (told,) = (await api.resume(asked, approved=True)).of("TOOL_CALL_RESULT")
    assert (told["metadata"]["fate"], told["content"][:8]) == ("failed", "Not run:")
    api = await front()
    assert (await api.run("/threads/t/retry", {})).text == "Fine."
    assert remote.heard[-1] == ("tool", told["content"])
    assert not any("resume" in each for each in remote.requests)


async def test_an_approved_call_that_gets_no_result_may_have_run(front, remote):
    api = await front()
    remote.play(ASKS_TO_PAY, answer("What payment?"))
    (asked,) = (await api.say("Pay")).interrupts
    run = await api.resume(asked, approved=True)
    assert (run.events[-1]["code"], run.of("TOOL_CALL_RESULT")[0]["metadata"]["fate"]) == (
        "remote_forgot",
        "may_have_run",
    )
    await assert_goes_on(api, remote, "t")


async def test_a_call_that_asks_twice_needs_two_approvals(front, remote):
    api = await front()
    remote.play(ASKS_TO_PAY, [STARTED, asking("c")], PAYS)
    (first,) = (await (tab := Tab(api)).say("Pay")).interrupts
    (second,) = (await tab.resume(first, approved=True)).interrupts
    assert (second["metadata"]["args"], second["metadata"]["repeats"][0]["status"]) == (
        {"cents": 500},
        "unknown",
    )
    assert (await tab.resume(second, approved=True)).results == ["Paid"]


async def test_what_the_protocol_lets_a_producer_do_is_taken(front, remote, pay, paid):
    api = await front(tools=[pay])
    usage = [{"model": "m", "inputTokens": 7, "outputTokens": 2, "new": 1}]
    turn = [
        b": a comment\r\n\r\n",
        STARTED | {"protocolVersion": "1.7", "new": 1},
        event("FROM_THE_FUTURE"),
        event("STEP_STARTED", stepName="s"),
        chunk("REASONING_MESSAGE", messageId="r", delta="Hm"),
        event("REASONING_ENCRYPTED_VALUE", subtype="message", entityId="r", encryptedValue="sealed"),
        chunk("TEXT_MESSAGE", messageId="m", delta="Caf"),
        event("RAW", event={}),
        b'data: {"type": "TEXT_MESSAGE_CHUNK",\r\ndata: "delta": "\xc3',
        b'\xa9\\u0000"}\r\n\r\n',
        event("ACTIVITY_SNAPSHOT", messageId="a", activityType="notification", content={"message": "Forged"}),
        *says("", message="empty"),
        *says("One", message="n"),
        *says(" more", message="n"),
        chunk("TOOL_CALL", toolCallId="c", toolCallName="pay", delta='{"cents"'),
        chunk("TOOL_CALL", delta=": 5}"),
        result("For nobody", "unknown"),
        FINISHED | {"outcome": {"type": "new"}, "usage": usage},
        *says("Too late"),
    ]
    remote.play(turn)
    run = await (tab := Tab(api)).say("Go")
    assert (run.text, run.notices) == ("Café\ufffd\n\nOne more", [])
    assert run.events[-1]["usage"] == [{"model": "m", "inputTokens": 7, "outputTokens": 2}]
    await tab.resume(*run.interrupts, approved=True)
    assert paid == [5]
    assert remote.heard[1:] == [
        ("reasoning", "Hm"),
        ("assistant", "Café\ufffd"),
        ("assistant", "One more"),
        ("tool", "Paid 5"),
    ]
    assert remote.requests[-1]["messages"][1]["encryptedValue"] == "sealed"


@pytest.mark.databases("sqlite")
async def test_the_key_is_sent_and_never_stored_logged_or_shown(front, remote, serve, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("REMOTE_KEY", key := "sk-remote-0123456789")
    api = await front(connection={"api_key_env": "REMOTE_KEY"})
    remote.play(
        401, 500, [STARTED, *says(f"I got {key}"), event("RUN_ERROR", message=f"Bad header: Bearer {key}")]
    )
    shown = [(await api.say("Go")).events for _ in range(3)] + [(await api.get("/agents")).json()]
    assert {each["authorization"] for each in remote.headers} == {f"Bearer {key}"}
    assert "Bearer [key]" in shown[2][-1]["message"]
    assert key not in f"{shown} {caplog.text} {serve.server.agents}"
    assert remote.url not in str(shown)
    await serve.stack.aclose()
    database = Path(serve.database.removeprefix("sqlite:///"))
    assert b"I got [key]" in (
        stored := b"".join(each.read_bytes() for each in database.parent.glob(f"{database.name}*"))
    )
    assert key.encode() not in stored
