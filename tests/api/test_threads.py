import asyncio

import pytest

from agui_server.testing import ScriptedModel, call


@pytest.fixture
async def api(serve):
    return await serve(ScriptedModel(then="Hello."))


async def test_thread_is_created_renamed_listed_and_deleted(api):
    created = await api.post("/threads", json={"agent": "agent", "id": "é ü", "title": "First"})
    assert (created.status_code, created.json()["status"], created.json()["interrupts"]) == (201, "idle", [])
    assert (await api.post("/threads", json={"id": "é ü"})).status_code == 409
    assert (await api.patch("/threads/é ü", json={"title": "Renamed"})).json()["title"] == "Renamed"
    await api.say("hi", thread="é ü")
    assert [thread["title"] for thread in (await api.get("/threads")).json()["items"]] == ["Renamed"]
    assert (await api.delete("/threads/é ü")).status_code == 204
    assert [(await api.get(f"/threads/é ü{part}")).status_code for part in ("", "/messages", "/events")] == [
        404
    ] * 3


async def test_first_message_creates_the_thread_and_gives_its_title(api):
    await api.say("  Where is\nmy order? " + "x" * 100)
    await api.say("Never mind")
    assert (await api.thread())["title"] == ("Where is my order? " + "x" * 100)[:60]


async def test_history_is_paged_oldest_first_and_survives_a_restart(serve, api):
    for text in "abc":
        await api.say(text)
    api = await serve(ScriptedModel())
    first = (await api.get("/threads/t/messages", params={"limit": 4})).json()
    second = (await api.get("/threads/t/messages", params={"limit": 4, "cursor": first["nextCursor"]})).json()
    assert [message["content"] for message in first["items"] + second["items"]][::2] == ["a", "b", "c"]
    assert "nextCursor" not in second


async def test_deleting_a_thread_ends_its_stream_and_frees_its_id(serve):
    api = await serve(ScriptedModel(["Once", lambda _: asyncio.Event().wait()], "New."))
    async with api.live("/threads/t/messages", {"content": "old"}) as live:
        await live.until("TEXT_MESSAGE_CONTENT")
        assert (await api.delete("/threads/t")).status_code == 204
        assert (await live.rest()).outcome in ("cancelled", "error")
    await api.say("new")
    assert [message["content"] for message in await api.messages()] == ["new", "New."]


async def test_approval_of_a_deleted_thread_runs_nothing(serve, pay, paid):
    api = await serve(ScriptedModel(call("pay", cents=5), then="Hi."), [pay])
    (asked,) = (await api.say("pay")).interrupts
    await api.delete("/threads/t")
    await api.say("hi")
    response = await api.post("/threads/t/resume", json={"interruptId": asked["id"], "approved": True})
    assert (response.status_code, paid) == (404, [])
