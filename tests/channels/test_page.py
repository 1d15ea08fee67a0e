"""The e-mail and the answer page in a browser, on a phone's screen."""

import os
from pathlib import Path

import pytest
from playwright.async_api import async_playwright, expect

from agui_server import Ask
from tests.channels.company import ask, email_at
from tests.support.browser import launch_options

pytestmark = pytest.mark.slow


async def look(page, name):
    """Nothing may stick out sideways. With SCREENSHOTS set to a folder, pictures are saved there."""
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    if folder := os.environ.get("SCREENSHOTS"):
        for scheme in ("light", "dark"):
            await page.emulate_media(color_scheme=scheme)
            await page.screenshot(path=Path(folder) / f"{name}-{scheme}.png", full_page=True)


async def test_someone_reads_the_mail_and_approves_on_a_phone(company, boxes):
    options = launch_options()
    await company.start(
        Ask("Refunds over $50 need a director.", role="director"), email=email_at(boxes.address)
    )
    memo = f"The lamp arrived broken.\nPhotos: https://shop.example/returns/{'7f3a' * 12}"
    for thread in ("first", "second"):
        await ask(company.ana, thread, cents=7500, memo=memo)
    await company.drained("email")
    (mail,) = [each for each in boxes.mails if "may be a repeat" in each.text]
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(**options)
        page = await browser.new_page(viewport={"width": 360, "height": 700})
        await page.set_content(mail.html)
        await look(page, "mail")
        await page.goto(company.serve.url + mail.path)
        await look(page, "page")
        # The policy lets the page's style sheet in, and the guard lets its form through.
        approve = page.get_by_role("button", name="Approve")
        await expect(approve).to_have_css("background-color", "rgb(47, 91, 216)")
        await approve.click()
        await expect(page.get_by_role("status")).to_contain_text("The call: Done", timeout=60_000)
        await look(page, "done")
        await browser.close()
    assert company.paid == [7500]
