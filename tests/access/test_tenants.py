"""What a tenant has of its own, and how the platform's staff enter one."""

import asyncio
import hmac
import json
import logging
import re
import sys
from datetime import timedelta
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.asyncio.client import connect

from agui_client import Client
from agui_server import (
    ApiKeys,
    Ask,
    ConfigError,
    Context,
    Guests,
    Limits,
    Server,
    ServerLimits,
    User,
    Webhook,
    tool,
)
from agui_server.cli.remote import with_client
from agui_server.core.base import tenants
from agui_server.core.base.ids import TASK, new_id
from agui_server.runtime.ops import maintenance
from agui_server.testing import ScriptedModel, call
from agui_server.tools.documents import read_document, search_documents
from tests.access.office import bearer, code, decide, inbox, key_of, keys
from tests.access.test_webhooks import SECRET, drained, receiver  # noqa: F401
from tests.support.docs import Page, run_python, run_shell
from tests.support.needs import need
from tests.support.server import running, until

both = pytest.mark.databases("sqlite", "postgres")
names = st.text("ab*/ ", min_size=1, max_size=3).filter(lambda name: name == name.strip() != "*")
people = st.tuples(names, st.none() | names, st.booleans())


@given(people, people)
@pytest.mark.slow
def test_two_users_have_the_same_key_only_if_they_are_the_same_person_in_the_same_tenant(one, other):
    users = [User(name, tenant=tenant, staff=staff) for name, tenant, staff in (one, other)]
    assert (users[0].key == users[1].key) == (one == other)
    key = users[0].key
    assert (tenants.bare(key), tenants.tenant_of(key) or None, tenants.is_staff(key)) == one


@pytest.mark.parametrize(
    "fields",
    [
        {"id": "a\x1facme"},
        {"tenant": ""},
        {"tenant": "a\x1f*"},
        {"tenant": " a"},
        {"claims": {"a": object()}},
    ],
)
def test_a_user_refuses_what_could_pass_for_another_or_cannot_be_stored(fields):
    with pytest.raises(ValueError, match=r"control character|JSON"):
        User(**{"id": "ana"} | fields)


@both
@pytest.mark.slow
async def test_two_tenants_use_the_same_ids_side_by_side(office, caplog):
    auth = [keys(), ApiKeys({SECRET: User("max", ["operator", "finance"], tenant="acme")})]
    await office.open(Ask(role="finance", allow_requester=False), server={"auth": auth})
    acme, globex = office.at("acme"), office.at("globex")
    first, second = await acme.ask(5), await globex.ask(5)
    assert "repeats" not in second["metadata"]
    assert "repeats" in (await acme.ask(5, "again"))["metadata"]
    assert [(each["id"], each["threadId"], each["owner"]) for each in await inbox(globex.fay)] == [
        (second["id"], "t", "ana")
    ]

    with caplog.at_level(logging.INFO):
        await decide(acme.fay, first, approved=True)
        await acme.ana.settled()
        ended = await until(lambda: [each for each in caplog.records if hasattr(each, "outcome")])
    assert (office.paid, (await globex.ana.thread())["status"]) == ([5], "interrupted")
    assert (ended[-1].tenant, ended[-1].thread_id) == ("acme", "t")
    assert [each["user"] for each in await acme.audit(user="fay", threadId="t")] == ["fay"]
    assert await globex.audit(user="fay") == []

    # Neither the requester nor anyone who wrote in the thread may approve, in a tenant as without one.
    own = await acme.ask(7, "own", by="fay")
    assert code(await decide(acme.fay, own, approved=True)) == (403, "may_not_answer")
    await acme.ana.say("hello", "shared")
    boss = office.serve.client(headers=bearer(SECRET))
    (steered,) = (await boss.say("pay 8", "shared")).interrupts
    assert code(await decide(boss, steered, approved=True)) == (403, "may_not_answer")

    # A deleted thread's id stays its owner's, but only in her tenant.
    await acme.ana.delete("/threads/again")
    made = [await api.post("/threads", json={"id": "again"}) for api in (acme.eve, globex.eve, acme.ana)]
    assert [each.status_code for each in made] == [409, 201, 201]
    assert code(await acme.ana.post("/threads", json={"id": new_id(TASK)})) == (409, "thread_exists")


@pytest.mark.slow
async def test_staff_choose_a_tenant_and_are_never_its_user_of_the_same_name(office):
    await office.open(Ask(role="finance", quorum=2))
    acme, staff, in_acme = office.at("acme"), office.at("*"), {"Agui-Tenant": "acme"}
    asked = await acme.ask()
    await office.at("globex").ana.say("hi", "other")

    async with Client(office.serve.url, token=key_of("olga", "*"), tenant="globex") as client:
        assert [each async for each in client.tenants()] == ["acme", "globex"]
        assert [each.id async for each in client.threads()] == ["other"]
    assert (await staff.olga.get("/tenants?limit=1")).json() == {
        "items": [{"id": "acme"}],
        "nextCursor": "acme",
    }
    assert (await staff.olga.get("/threads")).json()["items"] == []
    me = (await staff.olga.get("/me?tenant=acme")).json()
    assert (me["tenant"], me["staff"]) == ("acme", True)
    assert code(await staff.olga.get("/me?tenant=*")) == (400, "invalid_tenant")
    async with connect(f"{office.serve.url.replace('http', 'ws')}/ws?tenant=acme", proxy=None) as ws:
        for frame in ({"type": "sign_in", "token": key_of("olga", "*")}, {"type": "list_threads"}):
            await ws.send(json.dumps(frame))
            answer = json.loads(await ws.recv())
    assert [each["id"] for each in answer["result"]["items"]] == ["t"]

    assert code(await staff.ana.get("/threads/t", headers=in_acme)) == (404, "unknown_thread")
    await decide(acme.fay, asked, approved=True)
    await staff.fay.post(f"/interrupts/{asked['id']}", json={"approved": True}, headers=in_acme)
    await until(lambda: office.paid)
    assert [(each["user"], each.get("staff")) for each in await acme.audit(user="fay")] == [
        ("fay", None),
        ("fay", True),
    ]

    for outsider in (office.at("globex").olga, office.olga):
        assert code(await outsider.get("/threads", headers=in_acme)) == (403, "wrong_tenant")
        assert (await outsider.get("/threads/t?tenant=acme")).status_code == 404
        assert (await outsider.get("/tenants")).status_code == 403
    assert (await acme.olga.get("/threads/t", headers=in_acme)).status_code == 200
    assert [(await each.mon.get("/metrics")).status_code for each in (acme, staff, office)] == [403, 200, 200]


async def test_what_staff_do_in_one_tenant_leaves_no_trace_in_another(office):
    await office.open()
    api, seen = office.at("*").ana, []
    for tenant in ("acme", "globex"):
        api.headers["Agui-Tenant"] = tenant
        (asked,) = (await api.say("pay 5")).interrupts
        assert "repeats" not in asked["metadata"]
        seen.append((await api.post("/attachments", files={"file": ("a.txt", b"same")})).json()["id"])
    assert (await api.get(f"/attachments/{seen[0]}")).status_code == 404


@both
async def test_tools_get_the_bare_ids_and_only_their_tenants_documents_and_files(office):
    @tool(read_only=True)
    def where(ctx: Context) -> str:
        """Say where."""
        return f"{ctx.user.tenant} {ctx.user.id} {ctx.thread_id}"

    await office.open(model=ScriptedModel(then="Done."), tools=[where, search_documents, read_document])
    acme, globex = office.at("acme"), office.at("globex")
    policy = (await acme.olga.post("/documents", json={"title": "Refunds", "content": "Ninety days"})).json()
    for tenant, finds in ((acme, True), (globex, False), (office, False)):
        office.model.turns.append(
            [call("where"), call("search_documents", query="ninety"), call("read_document", id=policy["id"])]
        )
        place, *found = (await tenant.ana.say("Look")).results
        assert (place, ["Ninety days" in each for each in found]) == (f"{tenant.tenant} ana t", [finds] * 2)

    files = [
        (await each.ana.post("/attachments", files={"file": ("a.txt", b"same")})).json()["id"]
        for each in (acme, globex, office)
    ]
    assert len(set(files)) == 3


async def test_rates_and_quotas_are_each_tenants_own(office):
    limits = Limits(runs_per_minute=1, agent_runs_per_minute=2)
    await office.open(limits=limits, server={"limits": ServerLimits(storage_per_user=40_000)})
    for each in (office.at("acme"), office.at("globex"), office):
        sent = [
            (await api.post(f"/threads/t{number}/messages", json={"content": "hi"})).status_code
            for number, api in enumerate((each.ana, each.ana, each.eve, each.fay))
        ]
        assert sent == [200, 429, 200, 429]
        document = {"title": "a", "content": "word " * 1500, "threadId": "t0"}
        assert [(await each.ana.post("/documents", json=document)).status_code for _ in "12"] == [201, 413]


async def test_guests_belong_to_one_tenant_and_have_its_permissions_and_its_room(office):
    shops = [
        Guests(secret=SECRET, agents=["agent"], tenant="acme", may_approve=["pay"]),
        Guests(secret=SECRET, agents=["agent"], tenant="globex"),
    ]
    await office.open(server={"auth": [keys(), *shops], "limits": ServerLimits(storage_all_guests=20_000)})

    async def guest(tenant):
        token = (await office.stranger.post("/guests", params={"tenant": tenant})).json()["token"]
        return office.serve.client(headers=bearer(token))

    for tenant, status in (("acme", 200), ("globex", 403)):
        first, second = await guest(tenant), await guest(tenant)
        assert (await first.get("/me")).json()["tenant"] == tenant
        (asked,) = (await first.say("pay 5")).interrupts
        assert (await decide(first, asked, approved=True)).status_code == status
        upload = {"file": ("a.txt", b"a" * 9_000)}
        assert code(await second.post("/attachments", files=upload)) == (413, "storage_quota")
    assert code(await office.stranger.post("/guests?tenant=initech")) == (404, "guests_off")
    with pytest.raises(ConfigError, match="staff"):
        Guests(secret=SECRET, agents=["agent"], tenant="*")


@pytest.mark.slow
async def test_a_webhook_hears_only_of_its_tenant(office, receiver):  # noqa: F811
    hooks = [
        Webhook(f"{receiver.url}/{name}", secret=SECRET, events=["approval.requested"], tenant=tenant)
        for name, tenant in (("default", None), ("acme", "acme"), ("all", "*"))
    ]
    await office.open(server={"webhooks": hooks, "public_url": "https://shop.example"})
    for tenant in (None, "acme", "globex"):
        await office.at(tenant).ask()
    await drained(office)
    data = receiver.of("approval.requested")
    heard = {(path, each.get("tenant")) for (path, _), each in zip(receiver.tried, data, strict=True)}
    assert heard == {
        ("/default", None),
        ("/acme", "acme"),
        *(("/all", each) for each in (None, "acme", "globex")),
    }
    links = {each.get("tenant"): each["url"].partition("#")[0] for each in data}
    assert (links[None], links["acme"]) == tuple(
        f"https://shop.example/console{end}" for end in ("", "?tenant=acme")
    )
    assert {(each["threadId"], each["owner"], each["requester"]) for each in data} == {("t", "ana", "ana")}


async def test_a_github_secret_reaches_only_its_own_tenant(office, monkeypatch):
    monkeypatch.setenv("HOOK", "the-secret")
    await office.open(server={"github_secret_env": "HOOK"})
    for tenant in (None, "acme", "globex"):
        await office.at(tenant).ana.post("/threads", json={"id": "t"})
    body = json.dumps(
        {"action": "requested", "workflow_run": {}, "repository": {"full_name": "a/b"}}
    ).encode()
    secret = hmac.new(b"the-secret", b"tenant:acme", "sha256").hexdigest().encode()
    signature = f"sha256={hmac.new(secret, body, 'sha256').hexdigest()}"
    headers = {"X-GitHub-Event": "workflow_run", "X-Hub-Signature-256": signature}
    for tenant, status, heard in ((None, 401, 0), ("globex", 401, 0), ("acme", 202, 1)):
        sent = await office.stranger.post(
            f"/threads/t/github?tenant={tenant or ''}", content=body, headers=headers
        )
        assert (sent.status_code, len(await office.at(tenant).ana.messages())) == (status, heard)
    external = {"messageType": "note", "textContent": "Hello", "owner": "ana", "wake": False}
    assert (await office.at("acme").olga.post("/threads/t/external", json=external)).status_code == 202


@both
async def test_retention_reaches_every_tenant(office, monkeypatch):
    await office.open(server={"retention": timedelta(days=1)})
    everyone = [office.at(tenant).ana for tenant in (None, "acme", "globex")]
    for api in everyone:
        await api.say("hi")
    monkeypatch.setattr(maintenance, "now", lambda: 2**50)
    await maintenance.tidy(office.serve.server._rt)
    assert [(await api.get("/threads/t")).status_code for api in everyone] == [404] * 3


GUIDE = Page("docs/guides/tenants.md")


@pytest.mark.slow
async def test_the_guides_file_and_commands(tmp_path, monkeypatch):
    need("curl"), need("openssl")
    for name in ("ACME_KEY", "GLOBEX_KEY", "STAFF_KEY", "OPENAI_API_KEY"):
        monkeypatch.setenv(name, name * 4)
    monkeypatch.setenv("HOOK_SECRET", SECRET)
    (tmp_path / "work").mkdir()
    first, *others = GUIDE.examples("toml")
    (file := tmp_path / "agents.toml").write_text("\n".join([first, *others]))
    async with Server.from_file(file, database="sqlite://").open_tools() as tools:
        assert {"read_file", "query_database"} <= tools["analyst"].keys()

    file.write_text(first)
    async with running(Server.from_file(file, database="sqlite://")) as url:
        shown = await run_shell(GUIDE.example("sh", "curl", url=url))
        assert re.findall(r"Anvils|Lasers|acme|globex", shown) == [
            "Anvils",
            "Lasers",
            "acme",
            "globex",
            "Anvils",
        ]
        monkeypatch.setenv("AGUI_API_KEY", "STAFF_KEY" * 4)
        monkeypatch.setenv("AGUI_TENANT", "globex")
        thread = await asyncio.to_thread(with_client, url, lambda client: client.thread("orders"))
        assert thread.title == "Lasers"
    secret = await run_shell(GUIDE.example("sh", "openssl"), GITHUB_SECRET="the-secret")
    assert secret.strip() == hmac.new(b"the-secret", b"tenant:acme", "sha256").hexdigest()


async def test_the_guides_login_gives_a_tool_its_tenant(serve, monkeypatch):
    account = SimpleNamespace(id=7, roles=[], company="acme", plan="gold")
    shop = SimpleNamespace(sessions={"s1": account}, orders={"acme": ["anvil"], "globex": ["laser"]})
    monkeypatch.setitem(sys.modules, "shop", shop)
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    example = run_python(GUIDE.example("python"))
    await serve(
        ScriptedModel(call("my_orders"), "Done."), [example.my_orders], server={"auth": example.login}
    )
    assert (await serve.client(headers={"Cookie": "session=s1"}).say("Orders?")).results == ['["anvil"]']


@pytest.mark.databases("sqlite", "postgres")
async def test_a_search_of_the_trail_does_not_match_the_tenants_name(office):
    acme = (await office.open()).at("acme")
    await acme.ask()
    assert [len(await acme.audit(q=word)) for word in ("ana", "acme", "cm")] == [2, 0, 0]


@pytest.mark.databases("sqlite", "postgres")
async def test_a_search_finds_the_tenants_own_documents_whatever_its_name(office):
    server = (await office.open()).serve.server
    names = [None, "acme", "Acme", "acme corp", 'a "b" OR c*', "---", "日本", "refund"]
    for number, name in enumerate(names):
        async with server.client(User("o", ["operator"], tenant=name)) as client:
            await client.request("POST", "documents", {"title": str(number), "content": "Our policy"})
    for number, name in enumerate(names):
        async with server.client(User("o", ["operator"], tenant=name)) as client:
            found = {
                query: [each["title"] async for each in client.items("documents", q=query)]
                for query in ("policy", "poli", "acme", "refund")
            }
        assert found == {"policy": [str(number)], "poli": [str(number)], "acme": [], "refund": []}, name
