"""Real MCP servers as processes. Starting one is slow, so each test tells a longer story."""

import asyncio
import gc
import json
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from agui_server import Approval, ConfigError, McpServer
from agui_server.testing import call
from tests.support.server import until
from tests.tools.processes import ended

BANK = [sys.executable, str(Path(__file__).with_name("bank_mcp.py"))]


class Banks:
    def __init__(self, folder, transport):
        self.folder, self.transport = folder, transport
        self.listeners, self.processes = {}, []

    def server(self, name="bank", **options):
        if self.transport == "stdio":
            return McpServer(name, command=[*BANK, name], cwd=self.folder, **options)
        if name not in self.listeners:
            self.listeners[name] = socket.create_server(("127.0.0.1", 0))
            self.restart(name)
        url = f"http://127.0.0.1:{self.listeners[name].getsockname()[1]}/mcp"
        return McpServer(name, url=url, **{"api_key_env": "BANK_KEY"} | options)

    def restart(self, name="bank"):
        """Over stdio, that is the client's job."""
        if self.transport == "http":
            fd = self.listeners[name].fileno()
            self.processes.append(subprocess.Popen([*BANK, name, str(fd)], cwd=self.folder, pass_fds=[fd]))

    def payments(self):
        return (self.folder / "payments").read_text().split()


@pytest.fixture(params=["stdio", "http"])
def banks(request, tmp_path, monkeypatch):
    monkeypatch.setenv("BANK_KEY", "right")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "payments").touch()
    yield (banks := Banks(tmp_path, request.param))
    for process in banks.processes:
        process.kill()
        process.wait()
    for listener in banks.listeners.values():
        listener.close()


async def info(chat, name="bank"):
    return json.loads(await chat.result(f"{name}_get_info"))


@pytest.mark.slow
async def test_two_servers_with_the_same_tools_both_work_and_ask_unless_allowed(banks, start):
    chat = await start(
        banks.server(allow=["get*"]),
        banks.server("other", allow=["get_info"], tools=["get_info"]),
        middleware=[Approval("bank_pay", reason="Money moves")],
    )
    assert [(await info(chat, name))["name"] for name in ("bank", "other")] == ["bank", "other"]
    offered = {tool.name for tool in chat.model.requests[0].tools}
    assert offered == {"bank_get_info", "bank_pay", "bank_get_statement", "other_get_info"}
    assert ("BANK_KEY" in (await info(chat))["env"]) == (banks.transport == "http")

    assert "cents: 'many' is not of type 'integer'" in await chat.result("bank_pay", cents="many")
    asked = await chat.call("bank_pay", cents=5)
    assert asked.interrupts[0]["message"] == "Money moves"
    assert banks.payments() == []
    paid = await chat.approve()
    assert paid.results == ["Paid 5."]
    [progress] = [event["content"] for event in paid.of("ACTIVITY_SNAPSHOT")]
    assert (progress["done"], progress["total"], progress["message"]) == (1, 2, "Sending")
    assert "Insufficient funds" in await chat.approved("bank_pay", cents=5000)
    assert (await chat.result("bank_get_statement", size=1_500_000)).count("x") > 999_000


@pytest.mark.slow
async def test_a_server_that_restarts_is_reconnected_and_no_write_is_repeated(banks, start):
    chat = await start(banks.server(allow=["get_info"]))
    first = (await info(chat))["pid"]
    assert "may or may not have taken effect" in await chat.approved("bank_pay", cents=1, crash=True)
    await until(lambda: ended(first))
    banks.restart()

    chat.model.turns.append([call("bank_get_info")] * 4)
    [second] = {json.loads(result)["pid"] for result in (await chat.send("All at once")).results}
    assert await chat.approved("bank_pay", cents=2) == "Paid 2."

    await chat.call("bank_pay", cents=3)
    (banks.folder / "upgraded").touch()
    psutil.Process(second).kill()
    await until(lambda: ended(second))
    banks.restart()
    assert "removed or changed pay" in (await chat.approve()).results[0]
    assert banks.payments() == ["1", "2"]


async def test_a_connection_may_be_opened_and_closed_from_different_tasks(banks, ctx, caplog):
    # An earlier test's garbage can make asyncio log an error when it is collected.
    gc.collect()
    caplog.clear()
    before = asyncio.all_tasks()
    opened = banks.server(tools=["get_info"]).open([])
    [tool] = await asyncio.create_task(opened.__aenter__())
    pid = json.loads(await asyncio.create_task(tool.run({}, ctx)))["pid"]
    await asyncio.create_task(opened.__aexit__(None, None, None))
    await until(lambda: asyncio.all_tasks() == before)
    assert ended(pid) == (banks.transport == "stdio")
    assert not [record for record in caplog.records if record.levelname in ("WARNING", "ERROR")]


@pytest.mark.parametrize("banks", ["http"], indirect=True)
async def test_a_wrong_key_or_rule_stops_start_up(banks, start):
    for options, agent, cause in [
        ({"api_key_env": None}, {}, "answered HTTP 401"),
        ({"api_key_env": "NOT_SET_HERE"}, {}, "NOT_SET_HERE is not set"),
        ({"allow": ["get_inf"]}, {}, "`allow` 'get_inf' matches no tool. Did you mean 'get_info'"),
        ({}, {"middleware": [Approval("bank_pey")]}, "Did you mean 'bank_pay'"),
        ({}, {"private": ["bank_pey"]}, "Did you mean 'bank_pay'"),
    ]:
        with pytest.raises(ConfigError, match=cause):
            await start(banks.server(**options), **agent)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"command": ["no-such-program"]}, "no-such-program could not be started"),
        ({"command": ["true"]}, "Cannot reach the MCP server 'bank'"),
        ({}, "either `command` or `url`"),
        ({"command": "python bank.py"}, "must be a list"),
        ({"command": ["true"], "api_key_env": "KEY"}, "has no effect"),
    ],
)
async def test_a_server_that_cannot_start_is_named(start, options, cause):
    with pytest.raises(ConfigError, match=cause):
        await start(McpServer("bank", **options))


def paged(pages, **options):
    command = [sys.executable, str(Path(__file__).with_name("odd_mcp.py")), json.dumps(pages)]
    return McpServer("odd", command=command, allow=["*"], **options)


def odd(**schema):
    return paged({"first": {"tools": [{"name": "echo", "inputSchema": schema}]}}, tools=["echo"])


def page(*names, **more):
    return {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in names], **more}


async def names_of(server):
    async with server.open([]) as tools:
        return [tool.name.removeprefix("odd_") for tool in tools]


@pytest.mark.parametrize(
    ("after_empty_cursor", "names"),
    [
        (page("b"), ["a", "b"]),
        (page("b", nextCursor="last"), ["a", "b", "c"]),
        (page("a", nextCursor=""), ["a"]),
        (None, ["a"]),
    ],
)
async def test_an_empty_cursor_is_followed_as_far_as_it_leads(after_empty_cursor, names):
    assert (
        await names_of(paged({"first": page("a", nextCursor=""), "": after_empty_cursor, "last": page("c")}))
        == names
    )


async def test_only_tools_that_can_work_are_offered_and_an_odd_one_costs_no_other_its_place(caplog):
    plain = {"inputSchema": {"type": "object"}}
    offered = {
        "untyped": {"inputSchema": {"properties": {"n": {"type": "integer"}}}},
        "bare": {"description": None, "outputSchema": 7},
        "anything": {"inputSchema": {"properties": {"n": True}, "required": None}},
        "for_both": plain | {"_meta": {"ui": {"visibility": ["model", "app"]}}},
        "task_if_wanted": plain | {"execution": {"taskSupport": "optional"}},
    }
    left_out = {
        "for_its_app": plain | {"_meta": {"ui": {"visibility": ["app"]}}},
        "task": plain | {"execution": {"taskSupport": "required"}},
        "broken": {"inputSchema": {"type": "object", "properties": {"n": {"type": "int"}}}},
        "listed": {"inputSchema": {"properties": ["n"]}},
    }
    pages = {
        "first": {"tools": [{"name": name} | tool for name, tool in (left_out | offered).items()] + [{}]}
    }
    assert await names_of(paged(pages)) == list(offered)
    assert [name for name in left_out if f"{name!r} cannot be offered" in caplog.text] == list(left_out)
    with pytest.raises(ConfigError, match="'task' cannot be offered: it runs only as an MCP task"):
        await names_of(paged(pages, tools=["task"]))


async def test_older_dialects_and_loose_references_in_a_schema_work(start):
    properties = {"n": {"minimum": 0, "exclusiveMinimum": True}, "lost": {"$ref": "#/$defs/Gone"}}
    chat = await start(odd(type="object", properties=properties))
    assert "not valid: n: 0 is less than or equal" in await chat.result("odd_echo", n=0)
    assert await chat.result("odd_echo", n=1, lost=1, result={"content": []}) == "The tool returned nothing."
    with pytest.raises(
        ConfigError, match=r"'echo' cannot be offered: its schema is broken \(\$.properties.n.type"
    ):
        await start(odd(type="object", properties={"n": {"type": "int"}}))


async def test_the_model_gets_structured_data_once(start):
    chat = await start(odd(type="object"))
    for text, data, told in [
        ("Found one.", {"ids": [7]}, 'Found one.\n{"ids":[7]}'),
        ('{"ids": [7]}', {"ids": [7]}, '{"ids": [7]}'),
        ("Paid.", {"content": "Paid."}, "Paid."),
        ("", {"result": 7}, '{"result":7}'),
    ]:
        result = {"content": [{"type": "text", "text": text}], "structuredContent": data}
        assert await chat.result("odd_echo", result=result) == told
