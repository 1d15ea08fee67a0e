"""Storage quotas, and requests with files that are refused before a file is read."""

import base64

import pytest

from agui_server import Guests, Limits, ServerLimits, tool
from agui_server.runtime.content.attachments import reading
from agui_server.testing import ScriptedModel, call
from tests.access.office import bearer, code, decide, keys
from tests.support.server import Tab

pytestmark = pytest.mark.databases("sqlite", "postgres")

QUOTA = 200_000
FULL = (413, "storage_quota")


@pytest.fixture
def opened(office):
    async def opened(*, storage=None, **options):
        auth = [keys(), Guests(secret="a-long-test-secret-for-signing-guests", agents=["agent"])]
        limits = ServerLimits(**(storage or {"storage_per_user": QUOTA}))
        return await office.open(server={"auth": auth, "limits": limits}, **options)

    return opened


@pytest.fixture
def files_read(monkeypatch):
    read, names = reading.read, []

    def noted(data, filename):
        names.append(filename)
        return read(data, filename)

    monkeypatch.setattr(reading, "read", noted)
    return names


def file_part(name, size=100):
    value = base64.b64encode(name.encode().ljust(size, b".")).decode()
    source = {"type": "data", "value": value, "mimeType": "text/plain"}
    return {"type": "document", "source": source, "metadata": {"filename": name}}


def send(api, content="hi", thread="t", **fields):
    return api.post(f"/threads/{thread}/messages", json={"content": content, **fields})


def add_document(api, size, thread="t"):
    return api.post("/documents", json={"title": "Notes", "content": "x" * size, "threadId": thread})


async def fill(api, thread="filler"):
    """Use up the user's room, and give the refusal."""
    await api.post("/threads", json={"id": thread})
    for size in (20_000, 2_000, 100):
        while (response := await add_document(api, size, thread)).is_success:
            pass
    return response


async def new_guest(office):
    return office.serve.client(headers=bearer((await office.stranger.post("/guests")).json()["token"]))


WRITES = {
    "message": lambda api, text: send(api, text),
    "state": lambda api, text: send(api, state={"text": text}),
    "context": lambda api, text: api.post(
        "/agents/agent",
        json=Tab(api).type("hi").body(context=[{"description": "Page", "value": text}]),
    ),
    "external": lambda api, text: api.post(
        "/threads/t/external", json={"messageType": "ci", "textContent": text}
    ),
    "document": lambda api, text: add_document(api, len(text)),
    "upload": lambda api, text: api.post("/attachments", files={"file": ("a.txt", text.encode())}),
    "inline file": lambda api, text: send(api, [file_part(text[:10], len(text))]),
}


async def test_every_way_to_store_meets_the_quota(opened):
    api = (await opened()).ana
    await api.say("hi")
    for name, write in WRITES.items():
        refused = await write(api, "a" * (QUOTA + 1))
        assert code(refused) == FULL, name
        assert "200 kB (`limits.storage_per_user`)" in refused.text
    assert len(await api.messages()) == 2
    for name, write in WRITES.items():
        assert (await write(api, "a" * 1_000)).is_success, name


@pytest.mark.parametrize("kind", ["message", "external", "document", "inline file"])
async def test_writes_add_up_and_deleting_their_thread_frees_all_of_it(opened, kind):
    office = await opened()

    async def until_refused():
        await office.ana.post("/threads", json={"id": "t"})
        taken = 0
        while (response := await WRITES[kind](office.ana, str(taken).ljust(20_000, "é"))).is_success:
            await office.ana.settled()
            taken += 1
        assert code(response) == FULL
        return taken

    first = await until_refused()
    assert 1 <= first <= QUOTA // 20_000
    assert (await office.eve.say("hi", "hers")).text == "Done."
    await office.ana.delete("/threads/t")
    assert await until_refused() == first


async def test_empty_threads_count(opened):
    api = (await opened()).ana
    made = [await api.post("/threads", json={}) for _ in range(26)]
    assert [response.status_code for response in made] == [201] * 24 + [413] * 2


async def test_shortening_or_deleting_a_document_frees_its_room(opened):
    api = (await opened()).ana
    await api.post("/threads", json={"id": "t"})
    first = (await add_document(api, 50_000)).json()
    assert code(await add_document(api, 50_000)) == FULL
    assert code(await api.patch(f"/documents/{first['id']}", json={"content": "x" * 70_000})) == FULL
    (await api.patch(f"/documents/{first['id']}", json={"content": "Short"})).raise_for_status()
    second = (await add_document(api, 50_000)).raise_for_status().json()
    await api.delete(f"/documents/{second['id']}")
    assert (await add_document(api, 50_000)).is_success


async def test_guests_have_a_quota_each_and_one_together(opened):
    office = await opened(storage={"storage_per_guest": QUOTA, "storage_all_guests": QUOTA * 3 // 2})
    first, second = await new_guest(office), await new_guest(office)
    assert "`limits.storage_per_guest`" in (await fill(first, "first")).text
    assert "`limits.storage_all_guests`" in (await fill(second, "second")).text
    assert code(await send(await new_guest(office), thread="third")) == FULL
    assert (await office.ana.say("a" * QUOTA * 2)).text == "Done."
    await first.delete("/threads/first")
    assert (await second.say("hi", "again")).text == "Done."


@pytest.mark.parametrize("way", ["chat", "inbox"])
async def test_an_answer_is_taken_past_the_quota(opened, way):
    office = await opened()
    asked = await office.ask()
    await fill(office.ana)
    assert code(await send(office.ana, thread="other")) == FULL
    if way == "inbox":
        (await decide(office.ana, asked, approved=True)).raise_for_status()
        await office.ana.settled()
    assert (await office.ana.resume(asked, approved=True)).outcome == "success"
    assert [each["content"] for each in (await office.ana.messages())[-2:]] == ["Paid 5", "Done."]


async def test_a_tools_result_is_stored_past_the_quota_and_far_past_it_only_approved_calls_run(opened):
    @tool
    def report() -> str:
        """Report."""
        return "r" * QUOTA * 2

    office = await opened(model=ScriptedModel(call("report"), call("pay", cents=5)), tools=[report])
    run = await office.ana.say("Report and pay")
    assert len(run.results[0]) == QUOTA * 2
    after = await office.ana.resume(run.interrupts[0], approved=True)
    assert (after.results, office.paid, after.outcome) == (["Paid 5"], [5], "cancelled")
    assert "`limits.storage_per_user`" in str(await office.ana.messages())
    assert len(office.model.requests) == 2


async def test_a_front_ends_result_and_its_file_are_taken_past_the_quota(opened):
    office = await opened(model=ScriptedModel(call("look"), "Seen."))
    tab = Tab(office.ana, tools=[{"name": "look", "description": "Look.", "parameters": {"type": "object"}}])
    await tab.say("Look")
    await fill(office.ana)
    call_id = tab.messages[-1]["toolCalls"][0]["id"]
    tab.messages.append(
        {"id": "r", "role": "tool", "toolCallId": call_id, "content": [file_part("a", 20_000)]}
    )
    assert (await tab.run()).text == "Seen."
    stored = (await office.ana.messages())[-2]["content"][0]["metadata"]["attachmentId"]
    assert len((await office.ana.get(f"/attachments/{stored}")).content) == 20_000


async def test_no_file_is_read_for_a_request_that_would_be_refused(opened, files_read):
    office = await opened(limits=Limits(runs_per_minute=1))
    assert (await send(office.ana, [file_part("first")], runId="r")).status_code == 200
    for thread in ("t", "new"):
        assert code(await send(office.ana, [file_part("over the rate")], thread)) == (429, "rate_limited")
    assert code(await send(office.eve, [file_part("not hers")])) == (404, "unknown_thread")
    await fill(office.fay)
    assert code(await send(office.fay, [file_part("over the quota", 20_000)], "full")) == FULL
    assert files_read == ["first"]


async def test_a_stock_client_that_resends_its_files_can_answer_past_its_rate(opened):
    office = await opened(
        limits=Limits(runs_per_minute=1), model=ScriptedModel(call("pay", cents=5), "Done.")
    )
    tab = Tab(office.ana)
    (asked,) = (await tab.say([file_part("invoice")])).interrupts
    for _ in range(2):
        assert (await tab.resume(asked, approved=True)).outcome == "success"
    assert office.paid == [5]
