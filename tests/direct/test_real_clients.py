"""Three SDKs' MCP clients against `agui-server gate`, while either side is killed. The MCP server keeps the record."""

import asyncio
import json
import re
import subprocess
import sys
from contextlib import AsyncExitStack
from pathlib import Path

import pytest
from filelock import FileLock

from tests.access.office import bearer, decide, inbox
from tests.direct.test_mcp import LEDGER
from tests.support.command import CommandProcess, environment
from tests.support.environments import QUIET, python_with
from tests.support.needs import need
from tests.support.server import Api, until

CLIENTS = Path(__file__).with_name("clients")


@pytest.fixture
def programs(tmp_path_factory):
    node, npm = need("node"), need("npm")
    with FileLock(tmp_path_factory.getbasetemp().parent / "mcp-client.lock"):
        if not (CLIENTS / "node_modules/.package-lock.json").exists():
            subprocess.run([npm, "ci", "--include=dev", "--no-audit", "--no-fund"], cwd=CLIENTS, check=True)
    return [
        [sys.executable, CLIENTS / "python_sdk.py"],
        [node, CLIENTS / "typescript_sdk.mjs"],
        [python_with(CLIENTS / "openai_agents.txt"), CLIENTS / "openai_agents.py"],
    ]


class Editor:
    """One client's process. Its amounts are its own, so that the record shows whose payment each is."""

    def __init__(self, command, hundreds):
        self.command, self.hundreds, self.child = command, hundreds, None

    async def start(self):
        pipe = asyncio.subprocess.PIPE
        self.child = await asyncio.create_subprocess_exec(
            *self.command, stdin=pipe, stdout=pipe, env=environment(**QUIET)
        )
        assert {"bank_pay", "gate_status"} < set(json.loads(await self.child.stdout.readline()))

    async def kill(self):
        if self.child and self.child.returncode is None:
            self.child.kill()
            await self.child.communicate()

    def send(self, cents):
        self.child.stdin.write(json.dumps(["bank_pay", {"cents": self.hundreds + cents}]).encode() + b"\n")

    async def pay(self, cents, *, to_the_end=False):
        """Ask again after an exception, as a model would, and with `to_the_end` after "pending" too."""
        for _ in range(10):
            self.send(cents)
            result = json.loads(await self.child.stdout.readline())
            if "raised" not in result:
                assert not result.get("isError"), result
                text = "\n".join(block["text"] for block in result["content"])
                if not (to_the_end and text.startswith("Pending")):
                    return text
        raise AssertionError(f"{self.command[-3]} got no result: {result}")


@pytest.mark.timeout(900)
async def test_no_kill_of_either_side_makes_a_call_run_twice_or_unapproved(programs, tmp_path, monkeypatch):
    monkeypatch.setattr("tests.support.server.PATIENCE", 180)
    record, hold = tmp_path / "payments", tmp_path / "hold"
    record.touch()
    gate = CommandProcess("gate", "--name=bank", f"--data={tmp_path / 'gate'}", *LEDGER, cwd=tmp_path)

    def paid():
        return sorted(map(int, record.read_text().split()))

    def amounts(*cents):
        return sorted(editor.hundreds + each for editor in editors for each in cents)

    async def all_pay(cents, **options):
        return await asyncio.gather(*(editor.pay(cents, **options) for editor in editors))

    async def waiting(cents):
        """The three requests for this amount, which are open side by side."""

        async def look():
            approver.headers.update(bearer(re.findall(r"Your key: (\S+)", gate.stdout)[-1]))
            items = [
                each for each in await inbox(approver) if each["metadata"]["args"]["cents"] % 100 == cents
            ]
            return len(items) >= len(editors) and items

        items = await until(look)
        assert sorted(each["metadata"]["args"]["cents"] for each in items) == amounts(cents)
        return items

    async def answer_ten_times(cents, payload):
        items = await waiting(cents)
        answers = (decide(approver, each, **payload(each["metadata"]["args"])) for each in items * 10)
        assert {each.status_code for each in await asyncio.gather(*answers)} == {200}

    async def restart_editors():
        await asyncio.gather(*(editor.kill() for editor in editors))
        await asyncio.gather(*(editor.start() for editor in editors))

    async with AsyncExitStack() as stack:
        await stack.enter_async_context(gate)
        stack.callback(hold.unlink, missing_ok=True)
        pasted = json.loads(re.search(r'{"mcpServers".*', gate.stdout)[0])["mcpServers"]["bank"]
        key = pasted["headers"]["Authorization"].removeprefix("Bearer ")
        editors = [Editor([*each, pasted["url"], key], 100 * n) for n, each in enumerate(programs, 1)]
        for editor in editors:
            stack.push_async_callback(editor.kill)
        approver = gate.api
        await restart_editors()

        # The clients die with their first request under way, and the gate dies while it waits for a person.
        for editor in editors:
            editor.send(1)
        asked = await waiting(1)
        async with Api(gate.url, headers=pasted["headers"]) as agent:
            assert (await decide(agent, asked[0], approved=True)).status_code == 403
        await gate.restart()
        await restart_editors()
        assert all("/console#inbox/" in text for text in await all_pay(1))
        assert (await waiting(1), paid()) == (asked, [])

        # The clients die while the tool runs.
        hold.touch()
        await answer_ten_times(1, lambda args: {"approved": True})
        await until(lambda: paid() == amounts(1))
        for editor in editors:
            editor.send(1)
        await restart_editors()
        hold.unlink()
        results = await all_pay(1, to_the_end=True)
        assert [text.splitlines()[0] for text in results] == [f"Paid {each}" for each in amounts(1)]

        for cents, payload, expected in (
            (2, lambda args: {"approved": False, "reason": "Not now"}, "Their reason: Not now"),
            (
                3,
                lambda args: {"approved": True, "editedArgs": {"cents": args["cents"] + 1}},
                "changed the arguments",
            ),
        ):
            texts, _ = await asyncio.gather(all_pay(cents, to_the_end=True), answer_ten_times(cents, payload))
            assert all(expected in text for text in texts)

        # The gate dies while the tool runs, with requests under way, and after the earlier calls have ended.
        hold.touch()
        await asyncio.gather(all_pay(5), answer_ten_times(5, lambda args: {"approved": True}))
        await until(lambda: paid() == amounts(1, 4, 5))
        for editor in editors:
            editor.send(5)
        await gate.kill()
        hold.unlink()
        await gate.start()
        await restart_editors()
        assert {each["metadata"]["kind"] for each in await waiting(5)} == {"unknown_outcome"}
        assert all("may have taken effect" in text for text in await all_pay(5))
        await answer_ten_times(5, lambda args: {"approved": False})
        assert all("may or may not have" in text for text in await all_pay(5, to_the_end=True))
        for cents in (1, 2, 3, 5):
            assert all("Replay: nothing was run now" in text for text in await all_pay(cents))
        assert (paid(), await inbox(approver)) == (amounts(1, 4, 5), [])

        # Started in another folder, the same command is another server, and gets none of this one's calls.
        await all_pay(6)
        await waiting(6)
        await gate.kill()
        (elsewhere := tmp_path / "elsewhere").mkdir()
        gate.cwd = elsewhere
        await gate.start()
        approver.headers.update(bearer(re.findall(r"Your key: (\S+)", gate.stdout)[-1]))
        assert await inbox(approver) == []
