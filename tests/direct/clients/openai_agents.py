"""The OpenAI Agents SDK's MCP client, with its own 5 second timeout and its automatic retries.

It is driven as typescript_sdk.mjs is.
"""

import asyncio
import json
import sys

from agents import set_tracing_disabled
from agents.mcp import MCPServerStreamableHttp


async def main(url, key):
    params = {"url": url, "headers": {"Authorization": f"Bearer {key}"}}
    async with MCPServerStreamableHttp(
        params, max_retry_attempts=2, retry_backoff_seconds_base=0.1
    ) as server:
        print(json.dumps([tool.name for tool in await server.list_tools()]), flush=True)
        while line := await asyncio.to_thread(sys.stdin.readline):
            try:
                print((await server.call_tool(*json.loads(line))).model_dump_json(by_alias=True), flush=True)
            except Exception as error:
                print(json.dumps({"raised": repr(error)}), flush=True)


set_tracing_disabled(True)
asyncio.run(main(*sys.argv[1:]))
