"""Direct calls that their caller runs: claims, reports and deadlines."""

import asyncio

import pytest

from agui_server import Approval, Middleware
from agui_server.core.calls.middleware import Allow
from agui_server.runtime.calls import handover
from tests.access.office import code, inbox
from tests.support.tools import Gate

on_both = pytest.mark.databases("sqlite", "postgres")


@on_both
async def test_one_of_ten_claimants_gets_the_approved_arguments_and_the_first_report_stands(desk):
    await desk.open(middleware=[Approval("deploy_db", when={"stage": "live"}, role="finance")])
    asked = await desk.propose("deploy_db", {"stage": "live"})
    assert code(await desk.act(asked, "claim")) == (409, "not_ready")
    assert code(await desk.act(asked, "result", result="Up")) == (409, "not_claimed")
    assert (await desk.answer(asked, approved=True)).status_code == 403
    ready = await desk.decided(asked, desk.fay, approved=True, editedArgs={"stage": "live", "slow": True})
    assert (ready["status"], "url" in ready) == ("ready", False)
    assert code(await desk.act(ready, "claim", desk.olga)) == (403, "not_the_caller")

    claims = await asyncio.gather(*(desk.act(ready, "claim", key=f"worker-{n}") for n in range(10)))
    (winner,) = [n for n, claim in enumerate(claims) if claim.is_success]
    assert claims[winner].json()["args"] == {"stage": "live", "slow": True}
    await desk.open()
    assert (await desk.act(ready, "claim", key=f"worker-{winner}")).json() == claims[winner].json()
    assert code(await desk.act(ready, "claim")) == (409, "not_ready")
    assert code(await desk.act(ready, "cancel")) == (409, "already_started")
    assert (await desk.act(ready, "result", result="Up", error="Down")).status_code == 400

    reports = await asyncio.gather(*(desk.act(ready, "result", result={"up": [1]}) for _ in range(10)))
    assert [(each.json()["status"], each.json()["result"]) for each in reports] == [
        ("succeeded", {"up": [1]})
    ] * 10
    assert code(await desk.act(ready, "result", error="Down")) == (409, "already_ended")
    assert [each["action"] for each in await desk.audit()][-3:] == ["ready", "started", "succeeded"]


@on_both
async def test_a_claim_without_a_report_is_put_to_a_person_and_a_late_report_settles_it(desk):
    await desk.open()

    async def overdue(to):
        await desk.act(call := await desk.ready(to=to), "claim", key="first", seconds=0.01)
        return await desk.in_doubt(call)

    lost = await overdue("lost")
    assert "no result came in time" in (await desk.item(lost))["message"]
    assert code(await desk.act(lost, "claim", key="first")) == (409, "not_ready")
    assert (await desk.answer(lost, desk.ana, approved=True)).status_code == 403
    ended = await desk.decided(lost, approved=False)
    assert (ended["status"], ended["uncertain"]) == ("failed", True)

    slow = await overdue("slow")
    assert (await desk.act(slow, "result", result="Up")).json()["status"] == "succeeded"
    assert await inbox(desk.olga) == []

    slower = await desk.decided(await overdue("slower"), approved=True)
    assert (await desk.act(slower, "result", result="Up")).json()["status"] == "succeeded"
    assert code(await desk.act(slower, "claim")) == (409, "not_ready")

    again = await desk.decided(await overdue("again"), approved=True)
    assert (await desk.act(again, "claim")).is_success
    assert (await desk.act(again, "result", error="No route.", uncertain=False)).json()["uncertain"]

    withdrawn = await desk.act(await desk.decided(await overdue("withdrawn"), approved=True), "cancel")
    assert (withdrawn.json()["status"], withdrawn.json()["uncertain"]) == ("failed", True)


async def test_a_report_that_comes_while_its_call_is_reviewed_again_asks_nobody(desk):
    gate, armed = Gate(), []

    class Slow(Middleware):
        async def review(self, call, ctx):
            if armed:
                await gate()
            return Allow()

    await desk.open(middleware=[Slow()])
    armed.append(call := await desk.ready())
    await desk.act(call, "claim", seconds=0.01)
    await gate.reached()
    assert (await desk.act(call, "result", result="Up")).json()["status"] == "succeeded"
    gate.open()
    await desk.open(server={"shutdown_grace": 0})
    assert ((await desk.read(call))["result"], await inbox(desk.olga)) == ("Up", [])


async def test_an_error_is_uncertain_unless_its_caller_says_otherwise(desk):
    await desk.open()
    for sure in (False, True):
        await desk.act(call := await desk.ready(sure=sure), "claim")
        failed = await desk.act(call, "result", error="No route.", **({"uncertain": False} if sure else {}))
        assert (failed.json()["status"], failed.json()["uncertain"]) == ("failed", not sure)


async def test_an_approved_call_counts_as_a_repeat_until_it_is_withdrawn_or_expires(desk, monkeypatch):
    await desk.open()
    older, newer = await desk.propose("deploy", {}), await desk.propose("deploy", {})
    await desk.decided(newer, approved=True)
    await desk.answer(older, approved=True)
    asked_anew = await desk.once(older, lambda now: now.get("interruptId") != older["interruptId"])
    assert "had been approved" in (await desk.item(asked_anew))["message"]
    assert (await desk.act(newer, "cancel")).json()["status"] == "cancelled"
    assert code(await desk.act(newer, "claim")) == (409, "not_ready")

    monkeypatch.setattr(handover, "CLAIM_MS", 1)
    await desk.answer(asked_anew, approved=True)
    expired = await desk.once(older, lambda now: now["status"] == "expired")
    assert "did not claim it" in expired["error"]
    assert "repeats" not in (await desk.item(await desk.propose("deploy", {})))["metadata"]
