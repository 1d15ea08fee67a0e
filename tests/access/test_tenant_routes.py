"""Walks the app's own route table across tenants, so that a route which is added later is held to their walls."""

import json

import pytest
from starlette.responses import Response
from websockets.asyncio.client import connect

from agui_server import Ask, Limits, User
from agui_server.api import app
from agui_server.api.routing import RouteSpec
from agui_server.api.ws.frames import BY_TYPE
from agui_server.core.base import tenants
from agui_server.core.base.text import dump_json
from agui_server.runtime.base.runtime import Runtime
from agui_server.store import interrupts, threads
from tests.access.belongings import MARK, furnish
from tests.access.office import Office, decide, key_of
from tests.access.test_routes import example, request, table

pytestmark = pytest.mark.slow

KEY = dump_json(tenants.SEPARATOR).strip('"')
"""How a key would show in JSON. Clients must see only ids."""
SAME_NAME, APPROVER, OPERATOR = "ana", "fay", "olga"


async def furnished(serve, tenant):
    office = Office(serve, tenant)
    ids = await furnish(office, approval=Ask(role="finance"), limits=Limits(runs_per_minute=1000))
    await office.olga.post("/documents", json={"title": MARK, "content": MARK, "agent": "agent"})
    (earlier,) = (await office.ana.say(f"pay 7 {MARK}", "decided")).interrupts
    await decide(office.fay, earlier, approved=False, reason=MARK)
    await office.ana.settled("decided")
    return office, ids


def ending(answer):
    return answer.status_code, answer.json()["error"]["code"] if answer.is_client_error else None


def is_feed(method, path):
    return method == "GET" and path.endswith("/events")


def filters(ids):
    """Queries that each take another way through a listing. A route ignores those that it does not know."""
    by_id = {"ids": ids["interrupt_id"], "callId": ids["call_id"]}
    return [{"all": True}, {"q": MARK}, {"decided": True, "user": "fay"}, by_id]


async def whole_view(office, ids):
    """All that the owner and her operator can read, but for the metrics, which count every tenant's requests."""
    reads = [route for route in table(office) if route[0] == "GET" and not is_feed(*route)]
    return [
        (await api.request(**request(*route, ids)[0])).text
        for api in (office.ana, office.olga)
        for route in reads
        if route[1] != "/metrics"
    ]


async def walk(office, ids, outsider):
    """Every route must answer an outsider just as it would if the office had nothing."""
    unknown = {name: value if name == "thread_id" else "none" for name, value in ids.items()}
    for method, path in table(office):
        arguments = request(method, path, ids)[0]
        named = arguments["url"] + json.dumps(arguments["json"])
        for params in [arguments["params"], *(filters(ids) if method == "GET" else [])]:
            answer = await outsider.request(**arguments | {"params": params})
            # An error may quote an id that its own request named.
            unsent = [value for value in ids.values() if answer.is_success or value not in named]
            secrets = {MARK, KEY, *unsent} - {ids["thread_id"]}
            assert not [each for each in secrets if each in answer.text], f"{method} {path} tells"
        if any(value in named for value in ids.values()):
            other = await outsider.request(**request(method, path, unknown | {"thread_id": "none"})[0])
            assert ending(answer) == ending(other), f"{method} {path} tells"
            # The id was free in the outsider's tenant, so the request may have started a thread of their own.
            for thread_id in (ids["thread_id"], "none") if answer.is_success else ():
                await outsider.delete(f"/threads/{thread_id}")


@pytest.mark.databases("sqlite", "postgres")
@pytest.mark.parametrize("home", ["acme", None])
async def test_another_tenant_learns_nothing_and_changes_nothing_on_any_route(serve, home):
    office, ids = await furnished(serve, home)
    before = await whole_view(office, ids)
    assert sum(MARK in text for text in before) >= 20
    for who in (SAME_NAME, APPROVER, OPERATOR):
        await walk(office, ids, getattr(office.at("globex"), who))
    assert (await whole_view(office, ids), office.paid) == (before, [])


async def test_the_default_tenant_is_no_key_to_the_others(serve):
    office, ids = await furnished(serve, "acme")
    await walk(office, ids, office.at(None).olga)
    for path in ("/threads/hers%1Facme", "/interrupts?threadId=hers%1Facme", "/audit?user=ana%1Facme"):
        assert (await office.at(None).olga.get(path)).status_code == 400, path


async def forgets_in_a_list(rt: Runtime, user: User) -> Response:
    found = await rt.db.read(lambda tx: [threads.get(tx, key) for key in threads.stale(tx, 2**62, 10)])
    return Response(dump_json([thread.title for thread in found if user.has_role("operator")]))


async def forgets_for_an_id(rt: Runtime, user: User, interrupt_id: str) -> Response:
    found = await rt.db.read(lambda tx: interrupts.get(tx, interrupt_id))
    return Response(status_code=200 if found and user.has_role("operator") else 204)


@pytest.mark.parametrize(
    ("path", "handler"), [("/new", forgets_in_a_list), ("/new/{interrupt_id}", forgets_for_an_id)]
)
async def test_the_walk_fails_for_a_new_route_that_forgets_the_scope(serve, monkeypatch, path, handler):
    app.openapi_document()
    monkeypatch.setattr(app, "ROUTES", [RouteSpec("GET", path, handler), *app.ROUTES])
    office, ids = await furnished(serve, "acme")
    with pytest.raises(AssertionError, match=f"GET {path} tells"):
        await walk(office, ids, office.at("globex").olga)


async def test_every_route_and_frame_works_in_a_tenant_as_without_one_and_shows_no_key(serve):
    _, default_ids = await furnished(serve, None)
    acme, acme_ids = await furnished(serve, "acme")
    both = [(acme.at(None), default_ids), (acme, acme_ids)]

    async with acme.ana.live("/threads/hers/events") as feed:
        await feed.until("RUN_FINISHED")
    assert {event["threadId"] for event in feed.events if "threadId" in event} == {"hers"}
    assert KEY not in json.dumps(feed.events)

    decided = await acme.fay.get("/interrupts?decided=true")
    assert (MARK in decided.text, KEY in decided.text) == (True, False)

    for kind in sorted(BY_TYPE.keys() - {"sign_in", "cancel"}):
        answers = [await over_a_socket(office, "ana", kind, ids) for office, ids in both]
        assert len({json.loads(each).get("error", {}).get("code") for each in answers}) == 1, kind
        assert KEY not in answers[1], kind

    # Reads come first, while there is most to show, and what deletes the thread comes last.
    order = {"GET": 0, "DELETE": 2}
    for method, path in sorted(table(acme), key=lambda route: (order.get(route[0], 1), -len(route[1]))):
        if is_feed(method, path) or path == "/metrics":
            continue
        endings = set()
        for office, ids in both:
            if method != "DELETE":
                await office.ana.settled("hers")
            answer = await office.ana.request(**request(method, path, ids)[0])
            assert KEY not in answer.text, f"{method} {path}"
            endings.add(ending(answer))
        assert len(endings) == 1, f"{method} {path}"


async def over_a_socket(office, who, kind, ids):
    async with connect(f"{office.serve.url.replace('http', 'ws')}/ws", proxy=None) as ws:
        await ws.send(json.dumps({"type": "sign_in", "token": key_of(who, office.tenant)}))
        await ws.recv()
        await ws.send(json.dumps(example(BY_TYPE[kind].model_json_schema(), ids)))
        answer = await ws.recv()
        if kind == "subscribe" and "error" not in json.loads(answer):
            assert KEY not in await ws.recv()
        return answer


@pytest.mark.databases("sqlite", "postgres")
async def test_no_websocket_request_crosses_to_another_tenant(serve):
    office, ids = await furnished(serve, None)
    before, away = await office.ana.thread("hers"), office.at("acme")
    for who in (SAME_NAME, APPROVER, OPERATOR):
        for kind in sorted(BY_TYPE.keys() - {"sign_in"}):
            codes = set()
            for thread_id in ("hers", "none"):
                answer = await over_a_socket(away, who, kind, ids | {"thread_id": thread_id})
                assert MARK not in answer, kind
                codes.add(json.loads(answer).get("error", {}).get("code"))
                await away.olga.delete(f"/threads/{thread_id}")
            assert len(codes) == 1, kind
    assert await office.ana.thread("hers") == before
