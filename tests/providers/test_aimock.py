"""An approval against CopilotKit's aimock, a stand-in for the same services that other people wrote."""

import re
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock

from tests.providers.shop import tools
from tests.support.needs import need

FOLDER = Path(__file__).with_name("aimock")


@pytest.fixture(scope="module")
def aimock(tmp_path_factory):
    """Its address. It answers only from `fixtures.json`, and passes no request on."""
    node, npm = need("node"), need("npm")
    # pytest-xdist's workers share the parent of their temporary folders.
    with FileLock(tmp_path_factory.getbasetemp().parent / "aimock.lock"):
        if not (FOLDER / "node_modules/.package-lock.json").exists():
            subprocess.run([npm, "ci", "--include=dev", "--no-audit", "--no-fund"], cwd=FOLDER, check=True)
    command = [node, "node_modules/.bin/llmock", "--host=127.0.0.1", "--port=0", "--strict", "--chunk-size=4"]
    with subprocess.Popen(
        [*command, "--fixtures=fixtures.json"], cwd=FOLDER, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield next(found[0] for line in process.stdout if (found := re.search(r"http://127\S+", line)))
        finally:
            process.kill()


@pytest.mark.parametrize("approved", [True, False], ids=["approved", "declined"])
async def test_a_payment_waits_through_a_restart_and_runs_only_if_it_is_approved(
    dialect, aimock, serve, paid, approved
):
    settings = {"tools": tools(paid.append), **dialect.reach(aimock + dialect.mock.path)}
    run = await (await serve(**settings)).say("Pay 5")
    (interrupt,) = run.interrupts
    assert (run.text, interrupt["metadata"]["args"], paid) == ("One moment, please.", {"cents": 5}, [])
    thought = "".join(event["delta"] for event in run.of("REASONING_MESSAGE_CONTENT"))
    assert thought == "The user wants a payment made."

    run = await (await serve(**settings)).resume(interrupt, approved=approved)
    assert paid == [("agent", 5)] * approved
    assert run.text.startswith("The five cents are paid" if approved else "Then I have paid nothing")
    assert run.outcome == "success"
