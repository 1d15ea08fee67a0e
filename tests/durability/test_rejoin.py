import asyncio
import socket

import pytest

from agui_server import Context, Limits, tool
from agui_server.api import sse
from agui_server.runtime.runs import advance
from agui_server.runtime.worker.worker import Worker
from agui_server.store import events
from agui_server.testing import ScriptedModel, call
from tests.durability.scene import contents
from tests.support.server import Tab
from tests.support.streams import Checker, Transcript
from tests.support.tools import Gate, paying

FEED = "/threads/t/events"


async def test_feed_goes_on_from_every_event_with_no_gap_and_no_repeat(serve):
    api = await serve(ScriptedModel(["One", call("pay", cents=5)], "Two"), [paying([], approval=True)])
    first = await api.say("pay")
    whole = first.events + (await api.resume(first.interrupts[0], approved=True)).events
    seen, checker, cursor = [], Checker(), 0
    while len(seen) < len(whole):
        async with api.live(FEED, headers={"Last-Event-ID": str(cursor)}, checker=checker) as live:
            async for event in live:
                seen.append(event)
                if live.last_id:
                    break
        cursor += 1
        assert live.last_id == cursor
    assert seen == whole


async def test_watchers_that_join_during_an_answer_all_get_all_of_it(serve):
    gate = Gate()
    api = await serve(ScriptedModel("Before", ["First half", gate, " second half"]))
    await api.say("one")
    await api.post("/threads/t/messages?stream=false", json={"content": "two"})
    await gate.reached()
    joined = asyncio.Barrier(11)

    async def watch():
        async with api.live(FEED) as live:
            await live.until("TEXT_MESSAGE_CONTENT")
            await joined.wait()
            await live.until("RUN_FINISHED")
        return contents(Transcript().apply(live.events).messages)

    watchers = asyncio.gather(*(watch() for _ in range(10)))
    await joined.wait()
    gate.open()
    assert await watchers == [["one", "Before", "two", "First half second half"]] * 10


async def test_repeated_run_id_attaches_then_replays_and_refuses_other_input(serve):
    gate = Gate()
    api = await serve(model := ScriptedModel(["Half", gate, " whole"], "Elsewhere"))
    tab = Tab(api).type("hello")
    body = tab.body()
    async with api.live(tab.path, body) as first:
        await first.until("TEXT_MESSAGE_CONTENT")
        async with api.live(tab.path, body) as leaves:
            await leaves.until("TEXT_MESSAGE_CONTENT")
        async with api.live(tab.path, body) as second:
            gate.open()
            run = await first.rest()
            assert await second.rest() == run
    assert (run.outcome, len(model.requests)) == ("success", 1)
    assert await api.run(tab.path, body) == run
    other = await api.post(tab.path, json=tab.type("more").body(runId=body["runId"]))
    assert (other.status_code, other.json()["error"]["code"]) == (409, "run_id_reused")
    assert (await api.run(tab.path, body | {"threadId": "another"})).text == "Elsewhere"


@pytest.mark.parametrize("cursor", [1, 10**9])
async def test_cursor_outside_the_log_gets_snapshots(serve, monkeypatch, cursor):
    monkeypatch.setattr(advance, "KEPT_EVENTS", 3)
    api = await serve(ScriptedModel(then="Hi"))
    first = await api.say("one", runId="first")
    await api.say("two")
    async with api.live(f"{FEED}?after={cursor}") as live:
        await live.until("RUN_FINISHED")
    assert live.events[0]["metadata"] == {"snapshot": True}
    replayed = await api.say("one", runId="first")
    assert replayed.events[-1] == first.events[-1]
    for shown in (live.events, replayed.events):
        assert Transcript().apply(shown).messages == await api.messages()


async def test_reader_that_reads_nothing_delays_nobody_and_later_misses_nothing(serve):
    @tool(read_only=True)
    def dump() -> str:
        """Much more than a socket holds."""
        return "x" * 900_000

    api = await serve(ScriptedModel([call("dump")] * 12, "Done"), [dump], memory="stateless")
    await api.post("/threads", json={"id": "t"})
    async with api.live(f"{FEED}?after=0") as stalled:
        connection = stalled.response.extensions["network_stream"].get_extra_info("socket")
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65_536)
        run = await api.say("dump")
        assert run.text == "Done"
        await stalled.until("RUN_FINISHED")
    assert stalled.events == run.events


async def test_log_holds_no_copies_of_the_history_or_the_inbox(serve, monkeypatch):
    logged, add = [], events.add
    monkeypatch.setattr(events, "add", lambda tx, thread, new: (logged.extend(new), add(tx, thread, new)))
    api = await serve(ScriptedModel(call("pay", cents=5)), [paying([], approval=True)])
    await api.say("pay " + "a" * 10_000)
    for _ in range(10):
        await api.post("/threads/t/external", json={"messageType": "news", "textContent": "b" * 10_000})
    assert 10_000 < sum(len(event.data) for event in logged) < 40_000


async def test_keep_alives_hold_the_stream_of_a_silent_tool_open(serve, monkeypatch):
    assert sse.PING_SECONDS == 15
    monkeypatch.setattr(sse, "PING_SECONDS", 0.02)
    gate = Gate()
    api = await serve(ScriptedModel(call("pay", cents=5), "Done"), [paying([], gate)])
    async with api.stream("POST", "/threads/t/messages", json={"content": "pay"}) as response:
        assert (response.headers["x-accel-buffering"], response.headers.get("content-encoding")) == (
            "no",
            None,
        )
        received = b""
        async for chunk in response.aiter_raw():
            received += chunk
            if received.partition(b"TOOL_CALL_END")[2].count(b": ping\n\n") >= 3:
                gate.open()
    assert b"\r" not in received
    assert b"RUN_FINISHED" in received


async def test_turn_count_outlives_a_restart(serve):
    gate, options = Gate(), {"limits": Limits(turns=3)}
    api = await serve(
        ScriptedModel(call("pay", cents=5), call("pay", cents=5), gate), [paying([])], **options
    )
    body = {"content": "pay", "runId": "run"}
    await api.post("/threads/t/messages?stream=false", json=body)
    await gate.reached()
    api = await serve(model := ScriptedModel(then=call("pay", cents=5)), [paying([])], **options)
    run = await api.run("/threads/t/messages", body)
    assert (run.events[-1]["metadata"], len(model.requests)) == ({"reason": "turn_limit"}, 1)


async def test_run_that_never_outlives_its_server_is_given_up(serve, monkeypatch):
    monkeypatch.setattr("agui_server.runtime.runs.recover.TAKEOVERS", 1)
    # On PostgreSQL a server that stops hands its runs over, which does not count. Here it stands for a death.
    reissue = Worker.reissue
    monkeypatch.setattr(
        Worker, "reissue", lambda worker, ticket, planned: reissue(worker, ticket, planned=False)
    )
    attempts, gate = [], Gate()

    @tool(read_only=True)
    async def fatal(ctx: Context) -> str:
        """Stands for a tool that takes the process down."""
        attempts.append(ctx.idempotency_key)
        await gate()

    body, model = {"content": "go", "runId": "run"}, ScriptedModel(call("fatal"), "Alive")
    api = await serve(model, [fatal])
    await api.post("/threads/t/messages?stream=false", json=body)
    for _ in range(2):
        await gate.reached()
        api = await serve(model, [fatal])
    assert (await api.run("/threads/t/messages", body)).events[-1]["code"] == "too_many_takeovers"
    assert attempts == attempts[:1] * 2
    assert (await api.say("hello")).text == "Alive"
