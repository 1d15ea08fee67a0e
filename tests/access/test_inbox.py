import asyncio
from datetime import timedelta

import pytest

from agui_server import Approval, Ask, ConfigError, Deny, Limits, Middleware, ServerLimits, ask_user
from agui_server.testing import ScriptedModel, call
from tests.access.office import code, decide, inbox
from tests.support.server import Tab, until
from tests.tasks.crew import Crew, plan, task

FINANCE = Ask("Large", role="finance")
on_both = pytest.mark.databases("sqlite", "postgres")


@on_both
async def test_approver_decides_from_the_inbox_and_the_open_chat_sees_the_run_go_on(office):
    await office.open(FINANCE)
    asked = await office.ask()
    await Tab(office.ana).say("only if it is due")
    assert (asked["metadata"]["roles"], await inbox(office.ana), await inbox(office.eve, all=True)) == (
        ["finance"],
        [],
        [],
    )
    (item,) = await inbox(office.fay)
    assert {name: item[name] for name in asked} == asked
    assert item["context"] == {
        "request": "pay 5",
        "explanation": "I will pay.",
        "held": ["only if it is due"],
    }
    assert (item["owner"], item["threadTitle"], item["canAnswer"]) == ("ana", "pay 5", True)
    assert (await office.fay.get("/threads/t")).status_code == 404
    async with office.ana.live("/threads/t/events") as chat:
        await chat.until("RUN_FINISHED")
        assert (await decide(office.fay, asked, approved=True)).json()["status"] == "approved"
        assert (await chat.until("TOOL_CALL_RESULT"))["content"] == "Paid 5"
        assert (await chat.until("RUN_FINISHED"))["outcome"]["type"] == "success"
    assert (office.paid, await inbox(office.fay)) == ([5], [])


async def test_only_the_role_may_approve_on_any_route(office):
    await office.open(FINANCE)
    asked = await office.ask()
    for api in (office.ana, office.olga):
        assert code(await decide(api, asked, approved=True)) == (403, "may_not_answer")
        body = {"interruptId": asked["id"], "approved": True}
        assert code(await api.post("/threads/t/resume", json=body)) == (403, "may_not_answer")
        (again,) = (await Tab(api).resume(asked, approved=True)).interrupts
        assert "role finance" in again["metadata"]["problem"]
        (seen,) = await inbox(api, all=True)
        assert (seen["canAnswer"], "role finance" in seen["whyNot"]) == (False, True)
    assert code(await decide(office.eve, asked, approved=True)) == (404, "unknown_interrupt")
    assert office.paid == []


async def test_requester_cannot_approve_their_own_call_even_with_the_role(office):
    await office.open(Ask(role="finance", allow_requester=False))
    asked = await office.ask(by="fay")
    assert (await inbox(office.fay), (await decide(office.fay, asked, approved=True)).status_code) == (
        [],
        403,
    )
    await decide(office.fred, asked, approved=True)
    await until(lambda: office.paid)


async def test_operator_who_asks_in_another_thread_is_the_requester(office):
    await office.open(Ask(allow_requester=False))
    await office.ana.say("hello")
    asked = await office.ask(by="olga")
    assert [(await decide(api, asked, approved=True)).status_code for api in (office.olga, office.ana)] == [
        403,
        403,
    ]


async def test_quorum_counts_each_person_once_and_the_chat_shows_who_has_approved(office):
    await office.open(Ask(role="finance", quorum=2))
    asked = await office.ask()
    async with office.ana.live("/threads/t/events") as chat:
        await chat.until("RUN_FINISHED")
        for _ in range(2):
            assert (await decide(office.fay, asked, approved=True)).json()["status"] == "open"
        (shown,) = (await chat.until("RUN_FINISHED"))["outcome"]["interrupts"]
    assert (shown["metadata"]["approvedBy"], office.paid, await inbox(office.fay)) == (["fay"], [], [])
    await decide(office.fred, asked, approved=True)
    await office.ana.settled()
    (ready,) = await office.audit(action="ready")
    assert (office.paid, ready["detail"]["approvedBy"]) == ([5], ["fay", "fred"])


async def test_edit_starts_a_quorum_again_and_one_refusal_ends_it(office):
    await office.open(Ask(role="finance", quorum=2))
    asked = await office.ask()
    await decide(office.fay, asked, approved=True)
    await decide(office.fred, asked, approved=True, editedArgs={"cents": 900})
    (again,) = (await office.ana.settled())["interrupts"]
    assert (again["metadata"]["args"], again["metadata"]["approvedBy"]) == ({"cents": 900}, ["fred"])
    await decide(office.fay, again, approved=False, reason="Too much")
    await office.ana.settled()
    assert (office.paid, "Too much" in office.model.requests[-1].messages[-1].text) == ([], True)


async def test_edit_cannot_slip_past_a_stricter_rule(office):
    await office.open(lambda cents: FINANCE if cents > 100 else True)
    await decide(office.ana, await office.ask(), approved=True, editedArgs={"cents": 900})
    (again,) = (await office.ana.settled())["interrupts"]
    assert (again["metadata"]["roles"], again["metadata"]["approvedBy"], office.paid) == (["finance"], [], [])


async def test_bad_repeated_and_contradicting_answers(office):
    await office.open()
    asked = await office.ask()
    assert code(await decide(office.ana, asked, approved="yes")) == (400, "invalid_answer")
    assert code(await decide(office.ana, asked, approved=True, editedArgs={"cents": "x"})) == (
        400,
        "invalid_edit",
    )
    answers = await asyncio.gather(*(decide(office.ana, asked, approved=True) for _ in range(5)))
    assert {answer.status_code for answer in answers} == {200}
    assert code(await decide(office.ana, asked, approved=False)) == (409, "already_settled")
    await office.ana.settled()
    assert (office.paid, len(office.model.requests)) == ([5], 2)


class Tiers(Middleware):
    async def review(self, call, ctx):
        stricter = {100: FINANCE, 200: Ask(quorum=2), 300: Ask(allow_requester=False), 400: Deny("No")}
        return stricter.get(call.args["cents"], Ask())


async def test_allowing_for_the_thread_outranks_no_role_quorum_or_denial(office):
    await office.open(False, middleware=[Tiers()])
    await office.ana.resume(await office.ask(1), approved=True, remember="thread")
    assert (await office.ana.say("pay 2")).results == ["Paid 2"]
    for cents in (100, 200, 300):
        assert (await office.ask(cents))["metadata"]["canRemember"] is False
        await office.ana.post("/threads/t/cancel")
    assert "denied" in (await office.ana.say("pay 400")).results[0]
    await office.ask(3, "another")
    assert office.paid == [1, 2]


async def test_rule_by_arguments_asks_only_for_calls_that_match(office):
    rule = Approval("p*", role="finance", when={"cents": {"minimum": 100}})
    await office.open(False, middleware=[rule])
    assert (await office.ana.say("pay 99")).results == ["Paid 99"]
    assert (await office.ask(100))["metadata"]["roles"] == ["finance"]


@pytest.mark.parametrize(
    ("when", "cause"),
    [
        ({"cent": 5}, "Did you mean 'cents'"),
        ({"cents": {"minimun": 5}}, "Did you mean 'minimum'"),
        ({"cents": {"minimum": "5"}}, "must be a number"),
    ],
)
async def test_condition_that_cannot_work_stops_start_up(office, when, cause):
    with pytest.raises(ConfigError, match=cause):
        await office.open(middleware=[Approval("pay", when=when)])


async def test_specialists_approval_is_decided_from_the_inbox(serve):
    crew = Crew(plan(task("a", "pay rent")))
    api = await crew.serve(serve)
    await api.say("See to the bills")
    await Tab(api).say("and hurry")
    (item,) = await inbox(api, threadId="t")
    assert (item["threadTitle"], item["context"]["held"]) == ("See to the bills", ["and hurry"])
    await decide(api, item, approved=True)
    await until(lambda: len(crew.boss.requests) > 1)
    assert crew.effects == ["rent"]


async def test_question_is_answered_from_the_inbox(serve):
    model = ScriptedModel(call("ask_user", question="Which?"), "Thanks.")
    api = await serve(model, [ask_user])
    await api.say("hi")
    (item,) = await inbox(api)
    assert (await decide(api, item, answer="The red one")).json()["status"] == "answered"
    await api.settled()
    assert model.requests[-1].messages[-1].text == "The red one"


@on_both
async def test_pages_of_the_inbox_hold_each_interrupt_once_oldest_first(office):
    await office.open(
        lambda cents: Ask(role="legal") if cents % 3 == 0 else FINANCE if cents % 3 == 1 else True
    )
    for cents in range(9):
        await office.ask(cents, f"t{cents}", by="fay" if cents < 6 else "ana")

    async def walk(api, **params):
        page = (await api.get("/interrupts", params={"limit": 2, **params})).json()
        rest = await walk(api, **params | {"cursor": page["nextCursor"]}) if "nextCursor" in page else []
        return [item["metadata"]["args"]["cents"] for item in page["items"]] + rest

    assert await walk(office.fay) == [1, 2, 4, 5, 7]
    assert await walk(office.fay, all=True) == [0, 1, 2, 3, 4, 5, 7]
    assert await walk(office.olga) == [2, 5, 8]
    assert await walk(office.olga, all=True) == list(range(9))
    assert await walk(office.fay, threadId="t4", tool="pay", agent="agent") == [4]


@pytest.mark.parametrize("route", ["inbox", "resume", "agui"])
async def test_no_limit_on_runs_refuses_an_answer(office, route):
    await office.open(limits=Limits(runs_per_minute=1), server={"limits": ServerLimits(streams_per_user=1)})
    asked = await office.ask()
    assert code(await office.ana.post("/threads/u/messages", json={"content": "hi"})) == (429, "rate_limited")
    async with office.ana.live("/threads/t/events"):
        if route == "inbox":
            await decide(office.ana, asked, approved=True)
        else:
            await (office.ana if route == "resume" else Tab(office.ana)).resume(asked, approved=True)
    await until(lambda: office.paid)


@on_both
async def test_approval_expires_with_nobody_connected(office):
    await office.open(Ask(expires=timedelta(milliseconds=200)))
    asked = await office.ask()
    await until(lambda: len(office.model.requests) == 2)
    assert "expired" in office.model.requests[-1].messages[-1].text
    assert code(await decide(office.ana, asked, approved=True)) == (409, "already_settled")
    assert ((await office.ana.settled())["status"], office.paid) == ("idle", [])
