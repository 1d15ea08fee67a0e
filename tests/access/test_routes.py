"""Walks the app's own route table, so that a route which is added later is held to the same rules."""

import json
import re

import pytest
from pydantic.alias_generators import to_snake
from starlette.routing import Route, WebSocketRoute
from websockets.asyncio.client import connect

from agui_server.api.app import openapi_document
from agui_server.api.ws.frames import BY_TYPE
from tests.access.belongings import MARK, furnish
from tests.access.office import key_of

PUBLIC = {
    "POST /callbacks/{call_id}/{secret}",
    "GET /healthz",
    "GET /readyz",
    "POST /guests",
    "GET /auth",
    "GET /auth/sign-in",
    "GET /auth/callback",
    "POST /auth/sign-out",
    "POST /threads/{thread_id}/github",
    "GET /links/{signature}/attachments/{attachment_id}",
    "POST /slack/actions",
    "GET /answer/{token}",
    "POST /answer/{token}",
    "GET /",
    "GET /console",
    "GET /widget.js",
    "GET /assets/{name}",
}
READS_NO_THREAD = {"/copilotkit/agent/{agent}/suggest"}
NOBODYS = {
    "agent": "agent",
    "agent_id": "agent",
    "name": "page.css",
    "tool": "pay",
    "user_id": "nobody",
    "signature": "0",
    "token": "0",
    "secret": "0",
}
"""Parts of a path that belong to no user."""


def table(office):
    routes = office.serve.server._app.routes
    assert all(type(route) in (Route, WebSocketRoute) for route in routes), (
        "teach this test to walk a mounted app"
    )
    return [
        (method, route.path_format)
        for route in routes
        if isinstance(route, Route)
        for method in sorted((route.methods or {"GET", "POST"}) - {"HEAD"})
    ]


def example(schema, ids):
    """The least that passes a schema, with the owner's ids wherever it takes one."""
    if "$ref" in schema:
        return example(openapi_document()["components"]["schemas"][schema["$ref"].split("/")[-1]], ids)
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return example(options[0], ids)
    if "enum" in schema or "const" in schema:
        return schema.get("enum", [schema.get("const")])[0]
    if schema.get("type") != "object":
        return {"array": [], "integer": 1, "boolean": True}.get(schema.get("type"), "x")
    # In a body, `messageId` names a new message, and not one of the owner's.
    ids = {name: value for name, value in ids.items() if name != "message_id"}
    return {
        name: ids.get(to_snake(name)) or example(part, ids)
        for name, part in schema.get("properties", {}).items()
        if name in schema.get("required", ()) or to_snake(name) in ids
    }


def request(method, path, ids):
    """httpx's arguments, and whether they name something of the owner's."""
    names = set(re.findall(r"{(\w+)}", path))
    assert names <= ids.keys() | NOBODYS.keys(), f"{path}: add what it names to belongings.furnish"
    operation = openapi_document()["paths"].get(path, {}).get(method.lower(), {})
    schema = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema")
    body = example(schema, ids | NOBODYS) if schema else None
    url = path.format(**ids | NOBODYS)
    arguments = {
        "method": method,
        "url": url,
        "json": body,
        "params": {"threadId": ids["thread_id"], "all": True},
    }
    return arguments, bool(names & ids.keys()) or "threadId" in (body or {})


@pytest.fixture
async def ids(office):
    return await furnish(office)


async def test_without_a_key_every_route_but_the_public_few_is_401(office, ids):
    routes = table(office)
    assert len(routes) > 25
    for method, path in routes:
        for headers in ({}, {"Authorization": "Bearer not-a-key"}):
            answer = await office.stranger.request(**request(method, path, ids)[0], headers=headers)
            assert (answer.status_code != 401) == (f"{method} {path}" in PUBLIC), f"{method} {path}"
            assert MARK not in answer.text


@pytest.mark.parametrize("who", ["eve", "fay", "lim"])
async def test_another_user_gets_nothing_and_changes_nothing_on_any_route(office, ids, who):
    async def owners_view():
        reads = [
            request(*route, ids) for route in table(office) if route[0] == "GET" and "events" not in route[1]
        ]
        return [(await office.ana.request(**arguments)).text for arguments, _ in reads]

    before = await owners_view()
    assert sum(MARK in text for text in before) >= 10
    for method, path in table(office):
        arguments, names_theirs = request(method, path, ids)
        answer = await getattr(office, who).request(**arguments)
        assert MARK not in answer.text, f"{method} {path}"
        if names_theirs and path not in READS_NO_THREAD:
            unknown = await getattr(office, who).request(
                **request(method, path, dict.fromkeys(ids, "none"))[0]
            )
            # What would be a new thread is refused; anything else looks just as it would if it did not exist.
            same = (answer.status_code, answer.text) == (unknown.status_code, unknown.text)
            assert answer.status_code == 404 or (same and answer.is_success), (
                f"{method} {path}: {answer.text}"
            )
            await getattr(office, who).delete("/threads/none")
    assert (await owners_view(), office.paid) == (before, [])


async def test_operator_sees_what_the_owner_sees(office, ids):
    for method, path in table(office):
        arguments, names_theirs = request(method, path, ids)
        if method == "GET" and names_theirs and "events" not in path:
            theirs, hers = [await api.request(**arguments) for api in (office.olga, office.ana)]
            if "/prompts/" in path:
                assert (MARK in theirs.text, hers.status_code) == (True, 403)
            else:
                assert re.sub(r',"(promptId":"\w+"|recordsPrompts":true)', "", theirs.text) == hers.text


@pytest.mark.parametrize("who", [None, "eve", "lim"])
async def test_no_websocket_request_gives_a_stranger_or_another_user_anything(office, ids, who):
    sockets = [route.path for route in office.serve.server._app.routes if isinstance(route, WebSocketRoute)]
    assert sockets == ["/ws"], "teach this test the new socket's requests"
    before = await office.ana.thread("hers")
    for kind in sorted(BY_TYPE.keys() - {"sign_in", "unsubscribe"}):
        frame = example(BY_TYPE[kind].model_json_schema(), ids)
        async with connect(f"{office.serve.url.replace('http', 'ws')}/ws", proxy=None) as ws:
            if who:
                await ws.send(json.dumps({"type": "sign_in", "token": key_of(who)}))
                await ws.recv()
            await ws.send(json.dumps(frame))
            answer = await ws.recv()
        expected = "unauthorized" if who is None else "unknown_thread" if "threadId" in frame else None
        if (who, kind) == ("lim", "create_thread"):
            expected = "agent_required"
        assert (json.loads(answer).get("error", {}).get("code"), MARK in answer) == (expected, False), kind
    assert await office.ana.thread("hers") == before
