"""The MCP gateway's rules, seen through the Python SDK's client."""

import asyncio
import sys
from contextlib import asynccontextmanager
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import httpx2
import mcp
import pytest
from mcp.client.streamable_http import streamable_http_client

from agui_server import McpServer, ToolError, tool
from agui_server.core.base.call_records import Inquiry, Question
from agui_server.core.calls import direct
from agui_server.core.calls.inquiries import NeedsAnswers
from tests.access.office import bearer, decide, inbox, key_of
from tests.support.pdfs import png
from tests.support.server import _NO_AUTHORITIES, until
from tests.support.tools import Gate, paying

LEDGER = [sys.executable, str(Path(__file__).with_name("ledger_mcp.py"))]
pytestmark = pytest.mark.usefixtures("brief")


class Reply:
    def __init__(self, result):
        self.content, self.is_error = result.content, result.is_error
        self.text = "\n".join(block.text for block in result.content if block.type == "text")
        facts = (result.meta or {}).get("agui-server/call", {})
        self.id, self.status, self.replay = (facts.get(name) for name in ("id", "status", "replay"))


class Editor:
    def __init__(self, client):
        self.client = client

    async def use(self, name, **args):
        return Reply(await self.client.call_tool(name, args))

    async def follow(self, reply):
        """Ask for a pending call's status, as a model would, until it has ended or waits for a person."""
        while reply.status in ("proposed", "started"):
            reply = await self.use("gate_status", call_id=reply.id)
        return reply

    async def run(self, name, **args):
        return await self.follow(await self.use(name, **args))


@asynccontextmanager
async def editor_of(desk, name="ana"):
    async with httpx2.AsyncClient(
        headers=bearer(key_of(name)), trust_env=False, verify=_NO_AUTHORITIES, timeout=60
    ) as http:
        transport = streamable_http_client(f"{desk.serve.url}/agents/ops/mcp", http_client=http)
        async with mcp.Client(transport) as client:
            yield Editor(client)


async def approved(desk, reply):
    await desk.decided(await desk.read({"id": reply.id}), approved=True)


@pytest.mark.databases("sqlite", "postgres")
async def test_asking_again_never_pays_again_and_a_deliberate_repeat_asks_anew(desk, monkeypatch):
    await desk.open()
    async with editor_of(desk) as editor:
        copies = await asyncio.gather(
            *(editor.run("pay", cents=5, approval_reason=f"Why {n}") for n in range(10))
        )
        first = copies[0]
        assert {(each.id, each.status, each.is_error) for each in copies} == {(first.id, "awaiting", False)}
        (item,) = await inbox(desk.olga)
        assert f"{desk.serve.url}/console#inbox/{item['id']}" in first.text
        assert (item["metadata"]["args"], item["context"]["reason"][:3]) == ({"cents": 5}, "Why")
        assert (await decide(desk.ana, item, approved=True)).status_code == 403
        assert "Nothing was repeated" in (await editor.use("gate_repeat", call_id=first.id)).text

        await approved(desk, first)
        done, again = await editor.use("pay", cents=5.0), await editor.use("pay", cents=5)
        assert (done.id, done.content[0].text, done.replay) == (first.id, "Paid 5", False)
        assert (again.id, again.replay, "gate_repeat" in again.text, desk.paid) == (first.id, True, True, [5])

        repeats = await asyncio.gather(*(editor.run("gate_repeat", call_id=first.id) for _ in range(3)))
        (second,) = {each.id for each in [*repeats, await editor.use("pay", cents=5)]}
        assert "This may be a repeat" in (await desk.waiting())[0]["message"]
        await approved(desk, repeats[0])
        monkeypatch.setattr(direct, "REPLAY_MS", 0)
        for _ in range(2):
            assert (await editor.use("gate_repeat", call_id=first.id)).id == second
        assert desk.paid == [5, 5]

        after_the_window = await editor.run("pay", cents=5)
        assert (after_the_window.status, after_the_window.id in (first.id, second)) == ("awaiting", False)
        assert not (await editor.use("gate_withdraw", call_id=after_the_window.id)).is_error
        assert (await inbox(desk.olga), desk.paid) == ([], [5, 5])
        assert "cannot be withdrawn" in (await editor.use("gate_withdraw", call_id=first.id)).text


async def test_users_and_tenants_neither_join_nor_read_each_others_calls(desk):
    await desk.open()
    calls = []
    for name in ("ana", "olga", "acme-ana"):
        async with editor_of(desk, name) as editor:
            for theirs in calls:
                assert (await editor.use("gate_withdraw", call_id=theirs)).is_error
            calls.append((await editor.run("pay", cents=5)).id)
    assert len(set(calls)) == 3
    assert (await desk.stranger.post("/agents/ops/mcp", json={})).status_code == 401


async def test_a_write_that_needs_no_approval_survives_a_hang_up_and_runs_once(desk):
    await desk.open(False, gate=(gate := Gate()))
    async with editor_of(desk) as editor:
        given_up = asyncio.create_task(editor.use("pay", cents=5))
        await gate.reached()
        given_up.cancel()
        assert "Pending: pay is under way" in (await editor.use("pay", cents=5)).text
        gate.open()
        assert [(await editor.run("pay", cents=5)).content[0].text for _ in range(2)] == ["Paid 5"] * 2
    assert desk.paid == [5]


async def test_a_result_that_a_client_hung_up_on_is_kept_for_its_retries(desk, monkeypatch):
    """An idempotent tool would pay again for a new call, since that has a new idempotency key."""
    monkeypatch.setattr("agui_server.api.routes.calls.BRIEF_SECONDS", 60)
    await desk.open(False, tools=[replace(paying(desk.paid, gate := Gate(), idempotent=True), name="settle")])
    async with editor_of(desk) as editor:
        given_up = asyncio.create_task(editor.use("settle", cents=5))
        await gate.reached()
        given_up.cancel()
        await asyncio.wait([given_up])
        await desk.ana.get("/healthz")
        gate.open()
        await until(lambda: desk.audit(action="succeeded"))
        retries = [await editor.use("settle", cents=5) for _ in range(2)]
        assert [(each.status, each.replay) for each in retries] == [("succeeded", False), ("succeeded", True)]
        assert desk.paid == [5]


async def test_reads_are_never_stale_though_a_write_is_replayed(desk, tmp_path):
    @tool(read_only=True)
    def own_count() -> str:
        """Count."""
        return f"{len((tmp_path / 'payments').read_text().split())} payments"

    bank = McpServer("bank", command=LEDGER, cwd=tmp_path, allow=["*"], read_only=["read_unmarked"])
    await desk.open(tools=[own_count, bank])
    async with editor_of(desk) as editor:
        listed = {each.name: each for each in (await editor.client.list_tools()).tools}
        assert "Amounts are in cents." in editor.client.instructions
        assert listed.keys() > {"pay", "bank_pay", "bank_read_count", "gate_status"}
        assert (listed["bank_pay"].description, listed["bank_pay"].output_schema) == ("Pay.", None)
        for cents, count in ((1, 1), (1, 1), (2, 2)):
            assert (await editor.run("bank_pay", cents=cents)).status == "succeeded"
            for name in ("own_count", "bank_read_count", "bank_read_unmarked"):
                assert (await editor.run(name)).content[0].text == f"{count} payments"
        missing = await editor.run("bank_read_missing")
        assert (missing.is_error, "taken effect" in missing.text) == (True, False)
        # A tool that its server says nothing of may write.
        first, retry = [await editor.run("bank_tip", cents=3) for _ in range(2)]
        assert (retry.id, retry.replay) == (first.id, True)
        assert (tmp_path / "payments").read_text().split() == ["1", "2", "3"]


async def test_a_call_that_has_stopped_with_a_question_is_not_said_to_await_its_first_approval(desk):
    @tool
    def wipe() -> str:
        """Ask first, as an MCP server may."""
        raise NeedsAnswers(Inquiry(questions=(Question("Really?"),), state={}))

    await desk.open(tools=[wipe])
    async with editor_of(desk) as editor:
        assert "Pending: wipe has stopped with a question" in (await editor.run("wipe")).text


async def test_only_a_call_that_did_nothing_is_an_error_and_it_can_be_made_again(desk):
    tries = []

    @tool
    def send(how: str, amount: Decimal = Decimal(0)) -> list:
        """Send."""
        tries.append(how)
        if how != "well":
            raise ToolError("No route.") if how == "refused" else TimeoutError
        return [f"Sent {amount}", png()]

    await desk.open(tools=[send])
    async with editor_of(desk) as editor:
        assert [(await editor.run("send", how="refused")).is_error for _ in range(2)] == [True, True]
        for reply in [await editor.run("send", how="lost") for _ in range(2)]:
            assert (reply.is_error, "may or may not have taken effect" in reply.text) == (False, True)
        assert tries == ["refused", "refused", "lost"]
        assert (await editor.run("send", how="well")).content[1].mime_type == "image/png"
        for name, args in (
            ("pay", {"cents": "many"}),
            ("deploy", {}),
            ("gate_status", {}),
            ("gate_status", {"call_id": "\0"}),
        ):
            assert (await editor.run(name, **args)).is_error

    params = '{"name": "send", "arguments": {"how": "well", "amount": %s}}'
    body = f'{{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {params}}}'
    headers = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}

    async def says(amount, text):
        return text in (await desk.ana.post("/agents/ops/mcp", content=body % amount, headers=headers)).text

    await until(lambda: says("0.12345678901234567890123", "Sent 0.12345678901234567890123"))
    assert await says("1e999", "not a finite number")
