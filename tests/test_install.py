"""The package as users get it: built, and installed away from the checkout."""

import re
import shutil
import subprocess
import tomllib
from itertools import chain
from pathlib import Path
from sys import executable

import httpx
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from uv import find_uv_bin

from agui_server.demo import Ledger
from tests.support.command import environment, said, serving
from tests.support.needs import missing, need

ROOT = Path(__file__).parents[1]

# With an empty cache, an install downloads every dependency.
pytestmark = pytest.mark.timeout(900)


def run(*command, cwd, **env):
    result = subprocess.run(command, cwd=cwd, env=environment(**env), capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A repository of what a commit would hold now, with nothing that is ignored or built."""
    git, folder = need("git"), tmp_path_factory.mktemp("repository")
    if not (ROOT / ".git").exists():
        missing("This is not a git checkout.")
    for name in run(git, "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split(
        "\0"
    ):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run(git, "init", cwd=folder)
    run(git, "add", ".", cwd=folder)
    settings = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    run(git, *settings, "commit", "--no-verify", "--message", "Snapshot", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    """Shared, so that the dependencies are installed and compiled once."""
    folder = tmp_path_factory.mktemp("installed")
    run(find_uv_bin(), "venv", "--python", executable, "venv", cwd=folder)
    return folder / "venv"


def path_without_node(folder):
    """A wheel needs no Node, and a build from source fetches its own."""
    folder.mkdir()
    programs = {path.name: path for path in chain(Path("/bin").iterdir(), Path("/usr/bin").iterdir())}
    for name, path in (programs | {"git": need("git")}).items():
        if name not in ("node", "nodejs", "npm"):
            (folder / name).symlink_to(path)
    return str(folder)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_demo_completes_a_payment(repository, venv, tmp_path, source):
    uv = find_uv_bin()
    if source == "wheel":
        # This builds the wheel from the sdist, so it shows that both are complete.
        run(uv, "build", "--python", executable, "--out-dir", tmp_path, cwd=repository)
        [package] = tmp_path.glob("*.whl")
    else:
        package = f"git+{repository.as_uri()}"
    run(uv, "pip", "uninstall", "--python", venv, "agui-server", cwd=tmp_path)
    lock = ROOT / "requirements-dev.txt"
    path = path_without_node(tmp_path / "bin")
    run(uv, "pip", "install", "--python", venv, "--constraints", lock, package, cwd=tmp_path, PATH=path)
    program = [venv / "bin/agui-server"]

    with serving("demo", cwd=tmp_path, program=program) as demo:
        assert "agui-chat" in httpx.get(f"{demo.url}/widget.js", trust_env=False).text
        asked = demo.say("t", "Pay my electricity bill")
        assert "I sent **$84.20**" in said(demo.answer("t", asked, approved=True))
    assert Ledger(tmp_path / "agui-bank.db").balances()["checking"] == 2415.80

    run(*program, "init", "shop", cwd=tmp_path)
    assert (tmp_path / "shop/agents.toml").exists()


def test_ci_runs_the_readmes_test_command():
    [command] = re.findall(r"^python3 .*pytest.*$", (ROOT / "README.md").read_text(encoding="utf-8"), re.M)
    assert command in (ROOT / ".ci/run").read_text(encoding="utf-8")


def test_the_lock_pins_every_dependency_and_names_no_registry():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    extras = project["project"].get("optional-dependencies", {}).values()
    lock = (ROOT / "requirements-dev.txt").read_text(encoding="utf-8")
    pins = dict(re.findall(r"^([\w.-]+)==(\S+)", lock, re.M))
    for line in chain(project["project"]["dependencies"], project["dependency-groups"]["dev"], *extras):
        wanted = Requirement(line)
        pin = pins.get(canonicalize_name(wanted.name))
        assert pin is not None, f"{line} is not in the lock. Run `just lock`."
        assert pin in wanted.specifier, f"{line} is locked at {pin}. Run `just lock`."
    assert "://" not in lock
