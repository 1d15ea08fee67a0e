import os
import secrets
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urljoin

import httpx
import pytest
from filelock import FileLock
from playwright.sync_api import expect

from tests.browser.chat import WEB, Chat
from tests.support.browser import chromium
from tests.support.needs import need
from tests.support.process import Blocking, ServerProcess
from tests.support.providers import OpenAIMock

PATIENCE_MS = int(os.environ.get("BROWSER_PATIENCE_MS", 30_000))
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def web_tools(tmp_path_factory):
    """The element's development packages, and a bundle of the sources as they are now."""
    npm = need("npm")
    # pytest-xdist's workers share the parent of their temporary folders.
    with FileLock(tmp_path_factory.getbasetemp().parent / "web.lock"):
        if not (WEB / "node_modules" / "axe-core").exists():
            subprocess.run(
                [npm, "ci", "--include=dev", "--ignore-scripts", "--no-audit"], cwd=WEB, check=True
            )
        built = WEB.parents[1] / "agui_server" / "static" / "widget.js"
        changed = max(path.stat().st_mtime for name in ("src", "public") for path in (WEB / name).rglob("*"))
        if not built.exists() or built.stat().st_mtime < changed:
            subprocess.run([npm, "run", "--silent", "build"], cwd=WEB, check=True)


class Host(ThreadingHTTPServer):
    """Someone else's site. `files` maps a path to its headers and text."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.requested.append(self.path)
            headers, text = self.server.files.get(self.path, ({}, ""))
            self.send_response(200)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    def __init__(self):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.url = f"http://localhost:{self.server_port}"
        self.files, self.requested = {}, []


class Site(Blocking):
    """Serves site.py."""

    def __init__(self, folder, model, host):
        self.secret = secrets.token_hex(32)
        places = {"SITE_FOLDER": str(folder), "SITE_MODEL": model.url, "SITE_HOST": host.url}
        super().__init__(ServerProcess("tests.browser.site:app", env={"SITE_SECRET": self.secret, **places}))
        self.folder = folder

    def reset(self):
        """Deleting a thread stops its run, which would otherwise take the next test's script."""
        (self.folder / "effects").write_text("")
        with httpx.Client(base_url=self.url, headers={"Authorization": "Bearer key-of-ben"}) as client:
            for prefix in ("", "/team"):
                for thread in client.get(f"{prefix}/threads").json()["items"]:
                    client.delete(f"{prefix}/threads/{thread['id']}").raise_for_status()

    def effects(self):
        return (self.folder / "effects").read_text().splitlines()

    @contextmanager
    def holding_tools(self):
        """Tools that start meanwhile do not finish."""
        (self.folder / "gate").touch()
        try:
            yield
        finally:
            (self.folder / "gate").unlink()


@pytest.fixture(scope="session")
def host():
    with Host() as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield host
        host.shutdown()


@pytest.fixture(scope="session")
def model():
    with OpenAIMock() as model:
        yield model


@pytest.fixture(scope="session")
def site(web_tools, tmp_path_factory, model, host):
    with Site(tmp_path_factory.mktemp("site"), model, host) as site:
        yield site


# Not for the session: Playwright holds this thread's event loop, which asynchronous tests need.
@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def context(browser, site):
    """A browser profile. Its test fails on any uncaught error or breach of a content security policy."""
    site.reset()
    faults, logged = [], len(site.process.stderr)
    with browser.new_context(viewport={"width": 1100, "height": 800}, reduced_motion="reduce") as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        yield context
    # pytest shows this if the test fails.
    print(site.process.stderr[logged:])
    assert faults == []


@pytest.fixture
def open_chat(context, site):
    def open_tab(address):
        page = context.new_page()
        page.goto(urljoin(site.url, address))
        return Chat(page)

    return open_tab


@pytest.fixture
def chat(open_chat):
    chat = open_chat("/")
    expect(chat.button("Where is my order?")).to_be_visible()
    return chat


@pytest.fixture
def open_host(open_chat, host, site):
    """Opens a page of another origin. `script` runs before the element is defined, or with `late` after."""
    strict = f"default-src 'self'; script-src 'self' {site.url}; connect-src {site.url}"

    def open_page(markup, script="", *, late=False, policy=strict):
        scripts = [
            '<script defer src="/host.js"></script>',
            f'<script type="module" src="{site.url}/widget.js"></script>',
        ]
        page = f'<!doctype html><html lang="en"><title>Shop</title><main><h1>Shop</h1>{markup}</main>'
        headers = {"Content-Type": "text/html"} | ({"Content-Security-Policy": policy} if policy else {})
        host.files["/"] = headers, page + "".join(reversed(scripts) if late else scripts)
        script = f'{{ const chat = document.querySelector("agui-chat"); {script} }}'
        host.files["/host.js"] = {"Content-Type": "text/javascript"}, script
        return open_chat(host.url)

    return open_page
