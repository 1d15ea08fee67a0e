"""A model's socket is read once a tick, and an answer takes no more commits than it needs."""

import asyncio
import socket

import pytest

from agui_server.dispatch.local import LocalDispatcher
from agui_server.runtime.responders import pacer
from agui_server.runtime.responders.pacer import Pacer
from agui_server.testing import ScriptedModel
from tests.models.wire import direct_paths
from tests.support.providers import Hold, Reset


class Received(asyncio.Protocol):
    data = b""

    def data_received(self, data):
        self.data += data


@pytest.fixture
def pauses(monkeypatch):
    """Each socket that the pacer pauses."""
    paused, pause = asyncio.Queue(), Pacer.pause
    monkeypatch.setattr(Pacer, "pause", lambda self, each: (pause(self, each), paused.put_nowait(each)))
    return paused


async def test_a_paused_socket_is_read_just_before_the_flush():
    loop, ticks, (near, far) = asyncio.get_running_loop(), Pacer(), socket.socketpair()
    transport, received = await loop.create_connection(Received, sock=near)
    flushed = loop.create_future()
    with far:
        ticks.pause(transport)
        far.send(b"token")
        ticks.add(lambda: flushed.set_result(received.data))
        assert not transport.is_reading()
        assert await flushed == b"token"
    transport.close()


@direct_paths
@pytest.mark.parametrize(("ending", "outcome"), [((), "success"), ((Reset(),), "error")])
async def test_what_arrives_during_a_pause_is_kept_however_the_answer_ends(bank, pauses, ending, outcome):
    holds = [Hold() for _ in range(50)]
    steps = [step for number, hold in enumerate(holds) for step in (f"w{number} ", hold)]
    tab = await bank.open([*steps, *ending], "Again.")
    saying = asyncio.create_task(tab.say("Count"))
    for hold in holds:
        await hold.reached
        hold.release()
    run = await saying
    assert (run.outcome, run.text) == (outcome, "".join(f"w{number} " for number in range(50)))
    assert not pauses.empty()
    assert (await tab.say("Again")).text == "Again."
    assert len(set(bank.provider.ports)) == (2 if ending else 1)


@direct_paths
async def test_a_first_token_and_a_quick_answer_wait_for_no_tick(bank, monkeypatch):
    monkeypatch.setattr(pacer, "FLUSH_SECONDS", 3600)
    before, after = Hold(keep_alive=True), Hold()
    tab = await bank.open([before, "First", after, " last"])
    appended, append = asyncio.Event(), LocalDispatcher.append
    monkeypatch.setattr(LocalDispatcher, "append", lambda *args: (appended.set(), append(*args))[1])
    saying = asyncio.create_task(tab.say("Hello"))
    await before.reached
    before.release()
    await appended.wait()
    after.release()
    assert (await saying).text == "First last"


async def test_an_answer_that_comes_all_at_once_is_sent_with_the_commit_that_stores_it(serve):
    run = await (await serve(ScriptedModel("All at once."))).say("Hello")
    assert [event["delta"] for event in run.of("TEXT_MESSAGE_CONTENT")] == ["All at once."]
