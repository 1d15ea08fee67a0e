import asyncio
import re

import pytest
from playwright.async_api import expect

from agui_server.testing import ScriptedModel, call

EXAMPLE = "assistant-ui"
# The first run installs the example's packages.
pytestmark = pytest.mark.timeout(900)


async def test_it_streams_approves_declines_and_answers(open_example, paid):
    more = asyncio.get_running_loop().create_future()
    model = ScriptedModel(
        ["One moment", lambda _: more, call("pay", to="Ana")],
        "Ana has her money.",
        call("pay", to="Bo"),
        call("ask_user", question="Whom instead?"),
        "Understood.",
    )
    page = await open_example(model)
    composer = page.get_by_label("Message")
    await composer.fill("Pay Ana")
    await composer.press("Enter")
    await expect(page.get_by_text("One moment")).to_be_visible()
    more.set_result(", please.")
    await expect(page.get_by_text("One moment, please.")).to_be_visible()
    await expect(page.get_by_role("group", name="Allow pay?")).to_contain_text("Ana")
    assert paid == []
    await page.get_by_role("button", name="Approve").click()
    await expect(page.get_by_text("Ana has her money.")).to_be_visible()
    await expect(page.get_by_text("Paid Ana")).to_be_visible()

    await composer.fill("Pay Bo")
    await page.get_by_role("button", name="Send").click()
    await page.get_by_label("Reason").fill("Not this month")
    await page.get_by_role("button", name="Decline").click()
    await page.get_by_label("Whom instead?").fill("Nobody")
    await page.get_by_role("button", name="Answer").click()
    await expect(page.get_by_text("Understood.")).to_be_visible()
    assert paid == ["Ana"]
    heard = [message.text for message in model.requests[-1].messages]
    assert "Not this month" in heard[-3]
    assert "Nobody" in heard[-1]
    assert len(heard) == 9


async def test_doubt_and_a_possible_repeat_are_named(open_example, paid):
    page = await open_example(ScriptedModel(call("pay", to="Lost"), call("pay", to="Lost"), "Please check."))
    await page.get_by_label("Message").fill("Pay")
    await page.get_by_role("button", name="Send").click()
    await page.get_by_role("button", name="Approve").click()
    card = page.get_by_role("group", name="Allow pay?", exact=True)
    await expect(card.get_by_role("note")).to_contain_text(re.compile(r'repeat.*May have run.*to "Lost"'))
    assert (await card.inner_text()).count("repeat") == 1
    await expect(page.get_by_text("May have run", exact=True)).to_have_count(1)
    await card.get_by_role("button", name="Decline").click()
    await expect(page.get_by_text("Please check.")).to_be_visible()
    await expect(page.get_by_text("May have run", exact=True)).to_have_count(1)
    assert paid == ["Lost"]
