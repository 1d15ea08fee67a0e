"""An MCP server written without the SDK: `odd_mcp.py SCHEMA`. Its one tool answers with its `result` argument."""

import json
import sys

RESULTS = {
    "initialize": {
        "protocolVersion": "2024-11-05",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "odd", "version": "1"},
    },
    "tools/list": {"tools": [{"name": "echo", "inputSchema": json.loads(sys.argv[1])}]},
}

for request in map(json.loads, sys.stdin):
    if "id" in request:
        result = RESULTS.get(request["method"]) or request.get("params", {}).get("arguments", {}).get(
            "result"
        )
        answer = {"result": result} if result else {"error": {"code": -32601, "message": "Unknown method"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
