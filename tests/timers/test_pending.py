"""Tools that finish later."""

import asyncio
import logging
from datetime import timedelta

import pytest

from agui_server import Agent, Context, Pending, ToolError, tool
from agui_server.testing import ScriptedModel, call
from tests.access.dumps import dump
from tests.access.office import code, decide
from tests.support.server import until
from tests.support.tools import Gate
from tests.timers.scene import fates, read_by, waiting

pytestmark = pytest.mark.databases("sqlite", "postgres")
HOME = {"public_url": "https://shop.example"}


class Farm:
    """Renders films, and keeps the paths to report to."""

    def __init__(self, serve):
        self.serve, self.paths = serve, []

    def tool(self, gate=None, **options):
        @tool(**options)
        async def render(ctx: Context) -> Pending:
            """Render."""
            self.paths.append(ctx.callback_url.removeprefix(HOME["public_url"]))
            if gate:
                await gate()
            return Pending(expires=timedelta(hours=1))

        return render

    async def open(self, gate=None, agent=None, **options):
        self.model = ScriptedModel(
            then=lambda r: call("render") if r.messages[-1].text == "Render" else "Done."
        )
        self.api = await self.serve(self.model, [self.tool(gate, **options)], server=HOME, **agent or {})

    async def start(self, thread="t"):
        count = len(self.paths)
        await self.api.post(f"/threads/{thread}/messages?stream=false", json={"content": "Render"})
        await until(lambda: len(self.paths) > count)

    async def handed_on(self, count=1):
        async def entries():
            found = (await self.api.get("/audit", params={"action": "started"})).json()["items"]
            return sum((each.get("detail") or {}).get("because") == "pending" for each in found) >= count

        await until(entries)

    async def report(self, at=-1, **body):
        return await self.api.post(self.paths[at], json=body)


@pytest.fixture
def farm(serve):
    return Farm(serve)


async def test_a_callback_finishes_the_call_once_after_a_restart_and_its_secret_is_kept_nowhere(
    farm, database, caplog
):
    caplog.set_level(logging.INFO)
    await farm.open()
    await farm.start()
    await farm.handed_on()
    await farm.open()
    assert (await farm.api.thread())["status"] == "running"
    assert code(await farm.api.post(farm.paths[0][:-1], json={"result": 1})) == (404, "unknown_callback")
    assert (await farm.report()).status_code == 400
    result = {"film": "a.mp4", "echo": farm.paths[0]}
    assert [(await farm.report(result=result)).json()["duplicate"] for _ in "12"] == [False, True]
    assert code(await farm.report(error="No")) == (409, "already_ended")
    await fates(farm.api, "done")
    assert ("a.mp4" in farm.model.requests[-1].messages[-1].text, len(farm.paths)) == (True, 1)
    assert "/callbacks/" in caplog.text
    assert farm.paths[0][-39:-1] not in caplog.text + str(await dump(database))


async def test_a_callback_that_overtakes_its_tool_counts_once_the_tool_returns(farm):
    await farm.open(gate := Gate(), private=True)
    await farm.start()
    assert [(await farm.report(result="a.mp4")).json()["duplicate"] for _ in "12"] == [False, True]
    assert code(await farm.report(result="b.mp4"))[0] == 409
    gate.open()
    (result,) = await fates(farm.api, "done")
    assert ("a.mp4" in result["content"], "a.mp4" in read_by(farm.model)) == (False, True)


async def test_without_a_callback_even_an_idempotent_call_may_have_run_and_a_late_one_settles_it(farm, clock):
    await farm.open(idempotent=True)
    for thread in ("late", "again", "never"):
        await farm.start(thread)
    await farm.handed_on(3)
    clock.jump(hours=2)
    asked = {each["threadId"]: each for each in await waiting(farm.api, 3)}
    assert "no result came in time" in asked["late"]["message"]
    await farm.report(0, result="a.mp4")
    await fates(farm.api, "done", thread="late")
    assert code(await decide(farm.api, asked["late"], approved=True))[0] == 409

    await decide(farm.api, asked["again"], approved=True)
    await farm.handed_on(4)
    await farm.report(error="No film", uncertain=False)
    await fates(farm.api, "may_have_run", thread="again")

    await decide(farm.api, asked["never"], approved=False)
    await fates(farm.api, "may_have_run", thread="never")
    assert (code(await farm.report(2, result="c.mp4"))[0], len(farm.paths)) == (409, 4)


async def test_a_call_that_only_reads_just_fails_at_its_deadline(farm, clock):
    await farm.open(read_only=True)
    await farm.start()
    await farm.handed_on()
    clock.jump(hours=2)
    await fates(farm.api, "failed")


async def test_a_stop_or_a_message_lets_the_chat_go_on_and_loses_no_result(farm):
    await farm.open()
    for thread in ("stopped", "written", "deleted"):
        await farm.start(thread)
    await farm.handed_on(3)
    await farm.api.post("/threads/stopped/cancel")
    assert (await farm.api.say("Hello", "written")).text == "Done."
    for at, thread in enumerate(("stopped", "written")):
        await fates(farm.api, "running", thread=thread)
        await farm.report(at, result=f"{thread}.mp4")
        await fates(farm.api, "done", thread=thread)
        assert f"{thread}.mp4" in read_by(farm.model)
    assert (await farm.api.delete("/threads/deleted")).status_code == 204
    assert code(await farm.report(result="x"))[0] == 404
    (ended,) = (await farm.api.get("/audit", params={"action": "failed"})).json()["items"]
    assert ended["detail"]["uncertain"]


async def test_a_task_waits_for_its_callback_and_its_supervisor_for_the_task(farm, serve):
    artist = Agent("artist", model=ScriptedModel(call("render"), "Rendered."), tools=[farm.tool()])
    plan = call("delegate", tasks=[{"id": "film", "agent": "artist", "goal": "Render"}])
    farm.api = await serve(model := ScriptedModel(plan, "Done."), subagents=[artist], server=HOME)
    await farm.start()
    await farm.handed_on()
    assert (await farm.api.thread())["status"] == "running"
    await farm.report(result="a.mp4")
    assert (await farm.api.settled())["status"] == "idle"
    assert "Rendered." in read_by(model)


async def test_a_direct_call_is_finished_by_its_callback_and_not_by_its_caller(farm):
    await farm.open(agent={"direct_calls": True})
    made = await farm.api.post(
        "/agents/agent/calls", json={"tool": "render"}, headers={"Idempotency-Key": "k"}
    )
    await farm.handed_on()
    path = f"/calls/{made.json()['id']}"
    assert code(await farm.api.post(f"{path}/result", json={"result": 1})) == (409, "not_claimed")
    # A deadline would tell the Python client that the call is its own to run, and end its wait.
    assert "deadline" not in (await farm.api.get(path)).json()
    waiting = asyncio.create_task(farm.api.get(path, params={"wait": 60}))
    await until(lambda: waiting.done() or farm.serve.server._rt.metrics.streams.collect()[0].samples[0].value)
    await farm.report(result={"film": 1})
    assert (await waiting).json()["result"] == {"film": 1}


@pytest.mark.databases("sqlite")
async def test_a_tool_cannot_show_its_address_and_has_none_without_a_public_url(serve, caplog):
    @tool
    async def render(ctx: Context) -> str:
        """Render."""
        await ctx.notify(ctx.callback_url)
        raise ToolError(f"Could not send {ctx.callback_url}")

    api = await serve(ScriptedModel(call("render"), "Done."), [render], server=HOME)
    events = str((await api.say("Render")).events)
    assert ("/callbacks/" in events, "cbk_" in events) == (True, False)
    api = await serve(ScriptedModel(call("render"), "Done."), [render])
    await api.say("Render", "u")
    assert "`public_url`" in caplog.text
