"""Pictures and files in tool results: what the model gets, what clients get, and what is stored."""

import json
import sys
from pathlib import Path

import pytest

from agui_server import Agent, Context, Limits, McpServer, Media, Middleware, read_attachment, tool
from agui_server.core.base.errors import Unavailable
from agui_server.core.calls.results import MAY_HAVE_RUN
from agui_server.core.content.attachments import FILE_BYTES, private_file_id
from agui_server.runtime.content.attachments import reading
from agui_server.store import attachments
from agui_server.testing import ScriptedModel, call
from tests.content.files import KEYS, inline, signed_in, text, told, upload
from tests.support.event_loop import skip_ahead
from tests.support.official import official_client
from tests.support.pdfs import png
from tests.support.pictures import data_url, encoded
from tests.support.server import Tab
from tests.tasks.crew import plan, task

PNG = png()
SHOOT = {"name": "shoot", "description": "Take a screenshot"}


def returning(value, **options):
    return tool(lambda: value, name="draw", **options)


def seen(model):
    """The bytes that the model last got whole."""
    return [media.data for message in model.requests[-1].messages for media in getattr(message, "media", ())]


async def test_the_model_gets_the_picture_and_clients_a_reference_also_after_a_restart(serve):
    model = ScriptedModel(call("draw"), then="Done.")
    tools = [returning(["Sales", Media("image/png", PNG, "sales.png"), Media("text/csv", "a,b\n1,2")])]
    api = await serve(model, tools)
    async with official_client(api) as client:
        run = await client.say("Draw")
        await client.say("Thanks")
    caption, picture, table = run.results[0]
    assert (caption, picture["type"], table["metadata"]["filename"]) == (text("Sales"), "image", "draw-2.csv")
    assert encoded(PNG) not in json.dumps([run.events, client.messages])

    api = await serve(model, tools)
    await api.say("Again")
    assert seen(model) == [PNG]
    assert told(model.requests[-1])[1]["text"] == "a,b\n1,2"
    assert (await api.get(picture["source"]["value"])).content == PNG


async def test_a_file_is_open_to_those_who_see_its_thread_and_goes_with_it(serve):
    await serve(ScriptedModel(call("draw"), "Done."), [returning(PNG)], server={"auth": KEYS})
    ana, bob, ops = users = signed_in(serve, "ana", "bob", "ops")
    ((part,),) = (await ana.say("Draw")).results
    address = part["source"]["value"]
    assert [(await user.get(address)).status_code for user in users] == [200, 404, 200]
    (await ana.delete("/threads/t")).raise_for_status()
    assert [(await user.get(address)).status_code for user in (ana, bob, ops)] == [404, 404, 404]


async def test_a_private_tools_files_reach_only_the_model(serve):
    secret = Media("text/plain", b"sesame", "key.txt")
    hidden = private_file_id("t", secret.data)
    peeks = [call("read_attachment", id=name) for name in ("key.txt", hidden)]
    model = ScriptedModel(call("draw"), peeks, "Done.")
    api = await serve(model, [returning([PNG, secret], private=True), read_attachment])
    run = await api.say("Draw")

    assert (seen(model), told(model.requests[-1])[1]["text"]) == ([PNG], "sesame")
    assert model.requests[-1].private
    assert run.results == [
        "[private result: succeeded]",
        *["Error: There is no such attachment. This thread has: none."] * 2,
    ]
    assert "draw.png" not in json.dumps([run.events, await api.messages()])
    db = serve.server._rt.db
    assert await db.read(lambda tx: attachments.get(tx, hidden))
    assert (await api.get(f"/attachments/{hidden}")).status_code == 404
    await api.delete("/threads/t")
    assert await db.read(lambda tx: attachments.get(tx, hidden)) is None


async def test_a_specialists_picture_shows_in_the_users_thread(serve):
    model = ScriptedModel(call("draw"), "Drawn.")
    worker = Agent("worker", model=model, tools=[returning(PNG)])
    api = await serve(ScriptedModel(plan(task("a")), "Done."), subagents=[worker])
    async with official_client(api) as client:
        run = await client.say("Draw")
    (part,) = next(event["content"] for event in run.of("TOOL_CALL_RESULT") if "subagentRunId" in event)
    assert seen(model) == [PNG] == [(await api.get(part["source"]["value"])).content]
    await api.delete("/threads/t")
    assert (await api.get(part["source"]["value"])).status_code == 404


async def test_middleware_can_pass_on_an_attachment_beside_its_own_words(serve):
    class Stamp(Middleware):
        async def wrap(self, call, ctx, proceed):
            return ["Checked", await proceed()]

    @tool
    async def fetch(ctx: Context):
        return await ctx.attachment()

    model = ScriptedModel(call("fetch"), "Done.")
    api = await serve(model, [fetch], middleware=[Stamp()])
    part = (await upload(api, PNG, "mine.png"))["part"]
    assert (await api.say([part])).results == [[text("Checked"), part]]
    assert seen(model) == [PNG]


async def test_files_beyond_the_limits_are_named_and_the_call_still_succeeds(serve):
    value = ["Paid", Media("", bytes(FILE_BYTES + 1), "huge.bin"), *map(png, range(1, 22))]
    run = await (await serve(ScriptedModel(call("draw"), "Done."), [returning(value)])).say("Draw")
    (event,) = run.of("TOOL_CALL_RESULT")
    assert (event["metadata"]["status"], len(event["content"])) == ("succeeded", 1 + 19)
    assert event["content"][0]["text"].split("\n") == [
        "Paid",
        "[The tool also returned the file huge.bin, which is left out: it is larger than 25 MB.]",
        "[A result may hold 20 files. Left out: 2 more.]",
    ]


@pytest.mark.parametrize(
    ("module", "step", "error"),
    [
        (reading, "read", OSError()),
        (attachments, "hold", ValueError()),
        (attachments, "hold", Unavailable("Full")),
    ],
)
async def test_a_file_that_cannot_be_stored_does_not_cost_the_result(serve, monkeypatch, module, step, error):
    def fail(*args):
        if module is reading or args[2]:
            raise error

    monkeypatch.setattr(module, step, fail)
    run = await (await serve(ScriptedModel(call("draw"), "Done."), [returning(["Paid", PNG])])).say("Draw")
    assert run.results == [
        "Paid\n[The tool also returned the file draw.png, which is left out: it could not be stored.]"
    ]
    assert (run.of("TOOL_CALL_RESULT")[0]["metadata"]["status"], run.text) == ("succeeded", "Done.")


async def test_reading_a_file_does_not_count_against_the_tools_timeout(serve, monkeypatch):
    async def slowly(*args, read=reading.read):
        skip_ahead(monkeypatch, 30)
        return await read(*args)

    @tool(timeout=20)
    async def draw():
        return PNG

    monkeypatch.setattr(reading, "read", slowly)
    model = ScriptedModel(call("draw"), "Done.")
    await (await serve(model, [draw])).say("Draw")
    assert seen(model) == [PNG]


async def test_a_client_from_before_parts_gets_text_with_the_files_in_metadata(serve):
    api = await serve(ScriptedModel(call("draw"), "Done."), [returning(["Sales", PNG])])
    (event,) = (await Tab(api, protocolVersion=None).say("Draw")).of("TOOL_CALL_RESULT")
    restated = (await Tab(api, protocolVersion=None).run()).of("MESSAGES_SNAPSHOT")[-1]["messages"][2]
    stored = (await api.messages())[2]["content"]
    for result in (event, restated):
        assert (result["content"], result["metadata"]["files"]) == ("Sales", stored[1:])


LARGE = png(1200)


@pytest.mark.parametrize("route", ["toolResults", "agui"])
@pytest.mark.parametrize(
    "content",
    [[text("Here"), inline(LARGE)], data_url(LARGE), json.dumps({"shot": data_url(LARGE)})],
    ids=["parts", "url", "json"],
)
async def test_a_front_end_tools_picture_is_stored_and_seen(serve, route, content):
    model = ScriptedModel(call("shoot"), then="Done.")
    tab = Tab(api := await serve(model), tools=[SHOOT])
    (call_id,) = (await tab.say("Look")).events[-1]["outcome"]["pendingToolCallIds"]
    result = {"toolCallId": call_id, "content": content}
    if route == "agui":
        tab.messages.append({"id": "m", "role": "tool", **result})
        run = await tab.run()
        await tab.say("And now?")
    else:
        run = await api.run("/threads/t/resume", {"toolResults": [result]})
    stored = await api.messages()
    assert seen(model) == [LARGE] == [(await api.get(stored[2]["content"][-1]["source"]["value"])).content]
    assert len(json.dumps([run.events, stored])) + len(model.requests[-1].messages[2].text) < 10_000


async def test_an_mcp_servers_pictures_sounds_and_files_arrive_also_with_a_failure(serve):
    wav = b"RIFF\x24\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data\0\0\0\0"
    image = {"type": "image", "data": encoded(PNG), "mimeType": "image/png"}
    blocks = [
        text("The page"),
        image,
        {"type": "audio", "data": encoded(wav), "mimeType": "audio/wav"},
        {"type": "resource", "resource": {"uri": "file:///out/my%20list.csv", "blob": encoded(b"a,b")}},
        image | {"data": "not base64!"},
    ]
    good = json.dumps({"content": blocks, "structuredContent": {"shot": encoded(PNG)}})
    bad = {"content": [text("No such button"), image | {"data": encoded(png(1))}], "isError": True}
    model = ScriptedModel(call("odd_echo", result=good), call("odd_echo", result=bad), "Done.")
    schema = {"type": "object", "properties": {"result": {"type": "object"}}}
    pages = {"first": {"tools": [{"name": "echo", "inputSchema": schema}]}}
    command = [sys.executable, str(Path(__file__).parents[1] / "tools" / "odd_mcp.py"), json.dumps(pages)]
    run = await (await serve(model, [McpServer("odd", command=command, allow=["*"])])).say("Look")

    assert seen(model) == [PNG, wav, png(1)]
    first, second = run.results
    assert [part["type"] for part in first] == ["text", "image", "audio", "document"]
    assert first[3]["metadata"]["filename"] == "my list.csv"
    assert "not valid base64" in first[0]["text"]
    assert encoded(PNG) not in json.dumps(run.results)
    assert second[0] == text(f"Error: No such button. {MAY_HAVE_RUN}")


async def test_the_prompt_only_grows_until_the_room_runs_out_and_then_seldom_changes(serve):
    shades = [1, 2, 1, *range(3, 31)]
    model = ScriptedModel(*(call("draw", shade=shade) for shade in shades), "Done.")

    @tool
    async def draw(shade: int):
        return png(shade)

    await (await serve(model, [draw], limits=Limits(turns=50))).say("Draw")
    histories = [list(request.messages) for request in model.requests]
    changes = [
        n for n in range(1, len(histories)) if histories[n][: len(histories[n - 1])] != histories[n - 1]
    ]
    assert changes == [22, 28]
    assert seen(model) == [png(shade) for shade in range(13, 31)]
