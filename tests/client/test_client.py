import socket

import pytest
from ag_ui import core as agui
from starlette.responses import HTMLResponse
from starlette.routing import Route, Router

from agui_client import Refused, RunFailed, Unreachable
from agui_server import Agent, Ask, User, ask_user, tool
from agui_server.models import ModelError
from agui_server.testing import Harness, ScriptedModel, call
from tests.support.pdfs import png
from tests.support.server import running


@pytest.fixture
def start(serve, connect):
    async def start(*turns, tools=(), **options):
        start.model = ScriptedModel(*turns, then="Done.")
        await serve(start.model, tools, **options)
        return connect(serve.url)

    return start


async def test_a_run_streams_typed_events_and_keeps_its_text(start):
    client = await start("Hello there, été\u2028!")
    run = client.send("t", "hi")
    deltas = [event.delta async for event in run if isinstance(event, agui.TextMessageContentEvent)]
    assert "".join(deltas) == run.text == "Hello there, été\u2028!"
    assert run.outcome == "success"
    assert run.usage[0].output_tokens
    assert [message.content for message in await client.messages("t")] == ["hi", run.text]


async def test_approving_editing_declining_and_answering(start):
    paid = []

    @tool(approval=True)
    def pay(cents: int, note: str | None = "none given") -> str:
        """Pay."""
        paid.append((cents, note))
        return "Paid"

    turns = [*(call("pay", cents=cents) for cents in (1, 2, 3)), call("ask_user", question="More?")]
    client = await start(*turns, tools=[pay, ask_user])
    run = await client.send("t", "pay")
    assert (run.outcome, paid) == ("interrupt", [])
    assert (await client.thread("t")).interrupts == run.interrupts
    run = await client.approve("t", run.interrupts[0].id)
    run = await client.approve("t", run.interrupts[0].id, edited_args={"cents": 20, "note": None})
    run = await client.decline("t", run.interrupts[0].id, "too much")
    assert "too much" in start.model.requests[-1].messages[-1].text
    run = await client.answer("t", run.interrupts[0].id, "no thanks")
    assert "no thanks" in start.model.requests[-1].messages[-1].text
    assert (run.text, paid) == ("Done.", [(1, "none given"), (20, None)])


async def test_front_end_tools(start):
    client = await start(call("paint"))
    run = await client.send(
        "t", "paint", tools=[agui.Tool(name="paint", description="Paints", parameters={})]
    )
    (call_id,) = run.pending_tool_call_ids
    run = await client.resume("t", tool_results=[{"tool_call_id": call_id, "content": "painted"}])
    assert (run.text, start.model.requests[-1].messages[-1].text) == ("Done.", "painted")


async def test_a_front_end_tool_returns_an_uploaded_picture(start):
    client = await start(call("shoot"))
    run = await client.send("t", "Look", tools=[agui.Tool(name="shoot", description="Shoots", parameters={})])
    part = await client.upload(png(), "page.png")
    await client.resume("t", tool_results=[{"tool_call_id": run.pending_tool_call_ids[0], "content": [part]}])
    assert start.model.requests[-1].messages[-1].media[0].data == png()
    (stored,) = (await client.messages("t"))[2].content
    assert await client.download(stored.metadata["attachmentId"]) == png()


@pytest.mark.parametrize("name", ["plain", "..", "a?b#c d%41é"])
async def test_threads(start, name):
    client = await start()
    assert [agent.name for agent in await client.agents()] == ["agent"]
    assert (await client.create_thread(thread_id=name)).id == name
    assert (await client.change_thread(name, title="Taxes")).title == "Taxes"
    assert [thread.id async for thread in client.threads("taxes")] == [name]
    assert not await client.cancel(name)
    receipts = [await client.post_external(name, "ci", "ok", wake=False, idempotency_key="k") for _ in "ab"]
    assert [receipt.duplicate for receipt in receipts] == [False, True]
    await client.delete_thread(name)
    assert [thread async for thread in client.threads()] == []


async def test_lists_are_read_to_their_end(start):
    client = await start()
    made = {(await client.create_thread()).id for _ in range(5)}
    assert {item["id"] async for item in client.items("/threads", limit=2)} == made


async def test_a_named_run_happens_once(start):
    client = await start("One.")
    assert [(await client.send("t", "hi", run_id="r")).text for _ in "ab"] == ["One.", "One."]


async def test_a_failed_run_raises(start):
    client = await start(RuntimeError("boom"))
    run = client.send("t", "hi")
    with pytest.raises(RunFailed):
        await run
    assert run.outcome == "error"


async def test_a_token_signs_in(serve, connect):
    def auth(connection):
        return User("ana") if connection.headers.get("authorization") == "Bearer secret" else None

    await serve(ScriptedModel(), server={"auth": auth})
    assert (await connect(serve.url, token="secret\n").create_thread()).owner == "ana"
    with pytest.raises(Refused) as refusal:
        await connect(serve.url, token="wrong").send("t", "hi")
    assert (refusal.value.status, refusal.value.code) == (401, "unauthorized")


async def test_a_closed_port_fails_at_once(connect):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(Unreachable, match="No server answers") as error:
            await connect(f"http://ana:secret@127.0.0.1:{reserved.getsockname()[1]}").send("t", "hi")
    assert "secret" not in str(error.value)


async def test_another_kind_of_server_is_named_as_such(connect):
    async with running(Router([Route("/{any:path}", HTMLResponse("<p>Hi"))])) as url:
        client = connect(url)
        for request in (client.agents(), client.send("t", "hi")):
            with pytest.raises(Refused, match="not as agui-server does"):
                await request


async def test_previewing_retrying_and_withdrawing(start, paid):
    @tool(approval=lambda cents: Ask(f"Pay {cents}?", details={"euros": cents / 100}))
    def pay(cents: int) -> None:
        """Pay."""
        paid.append(cents)

    client = await start(call("pay", cents=5), ModelError("Down."), tools=[pay])
    (asked,) = (await client.send("t", "pay")).interrupts
    shown = await client.inbox.preview(asked.id, {"cents": 50})
    assert (shown.message, shown.details) == ("Pay 50?", {"euros": 0.5})
    with pytest.raises(RunFailed):
        await client.approve("t", asked.id, remember=True)

    assert ((await client.retry("t")).text, paid) == ("Done.", [5])
    first, *_, last = await client.messages("t")
    (effect,) = await client.effects("t", after=first.id)
    assert (effect.call_id, effect.args, effect.status) == (asked.tool_call_id, {"cents": 5}, "succeeded")
    assert await client.effects("t", after=last.id) == []
    assert (await client.thread("t")).grants == ["pay"]
    await client.withdraw_grant("t", "pay")
    assert (await client.thread("t")).grants == []


async def test_the_harness_retries_from_the_result(pay, paid):
    model = ScriptedModel(call("pay", cents=5), ModelError("Down."), "Done.")
    async with Harness(Agent("a", model=model, tools=[pay])) as chat:
        await chat.send("pay")
        assert (await chat.approve()).outcome == "error"
        assert ((await chat.retry()).text, paid) == ("Done.", [5])
