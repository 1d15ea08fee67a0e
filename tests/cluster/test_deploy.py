"""compose.yaml's own commands, as plain processes."""

import re
import subprocess
import sys

import httpx
import psutil
import yaml

from tests.support import streams
from tests.support.command import environment
from tests.support.process import ROOT


def test_the_local_cluster_serves_an_approval_and_leaves_nothing_running(postgres):
    command = [sys.executable, "-m", "deploy.local", "--port=0"]
    with subprocess.Popen(command, cwd=ROOT, env=environment(), stdout=subprocess.PIPE, text=True) as cluster:
        try:
            shown = ""
            while shown.count("worker is ready") < 2 or "Ctrl+C" not in shown:
                line = cluster.stdout.readline()
                assert line, shown
                shown += line
            started = psutil.Process(cluster.pid).children()
            url, key = re.search(r"ready at (\S+)", shown)[1], re.search(r"KEY=(\S+)", shown)[1]
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as api:
                assert api.get("/threads").status_code == 401
                api.headers["Authorization"] = f"Bearer {key}"
                asked = api.post("/threads/t/messages", json={"content": "Move $50 from checking to savings"})
                (interrupt,) = streams.parse(asked.text)[-1]["outcome"]["interrupts"]
                done = api.post("/threads/t/resume", json={"interruptId": interrupt["id"], "approved": True})
                (result,) = [
                    event for event in streams.parse(done.text) if event["type"] == "TOOL_CALL_RESULT"
                ]
                assert result["metadata"]["status"] == "succeeded"
        finally:
            cluster.terminate()
    assert (cluster.returncode, [process for process in started if process.is_running()]) == (0, [])


def test_compose_has_no_default_secret_and_publishes_only_the_gateway_on_loopback():
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    settings = [item for service in services.values() for item in service["environment"].items()]
    secrets = [value for name, value in settings if re.search("PASSWORD|KEY", name)]
    assert len(secrets) == 5
    assert all(re.fullmatch(r"\$\{\w+:\?.+\}", value) for value in secrets)
    assert [port for service in services.values() for port in service.get("ports", ())] == [
        "127.0.0.1:8000:8000"
    ]
