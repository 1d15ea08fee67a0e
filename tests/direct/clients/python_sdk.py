"""The Python SDK's MCP client. It is driven as typescript_sdk.mjs is."""

import asyncio
import json
import sys

import httpx2
import mcp
from mcp.client.streamable_http import streamable_http_client


async def main(url, key):
    async with httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}, timeout=60) as http:
        transport = streamable_http_client(url, http_client=http, keep_open_on_network_error=True)
        async with mcp.Client(transport) as client:
            print(json.dumps([tool.name for tool in (await client.list_tools()).tools]), flush=True)
            while line := await asyncio.to_thread(sys.stdin.readline):
                try:
                    print(
                        (await client.call_tool(*json.loads(line))).model_dump_json(by_alias=True), flush=True
                    )
                except Exception as error:
                    print(json.dumps({"raised": repr(error)}), flush=True)


asyncio.run(main(*sys.argv[1:]))
