"""A model's socket is read once a tick, and an answer takes no more commits than it needs."""

import asyncio
import select
import socket
import sys

import pytest

from agui_server.dispatch.local import LocalDispatcher
from agui_server.models import pacing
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
    """Each connection that is paused."""
    paused, pause = asyncio.Queue(), pacing.pause
    monkeypatch.setattr(pacing, "pause", lambda each: (pause(each), paused.put_nowait(each)))
    return paused


@pytest.fixture
def ends():
    """The two ends of a TCP connection."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        near = socket.create_connection(listener.getsockname())
        with near, listener.accept()[0] as far:
            yield near, far


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux pauses a socket.")
async def test_a_paused_socket_is_read_just_before_the_flush(ends):
    near, far = ends
    loop, ticks, received = asyncio.get_running_loop(), Pacer(), Received()
    connection, _ = await loop.create_connection(lambda: received, sock=near)
    flushed = loop.create_future()
    pacing.pause(connection)
    far.send(b"token")
    assert select.select([near], [], [], 0)[0] == []
    ticks.before_tick(lambda: pacing.resume(connection))
    ticks.add(lambda: flushed.set_result(received.data))
    assert await flushed == b"token"
    connection.close()


async def test_a_hang_up_ends_a_pause_and_loses_nothing(ends):
    near, far = ends
    reader, writer = await asyncio.open_connection(sock=near)
    pacing.pause(writer.transport)
    far.send(b"last token")
    far.close()
    assert await reader.read() == b"last token"
    writer.close()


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
