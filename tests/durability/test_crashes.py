"""kill -9 of a real server. One process holds a thread at each step, since starting one costs more than all else."""

import asyncio
from contextlib import suppress
from random import Random

import httpx
import pytest

from tests.support.server import Tab, until
from tests.support.streams import Transcript

BEFORE_APPROVAL = ["admitted", "mid-text", "mid-call", "proposed"]
AFTER_APPROVAL = ["approved", "started", "took-effect", "result-stored", "finishing"]
STREAMING = {"mid-text": "I will", "mid-call": '"cents', "finishing": "Result: Paid"}


async def log_of(api, thread):
    """The thread's whole log, checked as one stream."""
    async with api.live(f"/threads/{thread}/events") as joined:
        await joined.until("RUN_FINISHED")
    async with api.live(f"/threads/{thread}/events?after=0") as live:
        while live.last_id != joined.last_id:
            await live.until("RUN_FINISHED", "RUN_ERROR")
    return live.events


async def bring_to(bank, thread, tool="pay"):
    step = thread.split(".")[0]
    await bank.post(thread, "messages", content=tool)
    if step not in BEFORE_APPROVAL:
        (asked,) = (await bank.api.settled(thread))["interrupts"]
        if step == "awaiting":
            return asked
        await bank.post(thread, "resume", interruptId=asked["id"], approved=True)
    await bank.reached(thread)
    if step in STREAMING:
        async with bank.api.live(f"/threads/{thread}/events") as live:
            while STREAMING[step] not in "".join(str(event.get("delta", "")) for event in live.events):
                await live.until("TEXT_MESSAGE_CONTENT", "TOOL_CALL_ARGS")
    return None


@pytest.mark.databases("sqlite", "postgres")
async def test_every_step_of_an_approval_survives_kill_9(bank):
    api = bank.api
    await bank.start(STALL="1")
    threads = [*BEFORE_APPROVAL, "awaiting", *AFTER_APPROVAL]
    asked = dict(
        zip(threads, await asyncio.gather(*(bring_to(bank, thread) for thread in threads)), strict=True)
    )
    await bring_to(bank, "took-effect.keyed", "pay_with_key")
    await bank.post("finishing", "messages", content="queued")
    await bank.post("result-stored", "external", messageType="news", textContent="outside")
    await bank.restart()

    settled = {thread: await api.settled(thread) for thread in [*threads, "took-effect.keyed"]}
    waits = {
        thread: [each["metadata"]["kind"] for each in found["interrupts"]]
        for thread, found in settled.items()
    }
    assert waits == {
        **{thread: ["approval"] for thread in [*BEFORE_APPROVAL, "awaiting"]},
        **{thread: ["unknown_outcome"] for thread in ["started", "took-effect"]},
        **{thread: [] for thread in ["approved", "result-stored", "finishing", "took-effect.keyed"]},
    }
    assert settled["awaiting"]["interrupts"] == [asked["awaiting"]]
    once = dict.fromkeys(["approved", "took-effect", "result-stored", "finishing"], 1)
    assert bank.payments() == {**once, "took-effect.keyed": 2}
    assert len({key for thread, key in bank.notes("paid") if thread == "took-effect.keyed"}) == 1

    # A person looks at the bank's records: one payment went through, and the other did not.
    for thread, found in settled.items():
        for interrupt in found["interrupts"]:
            run = await api.resume(interrupt, thread, approved=thread != "took-effect")
            assert ("may or may not have taken effect" if thread == "took-effect" else "Paid") in run.text
    assert bank.payments() == {**dict.fromkeys(threads, 1), "took-effect.keyed": 2}

    for thread in threads:
        stored = await api.messages(thread)
        assert Transcript().apply(await log_of(api, thread)).messages == stored, thread
        roles = {"finishing": "assistant user assistant", "result-stored": "activity assistant"}.get(
            thread, "assistant"
        )
        assert [message["role"] for message in stored] == f"user assistant tool {roles}".split(), thread
        assert stored[1]["content"] == "I will pay."


async def test_stock_client_that_retries_after_a_crash_ends_with_one_whole_answer(bank):
    await bank.start(STALL="1")
    tab = Tab(bank.api, thread="mid-text").type("pay")
    body = tab.body()
    async with bank.api.live(tab.path, body) as cut:
        await cut.until("TEXT_MESSAGE_CONTENT")
        await bank.restart()
    stale = Tab(bank.api, thread="mid-text", messages=tab.messages).apply(cut.events)
    retried = await bank.api.run(tab.path, body)
    assert tab.apply(retried.events).messages == await bank.api.messages("mid-text")
    assert [message["content"] for message in tab.messages] == ["pay", "I will pay."]

    await stale.resume(retried.interrupts[0], approved=True)
    assert stale.messages == await bank.api.messages("mid-text")
    assert [message["role"] for message in stale.messages] == ["user", "assistant", "tool", "assistant"]


async def test_kills_at_random_moments_lose_no_input_and_repeat_no_payment(bank):
    random, finished, killing = Random(0), [], True

    async def retrying(request):
        async def attempt():
            with suppress(httpx.TransportError):
                return [await request()]

        return (await until(attempt))[0]

    async def customer(name):
        while killing:
            thread = f"{name}-{len(finished)}"
            await retrying(lambda t=thread: bank.post(t, "messages", content="pay", runId="first"))
            while waiting := (await retrying(lambda t=thread: bank.api.settled(t)))["interrupts"]:
                answer = {
                    "interruptId": waiting[0]["id"],
                    "approved": waiting[0]["metadata"]["kind"] == "approval",
                }
                await retrying(lambda t=thread, answer=answer: bank.post(t, "resume", **answer))
            finished.append(thread)

    await bank.start(PAUSE="0.01")
    customers = asyncio.gather(*(customer(name) for name in "abcdef"))
    for _ in range(2):
        goal = len(finished) + random.randint(3, 8)
        await until(lambda goal=goal: len(finished) >= goal or customers.done())
        await bank.restart(PAUSE="0.01")
    killing = False
    await customers

    payments = bank.payments()
    for thread in finished:
        user, _, result, answer = await bank.api.messages(thread)
        assert (user["content"], answer["content"]) == ("pay", f"Result: {result['content']}")
        assert payments[thread] in ((1,) if result["content"] == "Paid" else (0, 1))
        assert result["content"] == "Paid" or "may or may not have taken effect" in result["content"]
