"""The package as users get it: built, and installed away from the checkout."""

import re
import shlex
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

from agui_server.core.base.extras import EXTRAS
from agui_server.demo import Ledger
from tests.support.command import environment, said, serving
from tests.support.needs import missing, need

ROOT = Path(__file__).parents[1]
LOCK = ROOT / "requirements-dev.txt"

# Uses a feature of each extra where none is installed, and prints what its user is told.
WITHOUT_EXTRAS = """
import asyncio, logging, os, sys
from agui_server import Agent, ConfigError, McpServer, Oidc, Server, Slack

async def start(make):
    try:
        async with make().lifespan():
            pass
    except ConfigError as error:
        print(error)

logging.basicConfig(stream=sys.stdout, format="%(message)s")
agents = [Agent("ops", caller_tools=["deploy"])]
for make in (
    lambda: Server([Agent("ops", tools=[McpServer("files", command=["true"])])]),
    lambda: Server(agents, auth=Oidc(issuer="https://127.0.0.1", client_id="id", client_secret="secret")),
    lambda: Server(agents, database="postgresql://127.0.0.1/unused"),
    lambda: Server(agents, slack=Slack(token="token", signing_secret="secret", channel="C0123456789")),
):
    asyncio.run(start(make))
os.environ["OTEL_EXPORTER_OTLP_ENDPOINT"] = "http://127.0.0.1:9"
asyncio.run(start(lambda: Server(agents)))
"""

# The modules that the server loads only once a feature of the extra is used.
LOADED_BY = {
    "mcp": "agui_server.api.mcp.exchange, agui_server.tools.mcp.connection, agui_server.tools.mcp.remote",
    "oidc": "authlib.integrations.starlette_client, httpx2",
    "otel": "opentelemetry.exporter.otlp.proto.http.trace_exporter, opentelemetry.sdk.trace.export",
    "postgres": "agui_server.dispatch.jobs, agui_server.store.postgres.database, agui_server.tools.sql.postgres",
    "slack": "agui_server.runtime.ops.channels.slack.channel, agui_server.runtime.ops.channels.slack.presses",
}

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


def check_that_each_missing_extra_names_a_command_that_is_enough(venv, folder):
    python, uv = venv / "bin/python", find_uv_bin()

    def pip(command, *arguments):
        return run(uv, "pip", command, "--python", venv, *arguments, cwd=folder)

    def installed():
        return {re.split("[= ]", line)[0] for line in pip("freeze").splitlines()}

    told = run(python, "-c", WITHOUT_EXTRAS, cwd=folder)
    commands = dict(re.findall(r"needs the extra `(\w+)`. Install it with: pip install (.*)", told))
    assert commands.keys() == EXTRAS.keys()
    (folder / "gate.toml").write_text('[agents.ops]\ntools = ["shop.shop:refund"]')
    with serving("serve", "gate.toml", cwd=folder, program=[venv / "bin/agui-server"]) as server:
        refused = httpx.post(
            f"{server.url}/agents/ops/mcp",
            json={"jsonrpc": "2.0", "id": 1, "method": "ping"},
            trust_env=False,
        )
        assert commands["mcp"] in refused.json()["error"]["message"]
        assert commands["mcp"] in server.process.stdout
    bare = installed()
    for extra, packages in commands.items():
        pip("install", "--constraints", LOCK, *shlex.split(packages))
        try:
            run(python, "-c", f"import {LOADED_BY[extra]}", cwd=folder)
        finally:
            pip("uninstall", *(installed() - bare))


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
    path = path_without_node(tmp_path / "bin")
    run(uv, "pip", "install", "--python", venv, "--constraints", LOCK, package, cwd=tmp_path, PATH=path)
    program = [venv / "bin/agui-server"]

    with serving("demo", cwd=tmp_path, program=program) as demo:
        assert "agui-chat" in httpx.get(f"{demo.url}/widget.js", trust_env=False).text
        asked = demo.say("t", "Pay my electricity bill")
        assert "I sent **$84.20**" in said(demo.answer("t", asked, approved=True))
    assert Ledger(tmp_path / "agui-bank.db").balances()["checking"] == 2415.80

    run(*program, "init", "shop", cwd=tmp_path)
    assert (tmp_path / "shop/agents.toml").exists()

    if source == "wheel":
        # A test of its own would have to build and install the package again.
        check_that_each_missing_extra_names_a_command_that_is_enough(venv, tmp_path)


def test_the_errors_for_missing_extras_name_the_packages_of_pyproject():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    assert project["project"]["optional-dependencies"] == EXTRAS


def test_ci_runs_the_readmes_test_command():
    [command] = re.findall(r"^python3 .*pytest.*$", (ROOT / "README.md").read_text(encoding="utf-8"), re.M)
    assert command in (ROOT / ".ci/run").read_text(encoding="utf-8")


def test_the_lock_pins_every_dependency_and_names_no_registry():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    extras = project["project"].get("optional-dependencies", {}).values()
    lock = LOCK.read_text(encoding="utf-8")
    pins = dict(re.findall(r"^([\w.-]+)==(\S+)", lock, re.M))
    for line in chain(project["project"]["dependencies"], project["dependency-groups"]["dev"], *extras):
        wanted = Requirement(line)
        pin = pins.get(canonicalize_name(wanted.name))
        assert pin is not None, f"{line} is not in the lock. Run `just lock`."
        assert pin in wanted.specifier, f"{line} is locked at {pin}. Run `just lock`."
    assert "://" not in lock
