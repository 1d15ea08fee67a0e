"""Chromium, and how busy its page is."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from playwright.async_api import CDPSession, Page, async_playwright

from tests.support.browser import launch_options


class Tab:
    def __init__(self, page: Page, devtools: CDPSession) -> None:
        self.page = page
        self._devtools = devtools

    async def cpu(self) -> float:
        """Seconds that the page's main thread has worked so far."""
        metrics = (await self._devtools.send("Performance.getMetrics"))["metrics"]
        return float(next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime"))


@asynccontextmanager
async def browser_tab() -> AsyncIterator[Tab]:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(**launch_options())
        page = await browser.new_page(viewport={"width": 1400, "height": 900})
        page.set_default_timeout(300_000)
        devtools = await page.context.new_cdp_session(page)
        await devtools.send("Performance.enable")
        yield Tab(page, devtools)
        await browser.close()
