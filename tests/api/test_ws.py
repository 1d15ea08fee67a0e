import asyncio
import json
import socket
from contextlib import AsyncExitStack
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from agui_server import User
from agui_server.api import stream_limits
from agui_server.api.ws import session
from agui_server.api.ws.connection import Connection
from agui_server.models import ModelError
from agui_server.testing import Run, ScriptedModel, call
from tests.support import streams
from tests.support.server import PATIENCE, until

SCHEMA = json.loads((Path(__file__).parents[2] / "schemas/websocket.schema.json").read_text())
FROM_SERVER = Draft202012Validator({"$ref": "#/$defs/ServerFrame", "$defs": SCHEMA["$defs"]})


class Socket:
    """Holds every frame that it reads to the published schema."""

    def __init__(self, connection):
        self.connection = connection
        self.seq = None

    async def next(self):
        frame = json.loads(await asyncio.wait_for(self.connection.recv(), PATIENCE))
        FROM_SERVER.validate(frame)
        self.seq = frame.get("seq", self.seq)
        return frame

    async def ask(self, kind, **fields):
        """The result, or the error's code."""
        await self.connection.send(json.dumps({"type": kind, "requestId": kind, **fields}))
        frame = await self.next()
        assert frame["requestId"] == kind
        return frame["result"] if frame["type"] == "result" else frame["error"]["code"]

    async def events(self, last="RUN_FINISHED"):
        events = [(await self.next())["event"]]
        while events[-1]["type"] != last:
            events.append((await self.next())["event"])
        return events

    async def run(self, kind, **fields):
        accepted = await self.ask(kind, threadId="t", **fields)
        events = streams.check(await self.events())
        assert events[0]["runId"] == accepted["runId"]
        assert await self.next() == {"type": "end", "requestId": kind, "threadId": "t"}
        return Run(events)

    async def closed(self):
        with pytest.raises(ConnectionClosed) as closing:
            await self.next()
        return closing.value.rcvd.code, closing.value.rcvd.reason


@pytest.fixture
async def dial(serve):
    async with AsyncExitStack() as stack:

        async def dial(**options):
            opening = connect(
                f"ws{serve.url[4:]}/ws", proxy=None, max_size=None, close_timeout=0.1, **options
            )
            return Socket(await stack.enter_async_context(opening))

        yield dial


@pytest.fixture
def users():
    return {"Bearer ana": User("ana"), "Bearer ana-again": User("ana"), "Bearer ben": User("ben")}


@pytest.fixture
async def guarded(serve, users):
    def auth(connection):
        return users.get(connection.headers.get("authorization"))

    await serve(ScriptedModel(then="Hello."), server={"auth": auth})


async def test_a_conversation_carries_the_same_events_as_http(serve, dial, pay, paid):
    api = await serve(ScriptedModel(call("pay", cents=5), "Done."), [pay])
    ws = await dial()
    assert (await ws.ask("create_thread", id="t", title="Bills"))["status"] == "idle"
    run = await ws.run("send", content="pay", runId="r")
    assert run.events == (await api.say("pay", runId="r")).events
    (interrupt,) = run.interrupts
    assert (
        await ws.ask("resume", threadId="t", interruptId=interrupt["id"], approved="yes") == "invalid_answer"
    )
    assert paid == []
    run = await ws.run("resume", interruptId=interrupt["id"], approved=True, editedArgs={"cents": 7})
    assert (run.text, paid) == ("Done.", [7])
    assert await ws.ask("history", threadId="t") == {"items": await api.messages()}
    assert await ws.ask("get_thread", threadId="t") == await api.thread()
    assert await ws.ask("list_threads", q="bills") == (await api.get("/threads")).json()


async def test_a_run_is_retried_its_effects_listed_and_its_grant_withdrawn(serve, dial, pay, paid):
    api = await serve(ScriptedModel(call("pay", cents=5), ModelError("Down."), "Done."), [pay])
    await api.resume((await api.say("pay", messageId="m")).interrupts[0], approved=True, remember="thread")
    ws = await dial()
    assert ((await ws.run("retry")).text, paid) == ("Done.", [5])
    (effect,) = (await ws.ask("list_effects", threadId="t", after="m"))["items"]
    assert (effect["args"], effect["status"]) == ({"cents": 5}, "succeeded")
    assert (await ws.ask("get_thread", threadId="t"))["grants"] == ["pay"]
    assert (await ws.ask("withdraw_grant", threadId="t", tool="pay"))["grants"] == []


async def test_a_run_outlives_its_socket_and_is_rejoined_and_cancelled(serve, dial):
    await serve(ScriptedModel(["Once", lambda _: asyncio.Event().wait()]))
    first = await dial()
    await first.ask("send", threadId="t", content="hi")
    begun = await first.events("TEXT_MESSAGE_CONTENT")
    await first.connection.close()
    second, third = await dial(), await dial()
    assert await second.ask("subscribe", threadId="t", after=first.seq) == {"subscribed": True}
    assert await third.ask("cancel", threadId="t") == {"stopped": True}
    run = Run(streams.check(begun + await second.events()))
    assert (run.text, run.outcome) == ("Once", "cancelled")


async def test_a_subscription_brings_each_event_once_until_it_ends(serve, dial):
    api = await serve(ScriptedModel(then="Hello."))
    await api.say("hi")
    ws = await dial()
    for _ in range(2):
        await ws.ask("subscribe", threadId="t")
        assert (await ws.events())[0]["metadata"] == {"snapshot": True}
    await ws.connection.send(json.dumps({"type": "send", "threadId": "t", "content": "again"}))
    frames = [await ws.next()]
    while frames[-1].get("event", {}).get("type") != "RUN_FINISHED":
        frames.append(await ws.next())
    assert Run(streams.check([frame["event"] for frame in frames if "event" in frame])).text == "Hello."
    assert await ws.ask("unsubscribe", threadId="t") == {"subscribed": False}
    await api.say("unheard")
    await ws.ask("subscribe", threadId="t")
    await ws.events()
    await api.delete("/threads/t")
    assert (await ws.next())["type"] == "end"


async def test_a_bad_frame_gets_an_error_and_the_socket_stays_open(serve, dial):
    await serve(ScriptedModel())
    ws = await dial()
    for frame, code, hint in [
        ("{", "invalid_json", "not valid JSON"),
        (b"\xff\x00\xfe", "invalid_json", "not valid JSON"),
        ("[" * 5000, "invalid_json", "nested"),
        ("[]", "invalid_request", "dictionary"),
        ("", "unknown_type", "subscribe"),
        ('{"type": {}}', "unknown_type", "subscribe"),
        ('{"type": "subscibe"}', "unknown_type", "Did you mean 'subscribe'"),
        ('{"type": "history", "requestId": []}', "invalid_request", "requestId"),
        ('{"type": "send", "threadId": "t"}', "invalid_request", "content"),
        ('{"type": "send", "threadId": "a/b", "content": "x"}', "invalid_request", "threadId"),
        ('{"type": "subscribe", "threadId": "t", "aftr": 3}', "invalid_request", "aftr"),
        ('{"type": "resume", "threadId": "t", "approved": true}', "invalid_request", "interruptId"),
        ('{"type": "sign_in", "token": "a\\nb"}', "invalid_request", "token"),
        ('{"type": "cancel", "threadId": "t"}', "unknown_thread", "no such thread"),
    ]:
        await ws.connection.send(frame)
        error = (await ws.next())["error"]
        assert error["code"] == code, frame
        assert hint in error["message"]
    assert await ws.ask("list_threads") == {"items": []}


async def test_another_origin_is_refused(serve, dial):
    await serve(ScriptedModel(), server={"cors_origins": ["https://shop.example"]})
    with pytest.raises(InvalidStatus, match="403"):
        await dial(origin="https://other.example")
    assert await (await dial(origin="https://shop.example")).ask("sign_in") == {"user": "local"}


async def test_nothing_is_served_before_sign_in_or_of_another_user(guarded, dial):
    ana = await dial(additional_headers={"Authorization": "Bearer ana"})
    await ana.run("send", content="private")
    ws = await dial()
    assert await ws.ask("list_threads") == "unauthorized"
    assert await ws.ask("sign_in", token="wrong") == "unauthorized"
    await ws.connection.send(" " * 40_000)
    assert (await ws.next())["error"]["code"] == "too_large"
    assert await ws.ask("sign_in", token="ben") == {"user": "ben"}
    assert await ws.ask("sign_in", token="ana") == "other_user"
    assert await ws.ask("list_threads") == {"items": []}
    extras = {"send": {"content": "x"}, "resume": {"interruptId": "i", "approved": True}}
    for kind in ("get_thread", "history", "subscribe", "cancel", "send", "resume"):
        assert await ws.ask(kind, threadId="t", **extras.get(kind, {})) == "unknown_thread"


async def test_a_socket_that_does_not_sign_in_is_closed(guarded, dial, monkeypatch):
    monkeypatch.setattr(session, "SIGN_IN_SECONDS", 0.01)
    assert await (await dial()).closed() == (1008, "unauthorized")


async def test_a_socket_lasts_as_long_as_its_newest_token(guarded, dial, users, monkeypatch):
    monkeypatch.setattr(stream_limits, "RECHECK_SECONDS", 0.01)
    renewed, expiring = await dial(), await dial()
    for ws in (renewed, expiring):
        await ws.ask("sign_in", token="ana")
    await renewed.ask("sign_in", token="ana-again")
    del users["Bearer ana"]
    assert await expiring.closed() == (1008, "unauthorized")
    assert (await renewed.run("send", content="hi")).text == "Hello."


async def test_subscriptions_count_as_streams_and_give_their_seats_back(guarded, dial):
    ws = await dial(additional_headers={"Authorization": "Bearer ana"})
    for number in range(50):
        await ws.ask("create_thread", id=str(number))
    answers = [await ws.ask("subscribe", threadId=str(number), after=0) for number in range(50)]
    assert answers == [{"subscribed": True}] * 49 + ["too_many_streams"]
    await ws.ask("unsubscribe", threadId="0")
    assert await ws.ask("subscribe", threadId="49", after=0) == {"subscribed": True}


async def test_a_reader_that_stalls_holds_up_no_run_and_has_nothing_queued(serve, dial, monkeypatch):
    begun, done, put = [], [], Connection._put

    async def counted(self, message):
        begun.append(len(message.get("text", "")))
        await put(self, message)
        done.append(1)

    monkeypatch.setattr(Connection, "_put", counted)
    api = await serve(ScriptedModel(then="x" * 1_000_000), memory="stateless")
    await api.post("/threads", json={"id": "t"})
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", api.base_url.port))
    ws = await dial(sock=narrow, compression=None)
    await ws.ask("subscribe", threadId="t", after=0)
    ws.connection.transport.pause_reading()
    for _ in range(10):
        await api.say("more")
    await until(lambda: len(begun) > len(done))
    assert sum(begun) < 8_000_000
    ws.connection.transport.resume_reading()
    assert len(Run(await ws.events()).text) == 1_000_000
