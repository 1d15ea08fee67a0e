import json
import logging
import threading
import time

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.routing import Route, Router

from agui_server import Agent, ApiKeys, ConfigError, Guests, Jwt, Server, User
from agui_server.api import stream_limits
from agui_server.api.auth import jwks
from agui_server.core.base.errors import Unauthorized
from agui_server.runtime.base import quotas
from agui_server.testing import ScriptedModel
from tests.access.office import bearer, code, key_of, keys
from tests.support.server import running

SECRET = "s" * 64
WHO = {"issuer": "https://id.example", "audience": "agents"}


def token(key=SECRET, algorithm="HS256", kid=None, **changes):
    claims = {"iss": WHO["issuer"], "aud": "agents", "sub": "ana", "exp": time.time() + 600} | changes
    given = {name: value for name, value in claims.items() if value is not None}
    return jwt.encode(given, key, algorithm, {"kid": kid} if kid else None)


async def me(api, credential):
    return await api.get("/me", headers=bearer(credential))


async def test_without_authentication_there_is_one_operator_and_no_guest(serve):
    api = await serve(ScriptedModel())
    found = (await api.get("/me")).json()
    assert (found["id"], found["operator"], found["authenticated"]) == ("local", True, False)
    assert code(await api.post("/guests")) == (404, "guests_off")


async def test_key_counts_only_in_the_header_and_never_reaches_the_log(office, caplog):
    await office.open()
    key, api = key_of("fay"), office.stranger
    for name in ("token", "access_token", "key"):
        assert (await api.get("/me", params={name: key})).status_code == 401
    with caplog.at_level(logging.DEBUG):
        caplog.clear()
        assert (await me(api, key)).json()["roles"] == ["finance"]
        await office.fay.say("hi")
        for wrong in (f"Bearer {key}x", f"Basic {key}", key, "Bearer", "Bearer é".encode()):
            refused = await api.get("/me", headers={"Authorization": wrong})
            assert (refused.status_code, refused.headers["www-authenticate"]) == (401, "Bearer")
            assert key not in refused.text
    assert key not in caplog.text


async def test_jwt_needs_the_right_signature_issuer_audience_and_expiry(serve):
    auth = [Jwt(secret=SECRET, roles_claim="realm.roles", **WHO), keys()]
    api = await serve(ScriptedModel(), server={"auth": auth})
    found = (await me(api, token(sub=7, realm={"roles": ["finance", "*", 3]}))).json()
    assert (found["id"], found["roles"], found["operator"]) == ("7", ["finance"], False)
    assert (await me(api, key_of("eve"))).json()["id"] == "eve"
    assert code(await me(api, token(exp=time.time() - 600))) == (401, "token_expired")
    wrong = [{"iss": "https://id"}, {"aud": "x"}, {"nbf": time.time() + 600}, {"sub": ""}, {"sub": ["ana"]}]
    absent = [{name: None} for name in ("iss", "aud", "exp", "sub")]
    for bad in (*(token(**each) for each in wrong + absent), token("x" * 64), token(None, "none"), "a.b.c"):
        assert code(await me(api, bad)) == (401, "unauthorized")
    assert WHO["issuer"] in (await me(api, token(iss="https://id.example/"))).json()["error"]["message"]


async def test_jwks_follows_rotation_outlasts_an_outage_and_is_not_fetched_for_each_bad_token(
    serve, monkeypatch
):
    private = {kid: ec.generate_private_key(ec.SECP256R1()) for kid in ("old", "new")}
    published, fetches = [], []

    def listed(request):
        fetches.append(1)
        public = {kid: jwt.algorithms.ECAlgorithm.to_jwk(private[kid].public_key()) for kid in published}
        found = [json.loads(key) | {"kid": kid} for kid, key in public.items()]
        return JSONResponse({"keys": found}, 200 if published else 500)

    async def status(kid, signer=None):
        return (await me(api, token(private[signer or kid], "ES256", kid))).status_code

    clock = [0]
    monkeypatch.setattr(jwks, "monotonic", lambda: clock[0])
    async with running(Router([Route("/keys", listed)])) as url:
        api = await serve(ScriptedModel(), server={"auth": Jwt(jwks_url=f"{url}/keys", **WHO)})
        assert await status("old") == 503
        published[:], clock[0] = ["old"], 100
        assert [await status("old"), await status("old", signer="new")] == [200, 401]
        assert [await status("new") for _ in range(3)] == [401] * 3
        assert ((await me(api, token(kid="old"))).status_code, len(fetches)) == (401, 2)
        published[:], clock[0] = ["new"], 200
        assert [await status("new"), await status("old")] == [200, 401]
        published[:], clock[0] = [], 5000
        assert [await status("new"), await status("old"), await status("new")] == [200, 401, 200]


async def test_callback_signs_in_by_cookie_off_the_event_loop_and_only_for_trusted_pages(serve):
    def login(request):
        assert threading.current_thread() is not threading.main_thread()
        if "session" not in request.cookies:
            raise HTTPException(401, {"detail": "Log in"})
        return User(request.cookies["session"])

    api = await serve(ScriptedModel(), server={"auth": login, "cors_origins": ["*", "https://shop.example"]})
    assert code(await api.get("/me")) == (401, "unauthorized")
    for origin, status in ((serve.url, 201), ("https://shop.example", 201), ("https://other.example", 401)):
        assert (
            await api.post("/threads", headers={"Cookie": "session=ana", "Origin": origin})
        ).status_code == status


async def test_callback_that_returns_something_else_lets_nobody_in(serve):
    api = await serve(ScriptedModel(), server={"auth": lambda request: True})
    assert code(await api.get("/me")) == (500, "bad_configuration")


async def test_feed_ends_when_its_sign_in_does(serve, monkeypatch):
    monkeypatch.setattr(stream_limits, "RECHECK_SECONDS", 0.01)
    sessions = [User("ana")]

    async def login(request):
        return next(iter(sessions), None)

    api = await serve(ScriptedModel(then="Hi"), server={"auth": login})
    await api.say("hi")
    async with api.live("/threads/t/events") as feed:
        await feed.until("RUN_FINISHED")
        await api.say("again")
        await feed.until("RUN_FINISHED")
        sessions.clear()
        assert (await feed.rest()).text == "Hi"


@pytest.fixture
async def public(serve):
    agents = [Agent(name, model=ScriptedModel(then="Hi")) for name in ("helper", "payroll")]
    return await serve.agents(agents, auth=[keys(), Guests(secret=SECRET, agents=["helper"])])


async def test_guests_are_apart_from_each_other_and_reach_only_their_agents(serve, public):
    first, second = [(await public.post("/guests")).json() for _ in range(2)]
    guest = serve.client(headers=bearer(first["token"]))
    assert (await guest.get("/me")).json() == {
        "id": first["user"],
        "roles": [],
        "operator": False,
        "guest": True,
        "authenticated": True,
    }
    assert (await guest.say("hi")).text == "Hi"
    assert (await public.get("/threads/t", headers=bearer(second["token"]))).status_code == 404
    assert [agent["name"] for agent in (await guest.get("/agents")).json()["items"]] == ["helper"]
    for refused in (
        await guest.get("/agents/payroll"),
        await guest.post("/threads", json={"agent": "payroll"}),
        await guest.post("/threads/u/messages", json={"agent": "payroll", "content": "hi"}),
    ):
        assert code(refused) == (404, "unknown_agent")
    assert "payroll" not in (await guest.get("/agents/payrol")).text
    assert (await guest.post("/guests")).json()["user"] == first["user"]
    assert (await me(public, token())).status_code == 401


async def test_guests_cannot_be_minted_or_write_without_end(public, monkeypatch):
    monkeypatch.setattr(quotas, "GUEST_WRITES_PER_MINUTE", 2)
    monkeypatch.setattr(quotas, "NEW_GUESTS_PER_MINUTE", 3)
    answers = [await public.post("/guests") for _ in range(4)]
    assert [answer.status_code for answer in answers] == [201] * 3 + [429]
    headers = bearer(answers[0].json()["token"])
    assert [(await public.post("/threads", headers=headers)).status_code for _ in range(3)] == [201, 201, 429]
    assert (await public.post("/guests", headers={"X-Forwarded-For": "2001:db8::1"})).status_code == 201


def server_with(auth):
    return Server([Agent("agent", model=ScriptedModel())], auth=auth)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: server_with([]), "`auth` takes"),
        (lambda: server_with("a-key"), "`auth` takes"),
        (lambda: ApiKeys({" ": User("ana")}), "key of 'ana'"),
        (lambda: ApiKeys({"ana": "key"}), "maps each key"),
        (lambda: Jwt(**WHO), "either a secret"),
        (lambda: Jwt(secret="short", **WHO), "at least 32"),
        (lambda: Jwt(jwks_url="http://id.example/keys", **WHO), "https"),
        (lambda: server_with(Guests(secret=SECRET, agents=["agnt"])), "Did you mean 'agent'"),
    ],
)
def test_unsafe_set_up_is_refused(make, cause):
    with pytest.raises(ConfigError, match=cause):
        make()


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ("[auth]", "auth: name a way to sign in"),
        ("[[auth.keys]]\nuser = 'a'\nkey_env = 'UNSET_KEY'", "UNSET_KEY is not set"),
        ("[[auth.keys]]\nuser = 'a'\nkey = 'hunter2'", "Did you mean 'key_env'"),
        ("auth.keys = [{user = 'a', key_env = 'KEY'}, {user = 'b', key_env = 'KEY'}]", "same key"),
        ("[[webhooks]]\nurl = 'https://shop.example'\nsecret_env = 'KEY'", "at least 24 bytes"),
    ],
)
def test_bad_table_is_named_without_its_secret(tmp_path, monkeypatch, tables, cause):
    monkeypatch.setenv("KEY", "hunter2")
    (tmp_path / "agents.toml").write_text(f"{tables}\n[agents.a]\nmodel = 'openai/x'\n")
    with pytest.raises(ConfigError, match=cause) as caught:
        Server.from_file(tmp_path / "agents.toml")
    assert "hunter2" not in caught.value.message


@pytest.mark.parametrize(
    ("claim", "roles"),
    [
        *((claim, ("former operator",)) for claim in ("groups", "roles", "telescope")),
        *((claim, ("former", "operator")) for claim in ("scope", "scp", "https://id.example/scope")),
    ],
)
async def test_only_a_scope_claim_is_split_at_spaces(claim, roles):
    sign_in = Jwt(secret=SECRET, roles_claim=claim, **WHO)
    assert (await sign_in.user_for(token(**{claim: "former operator"}))).roles == roles


async def test_a_token_names_its_tenant_and_the_claims_that_tools_may_read(serve):
    auth = Jwt(secret=SECRET, tenant_claim="org.id", staff_tenant="us", claims=["plan", "org.tier"], **WHO)
    api = await serve(ScriptedModel(), server={"auth": auth})
    user = await auth.user_for(token(org={"id": 7, "tier": 2}, plan="gold", password="kept out"))
    assert (user.tenant, user.claims, user.staff) == ("7", {"plan": "gold", "org.tier": 2}, False)
    broken = bearer(token(org={"id": "a"}, plan="\ud800"))
    assert (await api.post("/threads", json={}, headers=broken)).status_code == 201
    assert (await me(api, token(org={"id": "us"}))).json()["staff"]
    for org in (None, {}, {"id": ""}, {"id": ["a", "b"]}, {"id": True}):
        assert code(await me(api, token(org=org))) == (401, "tenant_required")
    for forged in (token(org={"id": "*"}), token(org={"id": "a\x1f*"}), token(org={"id": "a"}, sub="b\x1fc")):
        assert (await me(api, forged)).status_code == 401


@pytest.mark.parametrize(
    ("settings", "claims"),
    [
        (
            {"audience_claim": "client_id", "roles_claim": "cognito:groups"},
            {"aud": None, "client_id": "agents", "token_use": "access", "cognito:groups": ["admin"]},
        ),
        (
            {"audience_claim": "azp", "roles_claim": "o.rol"},
            {"aud": None, "azp": "agents", "o": {"rol": "admin"}},
        ),
        (
            {"roles_claim": "resource_access.shop.example.roles"},
            {
                "aud": ["account", "agents"],
                "resource_access": {"shop": {}, "shop.example": {"roles": ["admin"]}},
            },
        ),
    ],
    ids=["cognito", "clerk", "keycloak"],
)
async def test_tokens_of_common_providers_can_be_configured(settings, claims):
    auth, audience = Jwt(secret=SECRET, **WHO, **settings), settings.get("audience_claim", "aud")
    assert (await auth.user_for(token(**claims))).roles == ("admin",)
    for other in ("another", None, {"agents": 1}):
        with pytest.raises(Unauthorized, match=f"`{audience}` must name 'agents'"):
            await auth.user_for(token(**claims | {"aud": "agents", audience: other}))


async def test_two_issuers_must_say_what_tells_their_users_apart(serve):
    def issuers(first=None, **second):
        partner = Jwt(secret=SECRET, issuer="https://partner.example", audience="agents", **second)
        return {"auth": [Jwt(secret=SECRET, **WHO, **first or {}), partner]}

    for unclear in (issuers(), issuers({"tenant_claim": "org"}, tenant="acme")):
        with pytest.raises(ConfigError, match=r"user_prefix.*same_people"):
            await serve(ScriptedModel(), server=unclear)
    ours, theirs = bearer(token()), bearer(token(iss="https://partner.example"))
    for number, (answer, status) in enumerate(
        [({"same_people": True}, 200), ({"tenant": "acme"}, 404), ({"user_prefix": "partner:"}, 404)]
    ):
        api = await serve(ScriptedModel(), server=issuers(**answer))
        await api.post("/threads", json={"id": f"t{number}"}, headers=ours)
        assert (await api.get(f"/threads/t{number}", headers=theirs)).status_code == status
    assert (await api.get("/me", headers=theirs)).json()["id"] == "partner:ana"
    assert (await me(api, token(sub="partner:ana"))).status_code == 401
