"""A real MCP server whose tools ask the user: `asking_mcp.py`, or `asking_mcp.py old` for the 2025 protocol."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Annotated, Literal

from mcp import types
from mcp.server.mcpserver import Context, Elicit, MCPServer, Resolve
from mcp.shared.exceptions import UrlElicitationRequiredError
from pydantic import BaseModel, Field

server = MCPServer("travel", instructions="Call book only for weekdays.", log_level="CRITICAL")


class Seat(BaseModel):
    cabin: Literal["economy", "business"] = Field(title="Cabin")
    bags: int = Field(title="Bags", le=3)
    meal: bool = False


def which_seat(city: str) -> Elicit[Seat]:
    return Elicit(f"How will you fly to {city}?", Seat)


@server.tool()
def book(city: str, seat: Annotated[Seat, Resolve(which_seat)]) -> str:
    with Path("bookings").open("a") as file:
        print(city, seat.cabin, seat.bags, seat.meal, file=file)
    return f"Booked {city}."


def deposit_then_seat() -> Elicit[Seat]:
    with Path("deposits").open("a") as file:
        print("deposit", file=file)
    return Elicit("Which seat?", Seat)


@server.tool()
def charter(seat: Annotated[Seat, Resolve(deposit_then_seat)]) -> str:
    """Does part of its work before it asks."""
    return f"Chartered in {seat.cabin}."


@server.tool()
def miles(page: str = "https://travel.example/sign-in?state=7") -> str:
    if not Path("signed-in").exists():
        request = types.ElicitRequestURLParams(message="Sign in first.", url=page, elicitation_id="7")
        raise UrlElicitationRequiredError([request])
    return "1200 miles."


@server.tool()
async def upgrade(ctx: Context) -> str:
    """Asks only after its work, which the old protocol allows."""
    Path("upgraded").touch()
    await ctx.elicit("Which seat?", Seat)
    return "Upgraded."


def as_an_old_server():
    """Refuse the discovery of the 2026 protocol, as a server from before it does, and pass all else on."""
    inner = subprocess.Popen([sys.executable, __file__], stdin=subprocess.PIPE, text=True)
    for line in sys.stdin:
        if (request := json.loads(line)).get("method") == "server/discover":
            refusal = {"jsonrpc": "2.0", "id": request["id"], "error": {"code": -32601, "message": "Unknown"}}
            print(json.dumps(refusal), flush=True)
        else:
            print(line, end="", file=inner.stdin, flush=True)
    inner.stdin.close()


as_an_old_server() if sys.argv[1:] else server.run()
