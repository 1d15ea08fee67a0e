"""`@client.gated`, and the client's other methods for direct calls."""

import asyncio
import inspect
import threading
from datetime import date
from functools import partial, wraps

import pytest
from mcp.server.mcpserver import MCPServer
from pydantic import BaseModel

from agui_client import NoResult
from agui_server import User
from tests.access.office import decide, inbox
from tests.support.server import until
from tests.support.tools import Gate


class Release(BaseModel):
    name: str
    on: date


@pytest.fixture(params=["sync", "async"])
def gating(request):
    """Gates a function as it is, or as an async one. Either way the test can await it."""

    def gated(client, function, **options):
        if request.param == "sync":
            wrapped = client.gated("ops", **options)(function)
            return lambda *args, **kwargs: asyncio.create_task(asyncio.to_thread(wrapped, *args, **kwargs))

        async def twin(*args, **kwargs):
            return function(*args, **kwargs)

        twin.__wrapped__, twin.__name__ = function, function.__name__
        wrapped = client.gated("ops", **options)(twin)
        return lambda *args, **kwargs: asyncio.create_task(wrapped(*args, **kwargs))

    return gated


async def answered(desk, running, **payload):
    (item,) = await desk.waiting()
    (await decide(desk.olga, item, **payload)).raise_for_status()
    return await running


async def test_a_function_runs_only_with_what_was_approved(desk, gating):
    await desk.open()
    ran, links = [], []

    def deploy(release: Release, hosts: list[str], /, *, force: bool = False) -> Release:
        ran.append((release, hosts, force))
        if force:
            raise OSError("secret-token")
        return release

    run = gating(
        desk.client(), deploy, reason=lambda args: f"Ship {args['release'].name}", on_ask=links.append
    )
    release, hosts = Release(name="web", on=date(2027, 1, 2)), ["a"]
    running = run(release, hosts)
    (item,) = await desk.waiting()
    shown = {"release": {"name": "web", "on": "2027-01-02"}, "hosts": ["a"], "force": False}
    assert (item["metadata"]["args"], item["context"]["reason"], ran) == (shown, "Ship web", [])
    await until(lambda: links)
    assert links[0].url == f"{desk.serve.url}/console#inbox/{item['id']}"
    hosts.append("unapproved")
    assert await answered(desk, running, approved=True) == release
    assert ran == [(release, ["a"], False)]

    edit = shown | {"release": {"name": "api", "on": "2027-02-03"}}
    assert (await answered(desk, run(release, []), approved=True, editedArgs=edit)).on == date(2027, 2, 3)
    with pytest.raises(NoResult, match="Their reason: Friday") as declined:
        await answered(desk, run(release, []), approved=False, reason="Friday")
    assert declined.value.code == "declined"
    for unfit in (shown | {"release": 5}, shown | {"more": 1}, {"force": True}):
        with pytest.raises(NoResult, match="edited arguments do not suit") as failed:
            await answered(desk, run(release, []), approved=True, editedArgs=unfit)
        assert not failed.value.call.uncertain
    assert len(ran) == 2

    with pytest.raises(OSError, match="secret-token"):
        await answered(desk, run(release, [], force=True), approved=True)
    raised = await desk.client().calls.get(links[-1].id)
    assert (raised.uncertain, "OSError" in raised.error, "secret" in raised.error) == (True, True, False)


async def test_a_frameworks_retries_share_one_approval_and_one_run(desk):
    await desk.open()
    ran, gate, asked = [], Gate(), []

    @desk.client().gated("ops", on_ask=asked.append)
    async def deploy(name: str) -> Release:
        ran.append(name)
        await gate()
        return Release(name=name, on=date(2027, 1, 2))

    timed_out = asyncio.create_task(deploy("web"))
    (first,) = await desk.waiting()
    timed_out.cancel()
    asked.clear()
    retries = [asyncio.create_task(deploy(name="web")) for _ in range(3)]
    await until(lambda: len(asked) >= 3)
    assert [each["id"] for each in await inbox(desk.olga)] == [first["id"]]
    await decide(desk.olga, first, approved=True)
    await gate.reached()
    gate.open()
    assert await asyncio.gather(*retries) == [Release(name="web", on=date(2027, 1, 2))] * 3

    later = asyncio.create_task(deploy("web"))
    assert "This may be a repeat" in (await desk.waiting())[0]["message"]
    with pytest.raises(NoResult):
        await answered(desk, later, approved=False)
    assert ran == ["web"]


async def test_with_a_key_a_later_retry_gets_the_first_result(desk, gating):
    await desk.open()
    ran = []

    def deploy(ticket: str) -> None:
        ran.append(ticket)

    options = {"key": lambda args: args["ticket"], "otherwise": str}
    assert "Call it again" in await gating(desk.client(), deploy, wait=0, **options)("Ü-7")
    run = gating(desk.client(), deploy, **options)
    assert await answered(desk, run("Ü-7"), approved=True) is None
    assert (await run("Ü-7"), ran, await inbox(desk.olga)) == (None, ["Ü-7"], [])


async def test_invocations_with_a_hidden_argument_share_nothing_and_leave_no_request_behind(desk):
    await desk.open()
    client, lock = desk.client(), threading.Lock()

    async def deploy(ctx: "NotImportedHere", name: str, **labels: int):  # noqa: F821
        return [ctx is lock, name, labels]

    with pytest.raises(TypeError, match=r"skip=\['ctx'\]"):
        await client.gated("ops")(deploy)(lock, "web")
    gated = client.gated("ops", skip=["ctx"])(deploy)
    mine, theirs = (asyncio.create_task(gated(ctx, "web", size=1)) for ctx in (lock, None))
    assert [each["metadata"]["args"] for each in await desk.waiting(2)] == [{"name": "web", "size": 1}] * 2
    await until(lambda: desk.serve.server._rt.metrics.streams.collect()[0].samples[0].value == 2)
    theirs.cancel()
    assert await answered(desk, mine, approved=True, editedArgs={"name": "web", "size": "2"}) == [
        True,
        "web",
        {"size": 2},
    ]


async def test_a_framework_sees_the_function_as_it_was_written(desk):
    await desk.open()

    async def deploy(release: Release, force: bool = False) -> str:
        """Deploy a release."""
        return release.name

    gated = desk.serve.server.client(User("ana")).gated("ops")(deploy)
    assert (inspect.signature(gated), inspect.iscoroutinefunction(gated)) == (inspect.signature(deploy), True)
    plain, framework = MCPServer("plain"), MCPServer("gated")
    plain.add_tool(deploy)
    framework.add_tool(gated)
    assert await framework.list_tools() == await plain.list_tools()
    running = asyncio.create_task(
        framework.call_tool("deploy", {"release": {"name": "web", "on": "2027-01-02"}})
    )
    assert (await answered(desk, running, approved=True)).content[0].text == "web"


async def test_a_plain_wrapper_around_an_async_function_is_reported_once_that_has_run(desk):
    await desk.open()
    client, asked = desk.client(), []

    async def deploy() -> str:
        return "Up"

    gated = client.gated("ops", on_ask=asked.append)(wraps(deploy)(lambda: deploy()))
    to_await = await answered(desk, asyncio.create_task(asyncio.to_thread(gated)), approved=True)
    assert (await client.calls.get(asked[0].id)).status == "started"
    assert await to_await == (await client.calls.get(asked[0].id)).result == "Up"
    with pytest.raises(TypeError, match="give it a `name`"):
        client.gated("ops")(partial(deploy))


async def test_the_client_proposes_waits_and_withdraws(desk):
    await desk.open()
    calls = desk.client().calls
    first = await calls.propose("ops", "pay", {"cents": 5}, key="a", reason="Asked for.")
    second = await calls.propose("ops", "pay", {"cents": 6}, key="b")
    assert (await calls.cancel(second.id)).status == "cancelled"
    assert (await answered(desk, calls.wait(first.id), approved=True)).result == "Paid 5"
