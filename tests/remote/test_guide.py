"""The steps of docs/guides/remote-agents.md, the settings of a remote agent, and its benchmark."""

import asyncio
import re

import pytest

from agui_server import Agent, ConfigError, Limits, Remote, Server
from tests.remote.real import FOLDER
from tests.support.docs import Page, run_shell
from tests.support.environments import QUIET, python_with
from tests.support.needs import need
from tests.support.process import Process
from tests.support.providers import Call, OpenAIMock
from tests.test_benchmarks import bench

GUIDE = Page("docs/guides/remote-agents.md")
URL = "http://127.0.0.1:9000/agent"


class Shop(Process):
    def arguments(self):
        return ["-m", "uvicorn", "shop:app", f"--port={self.port}"]

    async def ready(self):
        return "Uvicorn running" in self.output


async def test_its_steps_end_in_one_payment(serve, tmp_path):
    need("curl"), need("jq")
    (tmp_path / "shop.py").write_text(GUIDE.example("python"))
    with OpenAIMock([Call("pay", {"to": "Ann", "amount": 5}), "Paid."]) as model:
        shop = Shop(cwd=tmp_path, env=QUIET | {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "unused"})
        shop.program = (await asyncio.to_thread(python_with, FOLDER / "with_pydantic_ai.txt"),)
        async with shop:
            (path := tmp_path / "agents.toml").write_text(
                GUIDE.example("toml").replace("9000", str(shop.port))
            )
            await serve.agents(Server.from_file(path).agents.values())
            steps = GUIDE.example("sh", "curl", url=serve.url)
            printed = await run_shell(steps, steps[steps.rindex("curl -N") :])
    assert "Money leaves the shop." in printed
    assert printed.count("TOOL_CALL_RESULT") == 1
    assert model.requests[-1]["messages"][-1]["content"] == "Paid Ann 5"


def test_it_names_the_versions_that_are_tested():
    pins = "".join(each.read_text() for each in FOLDER.glob("*.txt"))
    named = re.findall(r"\| `(\S+)` ([\d.]+) \|$", GUIDE.text, re.M)
    assert [f"{name}=={version}\n" in pins for name, version in named] == [True] * 3
    assert "://" not in pins


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Remote("127.0.0.1:9000"), "must be an http"),
        (lambda: Remote("http://me:secret@127.0.0.1/"), "no password"),
        (lambda: Remote("http://127.0.0.1:port/"), "must be an http"),
        (lambda: Remote(URL, dialect="langraph"), "'langgraph'"),
        (lambda: Remote(URL, timeout=0), "above 0"),
        (lambda: Remote(URL, api_key_env="NO_SUCH_KEY").key(), "Set the variable NO_SUCH_KEY"),
        (lambda: Agent("a", remote=URL), "must be a Remote"),
        (lambda: Agent("a", remote=Remote(URL), model="openai/x"), "`model` has no effect"),
        (lambda: Agent("a", remote=Remote(URL), instructions="Be kind"), "`instructions` has no effect"),
        (lambda: Agent("a", remote=Remote(URL), temperature=0), "`temperature` has no effect"),
        (lambda: Agent("a", remote=Remote(URL), limits=Limits(cost=1)), "reports no prices"),
    ],
)
def test_a_bad_setting_names_its_cause(make, cause):
    with pytest.raises(ConfigError, match=cause) as raised:
        make()
    assert "secret" not in raised.value.message


def test_the_benchmark_runs():
    done = bench("--quick", "remote")
    assert (done.returncode, done.stderr) == (0, "")
    assert "against a model's" in done.stdout
