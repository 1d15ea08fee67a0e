"""What the browser tests talk to: one open server, under /team one that wants a key, and under /open one for guests."""

import asyncio
import os
from contextlib import asynccontextmanager
from datetime import timedelta
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field
from starlette.applications import Starlette
from starlette.routing import Mount

from agui_server import (
    Agent,
    Approval,
    Ask,
    Context,
    Guests,
    Jwt,
    Limits,
    Media,
    Money,
    Server,
    User,
    ask_user,
    notify_user,
    tool,
)
from tests.support.pdfs import png

FOLDER = Path(os.environ["SITE_FOLDER"])


def record(effect):
    with (FOLDER / "effects").open("a") as effects:
        print(effect, file=effects)


async def gate():
    while (FOLDER / "gate").exists():
        await asyncio.sleep(0.02)


def review_refund(order: str):
    return order not in ("large", "later") or Ask(role=["finance", "director"], background=order == "later")


@tool(approval=review_refund)
async def refund(
    order: str, cents: Annotated[int, Field(gt=0)], speed: Literal["slow", "fast"] = "slow"
) -> str:
    """Refund an order."""
    record(f"refund {order} {cents} {speed}")
    await gate()
    if order == "lost":
        raise TimeoutError
    return "Refunded."


def review_deploy(argv: list[str]):
    details = {"command": argv, "diff": "--- a/app\n+++ b/app\n@@ -1 +1 @@\n-old\n+new\n", "ticket": "OPS-7"}
    return Ask("This reaches customers.", role="release", expires=timedelta(hours=5), details=details)


@tool(approval=review_deploy)
def deploy(argv: list[str]) -> str:
    """Deploy the shop."""
    return "Deployed."


def review_write(path: str, content: str):
    diff = f"--- a/{path}\n+++ b/{path}\n@@ -1 +1 @@\n-Closed\n+{content}\n"
    return Ask(details={"diff": diff, "covers": ["content"]})


@tool(approval=review_write)
def write_page(path: str, content: str) -> str:
    """Write a page."""
    return "Written."


@tool(read_only=True)
async def find_order(ctx: Context, order: str) -> dict:
    """Look up an order."""
    await ctx.progress(1, 4, "Searching the archive")
    await gate()
    await ctx.notify("Found it in the archive.", "success")
    ctx.state["looked_up"] = order
    return {"order": order, "carrier": "Post", "currency": ctx.state.get("currency")}


@tool(read_only=True)
def chart_sales() -> list:
    """Chart the sales."""
    return ["By month", Media("image/png", png(60), "<b>sales.png"), Media("text/csv", b"May,3", "sales.csv")]


@tool(approval=True)
def exchange(rate: Decimal) -> None:
    """Exchange money."""
    record(f"exchange {rate}")


@tool(read_only=True)
async def quote(cents: Annotated[int, Money("EUR", minor_units=True), Field(title="Freight")]) -> None:
    """Ask a carrier for its offer."""
    await gate()


def serve(name, middleware=(), auth=None):
    model = {
        "model": "openai/mock",
        "api_base": os.environ["SITE_MODEL"],
        "limits": Limits(runs_per_minute=10_000, agent_runs_per_minute=10_000),
    }
    tools = [refund, deploy, write_page, find_order, chart_sales, exchange, quote, ask_user, notify_user]
    about = {"description": "Helps with orders", "suggestions": ["Where is my order?"]}
    clerk = Agent("clerk", tools=tools, middleware=middleware, **model)
    foreman = Agent("foreman", subagents=[clerk], **model)
    agents = [
        Agent("shop", tools=tools, middleware=middleware, **about, **model),
        Agent("manual", instructions="You explain the manual.", **model),
        Agent("lead", subagents=[foreman, clerk], objectives=["Settle the complaint"], **model),
    ]
    database = f"sqlite:///{FOLDER / name}.db"
    return Server(agents, database=database, auth=auth, cors_origins=[os.environ["SITE_HOST"]])


KEYS = {
    "Bearer key-of-ana": User("ana"),
    "Bearer key-of-ben": User("ben", ("finance", "operator")),
    "Bearer key-of-sam": User("sam", ("operator",), tenant="*"),
    "Bearer key-of-dot": User("dot", ("finance",), agents=()),
    "Bearer key-of-cy": User("cy", ("finance", "operator")),
}

public = serve("public")
team = serve(
    "team",
    [Approval("refund", role="finance", quorum=2, allow_requester=False)],
    lambda request: KEYS.get(request.headers.get("authorization")),
)
SECRET = os.environ["SITE_SECRET"]
visitors = serve(
    "visitors",
    auth=[Jwt(secret=SECRET, issuer="shop", audience="chat"), Guests(secret=SECRET[::-1], agents=["shop"])],
)


@asynccontextmanager
async def lifespan(app):
    async with public.lifespan(), team.lifespan(), visitors.lifespan():
        yield


def app():
    return Starlette(
        routes=[Mount("/team", team), Mount("/open", visitors), Mount("/", public)], lifespan=lifespan
    )
