"""The system's Chromium under Playwright."""

import time
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.support.needs import need
from tests.support.server import PATIENCE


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


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.02)


def intercept(page, url, handle, **options):
    """`page.route` for a page that is open already. That can return before Chromium has begun to intercept."""
    page.route(url, handle, **options)
    page.route("**/intercepting", lambda route: route.fulfill(status=204))
    wait_until(lambda: page.evaluate("fetch('/intercepting').then(answer => answer.status)") == 204)
