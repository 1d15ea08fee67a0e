import asyncio
from collections import Counter
from contextlib import AsyncExitStack

import pytest

from agui_server import Agent, Context, ServerLimits, tool
from agui_server.api import capacity
from agui_server.core.base import limits
from agui_server.runtime.base import quotas
from agui_server.testing import ScriptedModel, call
from tests.access.office import bearer, code, key_of, keys
from tests.conftest import Servers
from tests.support.server import Tab, resolved, until


def send(api, thread, **fields):
    return api.post(f"/threads/{thread}/messages?stream=false", json={"content": "hi", **fields})


def gated():
    """A model that answers once its gate is open."""
    gate = asyncio.Event()

    async def wait(request):
        await gate.wait()
        return "Done."

    return ScriptedModel(then=wait), gate


async def test_fifty_quick_requests_meet_the_default_rate_and_others_are_unaffected(office):
    await office.open()
    answers = await asyncio.gather(*(send(office.ana, f"t{number}") for number in range(50)))
    assert Counter(answer.status_code for answer in answers) == {202: 30, 429: 20}
    refused = next(answer for answer in answers if answer.is_error)
    assert (code(refused), 1 <= int(refused.headers["retry-after"]) <= 60) == ((429, "rate_limited"), True)
    assert (await office.eve.say("hi", "hers")).text == "Done."
    assert len((await office.ana.get("/threads")).json()["items"]) == 30


@pytest.mark.databases("sqlite", "postgres")
async def test_live_runs_are_bounded_across_agents_and_servers_and_admitted_ones_finish(
    serve, database, database_kind
):
    model, gate = gated()
    agents = [Agent(name, model=model) for name in "abc"]
    options = {"auth": keys(), "limits": ServerLimits(runs_per_user=3, runs=4)}
    apis, second = [await serve.agents(agents, **options)], Servers(database)
    async with second.stack:
        if database_kind == "postgres":
            apis.append(await second.agents(agents, **options))
        for api in apis:
            api.headers.update(bearer(key_of("ana")))
        answers = await asyncio.gather(
            *(send(apis[n % len(apis)], f"t{n}", agent="abc"[n % 3]) for n in range(12))
        )
        assert Counter(code(answer) for answer in answers if answer.is_error) == {(429, "too_many_runs"): 9}
        eve = serve.client(headers=bearer(key_of("eve")))
        assert (await send(eve, "first", agent="a")).status_code == 202
        assert code(await send(eve, "second", agent="a")) == (503, "overloaded")
        gate.set()
        for thread in (answer.json()["threadId"] for answer in answers if answer.is_success):
            await apis[0].settled(thread)
            assert (await apis[0].messages(thread))[-1]["content"] == "Done."
        assert (await apis[0].say("hi", "later", agent="a")).text == "Done."


async def test_queue_of_a_thread_is_bounded(office):
    model, gate = gated()
    await office.open(model=model)
    answers = [await send(office.ana, "t") for _ in range(22)]
    assert (answers[-2].status_code, code(answers[-1])) == (202, (429, "queue_full"))
    gate.set()


async def test_streams_are_bounded_and_every_way_out_frees_the_seat(office):
    await office.open(server={"limits": ServerLimits(streams_per_user=2, streams=3)})
    await office.ana.say("hi")
    for _ in range(3):
        assert (await office.ana.get("/threads/nothing/events")).status_code == 404
    async with AsyncExitStack() as open_streams:
        for api in (office.ana, office.ana, office.olga):
            await open_streams.enter_async_context(api.live("/threads/t/events"))
        assert code(await office.ana.post("/threads/t/messages", json={"content": "x"})) == (
            429,
            "too_many_streams",
        )
        assert code(await office.olga.get("/threads/t/events")) == (503, "overloaded")
        assert len(await office.ana.messages()) == 2
        assert (await send(office.ana, "t")).status_code == 202

    async def freed():
        return "agui_streams_open 0.0" in (await office.mon.get("/metrics")).text

    await until(freed)


async def test_requests_past_what_a_process_takes_get_503_while_health_and_live_runs_go_on(serve):
    model, gate = gated()
    entered, let_in = [], asyncio.Event()

    async def login(request):
        if "slow" in request.query_params:
            entered.append(1)
            await let_in.wait()
        return await keys().user_for(key_of("ana"))

    api = await serve(model, server={"auth": login, "limits": ServerLimits(requests=2)})
    async with api.live("/threads/t/messages", {"content": "hi"}) as run:
        slow = asyncio.gather(api.get("/me?slow"), api.get("/me?slow"))
        await until(lambda: len(entered) == 2)
        refused = await api.get("/me")
        assert (code(refused), refused.headers["retry-after"]) == ((503, "overloaded"), "2")
        assert (await api.get("/healthz")).is_success
        gate.set()
        assert (await run.rest()).text == "Done."
    let_in.set()
    assert all(answer.is_success for answer in [*await slow, await api.get("/me")])


async def test_bodies_that_together_pass_the_budget_get_503(office, monkeypatch):
    monkeypatch.setattr(capacity, "UNANSWERED_BYTES", 150_000)
    await office.open()
    padding, address = b" " * 100_000, office.stranger.base_url
    head = f"POST /threads HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {key_of('ana')}\r\n"
    uploads = [await asyncio.open_connection(address.host, address.port) for _ in range(2)]
    for _, writer in uploads:
        writer.write(f"{head}Content-Length: 100002\r\n\r\n".encode() + padding)
    answers = [asyncio.create_task(reader.readline()) for reader, _ in uploads]
    await asyncio.wait(answers, return_when=asyncio.FIRST_COMPLETED)
    for _, writer in uploads:
        writer.write(b"{}")
    assert sorted(line.split()[1] for line in await asyncio.gather(*answers)) == [b"201", b"503"]
    for _, writer in uploads:
        writer.close()
    assert (await office.eve.post("/threads", content=padding + b"{}")).status_code == 201


async def test_message_state_and_set_up_past_their_size_are_refused_and_change_nothing(office):
    await office.open()
    huge = "x" * limits.STATE_LENGTH
    for fields, cause in (
        ({"content": "x" * (limits.MESSAGE_LENGTH + 1)}, "A message"),
        ({"state": {"a": huge}}, "The state"),
        ({"context": [{"description": "a", "value": huge}]}, "The set-up"),
    ):
        refused = await send(office.ana, "t", **fields)
        assert (code(refused), cause in refused.text) == ((413, "too_large"), True)
    assert (await office.ana.get("/threads")).json()["items"] == []


async def test_tool_cannot_make_a_result_or_state_that_a_stock_client_could_not_send_back(serve):
    @tool
    def hoard(ctx: Context) -> str:
        """Hoard."""
        ctx.state["all"] = "x" * limits.STATE_LENGTH
        return "y" * (limits.MESSAGE_LENGTH + 1)

    tab = Tab(await serve(ScriptedModel(call("hoard"), then="Done."), [hoard], memory="stateless"))
    run = await tab.say("go")
    assert ("characters left out" in run.results[0], "not saved" in run.notices[0]) == (True, True)
    assert (await tab.say("more")).outcome == "success"


async def test_flood_of_answers_that_change_nothing_is_refused_and_the_real_one_is_not(office, monkeypatch):
    monkeypatch.setattr(quotas, "IDLE_ANSWERS_PER_MINUTE", 2)
    await office.open()
    asked, tab = await office.ask(), Tab(office.ana)
    answers = [await office.ana.post(tab.path, json=tab.body(resume=[resolved(asked)])) for _ in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert (await tab.resume(asked, approved=True)).results == ["Paid 5"]
