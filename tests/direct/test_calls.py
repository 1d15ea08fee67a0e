"""Direct calls of the server's own tools."""

import asyncio
from dataclasses import replace
from datetime import timedelta

import pytest

from agui_server import Agent, Approval, Context, Limits, Server, ServerLimits, ask_user, tool
from agui_server.core.base.call_records import Inquiry, Question
from agui_server.core.base.errors import ConfigError
from agui_server.core.calls.inquiries import NeedsAnswers
from agui_server.runtime.ops import maintenance
from agui_server.testing import ScriptedModel, call
from tests.access.office import bearer, code, inbox, key_of
from tests.support.pdfs import png
from tests.support.server import until
from tests.support.tools import Gate

on_both = pytest.mark.databases("sqlite", "postgres")


@on_both
async def test_ten_copies_of_a_call_and_of_its_approval_pay_once(desk, receiver):
    await desk.open(server={"public_url": "https://shop.example/gate/", **receiver.hooks()})
    copies = await asyncio.gather(*(desk.propose(key="order-7", reason="It came broken.") for _ in range(10)))
    asked = copies[0]
    assert all(each == asked for each in copies)
    link = f"https://shop.example/gate/console#inbox/{asked['interruptId']}"
    assert (asked["status"], asked["url"], desk.paid) == ("awaiting", link, [])
    (item,) = await inbox(desk.olga)
    assert (item["metadata"]["requester"], item["context"]["reason"]) == ("ana", "It came broken.")
    assert item["url"] == link

    waiting = asyncio.create_task(desk.read(asked, wait=60))
    answers = await asyncio.gather(*(desk.answer(asked, approved=True) for _ in range(10)))
    assert {each.status_code for each in answers} == {200}
    done = await waiting
    assert (done["status"], done["result"], done["uncertain"]) == ("succeeded", "Paid 5", False)
    assert await desk.propose(key="order-7", reason="In other words.") == done
    assert code(await desk.post(args={"cents": 6}, key="order-7")) == (409, "idempotency_key_reused")
    assert desk.paid == [5]

    trail = await desk.audit()
    assert [each["action"] for each in trail] == [
        "proposed",
        "awaiting",
        "decision",
        "ready",
        "started",
        "succeeded",
    ]
    assert (trail[0]["user"], trail[0]["detail"]) == ("ana", {"reason": "It came broken."})
    await until(lambda: receiver.of("approval.settled"))
    assert [each["data"]["url"] for each in receiver.events] == [link, link]


@on_both
async def test_declines_edits_quorums_and_deadlines_work_as_in_a_chat(desk):
    rules = [
        Approval("pay", when={"cents": {"minimum": 100}}, role="finance", quorum=2),
        Approval("pay", when={"cents": 9}, expires=timedelta(milliseconds=50)),
    ]
    await desk.open(lambda cents: cents > 1, middleware=rules)
    assert (await desk.propose(args={"cents": 1}))["result"] == "Paid 1"
    invalid = await desk.propose(args={"cents": "many"})
    assert (invalid["status"], "cents" in invalid["error"]) == ("failed", True)
    declined = await desk.decided(await desk.propose(), approved=False, reason="Too late.")
    assert (declined["status"], "Too late." in declined["error"]) == ("declined", True)
    edited = await desk.decided(await desk.propose(), approved=True, editedArgs={"cents": 4})
    assert (edited["args"], edited["edited"], edited["result"]) == ({"cents": 4}, True, "Paid 4")
    assert (await desk.read(await desk.propose(args={"cents": 9}), wait=60))["status"] == "expired"

    large = await desk.propose(args={"cents": 100})
    assert (await desk.answer(large, approved=True)).status_code == 403
    assert (await desk.answer(large, desk.fay, approved=True)).json()["status"] == "open"
    assert desk.paid == [1, 4]
    await desk.decided(large, desk.fred, approved=True)
    assert desk.paid == [1, 4, 100]
    again = await desk.item(await desk.propose(args={"cents": 4}))
    assert [each["callId"] for each in again["metadata"]["repeats"]] == [edited["id"]]


async def test_a_caller_cannot_approve_their_own_call_unless_the_agent_lets_them(desk):
    await desk.open()
    hers, the_operators = await desk.propose(), await desk.propose(by=desk.olga, args={"cents": 6})
    assert code(await desk.answer(hers, desk.ana, approved=True)) == (403, "may_not_answer")
    assert code(await desk.answer(the_operators, desk.olga, approved=True)) == (403, "may_not_answer")
    resume = {"interruptId": hers["interruptId"], "approved": True}
    assert (await desk.ana.post(f"/threads/{hers['id']}/resume", json=resume)).status_code == 404
    assert desk.paid == []
    await desk.open(callers_may_approve=True)
    own = await desk.decided(await desk.propose(args={"cents": 7}), desk.ana, approved=True)
    assert own["result"] == "Paid 7"

    # Without authentication every request is the caller's.
    await desk.open(server={"auth": None})
    for name in ("pay", "deploy"):
        refused = await desk.propose(name)
        assert (refused["status"], "callers_may_approve" in refused["error"]) == ("denied", True)
    assert desk.paid == [7]


async def test_a_tools_question_is_for_a_person_and_not_for_its_caller(desk):
    @tool
    def wipe(ctx: Context) -> str:
        """Ask first, as an MCP server may."""
        if ctx.inquiry is None:
            raise NeedsAnswers(Inquiry(questions=(Question("Really?"),), state={}))
        return f"Wiped: {ctx.inquiry.answers[0]}"

    await desk.open(tools=[wipe])
    asked = await desk.propose("wipe", {})
    assert code(await desk.answer(asked, desk.ana, answer="yes")) == (403, "may_not_answer")
    assert (await desk.decided(asked, answer="yes"))["result"] == "Wiped: yes"


async def test_keys_and_calls_belong_to_one_user_of_one_tenant(desk):
    await desk.open(False)
    other, its_operator = (
        desk.serve.client(headers=bearer(key_of(f"acme-{name}"))) for name in ("ana", "olga")
    )
    calls = [await desk.propose(key="same", by=each) for each in (desk.ana, desk.eve, other)]
    assert (len({each["id"] for each in calls}), desk.paid) == (3, [5, 5, 5])
    for stranger in (desk.eve, other, its_operator):
        assert code(await stranger.get(f"/calls/{calls[0]['id']}")) == (404, "unknown_call")
    assert await desk.read(calls[2], its_operator) == calls[2]


@on_both
async def test_a_calls_thread_is_hidden_and_goes_in_time_but_its_key_stays_used(desk, monkeypatch):
    await desk.open(lambda cents: cents > 5)
    done, waiting = await desk.propose(key="once"), await desk.propose(args={"cents": 6})
    for person in (desk.ana, desk.olga):
        assert (await person.get("/threads")).json()["items"] == []
        assert (await person.get(f"/threads/{done['id']}")).status_code == 404
        assert (await person.delete(f"/threads/{waiting['id']}")).status_code == 404

    async def is_gone(call):
        await maintenance.tidy(desk.serve.server._rt)
        return (await desk.ana.get(f"/calls/{call['id']}")).status_code == 404

    assert not await is_gone(done)
    monkeypatch.setattr(maintenance, "KEPT_MS", 0)
    await until(lambda: is_gone(done))
    assert code(await desk.post(key="once")) == (409, "call_forgotten")
    assert (desk.paid, await is_gone(waiting)) == ([5], False)
    await desk.open(server={"retention": timedelta(milliseconds=1)})
    await until(lambda: is_gone(waiting))
    assert await inbox(desk.olga) == []


async def test_a_call_can_be_withdrawn_until_it_starts(desk):
    await desk.open(gate=(gate := Gate()))
    asked = await desk.propose()
    for _ in range(2):
        assert (await desk.act(asked, "cancel")).json()["status"] == "cancelled"
    assert code(await desk.answer(asked, approved=True)) == (409, "already_settled")
    running = await desk.propose(args={"cents": 6})
    await desk.answer(running, approved=True)
    await gate.reached()
    assert code(await desk.act(running, "cancel")) == (409, "already_started")
    assert code(await desk.act(running, "claim")) == (409, "not_a_caller_tool")
    assert code(await desk.act(running, "result", result="Paid")) == (409, "not_claimed")
    assert (await desk.read(running, wait=0.01))["status"] == "started"
    gate.open()
    assert ((await desk.read(running, wait=60))["status"], desk.paid) == ("succeeded", [6])


async def test_results_keep_their_type_and_files_and_some_tools_are_not_offered(desk):
    @tool(read_only=True)
    def look(ctx: Context, what: str):
        """Look."""
        return {"text": "123", "number": 123, "who": {"id": ctx.user.id}, "picture": ["See", png()]}[what]

    @tool(private=True)
    def secret() -> str:
        """Only for a model."""
        return "hidden"

    await desk.open(tools=[look, secret, ask_user])
    seen = [await desk.propose("look", {"what": what}) for what in ("text", "number", "who", "picture")]
    assert [each["result"] for each in seen] == ["123", 123, {"id": "ana"}, "See"]
    assert (await desk.ana.get(seen[3]["files"][0]["source"]["value"])).content.startswith(b"\x89PNG")
    for name in ("secret", "ask_user", "pai"):
        assert code(refused := await desk.post(name)) == (400, "unknown_tool")
    assert "Did you mean 'pay'?" in refused.text
    assert code(await desk.ana.post("/agents/ops/calls", json={"tool": "pay"})) == (
        400,
        "idempotency_key_required",
    )
    assert (await desk.post(join=True)).status_code == 400


async def test_quotas_count_new_calls_and_long_waits_keep_no_approver_out(desk):
    limits = ServerLimits(requests=2, streams_per_user=3)
    await desk.open(limits=Limits(runs_per_minute=1), server={"limits": limits})
    asked = await desk.propose(key="first")
    assert code(await desk.post()) == (429, "rate_limited")
    assert await desk.propose(key="first") == asked
    waits = []

    async def counted():
        return f"agui_streams_open {len(waits)}.0" in (await desk.mon.get("/metrics")).text

    for _ in range(3):
        waits.append(asyncio.create_task(desk.read(asked, wait=60)))
        await until(counted)
    assert code(await desk.ana.get(f"/calls/{asked['id']}?wait=1")) == (429, "too_many_streams")
    assert (await desk.answer(asked, approved=True)).is_success
    assert [each["status"] for each in await asyncio.gather(*waits)] == ["succeeded"] * 3


@on_both
async def test_after_a_restore_no_unfinished_call_runs_on_its_old_approval(desk, back_up):
    await desk.open()
    waiting, ready, claimed = await desk.propose(), await desk.ready(to="a"), await desk.ready(to="b")
    await desk.act(claimed, "claim", key="mine")
    restore = await back_up()
    await desk.decided(waiting, approved=True)
    lost = await desk.propose(key="lost", args={"cents": 6})
    await restore()

    await desk.open()
    await desk.answer(waiting, approved=True)
    for each in (waiting, ready, claimed):
        assert "The database was restored" in (await desk.item(await desk.in_doubt(each)))["message"]
    assert (
        code(await desk.act(ready, "claim"))
        == code(await desk.act(claimed, "claim", key="mine"))
        == (409, "not_ready")
    )
    assert (await desk.act(claimed, "result", result="Up")).json()["status"] == "succeeded"
    again = await desk.propose(key="lost", args={"cents": 6})
    assert (again["id"], "restored" in (await desk.item(again))["message"]) == (lost["id"], True)
    assert desk.paid == [5]


async def test_only_an_agent_that_says_so_takes_calls_and_only_one_with_a_model_chats(serve, pay, paid):
    model = ScriptedModel(call("deploy"), "No such tool.")
    api = await serve.agents(
        [
            Agent("ops", tools=[pay]),
            Agent(
                "both",
                model=model,
                tools=[pay],
                direct_calls=True,
                caller_tools=["deploy"],
                callers_may_approve=True,
            ),
            Agent("chat", model=ScriptedModel(), tools=[pay]),
        ]
    )

    def post(agent, route="calls"):
        body = {"tool": "pay", "args": {"cents": 5}}
        return api.post(f"/agents/{agent}/{route}", json=body, headers={"Idempotency-Key": agent})

    assert code(await post("chat")) == code(await post("chat", "mcp")) == (404, "direct_calls_off")
    asked = (await post("both")).json()
    await api.post(f"/interrupts/{asked['interruptId']}", json={"approved": True})
    assert ((await api.get(f"/calls/{asked['id']}?wait=60")).json()["status"], paid) == ("succeeded", [5])
    assert model.requests == []
    assert "there is no tool named 'deploy'" in (await api.say("Deploy", agent="both")).results[0]
    assert code(await api.post("/threads/new/messages", json={"agent": "ops", "content": "Hi"})) == (
        409,
        "no_model",
    )
    assert (await api.post("/threads", json={"agent": "chat", "id": f"direct_{'0' * 24}"})).status_code == 409
    assert [each["name"] for each in (await api.get("/agents")).json()["items"]] == ["both", "chat"]
    assert len((await api.get("/agents?all=true")).json()["items"]) == 3


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"instructions": "Be brief."}, "`instructions` has no effect without a `model`"),
        ({"model": ScriptedModel()}, "Add `direct_calls = true`"),
        ({"middleware": [Approval("deplyo_web")]}, "'deplyo_web' matches no tool"),
        ({"tools": [replace(ask_user, name="gate_status")]}, "the MCP gateway has a tool"),
    ],
)
def test_a_set_up_that_would_not_do_what_it_says_is_refused(options, problem):
    with pytest.raises(ConfigError, match=problem):
        Server([Agent("ops", caller_tools=["deploy_*"], **options)])
