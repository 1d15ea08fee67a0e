"""What a reload waits for and what it cuts off, with the steps that `serve --reload` takes done in this process."""

import pytest

from agui_server import Agent, Remote
from agui_server.runtime.runs.recover import TAKEOVERS
from agui_server.testing import ScriptedModel, call
from tests.inspector.reading import steps
from tests.remote.stand_in import FINISHED, STARTED, StandIn, says
from tests.support.server import running, until
from tests.support.tools import Gate, paying


async def send(api, content):
    (await api.post("/threads/t/messages?stream=false", json={"content": content})).raise_for_status()


async def make_way(server):
    await until(lambda: not server.hold_runs())
    server.end_streams()
    await server.excuse_runs()


@pytest.mark.databases("sqlite", "postgres")
async def test_a_tool_that_writes_is_waited_for_and_the_next_server_answers(serve, paid):
    gate = Gate()
    tools = [paying(paid, gate)]
    api = await serve(ScriptedModel(call("pay", cents=5), "Old."), tools, server={"shutdown_grace": 600})
    await send(api, "Pay")
    await gate.reached()
    assert serve.server.hold_runs() == ["the tool pay"]
    gate.open()
    await make_way(serve.server)

    api = await serve(ScriptedModel("New."), tools)
    assert (await api.settled())["status"] == "idle"
    assert ((await api.messages())[-1]["content"], paid) == ("New.", [5])


async def test_a_run_outlasts_any_number_of_reloads_that_cut_off_its_read(serve, paid):
    gate = Gate()
    tools = [paying(paid, gate, read_only=True)]
    await send(await serve(ScriptedModel(call("pay", cents=5)), tools), "Look")
    for _ in range(TAKEOVERS + 1):
        await gate.reached()
        assert serve.server.hold_runs() == []
        await make_way(serve.server)
        api = await serve(ScriptedModel("Seen."), tools)
    await gate.reached()
    api = await serve(ScriptedModel("Seen."), tools)
    gate.open()
    await api.settled()
    assert (await api.messages())[-1]["content"] == "Seen."
    planned = [step["planned"] for step in await steps(api) if step["type"] == "takeover"]
    assert planned == [True] * (TAKEOVERS + 1) + [False]


async def test_a_remote_agents_turn_is_waited_for(serve):
    remote, gate = StandIn(), Gate()
    remote.play([STARTED, gate, *says("Done."), FINISHED])
    async with running(remote.app) as url:
        api = await serve.agents([Agent("planner", remote=Remote(url))])
        # A turn that is admitted during the wait is on record as started, so it is taken too.
        assert serve.server.hold_runs() == []
        await send(api, "Plan")
        await gate.reached()
        assert serve.server.hold_runs() == ["the remote agent planner"]
        gate.open()
        await make_way(serve.server)
        assert (await api.messages())[-1]["content"] == "Done."
