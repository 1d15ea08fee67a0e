"""With `record_prompts`, operators can read what a model was sent, less what nobody may."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import select

from agui_server import Ask, Media, tool
from agui_server.core.base import ids
from agui_server.core.base.errors import ModelError
from agui_server.core.base.user import LOCAL
from agui_server.core.responders import memory
from agui_server.core.responders.recorded import MAY_QUOTE, PRIVATE_RESULT
from agui_server.runtime.ops import maintenance
from agui_server.store import prompts, tables
from agui_server.store.database import Query
from agui_server.testing import ScriptedModel, call
from tests.access.office import Office, code, decide, inbox
from tests.inspector.reading import bodies, requests, runs, steps
from tests.providers.dialects import KEY, only, signed_call, signed_in
from tests.remote.stand_in import FINISHED, STARTED, answer, calls
from tests.support import pictures
from tests.support.pdfs import png
from tests.support.providers import Call, OpenAIMock, Refuse
from tests.support.server import until
from tests.support.tools import Gate

both = pytest.mark.databases("sqlite", "postgres")
ON = {"record_prompts": True}
PNG = png()
SECRET = "the vault's code is 4711"
PICTURE = {
    "type": "image",
    "source": {"type": "data", "value": pictures.encoded(PNG), "mimeType": "image/png"},
}
MARKER = f"[not recorded: image/png, {len(PNG):,} bytes]"


@tool(private=True)
def peek() -> str:
    """Reads the vault."""
    return SECRET


def as_recorded(sent):
    text = json.dumps(sent).replace(SECRET, PRIVATE_RESULT)
    return json.loads(text.replace(PICTURE["source"]["value"], MARKER))


async def stored(serve):
    return await serve.server._rt.db.read(lambda tx: tx.all(Query(select(tables.prompts.c.size))))


async def test_the_record_is_the_body_that_was_sent_but_for_files_and_private_results(
    serve, dialect, provider
):
    provider.play([signed_call("a", "peek"), signed_call("b", "peek"), Refuse(404, "No such model")])
    api = await serve(tools=[peek], server=ON, **dialect.reach(provider.url))
    assert (await api.say([{"type": "text", "text": "Grüß dich"}, PICTURE])).outcome == "error"
    kept = await requests(api)
    assert kept == list(map(as_recorded, provider.requests))
    assert (len(kept), signed_in(kept[-1], "a", "b")) == (3, ["a", "b"])
    last = json.dumps(kept[-1])
    assert (last.count(PRIVATE_RESULT), last.count(MARKER), "4711" in last, KEY in last) == (
        2,
        1,
        False,
        False,
    )
    async with serve.server.client(LOCAL) as client:
        prompt = await client.prompt("t", (await steps(api))[-1]["promptId"])
    assert (prompt.format, prompt.model) == (dialect.name, dialect.model)


@only("chat")
async def test_litellms_arguments_are_kept_without_its_key_and_address(serve, dialect, provider):
    provider.play(["Hi"])
    api = await serve(server=ON, via_litellm=True, **dialect.reach(provider.url))
    await api.say("Hello")
    (body,) = await bodies(api)
    assert (json.loads(body)["model"], json.loads(body)["messages"]) == (
        dialect.model,
        provider.requests[0]["messages"],
    )
    assert (KEY in body, provider.url in body) == (False, False)


async def test_a_summary_may_quote_a_private_result_even_once_its_tool_is_gone(serve, monkeypatch):
    @tool(private=True)
    def scan() -> list:
        """Scans the vault."""
        return [SECRET, Media("text/plain", SECRET.encode(), "vault.txt"), Media("image/png", PNG)]

    monkeypatch.setattr(memory, "SUMMARISE_ABOVE", 3_000)
    api = await serve(first := ScriptedModel(call("scan"), "a " * 1_400), [scan], server=ON)
    await api.say("Scan")
    model = ScriptedModel(then=lambda r: SECRET if r.instructions.startswith("Summarise") else "b " * 1_600)
    api = await serve(model, instructions="Be brief.", server=ON)
    await api.say("Two")
    await api.say("Three")
    assert all("4711" in repr(request) for request in [first.requests[-1], *model.requests])
    kept = await requests(api)
    assert len(kept) == 2 + len(model.requests)
    assert "4711" not in json.dumps(kept)
    assert kept[1]["messages"][-1].keys() == {"role", "call_id", "name", "text"}
    assert kept[-2]["messages"] == [{"role": "user", "text": MAY_QUOTE}]
    assert kept[-1]["instructions"].startswith("Be brief.")
    assert MAY_QUOTE in kept[-1]["instructions"]


async def test_a_summary_is_kept_until_a_private_tool_has_run_and_then_no_error_quotes_one(
    serve, monkeypatch, caplog
):
    def reply(body):
        last = body["messages"][-1]["content"]
        if not body["messages"][0]["content"].startswith("Summarise"):
            return Call("peek") if last.endswith("Peek") else "b " * 1_600
        if last.startswith(f"Earlier summary:\n{SECRET}"):
            return Refuse(400, f"Cannot read {SECRET}")
        return SECRET if SECRET in last else "In short"

    monkeypatch.setattr(memory, "SUMMARISE_ABOVE", 3_000)
    with OpenAIMock(reply) as model:
        api = await serve(model.model, [peek], api_base=model.url, server=ON)
        for text in ("One", "Two", "Three"):
            await api.say(text)
        assert "Earlier summary:\nIn short" in model.requests[-2]["messages"][-1]["content"]
        assert await requests(api) == model.requests
        for text in ("Peek", "Five", "Six"):
            await api.say(text)
    # Only the earlier summary makes this request private, since the result itself is no longer in it.
    assert "tool:" not in model.requests[-2]["messages"][-1]["content"]
    refused, _ = await steps(api)
    assert "may quote a private result" in refused["error"]["message"]
    assert SECRET not in str([await runs(api), await bodies(api), caplog.text])


async def test_a_remote_agents_input_is_kept_under_the_same_rules(remote, front):
    remote.play([STARTED, *calls("peek"), FINISHED], answer("Seen"), answer("Yes"))
    api = await front(tools=[peek], server=ON)
    await api.say([{"type": "text", "text": "Look"}, PICTURE])
    await api.say("Sure?")
    assert SECRET in json.dumps(remote.requests[-1])
    assert await requests(api) == list(map(as_recorded, remote.requests))
    assert MARKER in (await bodies(api))[0]


async def test_a_private_result_that_comes_in_the_background_is_not_kept_for_a_remote(remote, front):
    @tool(private=True, approval=Ask(background=True))
    def scan() -> str:
        """Scans the vault."""
        return SECRET

    remote.play([STARTED, *calls("scan"), FINISHED], answer("Asked"), answer("Seen"))
    api = await front(tools=[scan], server=ON)
    await api.say("Look")
    await decide(api, (await inbox(api))[0], approved=True)
    await until(lambda: SECRET in json.dumps(remote.requests[-1]))
    await api.settled()
    kept = await bodies(api)
    assert (PRIVATE_RESULT in kept[-1], "4711" in str(kept)) == (True, False)


@both
async def test_only_the_tenants_operators_read_a_request_and_it_goes_with_its_thread(serve, monkeypatch):
    office = await Office(serve, "acme").open(server=ON | {"retention": timedelta(days=1)})
    await office.ana.say("Hello")
    path = f"/threads/t/prompts/{(await steps(office.olga))[0]['promptId']}"
    assert "Hello" in (await office.olga.get(path)).json()["body"]
    assert "rompt" not in (await office.ana.get("/threads/t/runs")).text
    assert code(await office.ana.get(path)) == (403, "forbidden")
    abroad = office.at("globex")
    for api in (office.aud, office.lim, abroad.olga):
        assert code(await api.get(path)) == (404, "unknown_thread")
    await abroad.ana.say("Hi")
    assert code(await abroad.olga.get(path)) == (404, "unknown_prompt")
    await abroad.ana.delete("/threads/t")
    await office.olga.delete("/users/ana")
    assert await stored(serve) == []

    await office.ana.say("pay 5")
    assert len(await stored(serve)) == 1
    monkeypatch.setattr(maintenance, "now", lambda: ids.now() + 2 * ids.DAY_MS)
    await maintenance.tidy(serve.server._rt)
    assert await stored(serve) == []

    await office.open()
    await office.ana.say("Hello")
    assert (await office.olga.get("/threads/t/runs")).json()["recordsPrompts"] is False
    assert await stored(serve) == []


@both
async def test_erasing_someone_takes_the_requests_of_threads_that_they_wrote_in(serve):
    failing = ScriptedModel(
        "Hi", [gate := Gate(), ModelError("Cannot read 'my diagnosis'.")], then=ModelError("No.")
    )
    office = await Office(serve).open(model=failing, fallbacks=[ScriptedModel(then="Fine")], server=ON)
    await office.ana.say("Hello")
    gate.open()
    await office.otto.say("my diagnosis")
    assert "my diagnosis" in (await office.olga.get("/threads/t/runs")).text
    failing.turns.append([gate := Gate(), ModelError("Late.")])
    await office.ana.post("/threads/t/messages?stream=false", json={"content": "And?"})
    await gate.reached()
    (await office.olga.delete("/users/otto")).raise_for_status()
    gate.open()
    await office.ana.settled()
    found = await runs(office.olga)
    assert [step.get("promptDropped") for run in found for step in run["steps"]] == [True] * 5
    assert "diagnosis" not in json.dumps(found)
    await office.ana.say("Go on")
    assert ["[erased]" in body for body in await bodies(office.olga)] == [True, True]


@both
async def test_a_thread_keeps_only_its_newest_requests_and_says_so(serve, monkeypatch):
    async def kept():
        return ["promptDropped" not in run["steps"][0] for run in await runs(api)]

    monkeypatch.setattr(prompts, "KEPT_PROMPTS", 3)
    api = await serve(ScriptedModel(then="Hi"), server=ON, memory="stateless")
    await api.say("Hello")
    oldest = (await steps(api))[0]["promptId"]
    for _ in range(3):
        await api.say("Hello")
    assert await kept() == [False, True, True, True]
    assert code(await api.get(f"/threads/t/prompts/{oldest}")) == (404, "unknown_prompt")
    size = (await stored(serve))[0][0]
    for room, now in ((size * 5 // 2, [True, True]), (size // 2, [True, True, False])):
        monkeypatch.setattr(prompts, "KEPT_BYTES", room)
        await api.say("Hello")
        assert await kept() == [False] * 3 + now


@both
async def test_a_request_that_cannot_be_stored_is_still_sent(serve, monkeypatch, caplog):
    add = prompts.add
    monkeypatch.setattr(
        prompts, "add", lambda tx, prompt: add(tx, replace(prompt, thread_id="no such thread"))
    )
    api = await serve(ScriptedModel("Hi"), server=ON)
    assert (await api.say("Hello")).text == "Hi"
    assert (await steps(api))[0]["promptDropped"]
    assert "could not be recorded" in caplog.text
