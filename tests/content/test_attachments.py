import asyncio
import base64
import sqlite3
from functools import partial

import pytest

from agui_server import Agent, Context, read_attachment, tool
from agui_server.core.base.errors import ContextOverflow
from agui_server.core.base.ids import now
from agui_server.core.content.attachments import FILE_BYTES
from agui_server.runtime.content.attachments import intake
from agui_server.store import attachments
from agui_server.testing import ScriptedModel, call
from tests.content.files import KEYS, inline, signed_in, text, told, upload
from tests.support.official import official_client
from tests.support.pdfs import png
from tests.support.server import Tab

both = pytest.mark.databases("sqlite", "postgres")


@both
async def test_an_upload_reaches_the_model_and_comes_back_whole(serve, model):
    api = await serve(model)
    note, image = await upload(api, b"Door code: 4711", "März.v2.txt"), await upload(api, png(), "dot.png")
    await api.say([text("Read these"), note["part"], image["part"]])

    assert [(file["filename"], file.get("text")) for file in told(model.requests[0])] == [
        ("März.v2.txt", "Door code: 4711"),
        ("dot.png", None),
    ]
    (media,) = model.requests[0].messages[0].media
    assert (media.media_type, media.data) == ("image/png", png())
    assert (await api.messages())[0]["content"] == [text("Read these"), note["part"], image["part"]]
    assert (await api.get(image["part"]["source"]["value"])).content == png()


async def test_inline_data_is_stored_once_and_is_in_no_other_table(serve, model, database):
    api = await serve(model)
    part = inline(png(100), "noise.png")
    tab = Tab(api, messages=[{"id": "first", "role": "user", "content": [text("Look"), part]}])
    runs = [await tab.run(), *[await tab.say(f"And {turn}?") for turn in range(3)]]

    assert tab.messages[0]["content"][1] == part
    assert len((await api.get("/threads/t/branches")).json()["items"]) == 1
    assert [len(request.messages) for request in model.requests] == [1, 3, 5, 7]
    sample = part["source"]["value"][200:240]
    assert sample not in str([run.events for run in runs])
    with sqlite3.connect(database.removeprefix("sqlite:///")) as db:
        assert sample not in "".join(db.iterdump())
        assert db.execute("SELECT data FROM attachment_contents").fetchall() == [(png(100),)]


async def test_a_client_that_resends_much_is_given_references(serve, model, monkeypatch):
    monkeypatch.setattr(intake, "RESENT_LENGTH", 1_000)
    api = await serve(model)
    async with official_client(api) as client:
        await client.run(add=[{"id": "first", "role": "user", "content": [inline(png(100), "noise.png")]}])
        await client.say("And now?")
    assert client.messages[0]["content"][0]["source"]["type"] == "url"
    assert model.requests[1].messages[0].media[0].data == png(100)


async def test_a_retry_with_inline_data_replays_the_run(serve, model):
    api = await serve(model)
    runs = [await api.say([inline(b"one")], runId="r") for _ in range(2)]
    assert (runs[0].text, runs[1].text, len(model.requests)) == ("Noted.", "Noted.", 1)
    other = await api.post("/threads/t/messages", json={"content": [inline(b"two")], "runId": "r"})
    assert other.status_code == 409


async def test_inline_data_in_every_spelling(serve, model):
    api = await serve(model)
    data = "??>>~~ café ".encode() * 10 + b"!"
    plain = base64.b64encode(data).decode()
    sources = [
        {"type": "data", "value": plain},
        {"type": "data", "value": base64.encodebytes(data).decode(), "mimeType": "image/png"},
        {"type": "data", "value": base64.urlsafe_b64encode(data).decode().rstrip("="), "mimeType": ""},
        {"type": "data", "value": f"data:text/plain;base64,{plain}", "mimeType": "text/plain"},
        {"type": "url", "value": f"data:;base64,{plain}"},
    ]
    for index, source in enumerate(sources):
        await api.say([{"type": "image", "source": source}], f"t{index}")
        assert told(model.requests[-1])[0]["text"] == data.decode()


async def test_a_url_is_never_fetched(serve, model):
    visits = []
    async with await asyncio.start_server(lambda *ends: visits.append(ends), "127.0.0.1", 0) as site:
        url = f"http://127.0.0.1:{site.sockets[0].getsockname()[1]}/cat.png"
        api = await serve(model)
        run = await api.say([{"type": "image", "source": {"type": "url", "value": url}}])
    assert (visits, model.requests[0].messages[0].media) == ([], [])
    assert run.notices == ["cat.png is a link, and the server fetches none. Attach the file itself."]
    assert told(model.requests[0])[0]["url"] == url


async def test_a_download_cannot_run_as_a_page(serve, model):
    api = await serve(model)
    page = await upload(api, b"<p>Hi<script>alert(1)</script>", "../é x.html", "text/html")
    headers = (await api.get(f"/attachments/{page['id']}")).headers
    assert headers["content-type"] == "text/plain"
    assert headers["content-disposition"] == "attachment; filename*=UTF-8''%C3%A9%20x.html"
    assert headers["x-content-type-options"] == "nosniff"
    assert "sandbox" in headers["content-security-policy"]


@both
async def test_a_file_is_private_to_its_owner(serve, model):
    await serve(model, [read_attachment], server={"auth": KEYS})
    ana, bob, ops = signed_in(serve, "ana", "bob", "ops")
    file = await upload(ana, b"salary: 10")
    await ana.say([file["part"]], "hers")
    path = f"/attachments/{file['id']}"
    assert [(await api.get(path)).status_code for api in (ana, bob, ops)] == [200, 404, 200]
    assert (await bob.post("/threads/his/messages", json={"content": [file["part"]]})).status_code == 404
    assert (await upload(bob, b"salary: 10"))["id"] != file["id"]

    model.turns.append(call("read_attachment", id=file["id"]))
    run = await Tab(
        bob, thread="his", messages=[{"id": "m", "role": "user", "content": [file["part"]]}]
    ).run()
    assert run.notices == ["file.txt is not on this server. Attach it again."]
    assert "no such attachment" in run.results[0]
    assert "salary" not in str(model.requests[1:])

    sent = await upload(ops, b"from support")
    await ops.say([sent["part"]], "hers")
    assert (await ana.get(f"/attachments/{sent['id']}")).text == "from support"


@both
async def test_a_file_lasts_as_long_as_a_thread_holds_it(serve, model):
    api = await serve(model)
    shared, unsent = await upload(api, b"shared"), await upload(api, b"unsent")

    async def there():
        return [(await api.get(f"/attachments/{file['id']}")).is_success for file in (shared, unsent)]

    for thread in ("a", "b"):
        await api.say([shared["part"]], thread)
    await api.delete("/threads/a")
    assert await there() == [True, True]
    await serve.server._rt.db.write(partial(attachments.purge, before=now() + intake.UNSENT_MS + 1))
    assert await there() == [True, False]
    await api.delete("/threads/b")
    assert await there() == [False, False]


async def test_unsent_uploads_are_bounded(serve, model, monkeypatch):
    monkeypatch.setattr(intake, "UNSENT_BYTES", 10)
    api = await serve(model)
    first = await upload(api, b"12345678")
    refused = await api.post("/attachments", files={"file": ("b", b"abcdefgh")})
    assert refused.json()["error"]["code"] == "too_many_uploads"
    await api.say([first["part"]])
    await upload(api, b"abcdefgh")


async def test_a_file_past_the_limit_is_named_and_the_thread_goes_on(serve, model):
    api, data = await serve(model), bytes(FILE_BYTES + 1)
    refused = await api.post("/attachments", files={"file": ("huge.pdf", data)})
    assert refused.status_code == 413
    assert "limit of 25 MB" in refused.json()["error"]["message"]

    tab = Tab(api, messages=[{"id": "m", "role": "user", "content": [inline(data, "huge.pdf")]}])
    run = await tab.run()
    assert run.notices == ["huge.pdf is larger than the limit of 25 MB. Attach a smaller file."]
    assert told(model.requests[0])[0]["skipped"] == run.notices[0]
    assert len(str(tab.body())) < 2_000
    assert (await tab.say("Never mind")).outcome == "success"


@pytest.mark.parametrize(
    "request_",
    [
        {"json": {"file": "x"}},
        {"files": {"other": ("a", b"x")}},
        {"files": [("file", ("a", b"x")), ("file", ("b", b"y"))]},
        {"content": b"rubbish", "headers": {"content-type": "multipart/form-data; boundary=x"}},
        {"content": b"", "headers": {"content-type": "multipart/form-data"}},
    ],
)
async def test_a_malformed_upload_says_how_to_upload(serve, model, request_):
    response = await (await serve(model)).post("/attachments", **request_)
    assert (response.status_code, response.json()["error"]["code"]) == (400, "invalid_upload")


@both
async def test_tools_read_attachments_sync_and_async(serve):
    @tool(read_only=True)
    def newest(ctx: Context) -> str:
        return ctx.attachment().text

    @tool(read_only=True)
    async def named(ctx: Context, name: str) -> bytes:
        return (await ctx.attachment(name)).data.decode()

    turns = [call("newest"), call("named", name="a.txt"), call("named", name="c.txt"), "Done."]
    api = await serve(ScriptedModel(*turns), [newest, named])
    run = await api.say([inline(b"first", "a.txt"), inline(b"second", "b.txt")])
    assert run.results[:2] == ["second", "first"]
    assert "This thread has: a.txt" in run.results[2]


async def test_a_file_too_long_for_the_model_is_cut_and_can_be_read_on(serve):
    def small_window(request):
        if len(request.messages[0].text) > 5_000:
            return ContextOverflow("Too long.")
        return "Done." if len(request.messages) > 1 else call("read_attachment", id="log.txt", offset=49_990)

    model = ScriptedModel(then=small_window)
    api = await serve(model, [read_attachment])
    run = await api.say([inline(b"x" * 50_000 + b" the end", "log.txt")])
    assert run.text == "Done."
    assert "of its 50008 characters. Read on with read_attachment" in told(model.requests[-1])[0]["leftOut"]
    assert run.results[0].endswith('"text":"xxxxxxxxxx the end"}')


@pytest.mark.parametrize("by", ["id", "filename"])
async def test_a_specialist_gets_the_file_that_its_goal_names(serve, model, by):
    def delegate(request):
        goal = f"Summarise the file {told(request)[0][by].lower()}."
        return call("delegate", tasks=[{"id": "read", "agent": "reader", "goal": goal}])

    api = await serve(ScriptedModel(delegate, "Done."), subagents=[Agent("reader", model=model)])
    await api.say(
        [inline(b"minutes", "März notes.txt"), inline(b"other", "notes.txt"), inline(b"unnamed", "file")]
    )
    assert [file["text"] for file in told(model.requests[0])] == ["minutes"]
