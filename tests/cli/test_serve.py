import re
import signal
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import httpx
import pytest

from agui_server import Agent, Server
from agui_server.cli.banner import announce
from agui_server.testing import ScriptedModel
from tests.support.command import run_command, said, serving

APP = """
import threading
from agui_server import Agent, Server, tool
from agui_server.core.responders.model import CallArgs, CallStart, Finish, Model, Text

@tool(timeout=0.01)
def hang():
    threading.Event().wait()

class Echo(Model):
    async def stream(self, request):
        if request.messages[-1].text == "hang":
            yield CallStart(0, "hang")
            yield CallArgs(0, "{}")
        else:
            yield Text(request.messages[-1].text)
        yield Finish()

agent = Agent("echo", model=Echo(), tools=[hang])
agents = [agent, Agent("other", model=Echo())]
server = Server([agent], database="sqlite:///code.db")
"""


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    (folder / "app.py").write_text(APP)
    (folder / "agents.toml").write_text(
        'database = "sqlite:///file.db"\nagents.echo.model.import = "app:Echo"'
    )
    return folder


def refusal(result):
    assert result.returncode == 1, result
    [line] = result.stderr.splitlines()
    assert line.startswith("Error: ")
    return line


@pytest.mark.parametrize(
    ("args", "env", "database"),
    [
        (["project/agents.toml"], {}, "project/file.db"),
        (["project"], {"AGUI_DATABASE": "sqlite:///env.db"}, "env.db"),
        (["project", "--database", "sqlite:///flag.db"], {"AGUI_DATABASE": "sqlite:///env.db"}, "flag.db"),
        (["project/app.py:server"], {}, "code.db"),
        (["project.app:server", "--database", "sqlite:///flag.db"], {}, "flag.db"),
        (["project.app:agent"], {}, "agui.db"),
    ],
)
def test_each_kind_of_target_is_served_from_the_right_database(project, args, env, database):
    with serving("serve", *args, cwd=project.parent, **env) as served:
        assert said(served.say("t", "Hello")) == "Hello"
        assert "one user, `local`" in served.process.stdout
    assert list(project.parent.rglob("*.db")) == [project.parent / database]


def test_port_zero_takes_a_free_port_and_the_banner_names_it(project):
    with serving("serve", "--port=0", cwd=project) as served:
        url = re.search(r"ready at (\S+)", served.process.stdout)[1]
        assert url != served.url
        assert httpx.get(f"{url}/healthz", timeout=120, trust_env=False).is_success


def test_a_list_of_agents_is_a_target(project):
    assert "other: Echo" in run_command("check", "app:agents", cwd=project).stdout


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_the_server_cleanly_despite_a_subscriber_and_a_hung_tool(project, number):
    with serving("serve", "app:agent", cwd=project) as served:
        served.say("t", "hang")
        served.get("/threads?q=private-words")
        with httpx.stream("GET", f"{served.url}/threads/t/events", timeout=120, trust_env=False) as feed:
            served.process.signal(number)
            feed.read()
        assert served.ended() == 0
        assert "Traceback" not in served.process.output
        assert "private-words" not in served.process.output


def test_ctrl_c_while_the_command_is_still_importing_prints_nothing():
    root = Path(__file__).parents[2]
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    program = f"""
import pkgutil, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(lambda _, args: args[:1] == ("agui_server.api.auth",) and signal.raise_signal(signal.SIGINT))
pkgutil.resolve_name({project["scripts"]["agui-server"]!r})()
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=root, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (-signal.SIGINT, "")


def test_a_second_process_on_one_sqlite_file_is_refused(project):
    with serving("serve", cwd=project):
        assert "Another process is serving" in refusal(run_command("serve", "--port", "0", cwd=project))


def test_a_port_in_use_is_refused_before_anything_is_written(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal(run_command("demo", "--port", str(port), cwd=tmp_path))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["demo", "--host", "0.0.0.0"], "without authentication"),
        (["demo", "--api-base", "http://127.0.0.1:1/v1"], "needs --model"),
        (["demo", "--model", "openai/gpt-6-luna"], "OPENAI_API_KEY"),
        (["serve", "--database", "threads.db"], "database URL must look like"),
        (["serve", "--database", "sqlite:///app.py"], "Cannot open the database"),
        (["serve", "gone.toml"], "There is no gone.toml"),
        (["serve", "app.py"], "module:attribute"),
        (["serve", "app:Echo"], "must be a Server, an Agent or a list"),
    ],
)
def test_a_fault_in_the_set_up_is_one_line(project, args, cause):
    assert cause in refusal(run_command(*args, "--port", "0", cwd=project))


def test_the_banner_offers_no_internal_agent(capsys):
    agents = [Agent("clerk", model=ScriptedModel(), internal=True)]
    agents.append(Agent("desk", model=ScriptedModel(), subagents=agents[:]))
    announce(Server(agents), "http://127.0.0.1:1")
    shown = capsys.readouterr().out
    assert ("/agents/desk" in shown, "clerk" in shown) == (True, False)


def test_the_command_tells_its_version(tmp_path):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert run_command("--version", cwd=tmp_path).stdout == f"{project['version']}\n"
