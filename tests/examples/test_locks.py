import json
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs/guides/copilotkit.md").read_text(encoding="utf-8")


def locked(example):
    return json.loads((ROOT / "clients" / example / "package-lock.json").read_text())["packages"]


@pytest.mark.parametrize("example", ["copilotkit", "assistant-ui"])
def test_a_lock_names_no_registry(example):
    assert [name for name, package in locked(example).items() if "resolved" in package] == []


def test_the_guide_names_the_versions_that_are_tested():
    packages = locked("copilotkit") | locked("assistant-ui")
    named = dict(re.findall(r"^\| `(@.+?)` \|.*\| ([\d.]+) \|$", GUIDE, re.M))
    assert len(named) == 4
    assert named == {name: packages[f"node_modules/{name}"]["version"] for name in named}
