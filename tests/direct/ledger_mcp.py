"""A real MCP server over stdio, which writes each payment to the file `payments`. A file `hold` holds payments up."""

import asyncio
from pathlib import Path

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

server, PAYMENTS = (
    MCPServer("ledger", instructions="Amounts are in cents.", log_level="ERROR"),
    Path("payments"),
)


def _count() -> str:
    return f"{len(PAYMENTS.read_text().split()) if PAYMENTS.exists() else 0} payments"


@server.tool(annotations=ToolAnnotations(read_only_hint=False))
async def pay(cents: int) -> str:
    """Pay."""
    with PAYMENTS.open("a") as file:
        file.write(f"{cents}\n")
    while Path("hold").exists():
        await asyncio.sleep(0.02)
    return f"Paid {cents}"


server.tool(name="read_count", annotations=ToolAnnotations(read_only_hint=True))(_count)
server.tool(name="read_unmarked")(_count)


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def read_missing() -> str:
    return Path("missing").read_text()


server.tool(name="tip")(pay)
server.run()
