import httpx
import pytest

from agui_server import Agent, Approval, ConfigError, Server, User, ask_user
from agui_server.testing import ScriptedModel

AGENT = Agent("agent", model=ScriptedModel(then="Hi."))


async def code(api, **headers):
    response = await api.get(
        "/agents", headers={name.replace("_", "-"): value for name, value in headers.items()}
    )
    return response.json().get("error", {}).get("code")


async def test_foreign_hosts_and_origins_are_refused_by_default(serve):
    api = await serve.agents([AGENT])
    assert (await api.get("/healthz")).json() == {"status": "ok"}
    for host in ("localhost:1", "127.0.0.1", "[::1]:8000", "app.localhost"):
        assert await code(api, host=host, origin=f"http://{host}") is None
    for host in ("evil.example", "localhost.evil.example", "127.0.0.1.evil.example", "[", ""):
        assert await code(api, host=host) == "host_not_allowed"
    for origin in ("https://evil.example", "null", "http://127.0.0.1:1", "http://["):
        assert await code(api, origin=origin) == "origin_not_allowed"
    response = await api.post(
        "/threads/t/messages", json={"content": "hi"}, headers={"origin": "https://evil.example"}
    )
    assert (response.status_code, (await api.get("/threads")).json()["items"]) == (403, [])


async def test_named_hosts_and_origins_are_served(serve):
    api = await serve.agents([AGENT], allowed_hosts=["agent.example"], cors_origins=["https://shop.example/"])
    assert await code(api, host="Agent.Example:443") is None
    assert await code(api, origin="https://other.example") == "origin_not_allowed"
    asking = {"origin": "https://shop.example", "access-control-request-method": "POST"}
    for response in (
        await api.options("/agents/agent", headers=asking),
        await api.get("/threads/no", headers=asking),
    ):
        assert response.headers["access-control-allow-origin"] == "https://shop.example"


@pytest.mark.parametrize(
    ("peer", "auth", "expected"),
    [
        ("192.0.2.7", None, "not_loopback"),
        ("::ffff:127.0.0.1", None, None),
        ("192.0.2.7", lambda _: User("u"), None),
    ],
)
async def test_other_machines_are_served_only_with_authentication(peer, auth, expected):
    server = Server([AGENT], database="sqlite://", auth=auth)
    transport = httpx.ASGITransport(server, client=(peer, 1))
    async with server.lifespan(), httpx.AsyncClient(transport=transport, base_url="http://localhost") as api:
        assert await code(api) == expected
        assert await code(api, x_forwarded_for="192.0.2.9") == (None if auth else "not_loopback")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Server([]), "one or more"),
        (lambda: Server([AGENT, AGENT]), "Two agents"),
        (lambda: Server([AGENT], database="agui.db"), "sqlite:///"),
        (lambda: Server([AGENT], cors_origins=["*"]), "every web page"),
        (lambda: Server([AGENT], cors_origins=["shop.example"]), "must be an origin"),
        (lambda: Server([AGENT], allowed_hosts=["https://shop.example"]), "bare name"),
        (lambda: Agent("a b", model="m"), "agent name"),
        (lambda: Agent("a", model="m", tools=[print]), "@tool"),
        (lambda: Agent("a", model="m", tools=[ask_user, ask_user]), "two tools"),
        (lambda: Agent("a", model="m", when_busy="rejetc"), "'reject'"),
        (
            lambda: Server(
                [Agent("a", model=AGENT.model, tools=[ask_user], middleware=[Approval("ask_usr")])]
            ),
            "'ask_user'",
        ),
        (
            lambda: Server(
                [Agent("a", model=AGENT.model, tools=[ask_user], middleware=[Approval(quorum=2)])]
            ),
            "two people",
        ),
    ],
)
def test_bad_set_up_names_its_cause(make, cause):
    with pytest.raises(ConfigError, match=cause):
        make()
