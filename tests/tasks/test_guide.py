"""The examples in docs/guides/tasks.md, and the benchmark."""

import asyncio
import re

import pytest

from agui_server import Server
from tests.support.command import environment
from tests.support.needs import need
from tests.support.process import ROOT
from tests.test_benchmarks import bench

PAGE = (ROOT / "docs/guides/tasks.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.S)


@pytest.fixture
def example(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    names = {}
    exec("".join(blocks("python")), names)
    return names


async def test_its_own_test_passes(example):
    await example["test_a_refund_waits_for_approval"]()


async def test_its_requests_start_and_steer_the_objective(example, serve):
    need("curl"), need("jq")
    api = await serve.agents([example["support"](example["script"]())])
    for block in blocks("sh"):
        script = block.replace("http://127.0.0.1:8000", serve.url)
        shell = await asyncio.create_subprocess_shell(script, env=environment(no_proxy="127.0.0.1"))
        assert await shell.wait() == 0
        thread = await api.settled("late")
    assert thread["status"] == "idle"
    assert (await api.get("/threads/late/tasks")).json()["items"][1]["result"] == "Refunded by phone."


def test_its_file_makes_a_supervisor(example, tmp_path):
    (path := tmp_path / "agents.toml").write_text(
        blocks("toml")[0] + "[agents.support.approvals]\ndelegate = true"
    )
    support, questions = Server.from_file(path).agents.values()
    assert "- questions: Asks the customer" in support.tools[0].description
    assert (support.limits.parallel_tasks, questions.internal) == (4, True)


def test_the_benchmark_runs():
    done = bench("--quick", "graphs")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Bytes streamed a task" in done.stdout
