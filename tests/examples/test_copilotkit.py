import asyncio
import re

import pytest
from playwright.async_api import expect

from agui_server.testing import ScriptedModel, call

EXAMPLE = "copilotkit"
# The first run installs the example's packages.
pytestmark = pytest.mark.timeout(900)


async def say(page, text):
    await page.get_by_role("main").locator("textarea").fill(text)
    await page.get_by_test_id("copilot-send-button").click()


async def test_approvals_reloads_state_and_threads(open_example, serve, paid):
    more, rest = (asyncio.get_running_loop().create_future() for _ in range(2))
    model = ScriptedModel(
        ["One moment", lambda _: more, lambda _: rest, call("pay", to="Ana")],
        "Ana has her money.",
        call("pay", to="Bo"),
        call("ask_user", question="Whom instead?"),
        "Understood.",
        ["A long story", lambda _: asyncio.Event().wait()],
    )
    page = await open_example(model)
    chat, threads = page.get_by_role("main"), page.get_by_role("navigation")
    await say(page, "Pay Ana")
    await expect(chat).to_contain_text("One moment")
    more.set_result(", please.")
    await expect(chat).to_contain_text("One moment, please.")
    await page.reload()
    await expect(chat).to_contain_text("One moment, please.")
    rest.set_result(" Here it is.")
    card = page.get_by_role("group", name="Allow pay?")
    await expect(card).to_contain_text("Ana")
    await page.reload()
    await expect(card).to_contain_text("Ana")
    await threads.get_by_role("button", name="New thread").click()
    await expect(card).to_have_count(0)
    await threads.get_by_role("button", name="Pay Ana", exact=True).click()
    assert paid == []
    await card.get_by_role("button", name="Approve").click()
    await expect(chat).to_contain_text("Ana has her money.")
    await expect(chat.get_by_text("One moment, please. Here it is.", exact=True)).to_have_count(1)
    await expect(page.get_by_label("Shared state")).to_contain_text('"lastPayee": "Ana"')

    await page.get_by_label("Note for the agent").fill("Be frugal")
    await say(page, "Pay Bo")
    await card.get_by_label("Reason").fill("Not this month")
    await card.get_by_role("button", name="Decline").click()
    await page.get_by_label("Your answer").fill("Nobody")
    await page.get_by_role("button", name="Answer", exact=True).click()
    await expect(chat).to_contain_text("Understood.")
    assert paid == ["Ana"]
    heard = [message.text for message in model.requests[-1].messages]
    assert (heard[2].splitlines()[0], len(heard)) == ("Paid Ana", 9)
    assert [file.filename for file in model.requests[-1].messages[2].media] == ["pay.png"]
    assert "Not this month" in heard[-3]
    assert "Be frugal" in model.requests[-1].instructions

    await threads.get_by_role("button", name="New thread").click()
    await expect(chat).not_to_contain_text("Understood.")
    await say(page, "Tell a story")
    await expect(chat).to_contain_text("A long story")
    assert "Ana" not in model.requests[-1].instructions
    await page.get_by_test_id("copilot-send-button").click()
    await serve.client().settled(page.url.partition("#")[2])
    await threads.get_by_role("button", name="Pay Ana", exact=True).click()
    await expect(chat).to_contain_text("Understood.")
    await threads.get_by_role("button", name="Archive Tell a story").click()
    await expect(threads.get_by_role("listitem")).to_have_count(1)


async def test_doubt_and_a_possible_repeat_are_named(open_example, paid):
    page = await open_example(ScriptedModel(call("pay", to="Lost"), call("pay", to="Lost"), "Please check."))
    await say(page, "Pay")
    await page.get_by_role("button", name="Approve").click()
    card = page.get_by_role("group", name="Allow pay?", exact=True)
    await expect(card.get_by_role("note")).to_contain_text(re.compile(r'repeat.*May have run.*to "Lost"'))
    assert (await card.inner_text()).count("repeat") == 1
    await expect(page.get_by_text("May have run", exact=True)).to_have_count(1)
    await card.get_by_role("button", name="Decline").click()
    await expect(page.get_by_text("Please check.")).to_be_visible()
    await expect(page.get_by_text("May have run", exact=True)).to_have_count(1)
    assert paid == ["Lost"]
