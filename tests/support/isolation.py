"""Undoes what a test changed in its process, so that no test depends on those before it."""

import logging
import sys
from pathlib import Path

import pytest

from agui_server.core.base.logs import hide_secrets

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(autouse=True)
def _own_imports(tmp_path_factory):
    """Loading an `agents.toml` imports the files beside it, and many tests have a `shop.py` of their own."""
    path, before = list(sys.path), set(sys.modules)
    yield
    sys.path[:] = path
    projects = str(tmp_path_factory.getbasetemp()), str(EXAMPLES)
    for name in sys.modules.keys() - before:
        if str(getattr(sys.modules.get(name), "__dict__", {}).get("__file__")).startswith(projects):
            del sys.modules[name]


@pytest.fixture(autouse=True)
def _own_logging(caplog):
    """All tests share `caplog`'s handler. A filter that hid secrets for good would let a test of that always pass."""
    ours = logging.getLogger("agui_server")
    formatter, level = caplog.handler.formatter, ours.level
    yield
    caplog.handler.setFormatter(formatter)
    ours.setLevel(level)
    for name in ("uvicorn.access", "httpx"):
        logging.getLogger(name).removeFilter(hide_secrets)
