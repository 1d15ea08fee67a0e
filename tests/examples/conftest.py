"""The React examples, built from their locks and served from an origin of their own."""

import subprocess
from contextlib import AsyncExitStack
from pathlib import Path

import pytest
from filelock import FileLock
from playwright.async_api import async_playwright, expect
from starlette.responses import Response
from starlette.routing import Mount, Route, Router
from starlette.staticfiles import StaticFiles

from agui_server import Agent, Context, ask_user, tool
from tests.support.browser import launch_options
from tests.support.needs import need
from tests.support.pdfs import png
from tests.support.server import PATIENCE, running

CLIENTS = Path(__file__).parents[2] / "clients"
WRITTEN_ADDRESS = "http://127.0.0.1:8000"

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def built(request, tmp_path_factory):
    """The example that the test module names in `EXAMPLE`."""
    npm, folder = need("npm"), CLIENTS / request.module.EXAMPLE
    # pytest-xdist's workers share the parent of their temporary folders.
    done = tmp_path_factory.getbasetemp().parent / f"{folder.name}.lock"
    with FileLock(done):
        if not (folder / "node_modules/.package-lock.json").exists():
            subprocess.run([npm, "ci", "--include=dev", "--no-audit", "--no-fund"], cwd=folder, check=True)
        bundle = folder / "dist/main.js"
        changed = max(path.stat().st_mtime for path in (*folder.glob("src/*"), *folder.glob("*.json")))
        if not bundle.exists() or bundle.stat().st_mtime < changed:
            subprocess.run([npm, "run", "--silent", "build"], cwd=folder, check=True)
            bundle.touch()
    return folder / "dist"


@pytest.fixture
async def open_example(built, serve, paid):
    """Opens the page on a model. The test fails on an uncaught error, or a request to any other place."""
    faults = []

    @tool(approval=True)
    def pay(ctx: Context, to: str) -> list:
        """Pay."""
        paid.append(to)
        if to == "Lost":
            raise TimeoutError
        ctx.state["lastPayee"] = to
        return [f"Paid {to}", png()]

    async def script(_):
        source = (built / "main.js").read_text()
        return Response(source.replace(WRITTEN_ADDRESS, serve.url), media_type="text/javascript")

    async with AsyncExitStack() as stack:
        files = Router([Route("/main.js", script), Mount("/", StaticFiles(directory=built, html=True))])
        origin = await stack.enter_async_context(running(files))
        playwright = await stack.enter_async_context(async_playwright())
        browser = await stack.enter_async_context(await playwright.chromium.launch(**launch_options()))

        async def open_page(model):
            await serve.agents([Agent("bank", model=model, tools=[pay, ask_user])], cors_origins=[origin])
            page = await browser.new_page(viewport={"width": 1200, "height": 800})
            page.set_default_timeout(PATIENCE * 1000)
            page.on("pageerror", lambda error: faults.append(error.stack))
            page.on(
                "request", lambda sent: sent.url.startswith((origin, serve.url)) or faults.append(sent.url)
            )
            await page.goto(origin)
            return page

        yield open_page
    assert faults == []
