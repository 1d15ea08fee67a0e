import hashlib
import hmac
import json
from urllib.parse import urlencode

import pytest

from agui_server import Agent, ApiKeys, Limits, Server, User
from agui_server.core.base.errors import ConfigError
from agui_server.testing import ScriptedModel
from tests.durability.scene import read

SECRET, KEY = "a secret", "k" * 32
BODY = {
    "repository": "acme/shop",
    "workflow": "Tests & größe",
    "runNumber": 12,
    "branch": "fix+1",
    "commit": "f" * 40,
    "status": "completed",
    "conclusion": "failure",
    "actor": "deploy-bot",
    "url": "https://github.com/acme/shop/actions/runs/1",
}


def event(action="completed", **changes):
    run = {
        "id": 1,
        "name": BODY["workflow"],
        "run_number": 12,
        "head_branch": BODY["branch"],
        "head_sha": BODY["commit"],
        "status": action,
        "conclusion": "failure" if action == "completed" else None,
        "actor": {"login": BODY["actor"], "id": 2},
        "html_url": BODY["url"],
    }
    return {"action": action, "workflow_run": run | changes, "repository": {"full_name": "acme/shop"}}


@pytest.fixture
def model():
    return ScriptedModel(then="Noted")


@pytest.fixture
async def api(serve, model, monkeypatch):
    monkeypatch.setenv("HOOK_SECRET", SECRET)
    server = {"github_secret_env": "HOOK_SECRET", "auth": ApiKeys({KEY: User("owner")})}
    await serve(model, server=server, limits=Limits(runs_per_minute=1))
    api = serve.client(headers={"Authorization": f"Bearer {KEY}"})
    await api.post("/threads", json={"id": "t"})
    return api


@pytest.fixture
def deliver(serve):
    async def deliver(payload, kind="workflow_run", *, form=False, secret=SECRET, thread="t"):
        text = json.dumps(payload, ensure_ascii=False)
        body = (urlencode({"payload": text}) if form else text).encode()
        headers = {
            "Content-Type": f"application/{'x-www-form-urlencoded' if form else 'json'}",
            "X-GitHub-Event": kind,
        }
        if secret is not None:
            headers["X-Hub-Signature-256"] = (
                f"sha256={hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()}"
            )
        return await serve.client().post(f"/threads/{thread}/github", content=body, headers=headers)

    return deliver


@pytest.mark.parametrize("form", [False, True])
async def test_finished_run_wakes_the_agent_once_however_often_it_is_delivered(api, deliver, model, form):
    receipts = [await deliver(event(), form=form) for _ in range(2)]
    assert [(each.status_code, each.json()["duplicate"]) for each in receipts] == [(202, False), (202, True)]
    await api.settled()
    shown, _ = await api.messages()
    assert (shown["content"]["messageType"], shown["content"]["body"]) == ("github.workflow_run", BODY)
    assert "conclusion: failure" in read(model)[0]


async def test_unfinished_run_is_shown_and_wakes_nobody(api, deliver, model):
    await deliver(event("in_progress", name=None, head_branch=None, actor=None))
    assert (await api.thread())["status"] == "idle"
    (shown,) = await api.messages()
    assert shown["content"]["body"].keys() == BODY.keys() - {"workflow", "branch", "actor", "conclusion"}


async def test_delivery_past_the_rate_limit_is_kept(api, deliver, model):
    for number in (1, 2):
        assert (await deliver(event(run_number=number))).status_code == 202
        await api.settled()
    assert [message["role"] for message in await api.messages()] == ["activity", "assistant", "activity"]


async def test_other_deliveries_change_nothing(api, deliver):
    answers = [
        await deliver({"zen": "Hello"}, "ping"),
        await deliver({"ref": "main"}, "push"),
        await deliver(event(), secret="wrong"),
        await deliver(event(), secret=None),
        await deliver(event(), secret="wrong", thread="missing"),
        await deliver(event(), thread="missing"),
        await deliver({}, "ping", thread="missing"),
        await deliver({"action": "completed"}),
    ]
    assert [answer.status_code for answer in answers] == [202, 202, 401, 401, 401, 404, 404, 400]
    assert await api.messages() == []


async def test_route_is_off_without_a_secret(serve, model, deliver):
    await (await serve(model)).post("/threads", json={"id": "t"})
    assert (await deliver(event(), secret="")).json()["error"]["code"] == "github_off"


def test_empty_secret_stops_start_up(tmp_path, monkeypatch, model):
    monkeypatch.setenv("HOOK_SECRET", " ")
    with pytest.raises(ConfigError, match="HOOK_SECRET"):
        Server([Agent("agent", model=model)], github_secret_env="HOOK_SECRET")
    config = tmp_path / "agents.toml"
    config.write_text(
        'github_secret_env = "HOOK_SECRET"\n[agents.a]\nmodel = "openai/x"\napi_base = "http://127.0.0.1:1"'
    )
    with pytest.raises(ConfigError, match="HOOK_SECRET"):
        Server.from_file(config)
