"""The examples in docs/guides/tasks.md, and the benchmark."""

import pytest

from agui_server import Server
from tests.support.docs import Page, run_python, run_shell
from tests.support.needs import need
from tests.test_benchmarks import bench

GUIDE = Page("docs/guides/tasks.md")


@pytest.fixture
def example(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    return run_python(*GUIDE.examples("python"))


async def test_its_own_test_passes(example):
    await example.test_a_refund_waits_for_approval()


async def test_its_requests_start_and_steer_the_objective(example, serve):
    need("curl"), need("jq")
    api = await serve.agents([example.support(example.script())])
    for block in GUIDE.examples("sh", url=serve.url):
        await run_shell(block)
        thread = await api.settled("late")
    assert thread["status"] == "idle"
    assert (await api.get("/threads/late/tasks")).json()["items"][1]["result"] == "Refunded by phone."


def test_its_file_makes_a_supervisor(example, tmp_path):
    (path := tmp_path / "agents.toml").write_text(
        GUIDE.examples("toml")[0] + "[agents.support.approvals]\ndelegate = true"
    )
    support, questions = Server.from_file(path).agents.values()
    assert "- questions: Asks the customer" in support.tools[0].description
    assert (support.limits.parallel_tasks, questions.internal) == (4, True)


@pytest.mark.slow
def test_the_benchmark_runs():
    done = bench("--quick", "graphs")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Bytes streamed a task" in done.stdout
