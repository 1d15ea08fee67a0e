"""Signing in to the pages with OpenID Connect."""

from datetime import timedelta

import httpx
import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from agui_server import Agent, ApiKeys, ConfigError, Jwt, Oidc, Server, User
from agui_server.api.auth import sessions
from agui_server.core.base.ids import now
from agui_server.store.database import Query
from agui_server.store.tables import sessions as sessions_table
from agui_server.testing import ScriptedModel
from tests.support.openid import CLIENT, Provider

HOME = "https://agents.shop.example/assistant"
LINK = "console?tenant=acme#inbox/int_1"
KEY = "a-key-of-more-than-thirty-two-characters"


class Browser:
    """Keeps cookies as a browser at `HOME` would, and reaches that address through a proxy that strips its prefix."""

    def __init__(self, serve):
        self.serve, self.cookies = serve, {}

    async def go(self, url, method="GET", **headers):
        if not url.startswith(HOME):
            async with httpx.AsyncClient(trust_env=False) as elsewhere:
                return await elsewhere.get(url)
        headers |= {"host": "agents.shop.example", "cookie": "; ".join(map("=".join, self.cookies.items()))}
        response = await self.serve.client().request(method, url.removeprefix(HOME), headers=headers)
        for line in response.headers.get_list("set-cookie"):
            name, _, value = line.partition(";")[0].partition("=")
            assert name.startswith("__Host-")
            assert {"HttpOnly", "Secure", "SameSite=lax", "Path=/"} <= set(line.split("; "))
            self.cookies[name] = value
            if "Max-Age=0;" in line:
                del self.cookies[name]
        return response

    async def begin(self, page=LINK):
        """The address at which the provider sends the browser back."""
        leaving = await self.go(str(httpx.URL(f"{HOME}/auth/sign-in", params={"next": page})))
        return (await self.go(leaving.headers["location"])).headers["location"]

    async def sign_in(self, page=LINK):
        return await self.go(await self.begin(page))

    async def me(self, **headers):
        response = await self.go(f"{HOME}/me", **headers)
        return response.json() if response.is_success else response.status_code


@pytest.fixture
def provider():
    with Provider() as provider:
        provider.callback = f"{HOME}/auth/callback"
        yield provider


@pytest.fixture
def start(serve, provider):
    async def start(**options):
        auth = [ApiKeys({KEY: User("script")}), Oidc(**{"issuer": provider.url, **CLIENT, **options})]
        await serve(ScriptedModel(then="Hello."), server={"auth": auth, "public_url": HOME})
        return Browser(serve)

    return start


@pytest.mark.slow
@pytest.mark.databases("sqlite", "postgres")
async def test_a_session_outlasts_a_restart_and_ends_with_a_sign_out(start, provider, serve, database):
    provider.person = {"sub": "fay", "groups": ["finance"], "org": "acme"}
    options = {"roles_claim": "groups", "tenant_claim": "org", "scopes": ["groups"]}
    browser = await start(**options)
    assert await browser.me() == 401
    other_tab, callback = await browser.begin("?thread=t"), await browser.begin()
    assert provider.asked[0]["scope"] == "openid profile email groups"

    await start(**options)
    assert (await browser.go(callback)).headers["location"] == f"{HOME}/{LINK}"
    assert (await browser.go(other_tab)).headers["location"] == f"{HOME}/?thread=t"
    assert (await browser.me()).items() >= {"id": "fay", "roles": ["finance"], "tenant": "acme"}.items()
    assert (await browser.me(authorization=f"Bearer {KEY}"))["id"] == "script"
    assert await browser.me(authorization="Bearer wrong") == 401
    assert await browser.me(origin="https://evil.example") == 403
    (stored,) = await serve.server._rt.db.read(lambda tx: tx.all(Query(sessions_table.select())))
    assert not any(value in str(stored) for value in browser.cookies.values())

    thief = Browser(serve)
    thief.cookies = dict(browser.cookies)
    leaving = (await browser.go(f"{HOME}/auth/sign-out", "POST")).json()["url"]
    assert (await browser.go(leaving)).headers["location"] == f"{HOME}/"
    assert provider.signed_out[0]["id_token_hint"] in thief.cookies.values()
    assert (await browser.me(), await thief.me()) == (401, 401)

    await browser.sign_in()
    await browser.sign_in()
    assert [asked.get("prompt") for asked in provider.asked] == [None, None, "login", None]


@pytest.mark.slow
async def test_a_forged_replayed_or_stolen_answer_signs_nobody_in(start, provider, serve):
    browser = await start()

    async def refused(response, cause):
        assert (response.status_code, await browser.me()) == (401, 401)
        assert cause in response.text

    for provider.forged in (
        {"iss": "https://other.example"},
        {"aud": "another-client"},
        {"aud": "another-client", "azp": "console"},
        {"nonce": "old"},
        {"nonce": None},
        {"exp": now() // 1000 - 600},
    ):
        await refused(await browser.sign_in(), "was not accepted")
    provider.forged = {}
    for provider.signer in (ec.generate_private_key(ec.SECP256R1()), None):
        await refused(await browser.sign_in(), "was not accepted")
    provider.signer = provider.key

    someone_elses = await Browser(serve).begin()
    await refused(await browser.go(someone_elses), "begun in another browser")
    own = httpx.URL(await browser.begin())
    stolen = own.copy_set_param("code", httpx.URL(someone_elses).params["code"])
    await refused(await browser.go(str(stolen)), "invalid_grant")
    await refused(await browser.go(str(own)), "This sign-in is over")
    denied = httpx.URL(await browser.begin()).copy_set_param("error", "<b>no</b>")
    await refused(response := await browser.go(str(denied)), "&lt;b&gt;no")
    assert "next=console%3Ftenant%3Dacme%23inbox%2Fint_1" in response.text
    assert (await browser.sign_in()).status_code == 303


@pytest.mark.slow
async def test_a_sign_in_leads_only_to_our_own_pages(start, serve):
    browser = await start()
    for page in (
        "//evil.example",
        "https://evil.example",
        "../admin",
        "console/../../admin",
        "?a\r\nX: 1",
        "@evil",
    ):
        assert (await browser.sign_in(page)).headers["location"] == f"{HOME}/"
    elsewhere = await serve.client().get("/auth/sign-in", params={"next": "console"})
    assert elsewhere.headers["location"] == f"{HOME}/auth/sign-in?next=console&moved=true"


@pytest.mark.slow
async def test_claims_may_come_from_userinfo_and_a_session_expires(start, provider, monkeypatch):
    provider.userinfo = {"email": "fay@shop.example", "email_verified": False, "roles": ["finance"]}
    browser = await start(user_claim="email", expires=timedelta(minutes=5))
    assert "not verified" in (await browser.sign_in()).text
    provider.userinfo |= {"email_verified": True, "sub": "someone else"}
    assert (await browser.sign_in()).status_code == 401
    del provider.userinfo["sub"]
    await browser.sign_in()
    assert (await browser.me()).items() >= {"id": "fay@shop.example", "roles": ["finance"]}.items()
    monkeypatch.setattr(sessions, "now", lambda: now() + 301_000)
    assert await browser.me() == 401


@pytest.mark.slow
async def test_a_provider_that_is_down_or_misconfigured_is_named_and_blocks_no_sign_out(start, provider):
    browser = await start(client_secret="wrong")
    assert "invalid_client" in (await browser.sign_in()).text
    await start()
    await browser.sign_in()
    await start()
    for provider.status in (429, 503):
        response = await browser.go(f"{HOME}/auth/sign-in")
        assert (response.status_code, "gave no usable answer" in response.text) == (503, True)
    assert (await browser.me())["id"] == "ana"
    assert (await browser.go(f"{HOME}/auth/sign-out", "POST")).json() == {"url": f"{HOME}/"}
    assert await browser.me() == 401


def test_a_wrong_set_up_is_named_at_start():
    def server(*auth, **options):
        return Server([Agent("agent", model=ScriptedModel())], auth=auth, **options)

    oidc = Oidc(issuer="https://id.example", **CLIENT)
    for mistake, cause in [
        (lambda: Oidc(issuer="http://id.example", **CLIENT), "`issuer` must begin with https"),
        (lambda: Oidc(issuer="https://id.example", role_claim="x", **CLIENT), "roles_claim"),
        (lambda: server(oidc), "needs `public_url`"),
        (lambda: server(oidc, public_url="http://shop.example"), "`public_url` must begin with https"),
        (lambda: server(oidc, Jwt(issuer="other", audience="a", secret=KEY), public_url=HOME), "the same id"),
    ]:
        with pytest.raises(ConfigError, match=cause):
            mistake()
