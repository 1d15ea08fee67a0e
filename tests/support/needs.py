"""Programs that some tests need. A missing one skips the test, except in CI, where it fails."""

import os
import shutil

import pytest


def missing(reason):
    """End the test because something that it needs is not there."""
    if os.environ.get("CI"):
        pytest.fail(f"{reason} CI must install it.", pytrace=False)
    pytest.skip(reason, allow_module_level=True)


def need(*names):
    """The path of the first of these programs that is installed."""
    for name in names:
        if path := shutil.which(name):
            return path
    return missing(f"{names[0]} is not installed.")
