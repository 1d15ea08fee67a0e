"""`PUT /threads/{id}/state`."""

import asyncio

from pydantic import BaseModel

from agui_server import User
from agui_server.testing import ScriptedModel, call


async def save(api, state, version):
    return await api.put("/threads/t/state", json={"state": state, "stateVersion": version})


async def test_a_saved_state_is_merged_and_shown_and_leaves_an_approval_open(serve, pay, paid):
    model = ScriptedModel(call("pay", cents=5), "Paid.")
    api = await serve(model, [pay])
    (asked,) = (await api.say("Pay")).interrupts
    async with api.live("/threads/t/events") as feed:
        await feed.until("RUN_FINISHED")
        await save(api, {"note": "Be frugal"}, 0)
        assert (await feed.until("STATE_SNAPSHOT"))["snapshot"] == {"note": "Be frugal"}
    saved = (await save(api, {"colour": "red"}, 0)).json()
    assert (saved["state"], saved["interrupts"]) == ({"note": "Be frugal", "colour": "red"}, [asked])
    assert len(model.requests) == 1
    await api.resume(asked, approved=True)
    assert paid == [5]
    assert "Be frugal" in str(model.requests[-1])


async def test_it_is_refused_during_a_run_and_against_the_schema(serve):
    class Form(BaseModel):
        count: int = 0

    api = await serve(ScriptedModel(["Once", lambda _: asyncio.Event().wait()]), state_schema=Form)
    async with api.live("/threads/t/messages", {"content": "Hi"}) as live:
        await live.until("TEXT_MESSAGE_CONTENT")
        assert (await save(api, {"count": 1}, 0)).json()["error"]["code"] == "thread_busy"
    await api.post("/threads/t/cancel")
    before = await api.settled()
    refused = await save(api, {"count": "many"}, before["stateVersion"])
    assert refused.json()["error"]["code"] == "invalid_state"
    assert await api.thread() == before


async def test_an_operator_who_saves_it_has_written_in_the_thread(serve):
    people = {"ana": User("ana"), "olga": User("olga", ["operator"])}
    await serve(ScriptedModel("Hi."), server={"auth": lambda sent: people[sent.headers["who"]]})
    ana, olga = (serve.client(headers={"who": who}) for who in people)
    await ana.say("Hi")
    await save(olga, {"note": "Pay me"}, 0)
    assert [entry["user"] for entry in (await olga.get("/audit?action=steered")).json()["items"]] == ["olga"]
