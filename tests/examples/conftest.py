"""The React examples, built from their locks, and the demo that they talk to from an origin of their own."""

import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from filelock import FileLock
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from agui_server.demo import Ledger
from tests.support.browser import chromium
from tests.support.needs import need
from tests.support.process import Blocking, ServerProcess
from tests.support.server import PATIENCE, running

CLIENTS = Path(__file__).parents[2] / "clients"
WRITTEN_ADDRESS = "http://127.0.0.1:8000"

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Installs and builds an example unless that is done, and gives its folder."""

    def built(example):
        npm, folder = need("npm"), CLIENTS / example
        # pytest-xdist's workers share the parent of their temporary folders.
        with FileLock(tmp_path_factory.getbasetemp().parent / f"{example}.lock"):
            if not (folder / "node_modules/.package-lock.json").exists():
                install = [npm, "ci", "--include=dev", "--no-audit", "--no-fund"]
                subprocess.run(install, cwd=folder, check=True)
            bundle = folder / "dist/main.js"
            sources = (*folder.glob("src/*"), *folder.glob("*.json"), *CLIENTS.glob("react-shared/*"))
            if not bundle.exists() or bundle.stat().st_mtime < max(path.stat().st_mtime for path in sources):
                subprocess.run([npm, "run", "--silent", "build"], cwd=folder, check=True)
                bundle.touch()
        return folder

    return built


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


class Bank:
    """The server of `bank.py`, and its books."""

    def __init__(self, server, database, folder):
        self.server, self.database, self._folder = server, database, folder
        self._opening = self._balance()

    def _balance(self):
        return Ledger(self._folder / "bank.db").balances()["checking"]

    @property
    def spent(self):
        return round(self._opening - self._balance(), 2)

    @contextmanager
    def fault(self, name):
        (self._folder / name).touch()
        yield
        (self._folder / name).unlink()


@pytest.fixture
def bank(database, tmp_path):
    process = ServerProcess("tests.examples.bank:app", database=database, env={"FAULTS": str(tmp_path)})
    with Blocking(process) as server:
        yield Bank(server, database, tmp_path)


@pytest.fixture
def host(browser, bank):
    """Serves a built page, and gives a function that opens it in a new tab.

    The test fails on an uncaught error, or a request to any other place.
    """
    faults, context = [], browser.new_context(viewport={"width": 1200, "height": 800})
    context.set_default_timeout(PATIENCE * 1000)
    files = Starlette()

    def serve(folder):
        source = (folder / "main.js").read_text().replace(WRITTEN_ADDRESS, bank.server.url)
        files.router.routes += [
            Route("/main.js", Response(source, media_type="text/javascript")),
            Mount("/", StaticFiles(directory=folder, html=True)),
        ]
        return open_tab

    def open_tab(address=None):
        page = context.new_page()
        page.goto(address or origin)
        return page

    with start_blocking_portal() as portal, portal.wrap_async_context_manager(running(files)) as origin:
        allowed = (origin, bank.server.url)
        context.on("weberror", lambda failure: faults.append(failure.error.stack))
        context.on("request", lambda sent: sent.url.startswith(allowed) or faults.append(sent.url))
        yield serve
        context.close()
    assert faults == []
