"""What it costs to serve the bundle. How a browser gets it is tested in tests/browser/test_files.py."""

import gzip
import os
from unittest.mock import Mock

import pytest

from agui_server.api.routes import pages
from agui_server.testing import ScriptedModel


@pytest.fixture
def widget(tmp_path, monkeypatch):
    monkeypatch.setattr(pages._FILES, "all_directories", [tmp_path])
    path = tmp_path / "widget.js"
    path.write_text("first")
    return path


async def test_a_file_is_gzipped_once_however_often_it_is_fetched(serve, widget, monkeypatch):
    api, compress = await serve(ScriptedModel()), Mock(wraps=gzip.compress)
    monkeypatch.setattr(gzip, "compress", compress)
    for _ in range(3):
        response = await api.get("/widget.js")
        assert (response.headers["content-encoding"], response.text) == ("gzip", "first")
    assert compress.call_count == 1


async def test_the_tag_follows_a_files_content_and_not_its_time(serve, widget):
    api = await serve(ScriptedModel())
    cached = {"If-None-Match": (await api.get("/widget.js")).headers["etag"]}
    os.utime(widget, (1, 1))
    assert (await api.get("/widget.js", headers=cached)).status_code == 304
    widget.write_text("other")
    assert (await api.get("/widget.js", headers=cached)).text == "other"


async def test_a_bundle_that_was_not_built_is_named_as_the_cause(serve, widget):
    response = await (await serve(ScriptedModel())).get("/")
    assert (response.status_code, "has not been built" in response.text) == (503, True)
