"""The system's Chromium under Playwright, and a server for it to talk to."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from playwright.sync_api import sync_playwright

from tests.support.needs import need

ROOT = Path(__file__).parents[2]
PATIENCE = 60


def launch_options():
    """For a browser that can resolve no name but loopback's, so that it never calls out."""
    rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
    path = need("chromium", "chromium-browser", "google-chrome")
    return {"executable_path": path, "args": [rules, "--disable-quic"]}


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(**launch_options())
        yield browser
        browser.close()


class ServerProcess:
    """An ASGI app under uvicorn in a process of its own. It keeps its port when it is started again."""

    def __init__(self, app, **environment):
        # Bound but not listening: the port stays ours, and refuses connections while the process is down.
        self._port = socket.socket()
        self._port.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._port.bind(("127.0.0.1", 0))
        port = self._port.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        self._command = [sys.executable, "-m", "uvicorn", app, "--port", str(port), "--log-level", "warning"]
        self._environment = os.environ | environment

    def __enter__(self):
        self._start()
        return self

    def __exit__(self, *_):
        self._kill()
        self._port.close()

    @contextmanager
    def down(self):
        """Kill the process, as a crash would, and start it again afterwards."""
        self._kill()
        try:
            yield
        finally:
            self._start()

    def get(self, path):
        return httpx.get(self.url + path, timeout=PATIENCE).raise_for_status().json()

    def post(self, path, body):
        """Post, and read the answer to its end."""
        return httpx.post(self.url + path, json=body, timeout=PATIENCE).raise_for_status()

    def _start(self):
        self._process = subprocess.Popen(self._command, cwd=ROOT, env=self._environment)
        wait_until(self._is_up)

    def _is_up(self):
        assert self._process.poll() is None, "The server did not start."
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthz").is_success

    def _kill(self):
        self._process.kill()
        self._process.wait()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.02)
