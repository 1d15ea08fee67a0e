import pytest

from agui_server.demo import Ledger, bank_agent
from tests.tasks.crew import Crew


@pytest.fixture
async def bank(serve, tmp_path):
    crew = Crew()
    crew.agent, crew.ledger = bank_agent(), Ledger(tmp_path / "bank.db")
    crew.ledger.create()
    api = await crew.serve(serve, deps=crew.ledger)
    (offered,) = (await api.get("/agents")).json()["items"]
    await api.post("/tasks", json={"objective": offered["objectives"][0], "threadId": "t"})
    return crew


async def final_answer(bank):
    assert (await bank.api.settled())["status"] == "idle"
    return (await bank.api.messages())[-1]["content"]


async def test_an_operator_steers_the_review_to_its_final_answer(bank):
    await bank.answer("account", answer="savings")
    asked = await bank.answer("pay-electricity", approved=True)
    assert asked["message"] == "Pay $84.20 to City Power from savings?"
    await bank.reach(**{"pay-electricity": "succeeded", "pay-water": "waiting", "pay-internet": "waiting"})
    await bank.direct("pay-water", "pause")
    await bank.direct("pay-water", "redirect", "Pay only $20, from checking")
    await bank.direct("pay-internet", "complete", "Paid by cheque.")
    asked = await bank.answer("pay-water", approved=True)
    assert asked["message"] == "Pay $20.00 to Metro Water from checking?"

    answer = await final_answer(bank)
    assert "**Internet:** Paid by cheque." in answer
    assert "**$2,480.00** in checking and **$7,915.80** in savings" in answer
    assert (await bank.api.thread())["state"]["balances"] == bank.ledger.balances()
    assert len(await bank.tasks()) == 8


async def test_a_no_to_the_question_pays_nothing(bank):
    await bank.answer("account", answer="No")
    assert "I will leave it" in await final_answer(bank)
    assert bank.ledger.balances() == {"checking": 2500, "savings": 8000}


async def test_a_cancelled_review_can_be_taken_up_again(bank):
    await bank.reach(account="waiting")
    await bank.direct("account", "cancel")
    assert "It needs the result of account" in await final_answer(bank)
    await bank.direct("account", "complete", "Use checking.")
    for bill in ("electricity", "water", "internet"):
        await bank.answer(f"pay-{bill}", approved=bill == "water")
    assert "**Water:** I sent **$31.75**" in await final_answer(bank)
    assert (await bank.api.say("What is my balance?")).text.startswith("You have **$2,468.25**")
