"""`examples/saas` as its guide runs it."""

import importlib
import textwrap
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.async_api import async_playwright, expect

from agui_server import User
from tests.support.browser import launch_options
from tests.support.docs import Page, run_python
from tests.support.providers import GatewayMock
from tests.support.server import Api, running, until

FOLDER = Path(__file__).parents[2] / "examples/saas"
GUIDE = Page("docs/guides/application.md")
MODULES = ("shop", "stand_in", "assistant", "app")


@pytest.fixture
def saas(tmp_path, monkeypatch, database):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AGUI_DATABASE", database)
    monkeypatch.syspath_prepend(FOLDER)
    modules = SimpleNamespace(**{name: importlib.import_module(name) for name in MODULES})
    yield modules
    modules.shop.engine.dispose()


async def test_the_guide_quotes_the_example_and_its_test_passes(saas):
    source = "".join(path.read_text() for path in FOLDER.glob("*.py"))
    *quoted, test = GUIDE.examples("python")
    assert [
        block for block in quoted if block not in source and textwrap.indent(block, "    ") not in source
    ] == []
    saas.shop.set_up()
    await run_python(test).test_a_refund_needs_the_manager()


async def test_companies_are_apart_and_a_member_who_has_left_gets_no_refund(saas, monkeypatch):
    async with running(saas.app.app) as url, Api(url) as ana, Api(url) as other, Api(url) as max_:

        async def log_in(api, company, name, password="demo"):
            return (
                await api.post("/login", data={"company": company, "name": name, "password": password})
            ).status_code

        async def say(api, text):
            return await api.run("/assistant/threads/t/messages", {"content": text})

        assert (
            await log_in(ana, "acme", "ana", "wrong") == (await ana.get("/assistant/me")).status_code == 401
        )
        await log_in(ana, "acme", "ana")
        await log_in(other, "globex", "ana")
        assert (await say(ana, "Show order A1")).text == "Anvil, $749.00, paid."
        assert (await say(other, "Show order A1")).text == "Hammock, $89.00, paid."
        assert "There is no order A2" in (await say(other, "Refund order A2")).text
        with GatewayMock(["Hello."], key="key-of-globex") as provider:
            monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
            monkeypatch.setenv("GLOBEX_OPENAI_KEY", "key-of-globex")
            assert (await say(other, "Hello")).text == "Hello."

        (asked,) = (await say(ana, "Refund order A1")).interrupts
        await log_in(other, "globex", "gus")
        await log_in(max_, "acme", "max")
        assert [asked["id"] in (await api.get("/")).text for api in (ana, other, max_)] == [
            False,
            False,
            True,
        ]
        decisions = [
            await api.post(f"/decisions/{asked['id']}", data={"approved": True}) for api in (ana, other)
        ]
        assert [each.status_code for each in decisions] == [403, 404]

        with saas.shop.new_session.begin() as db:
            db.delete(db.get(saas.shop.Member, ("acme", "ana")))
        assert (await max_.post(f"/decisions/{asked['id']}", data={"approved": True})).status_code == 303
        async with saas.assistant.server.client(User("ana", tenant="acme")) as client:

            async def has_ended():
                return (await client.thread("t")).status == "idle"

            await until(has_ended)
        assert "Refunded" not in (await max_.get("/")).text


async def test_in_the_browser_a_refund_waits_for_the_manager(saas):
    async with running(saas.app.app) as url, async_playwright() as playwright:
        browser = await playwright.chromium.launch(**launch_options())

        async def sign_in(name):
            page = await browser.new_page()
            await page.goto(url)
            for label, value in {"Company": "acme", "Name": name, "Password": "demo"}.items():
                await page.get_by_label(label).fill(value)
            await page.get_by_role("button", name="Sign in").click()
            return page

        ana = await sign_in("ana")
        await ana.get_by_role("button", name="Refund order A1").click()
        await expect(ana.get_by_text("Refund $749.00 for the Anvil").first).to_be_visible(timeout=60_000)
        manager = await sign_in("max")
        await manager.get_by_role("button", name="Approve").click()
        await expect(ana.get_by_text("Refunded $749.00.").last).to_be_visible(timeout=60_000)
        await expect(ana.get_by_role("cell", name="Refunded")).to_be_visible(timeout=60_000)
        await browser.close()
