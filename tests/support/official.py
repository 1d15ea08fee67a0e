"""The official @ag-ui/client, in a Node process."""

import asyncio
import json
from contextlib import asynccontextmanager
from pathlib import Path

from agui_server.testing import Run
from tests.support.needs import missing, need
from tests.support.server import new_id, resolved

ROOT = Path(__file__).parents[2]


def _comparable(messages):
    """The client puts each result beside its call. With tasks at work in between, the store does not."""
    if not any("subagentRunId" in message for message in messages):
        return messages
    return sorted(messages, key=lambda message: message.get("toolCallId", ""))


class Official:
    """After each run it has given no warning, and holds the same messages and state as the store."""

    def __init__(self, process, api, thread):
        self.process, self.api, self.thread = process, api, thread

    async def send(self, **command):
        """`add` messages, `keep` the first few, set `state`, `stopAt` an event; the rest goes to runAgent."""
        self.process.stdin.write(json.dumps(command).encode() + b"\n")
        return json.loads(await self.process.stdout.readline())

    async def run(self, **command):
        report = await self.send(**command)
        assert report["warnings"] == []
        assert _comparable(report["messages"]) == _comparable(await self.api.messages(self.thread))
        assert report["state"] == (await self.api.thread(self.thread))["state"]
        self.messages, self.state = report["messages"], report["state"]
        return Run(report["events"])

    async def say(self, text, **command):
        return await self.run(add=[{"id": new_id(), "role": "user", "content": text}], **command)

    async def resume(self, interrupt, **payload):
        return await self.run(resume=[resolved(interrupt, **payload)])


@asynccontextmanager
async def official_client(api, agent="agent", thread="t"):
    node = need("node")
    if not (ROOT / "clients/web/node_modules/@ag-ui/client").exists():
        missing("@ag-ui/client is not installed: run `npm ci` in clients/web.")
    script, url = ROOT / "tests/official_client/drive.mjs", str(api.base_url.join(f"/agents/{agent}"))
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        node, script, url, thread, stdin=pipe, stdout=pipe, limit=2**26
    )
    try:
        yield Official(process, api, thread)
    finally:
        process.kill()
        await process.communicate()
