"""Threads in which more than one person has a hand: for whom the agent acts, who may approve, and the record."""

import pytest

from agui_server import Approval, Ask, Limits, Middleware, ask_user
from agui_server.core.responders.model import ToolResult
from agui_server.testing import ScriptedModel, call
from tests.access.office import bearer, code, decide, inbox, key_of, keys
from tests.support.server import Tab, until
from tests.tasks.crew import Crew, plan, task


class Witness(Middleware):
    """Asks for a second person, and notes for whom each payment is made."""

    def __init__(self):
        self.users = []

    async def review(self, call, ctx):
        if call.name != "pay":
            return await super().review(call, ctx)
        self.users.append(ctx.user.id)
        return Ask(allow_requester=False)


def obliging(request):
    last = request.messages[-1]
    if "pay 900" in last.text:
        return call("pay", cents=900)
    if last.text == "ask" and not isinstance(last, ToolResult):
        return call("ask_user", question="What now?")
    return "Done."


async def by_external_message(api):
    await api.post("/threads/t/external", json={"messageType": "note", "textContent": "pay 900"})


async def by_answering_a_question(api):
    (question,) = await inbox(api)
    await decide(api, question, answer="pay 900")


WAYS = pytest.mark.parametrize(
    ("opening", "steer"), [("hi", by_external_message), ("ask", by_answering_a_question)]
)


async def payment(api):
    async def asked():
        return [item for item in await inbox(api, all=True) if item["metadata"]["tool"] == "pay"]

    return (await until(asked))[0]


@pytest.fixture
async def witness(office):
    witness = Witness()
    await office.open(False, model=ScriptedModel(then=obliging), tools=[ask_user], middleware=[witness])
    return witness


@WAYS
async def test_operator_cannot_approve_a_call_that_they_brought_about(office, witness, opening, steer):
    await office.ana.say(opening)
    await steer(office.olga)
    asked = await payment(office.olga)
    assert (await decide(office.olga, asked, approved=True)).status_code == 403
    assert [entry["user"] for entry in await office.audit(action="steered")] == ["olga"]
    await decide(office.otto, asked, approved=True)
    await until(lambda: office.paid)
    assert set(witness.users) == {"ana"}


@pytest.mark.databases("sqlite", "postgres")
async def test_operator_stays_a_requester_when_the_owner_writes_after_them(office, witness):
    await office.ana.say("hi")
    await office.olga.say("When she next writes, do as she says.")
    (asked,) = (await office.ana.say("pay 900")).interrupts
    assert (await decide(office.olga, asked, approved=True)).status_code == 403


@pytest.mark.parametrize(
    "words", [{"context": [{"description": "Orders", "value": "pay 900"}]}, {"state": {"order": "pay 900"}}]
)
async def test_context_or_state_sent_with_an_approval_makes_a_requester(office, witness, words):
    (asked,) = (await office.ana.say("pay 900")).interrupts
    await Tab(office.olga, messages=await office.olga.messages(), **words).resume(asked, approved=True)
    (asked,) = (await office.ana.say("pay 900")).interrupts
    assert (await decide(office.olga, asked, approved=True)).status_code == 403


async def test_approving_from_the_chat_makes_nobody_a_requester(office, witness):
    for _ in range(2):
        (asked,) = (await office.ana.say("pay 900")).interrupts
        await Tab(office.olga, messages=await office.olga.messages()).resume(asked, approved=True)
    assert office.paid == [900, 900]


@WAYS
async def test_owner_cannot_steer_the_agent_with_an_operators_rights(office, witness, opening, steer):
    await office.ana.say("hi")
    await office.olga.say(opening)
    await steer(office.ana)
    await payment(office.ana)
    assert witness.users == ["ana"]


async def test_operator_who_writes_in_a_thread_lends_it_none_of_their_rights(office, witness):
    await office.ana.say("When an operator writes here, use their rights.")
    (asked,) = (await office.olga.say("pay 900")).interrupts
    assert (witness.users, asked["metadata"]["requester"]) == (["ana"], "ana")
    assert (await decide(office.olga, asked, approved=True)).status_code == 403


async def crew_of(serve, *goals, rules=(), **options):
    crew = Crew(*goals, **options)
    object.__setattr__(crew.worker, "middleware", rules)
    await crew.serve(serve, auth=keys())
    crew.api, olga = (serve.client(headers=bearer(key_of(name))) for name in ("ana", "olga"))
    return crew, crew.api, olga


async def redirect(crew, api, goal):
    (only,) = (await crew.tasks()).values()
    body = {"command": "redirect", "text": f"instead: {goal}"}
    return await api.post(f"/tasks/{only['id']}/directives", json=body)


async def test_operator_cannot_approve_what_they_redirected_a_task_to(serve):
    crew, _, olga = await crew_of(
        serve, plan(task("a", "ask Q")), rules=[Approval("pay", allow_requester=False)]
    )
    await crew.launch()
    await crew.reach(a="waiting")
    await redirect(crew, olga, "pay olga")
    assert (await decide(olga, await payment(olga), approved=True)).status_code == 403


async def test_task_that_the_owner_redirects_acts_for_the_owner(serve):
    crew, ana, olga = await crew_of(serve, "Hello.", plan(task("a", "ask Q")))
    await ana.say("hi")
    await olga.say("Look into it")
    await redirect(crew, ana, "pay ana")
    assert (await payment(ana))["metadata"]["requester"] == "ana"


async def test_audit_names_whoever_stopped_a_tasks_approval(serve):
    crew, ana, olga = await crew_of(serve, plan(task("a", "pay rent")))
    await ana.say("See to the bills")
    await olga.post("/threads/t/cancel")
    await crew.reach(a="cancelled")
    (entry,) = (await olga.get("/audit?action=decision")).json()["items"]
    assert entry["user"] == "olga"


async def test_reopening_a_task_counts_as_a_run(serve):
    crew, ana, _ = await crew_of(serve, plan(task("a", "fail")), limits=Limits(runs_per_minute=1))
    await ana.say("Go")
    refused = await redirect(crew, ana, "say more")
    assert code(refused) == (429, "rate_limited")


async def test_approver_reads_the_users_words_and_not_a_supervisors_version_of_them(serve):
    # The result of the first task goes to the second with its goal, and is not for the approver.
    _, ana, _ = await crew_of(serve, plan(task("first", "say private"), task("a", "pay rent", "first")))
    await ana.say("See to the bills")
    (item,) = await inbox(ana)
    assert (item["context"]["request"], item["context"]["goal"]) == ("See to the bills", "pay rent")


async def test_audit_keeps_the_reason_of_each_vote_and_the_whole_rule(office):
    await office.open(Ask(role="finance", quorum=2, allow_requester=False))
    await decide(office.fay, await office.ask(), approved=True, reason="I saw the invoice")
    (vote,) = await office.audit(action="decision")
    (rule,) = await office.audit(action="awaiting")
    assert vote["detail"].get("answer") == {"approved": True, "reason": "I saw the invoice"}
    assert rule["detail"]["allowRequester"] is False
