"""The examples of the approvals, sign-in and deployment guides, run as they stand."""

import asyncio
import base64
import json
import socket
import ssl
import subprocess
import sys
from contextlib import suppress
from datetime import UTC, datetime
from types import SimpleNamespace

import httpx
import pytest
import standardwebhooks
from websockets.asyncio.client import connect

from agui_server import Agent, Server, User
from agui_server.config import load
from agui_server.testing import Harness, ScriptedModel, call
from tests.access.office import bearer, code, inbox, key_of, keys
from tests.support.docs import Page, run_python, run_shell
from tests.support.needs import need
from tests.support.server import Api, Tab, running, until

APPROVALS, DEPLOY = Page("docs/guides/approvals.md"), Page("docs/guides/deploy.md")
SIGN_IN = Page("docs/guides/sign-in.md")
SECRET = base64.b64encode(b"s" * 32).decode()


@pytest.fixture(autouse=True)
def _secrets(monkeypatch):
    for name in ("ANA_KEY", "GUEST_SECRET", "HOOK_SECRET", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, SECRET)


@pytest.mark.slow
async def test_rules_in_the_file_add_up_and_the_shell_examples_decide_and_export(serve, tmp_path):
    need("jq"), need("curl")
    (tmp_path / "guide_shop.py").write_text(APPROVALS.example("python", "@tool"))
    tables = ("[agents.support]", "[agents.support.approvals]", "[[webhooks]]")
    (tmp_path / "agents.toml").write_text(
        "\n".join(APPROVALS.example("toml", table) for table in tables).replace('"shop:', '"guide_shop:')
    )
    config = load(tmp_path / "agents.toml")
    assert config.options["webhooks"][0].host == "shop.example"
    calls = [call("refund", order_id="A-1", cents=cents) for cents in (60_000, 5, 600_000)]
    model = ScriptedModel([*calls, call("delete_order", order_id="A-1")])
    (agent,) = config.agents
    await serve(model, agent.tools, middleware=agent.middleware, server={"auth": keys()})
    fay = serve.client(headers=bearer(key_of("fay")))
    asked = [each["metadata"] for each in (await fay.say("go")).interrupts]
    assert [(each["roles"], each["quorum"], "deadline" in each) for each in asked] == [
        (["finance"], 1, True),
        ([], 1, True),
        (["finance"], 2, True),
        ([], 1, False),
    ]
    await fay.post("/threads/t/cancel")
    model.turns.extend([calls[0], "Done."])
    await fay.say("go", "u")
    await run_shell(*APPROVALS.examples("sh"), cwd=tmp_path, AGUI_URL=serve.url, AGUI_API_KEY=key_of("fay"))
    await fay.settled("u")
    assert (await fay.messages("u"))[-2]["content"] == "Refunded 55000 cents."
    assert "edited" in [
        json.loads(line)["action"] for line in (tmp_path / "audit.jsonl").read_text().splitlines()
    ]


async def test_policy_in_code_and_the_webhook_receiver(capsys):
    shop, policy, receiver = map(run_python, APPROVALS.examples("python"))
    model = ScriptedModel(
        then=lambda request: (
            call("refund", order_id="A-1", cents=60_000) if len(request.messages) == 1 else "Ok"
        )
    )
    agent = Agent("support", model=model, tools=[shop.refund], middleware=[policy.RefundPolicy()])
    async with Harness(agent) as chat:
        assert (await chat.send("go")).interrupts[0]["metadata"]["roles"] == ["finance"]
    async with Harness(agent, user=User("visitor", guest=True)) as chat:
        assert "must sign in" in (await chat.send("go")).results[0]
    body, moment = (
        '{"type": "approval.requested", "data": {"requester": "ana", "tool": "refund"}}',
        datetime.now(UTC),
    )
    signature = standardwebhooks.Webhook(SECRET).sign("1", moment, body)
    headers = {
        "webhook-id": "1",
        "webhook-timestamp": str(int(moment.timestamp())),
        "webhook-signature": signature,
    }
    receiver.on_hook(body.encode(), headers)
    assert capsys.readouterr().out == "ana asks for refund\n"


async def test_sign_in_examples(tmp_path, monkeypatch):
    need("curl")
    monkeypatch.setenv("AGUI_DATABASE", "sqlite://")
    (tmp_path / "agents.toml").write_text(DEPLOY.example("toml"))
    assert list(Server.from_file(tmp_path / "agents.toml").agents) == ["support"]
    ways = [SIGN_IN.example("toml", table) for table in ("auth.keys", "auth.jwt", "auth.guests")]
    (tmp_path / "agents.toml").write_text("\n".join(ways))
    async with running(Server.from_file(tmp_path / "agents.toml")) as url, Api(url) as api:
        me = await run_shell(SIGN_IN.example("sh", url=url), ANA_KEY=SECRET)
        assert json.loads(me)["roles"] == ["operator", "finance"]
        guest = (await api.post("/guests")).json()["token"]
        assert (await api.get("/me", headers=bearer(guest))).json()["guest"]
    monkeypatch.setitem(
        sys.modules, "shop", SimpleNamespace(sessions={"s1": SimpleNamespace(id=7, roles=[])})
    )
    async with running(run_python(SIGN_IN.example("python")).app) as url, Api(url) as api:
        assert (await api.get("/me", headers={"Cookie": "session=s1"})).json()["id"] == "7"
        assert (await api.get("/me")).status_code == 401


@pytest.fixture
async def nginx(serve, tmp_path):
    """Starts the guide's configuration in front of the current server, with only its port and paths changed."""
    program, started = need("nginx", "/usr/sbin/nginx"), []
    stem = tmp_path / "agent.shop.example"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [need("openssl"), *request.split(), "-keyout", f"{stem}.key", "-out", f"{stem}.crt"], check=True
    )
    trust = ssl.create_default_context(cafile=f"{stem}.crt")

    async def start():
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        site = DEPLOY.example("nginx", url=serve.url)
        site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace("/etc/ssl", str(tmp_path))
        folders = "".join(
            f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        main = "daemon off; master_process off; pid pid; error_log stderr; error_log error.log; events {}"
        (tmp_path / "nginx.conf").write_text(f"{main} http {{ access_log access.log; {folders}\n{site} }}")
        started.append(subprocess.Popen([program, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]))
        api = Api(f"https://127.0.0.1:{port}", verify=trust, http2=True)
        serve.stack.push_async_callback(api.aclose)

        async def answers():
            assert started[0].poll() is None, "nginx refused the configuration"
            with suppress(httpx.TransportError):
                return await api.get("/healthz")

        await until(answers)
        return api, trust

    yield start
    for process in started:
        process.kill()
        process.wait()


async def test_nginx_streams_passes_a_hang_up_on_and_carries_uploads_and_websockets(office, nginx):
    hung_up = asyncio.Event()

    async def never(request):
        try:
            await asyncio.Event().wait()
        finally:
            hung_up.set()

    await office.open(model=ScriptedModel(["First", never], call("pay", cents=5), "Done."))
    api, trust = await nginx()
    origin = str(api.base_url).rstrip("/")
    assert (await api.get("/me")).status_code == 401
    api.headers.update(bearer(key_of("ana")) | {"Origin": origin})
    assert (await api.get("/me")).http_version == "HTTP/2"

    async with Api(origin, verify=trust, headers=api.headers) as plain:
        tab = Tab(plain).type("hi")
        async with plain.live(tab.path, tab.body()) as run:
            assert (await run.until("TEXT_MESSAGE_CONTENT"))["delta"] == "First"
    await until(hung_up.is_set)

    (asked,) = (await api.say("pay", "u", state={"large": "x" * 2_000_000})).interrupts
    assert [item["id"] for item in await inbox(api)] == [asked["id"]]
    assert (await api.resume(asked, "u", approved=True)).results == ["Paid 5"]
    async with connect(f"{origin.replace('https', 'wss')}/ws", ssl=trust, origin=origin, proxy=None) as ws:
        await (await ws.ping())


async def test_no_log_holds_a_secret_address(serve, nginx, tmp_path, caplog):
    secret = "5e" * 32
    paths = [f"/answer/{secret}", f"/callbacks/call_1/cbk_{secret}", f"/links/{secret}/attachments/att_1"]
    await serve(ScriptedModel())
    api, trust = await nginx()
    caplog.set_level("INFO", "httpx")
    assert code(await api.get(paths[2])) == (404, "unknown_link")
    assert "/links/[secret]/attachments/att_1" in caplog.text

    # With the server gone, nginx also writes each request to its error log.
    async with Api(str(api.base_url), verify=trust) as later:
        await serve.stack.aclose()
        for path in (*paths, "/threads", "/me"):
            assert (await later.get(path)).status_code == 502
    for log in ("access.log", "error.log"):
        text = (tmp_path / log).read_text()
        assert ("/threads" in text, secret in text) == (True, False), log


async def test_server_without_authentication_stays_closed_behind_nginx(serve, nginx):
    await serve(ScriptedModel())
    api, _ = await nginx()
    assert code(await api.get("/threads", headers={"Host": "agent.shop.example"})) == (
        403,
        "host_not_allowed",
    )
