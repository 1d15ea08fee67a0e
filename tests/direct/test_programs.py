"""The guides' examples, and a gated program that is killed."""

import asyncio
import json
import sys
from contextlib import suppress

import pytest

from agui_client import Client
from agui_server import Server
from tests.access.office import bearer, decide, inbox, key_of
from tests.access.test_commands import command
from tests.support.command import CommandProcess, environment, run_command
from tests.support.docs import Page, run_program, run_shell
from tests.support.needs import need
from tests.support.server import Api, running, until
from tests.support.tools import Gate

DIRECT, MCP = Page("docs/guides/direct-calls.md"), Page("docs/guides/mcp-gateway.md")
PROGRAM = """
import sys
from agui_client import Client

client = Client(sys.argv[1], token=sys.argv[2])

@client.gated("ops", timeout=float(sys.argv[3]), on_ask=lambda call: print(call.status, flush=True))
def deploy(version: int):
    with open("record", "a") as record:
        record.write(f"{version}\\n")
    print("running", flush=True)
    return sys.stdin.readline()

print(deploy(7))
"""


@pytest.fixture
def configured(tmp_path, database, monkeypatch):
    """Makes a server from TOML, with the guides' keys and their `shop` module."""

    def server(toml):
        for name in ("BOT", "OLGA", "ASSISTANT", "FAY"):
            monkeypatch.setenv(f"{name}_KEY", key_of(name))
        (tmp_path / "shop.py").write_text(DIRECT.example("python", "def refund"))
        (tmp_path / "agents.toml").write_text(toml)
        return Server.from_file(tmp_path / "agents.toml", database=database)

    return server


async def test_the_guide_to_direct_calls_leads_to_approved_calls(configured):
    need("curl")
    server = configured("\n".join(DIRECT.examples("toml")))
    async with running(server) as url, Api(url, headers=bearer(key_of("OLGA"))) as olga:
        script = DIRECT.example("python", "gated", url=url)
        program = asyncio.create_task(run_program(sys.executable, "-c", script))
        (item,) = await until(lambda: inbox(olga))
        assert (item["metadata"]["requester"], item["context"]["reason"]) == (
            "release-bot",
            "The nightly release is green.",
        )
        await decide(olga, item, approved=True, editedArgs={"service": "web", "version": 8})
        assert await program == "web now runs version 8.\n"

        asked = json.loads(await run_shell(DIRECT.example("sh", "curl", url=url)))
        await decide(olga, (await until(lambda: inbox(olga)))[0], approved=True)
        ended = (await olga.get(f"/calls/{asked['id']}?wait=25")).json()
        assert ended["result"] == "Refunded 7500 cents of order A1."


async def test_the_guide_to_the_gateway_shows_what_a_client_is_told(configured):
    request = {"name": "refund", "arguments": {"order_id": "A1", "cents": 5}}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": request}
    headers = {**bearer(key_of("ASSISTANT")), "Accept": "application/json, text/event-stream"}
    async with (
        running(configured(MCP.example("toml"))) as url,
        Api(url, headers=bearer(key_of("FAY"))) as fay,
    ):

        async def told():
            answer = await fay.post("/agents/ops/mcp", json=message, headers=headers)
            return answer.json()["result"]["content"][0]["text"]

        pending = await told()
        assert all(part in pending for part in MCP.example("text", url=url).strip().split("…"))
        await decide(fay, (await inbox(fay))[0], approved=True)
        assert await told() == "Refunded 5 cents of order A1."


async def test_a_killed_program_finds_its_approval_again_and_never_runs_twice_unasked(desk, tmp_path):
    await desk.open()
    children = []

    async def start(timeout):
        arguments, pipe = (desk.serve.url, key_of("ana"), str(timeout)), asyncio.subprocess.PIPE
        children.append(
            await asyncio.create_subprocess_exec(
                sys.executable,
                "-c",
                PROGRAM,
                *arguments,
                cwd=tmp_path,
                env=environment(no_proxy="*"),
                stdin=pipe,
                stdout=pipe,
            )
        )
        return await children[-1].stdout.readline()

    try:
        assert await start(timeout=1) == b"awaiting\n"
        (asked,) = await desk.waiting()
        children[-1].kill()
        await desk.decided({"id": asked["toolCallId"], "interruptId": asked["id"]}, approved=True)
        assert await start(timeout=1) == b"running\n"
        children[-1].kill()
        assert await start(timeout=60) == b"unknown\n"
        (doubt,) = await desk.waiting()
        assert (doubt["toolCallId"], (tmp_path / "record").read_text()) == (asked["toolCallId"], "7\n")
        await decide(desk.olga, doubt, approved=True)
        assert (await children[-1].communicate(b"Up"))[0] == b"running\nUp\n"
        assert (tmp_path / "record").read_text() == "7\n7\n"
    finally:
        for child in children:
            with suppress(ProcessLookupError):
                child.kill()
            await child.wait()


async def test_a_gated_function_outlasts_a_server_that_is_killed_at_each_step(tmp_path, database, caplog):
    (tmp_path / "agents.toml").write_text(
        '[agents.ops]\ncaller_tools = ["deploy"]\ncallers_may_approve = true'
    )
    ran, gate = [], Gate()
    async with CommandProcess("serve", cwd=tmp_path, database=database) as server:
        assert f"Calls   {server.url}/agents/ops/calls" in server.stdout

        @Client(server.url, trust_env=False, patience=180).gated("ops", reason="It is due.")
        async def deploy(version: int) -> str:
            ran.append(version)
            await gate()
            return "Up"

        running = asyncio.create_task(deploy(7))
        (asked,) = await until(lambda: inbox(server.api))
        await server.restart()
        assert "It is due." in await command("approvals", "list", "--url", server.url)
        assert ran == []
        await decide(server.api, asked, approved=True)
        await gate.reached()
        await server.kill()
        gate.open()
        await server.start()
        assert (await running, ran, await inbox(server.api)) == ("Up", [7], [])
        assert (await server.api.get(f"/calls/{asked['toolCallId']}")).json()["result"] == "Up"
        assert "Trying again for up to 180 seconds." in caplog.text


def test_the_gate_command_names_an_option_in_the_wrong_place(tmp_path):
    done = run_command("gate", "http://127.0.0.1:9/mcp", "--allow", "read_*", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (1, "Error: '--allow' follows the URL. Options go before it.\n")
