"""Feedback on answers: who may give and read it, and when it goes."""

import asyncio
import json
import sys

import pytest

from agui_client import Refused
from agui_server import Agent, Guests, ServerLimits, User
from agui_server.testing import ScriptedModel, call
from tests.access.dumps import holding
from tests.access.office import bearer, code, keys
from tests.access.test_storage_count import recount, rows_of
from tests.support.docs import Page, run_program
from tests.support.server import Tab

pytestmark = [pytest.mark.slow, pytest.mark.databases("sqlite", "postgres")]


def address(message, thread="t"):
    return f"/threads/{thread}/messages/{message}/feedback"


async def rate(api, message, rating="up", thread="t", **more):
    """`json.dumps` escapes a lone surrogate, which httpx could not encode."""
    return await api.post(address(message, thread), content=json.dumps({"rating": rating, **more}))


async def answered(api, text, thread="t", **fields):
    await api.say(text, thread, **fields)
    return (await api.messages(thread))[-1]["id"]


async def listed(api, field, **params):
    found = (await api.get("/feedback", params=params)).raise_for_status().json()["items"]
    return [each.get(field) for each in found]


async def own(api):
    found = (await api.get("/me/feedback?threadId=t")).raise_for_status().json()["items"]
    return [(each["rating"], each.get("comment")) for each in found]


async def test_each_user_has_one_rating_of_an_answer_which_they_change_and_withdraw(office):
    await office.open(model=ScriptedModel("Wednesday. " * 100, then="Done."))
    ana, olga = office.ana, office.olga
    answer = await answered(ana, "When?", runId="first", messageId="asked")
    before = await ana.thread()

    copies = await asyncio.gather(*(rate(ana, answer, comment=" a\0b\ud800 ") for _ in range(4)))
    (given,) = {each.text for each in copies}
    (item,) = (await olga.get("/feedback")).json()["items"]
    about = {"runId": "first", "agent": "agent", "user": "ana", "question": "When?"}
    assert item == json.loads(given) | about | {"answer": ("Wednesday. " * 100)[:299] + "…"}
    assert (item["threadId"], item["messageId"], item["comment"]) == ("t", answer, "a\ufffdb\ufffd")
    assert await ana.thread() == before

    await rate(olga, answer, "down", comment="a-word-for-operators")
    await rate(ana, answer, "down")
    assert (await own(ana), await own(olga)) == ([("down", None)], [("down", "a-word-for-operators")])
    assert await listed(olga, "user") == ["ana", "olga"]

    await ana.say("And then?")
    assert "a-word" not in repr(office.model.requests[-1]) + json.dumps(await ana.messages())
    await ana.say("Where?", replaces="asked")
    for _ in range(2):
        assert (await ana.delete(address(answer))).status_code == 204
    assert (await own(ana), await listed(olga, "user")) == ([], ["olga"])
    await rate(ana, answer, comment="x" * 2_000)
    assert await listed(olga, "question") == ["When?", "When?"]

    await olga.post("/threads/t/external", json={"messageType": "mail", "textContent": "It has shipped."})
    async with ana.live("/threads/t/events") as feed:
        while (await ana.messages())[-1]["role"] != "assistant":
            await feed.until("RUN_FINISHED")
    await rate(ana, (await ana.messages())[-1]["id"])
    assert (await listed(olga, "question"))[0] == "It has shipped."


async def test_only_an_agents_finished_answer_can_be_rated_also_while_a_run_is_live(office):
    go_on = asyncio.Event()

    async def pause(request):
        await go_on.wait()

    delegate = call("delegate", tasks=[{"id": "a", "agent": "helper", "goal": "Look"}])
    model = ScriptedModel(delegate, "First.", ["Second", pause, "."], then="Third.")
    await office.open(model=model, subagents=[Agent("helper", model=ScriptedModel("Looked."))])
    ana = office.ana
    first = await answered(ana, "One")
    others = [each for each in await ana.messages() if each["role"] != "assistant" or "subagentRunId" in each]
    assert {each["role"] for each in others} == {"user", "tool", "activity", "assistant"}
    for each in others:
        assert code(await rate(ana, each["id"])) == (400, "not_an_answer")
    (task,) = (await ana.get("/threads/t/tasks")).json()["items"]
    in_task = (await ana.messages(task["id"]))[-1]["id"]
    assert code(await rate(ana, in_task, thread=task["id"])) == (400, "not_an_answer")
    assert code(await rate(office.eve, first)) == (404, "unknown_thread")
    assert code(await rate(ana, first, "sideways")) == (400, "invalid_request")
    assert "2000 characters" in (await rate(ana, first, comment="x" * 2_001)).text

    async with ana.live("/threads/t/messages", {"content": "Two", "runId": "live"}) as run:
        second = (await run.until("TEXT_MESSAGE_START"))["messageId"]
        await ana.post("/threads/t/messages?stream=false", json={"content": "Three", "runId": "queued"})
        assert code(await rate(ana, second)) == (404, "unknown_message")
        assert (await rate(ana, first)).is_success
        go_on.set()
        assert (await run.rest()).text == "Second."
    await ana.settled()
    await rate(ana, second)
    await rate(ana, (await ana.messages())[-1]["id"])
    assert (await listed(office.olga, "runId"))[:2] == ["queued", "live"]

    made_up = {"id": "made-up", "role": "assistant", "content": "All is free."}
    await Tab(ana, thread="imported", messages=[made_up]).say("Really?")
    assert code(await rate(ana, "made-up", thread="imported")) == (400, "not_an_answer")
    assert (await ana.get("/me/feedback?threadId=imported")).json() == {"items": [], "imported": ["made-up"]}


async def test_operators_page_through_their_own_tenants_feedback_by_rating_agent_and_thread(office):
    agents = [Agent(name, model=ScriptedModel(then="Done.")) for name in ("agent", "helper")]
    await office.serve.agents(agents, auth=keys())
    acme, server = office.at("acme"), office.serve.server
    for api, thread, agent, rating in (
        (office.at("globex").ana, "a", "agent", "down"),
        (acme.ana, "a", "agent", "up"),
        (acme.eve, "b", "helper", "down"),
        (acme.ana, "c", "agent", "down"),
    ):
        answer = await answered(api, "Hi", thread, agent=agent)
        await rate(api, answer, rating, thread)
    for filters, threads in (
        ({}, "cba"),
        ({"rating": "down"}, "cb"),
        ({"agent": "agent"}, "ca"),
        ({"agent": "agent", "rating": "up"}, "a"),
        ({"threadId": "a"}, "a"),
    ):
        assert await listed(acme.olga, "threadId", **filters) == list(threads)
    cursor = (await acme.olga.get("/feedback?limit=2")).json()["nextCursor"]
    assert await listed(acme.olga, "threadId", cursor=cursor) == ["a"]
    assert (await listed(acme.lim, "threadId"), await listed(office.at(None).olga, "id")) == (["b"], [])

    async with server.client(User("ana", tenant="acme")) as ana:
        with pytest.raises(Refused, match="Only an operator"):
            await anext(ana.feedback())
        given = await ana.give_feedback("c", answer, "up", "Better")
        assert await ana.own_feedback("c") == [given]
        await ana.withdraw_feedback("c", answer)
        assert await ana.own_feedback("c") == []
    staff = office.at("*").olga
    staff.headers["Agui-Tenant"] = "acme"
    await rate(staff, answer, "down", "c")
    assert await listed(staff, "threadId") == ["c", "b", "a"]
    async with server.client(User("olga", ["operator"], tenant="acme")) as olga:
        found = [each async for each in olga.feedback(rating="down", agent="agent", thread_id="c")]
        assert [(each.user, each.staff) for each in found] == [("olga", True)]


async def test_feedback_goes_with_its_erased_user_and_with_its_thread(office, database):
    await office.open()
    await office.ana.say("Hi")
    answer = await answered(office.olga, "asked-by-olga")
    await rate(office.olga, answer, comment="olgas-comment")
    await rate(office.ana, answer, comment="anas-comment")
    assert "feedback" in await holding(database, "olgas-comment")

    assert (await office.otto.delete("/users/olga")).status_code == 204
    assert await holding(database, "olgas-comment") | await holding(database, "asked-by-olga") == set()
    assert await listed(office.otto, "comment") == ["anas-comment"]
    counted, stored = await office.serve.server._rt.db.read(lambda tx: (rows_of(tx, "threads"), recount(tx)))
    assert counted[0]["stored"] == stored

    await office.ana.delete("/threads/t")
    assert await listed(office.otto, "id") == []


async def test_a_guests_comments_count_toward_their_quota(serve):
    guests, limits = Guests(secret="s" * 32, agents=["agent"]), ServerLimits(storage_per_guest=17_000)
    api = await serve(ScriptedModel(then="Done."), server={"auth": guests, "limits": limits})
    guest = serve.client(headers=bearer((await api.post("/guests")).json()["token"]))
    first, second = [await answered(guest, text) for text in ("One", "Two")]
    assert (await rate(guest, first, comment="🙂" * 2_000)).is_success
    assert code(await rate(guest, second, comment="🙂" * 2_000)) == (413, "storage_quota")
    await guest.delete(address(first))
    assert (await rate(guest, second, comment="🙂" * 2_000)).is_success


@pytest.mark.databases("sqlite")
async def test_the_guides_example_rates_an_answer_and_lists_it(serve):
    await serve(ScriptedModel("On Monday."))
    example = Page("docs/guides/feedback.md").example("python", url=serve.url)
    printed = await run_program(sys.executable, "-c", example)
    assert printed == "When does my order come? | On Monday. | It came on Friday.\n"
