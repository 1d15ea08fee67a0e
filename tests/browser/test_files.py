"""The bundle, and how it is served."""

import subprocess

import httpx
import pytest

from tests.browser.chat import WEB
from tests.support.needs import need


def test_the_element_is_under_100_kb_on_the_wire(site):
    response = httpx.get(f"{site.url}/widget.js")
    assert "agui-chat" in response.text
    assert response.num_bytes_downloaded < 100_000
    assert "registerLanguage" not in response.text, "The highlighter is a bundle of its own."


def test_an_unchanged_file_is_not_sent_again(site):
    tag = httpx.get(f"{site.url}/widget.js").headers["etag"]
    assert httpx.get(f"{site.url}/widget.js", headers={"If-None-Match": tag}).status_code == 304


@pytest.mark.parametrize(
    ("path", "media_type"),
    [("/", "text/html"), ("/widget.js", "text/javascript"), ("/assets/icon.svg", "image/svg+xml")],
)
def test_a_file_is_gzipped_on_request_and_checked_again_before_each_use(site, path, media_type):
    packed = httpx.get(site.url + path)
    plain = httpx.get(site.url + path, headers={"Accept-Encoding": "identity"})
    unchanged = httpx.get(site.url + path, headers={"If-None-Match": packed.headers["etag"]})
    assert (packed.headers["content-encoding"], packed.content) == ("gzip", plain.content)
    assert "content-encoding" not in plain.headers
    assert packed.headers["content-type"].partition(";")[0] == media_type
    assert unchanged.status_code == 304
    assert "content-encoding" not in unchanged.headers
    for response in (packed, plain, unchanged):
        assert response.headers["cache-control"] == "no-cache"
        assert response.headers["vary"].count("Accept-Encoding") == 1


def test_the_page_has_a_strict_policy_and_cannot_be_framed(site):
    policy = httpx.get(site.url).headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("name", ["missing.js", "..%2Fserver.py", "%2E%2E", "index.html", "%00.js"])
def test_only_the_bundles_own_files_are_served(site, name):
    assert httpx.get(f"{site.url}/assets/{name}").status_code == 404


def test_the_reducer_and_the_edit_form_pass_their_unit_tests(web_tools):
    done = subprocess.run([need("npm"), "test"], cwd=WEB, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
