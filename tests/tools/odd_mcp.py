"""An MCP server written without the SDK: `odd_mcp.py PAGES`. Any tool answers with its `result` argument.

PAGES is JSON that gives the result of `tools/list` for each cursor, and for none under "first".
"""

import json
import sys

PAGES = json.loads(sys.argv[1])
GREETING = {
    "protocolVersion": "2025-11-25",
    "capabilities": {"tools": {}},
    "serverInfo": {"name": "odd", "version": "1"},
}

for request in map(json.loads, sys.stdin):
    if "id" in request:
        params = request.get("params", {})
        results = {"initialize": GREETING, "tools/list": PAGES.get(params.get("cursor", "first"))}
        result = results.get(request["method"]) or params.get("arguments", {}).get("result")
        code = -32602 if request["method"] in results else -32601
        answer = {"result": result} if result else {"error": {"code": code, "message": "Unknown"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
