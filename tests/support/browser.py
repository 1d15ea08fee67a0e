"""The system's Chromium under Playwright."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.support.needs import need


@contextmanager
def chromium():
    """A browser that can resolve no name but loopback's, so that it never calls out."""
    path = need("chromium", "chromium-browser", "google-chrome")
    rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=[rules, "--disable-quic"])
        yield browser
        browser.close()
