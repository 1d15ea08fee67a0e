import json
from base64 import b64encode

import pytest

from agui_server import Context, tool
from agui_server.core.base.errors import ModelError
from agui_server.testing import Reasoning, ScriptedModel, call
from tests.durability.scene import contents, read
from tests.support.server import Tab
from tests.support.streams import Transcript
from tests.support.tools import PAINT, paying


@pytest.fixture
def model():
    return ScriptedModel(then=lambda request: f"Re:{request.messages[-1].text}")


@pytest.fixture
async def api(serve, model):
    return await serve(model)


async def branches(api):
    found = (await api.get("/threads/t/branches")).json()["items"]
    return [contents(await api.messages(leaf=branch["leaf"])) for branch in found]


async def test_edit_and_regenerate_branch_and_overwrite_nothing(api):
    tab = Tab(api)
    await tab.say("one")
    await tab.say("two")
    tab.messages[2:] = [tab.messages[2] | {"content": "2"}]
    await tab.run()
    del tab.messages[1:]
    await tab.run()
    assert tab.messages == await api.messages()
    first = ["one", "Re:one"]
    assert await branches(api) == [[*first, "two", "Re:two"], [*first, "2", "Re:2"], first]


async def test_script_replaces_only_user_messages(api):
    await api.say("one", messageId="m")
    await api.say("1", replaces="m")
    assert await branches(api) == [["one", "Re:one"], ["1", "Re:1"]]
    wrong = await api.post(
        "/threads/t/messages", json={"content": "x", "replaces": (await api.messages())[1]["id"]}
    )
    assert (wrong.status_code, wrong.json()["error"]["code"]) == (404, "unknown_message")


async def test_switching_branches_calls_no_model_even_with_a_front_end_call_open(serve):
    api = await serve(model := ScriptedModel("Hi", call("paint"), then="Unasked"))
    await api.say("one", messageId="m")
    leaf = (await api.thread())["leaf"]
    await api.say("paint", replaces="m", tools=[PAINT])
    await api.patch("/threads/t", json={"leaf": leaf})
    await api.settled()
    assert (contents(await api.messages()), len(model.requests)) == (["one", "Hi"], 2)


async def test_stale_tab_keeps_a_scripts_messages_and_is_brought_up_to_date(api):
    tab = Tab(api)
    await tab.say("one")
    await api.say("script")
    await tab.say("two")
    assert contents(tab.messages) == ["one", "Re:one", "script", "Re:script", "two", "Re:two"]


async def test_branch_that_leaves_a_payment_behind_tells_the_model_and_the_user(serve):
    paid, model = [], ScriptedModel("Hi", call("pay", cents=7), then="Fine")
    tab = Tab(api := await serve(model, [paying(paid)]))
    await tab.say("one")
    await tab.say("pay")
    tab.messages[2:] = [tab.messages[2] | {"content": "pay again"}]
    (notice,) = (await tab.run()).notices
    assert 'not undone: pay with {"cents":7}' in notice
    assert 'pay with {"cents":7} was carried out' in read(model)[-1]
    assert (await tab.say("thanks")).notices == []
    assert tab.messages == await api.messages()


async def test_a_stale_tab_is_told_that_its_message_started_a_new_branch(api):
    tab = Tab(api)
    await tab.say("one")
    stale = Tab(api, messages=tab.messages)
    await tab.say("two")
    (notice,) = (await stale.say("other")).notices
    assert "started a new branch" in notice
    assert (await stale.say("thanks")).notices == []
    assert stale.messages == await api.messages()


async def test_bare_messages_without_a_protocol_version_append(api, model):
    for text in ("one", "two"):
        message = {"id": text, "role": "user", "content": text}
        await api.run("/agents/agent", {"threadId": "t", "runId": text, "messages": [message]})
    assert read(model) == ["one", "Re:one", "two"]


async def test_imported_calls_are_context_and_never_run(serve, model):
    paid = []
    calls = [
        {"id": name, "type": "function", "function": {"name": "pay", "arguments": "{}"}} for name in "ab"
    ]
    imported = [
        {"id": "1", "role": "user", "content": "old"},
        {"id": "2", "role": "assistant", "toolCalls": calls},
        {"id": "3", "role": "user", "content": "between"},
        {"id": "4", "role": "tool", "toolCallId": "b", "content": "late"},
    ]
    await Tab(await serve(model, [paying(paid)]), messages=imported).say("new")
    assert (read(model), paid) == (
        ["old", "", "No result was recorded for this call.", "late", "between", "new"],
        [],
    )


@pytest.mark.parametrize("broken", [["Half"], [Reasoning("Hm"), "Half"], ["Half", Reasoning("Hm")]])
async def test_nothing_new_regenerates_a_failed_answer_and_otherwise_only_restates(serve, broken):
    tab = Tab(await serve(model := ScriptedModel([*broken, ModelError("Cut")], "Whole")))
    assert (await tab.say("one")).outcome == "error"
    assert ((await tab.run()).text, read(model)) == ("Whole", ["one"])
    assert (await tab.run()).of("MESSAGES_SNAPSHOT")[-1]["messages"] == await tab.api.messages()
    assert (contents(await tab.api.messages()), len(model.requests)) == (["one", "Whole"], 2)


async def test_message_edited_while_it_is_held_reaches_the_model(serve):
    tab = Tab(await serve(model := ScriptedModel(call("pay", cents=5), "Done"), [paying([], approval=True)]))
    (asked,) = (await tab.say("pay")).interrupts
    await tab.say("to Bob")
    tab.messages[-1]["content"] = "to Rob"
    await tab.run()
    await tab.resume(asked, approved=False)
    assert read(model)[-2:] == ["to Bob", "to Rob"]


async def test_tab_that_never_saw_a_held_message_gets_it_in_its_place(serve):
    api = await serve(ScriptedModel(call("pay", cents=5), "Done"), [paying([], approval=True)])
    tab = Tab(api)
    await tab.say("pay")
    await tab.say("held")
    await api.post("/threads/t/cancel")
    other = Tab(api, messages=(await api.messages())[:-1])
    await other.say("next")
    assert other.messages == await api.messages()
    assert contents(other.messages)[-3:] == ["held", "next", "Done"]


async def test_stale_state_is_ignored_and_grants_nothing(serve):
    @tool
    def count(ctx: Context) -> str:
        """Count."""
        ctx.state["count"] += 1
        return "Counted"

    paid, model = [], ScriptedModel("Hi", call("count"), "Counted", call("pay", cents=5), then="Done")
    tab = Tab(api := await serve(model, [count, paying(paid, approval=True)]))
    await tab.say("one", state={"count": 1})
    await api.say("count")
    (asked,) = (await tab.say("pay", state={"count": 1, "approved": True, "grants": ["pay"]})).interrupts
    assert (tab.state, paid) == ({"count": 2}, [])

    async def state_after(**fields):
        await tab.run(**fields)
        return (await api.thread())["state"]

    declined = [{"interruptId": asked["id"], "status": "resolved", "payload": {"approved": False}}]
    assert await state_after(state={"count": 0}) == {"count": 2}
    assert await state_after(state={}, resume=declined) == {"count": 2}
    assert await state_after(state={"count": 0}, resume=declined) == {"count": 2}
    tab.type("absent")
    assert await state_after(state=None) == {"count": 2}
    tab.type("up to date")
    assert await state_after(state={"count": 9}) == {"count": 9}


async def test_broken_unicode_is_stored_and_streamed_and_is_no_edit(serve):
    broken, clean = "a\x00b\ud83dc\u2028😀", "a\ufffdb\ufffdc\u2028😀"

    @tool
    async def echo(ctx: Context, text: str) -> str:
        """Echo."""
        ctx.state[broken] = broken
        await ctx.notify(broken)
        return broken

    api = await serve(ScriptedModel([Reasoning(broken), call("echo", text=broken)], then=broken), [echo])

    async def post(path, body):
        (await api.post(path, content=json.dumps(body))).raise_for_status()

    tab = Tab(api).type(broken)
    await post(tab.path, tab.body())
    tab.messages += (await api.messages())[1:]
    await post(tab.path, tab.type("again").body(state=None))
    await post(
        "/threads/t/external", {"messageType": broken, "textContent": broken, "body": {broken: broken}}
    )
    await api.settled()
    assert await branches(api) == [[clean, clean, None, clean, clean, "again", clean, clean]]
    async with api.live("/threads/t/events") as live:
        await live.until("RUN_FINISHED")
    assert Tab(api).apply(live.events).state == {clean: clean}
    assert len((await api.get("/threads", params={"q": "a\x00b"})).json()["items"]) == 1


async def test_threads_are_searched_by_their_words_and_paged(api):
    for number, text in enumerate(["Straße nach Köln", "100% sure", "KÖLN again", "köln_3"]):
        await api.say("hello", f"t{number}")
        await api.say(text, f"t{number}")

    async def found(q):
        ids, params = [], {"q": q, "limit": 1}
        while True:
            page = (await api.get("/threads", params=params)).json()
            ids += [thread["id"] for thread in page["items"]]
            if "nextCursor" not in page:
                return ids
            params["cursor"] = page["nextCursor"]

    assert await found("köln") == ["t3", "t2", "t0"]
    assert [await found(q) for q in ("%", "köln nach", "assistant")] == [["t1"], ["t0"], []]


async def test_a_stale_tab_does_not_hide_an_external_message(api, model):
    tab = Tab(api)
    await tab.say("one")
    stale = Tab(api, messages=list(tab.messages))
    await tab.say("two")
    await api.post("/threads/t/external", json={"messageType": "ci", "textContent": "Red", "wake": False})
    await stale.say("three")
    assert ("Red" in read(model)[-2], read(model)[-1]) == (True, "three")
    assert stale.messages == await api.messages()


async def test_the_same_words_with_another_file_are_an_edit(api, model):
    def asking(text):
        file = {"type": "data", "value": b64encode(text.encode()).decode(), "mimeType": "text/plain"}
        return [
            {
                "id": "m",
                "role": "user",
                "content": [{"type": "text", "text": "Pay it"}, {"type": "document", "source": file}],
            }
        ]

    for invoice in ("Invoice 1", "Invoice 2", "Invoice 2"):
        await Tab(api, messages=asking(invoice)).run()
        assert [invoice in text for text in read(model)] == [True]
    assert len((await api.get("/threads/t/branches")).json()["items"]) == 3


async def test_a_deleted_threads_cursor_gets_snapshots_of_the_next_with_its_id(api):
    async with api.live("/threads/t/messages", {"content": "old"}) as old:
        await old.rest()
    await api.delete("/threads/t")
    for text in ("one", "two"):
        await api.say(text)
    async with api.live("/threads/t/events", headers={"Last-Event-ID": str(old.last_id)}) as feed:
        await feed.until("RUN_FINISHED")
    assert Transcript().apply(feed.events).messages == await api.messages()
