"""A shop's agent on a server that records its requests. Its provider is at INSPECTED_MODEL."""

import asyncio
import os

from agui_server import Agent, Endpoint, Server, tool


@tool(read_only=True)
async def find_order(order_id: str) -> dict:
    """Look up an order."""
    await asyncio.sleep(0.25)
    return {"id": order_id, "item": "Desk lamp", "cents": 4_900, "status": "returned"}


@tool(read_only=True, private=True)
async def read_fraud_score(order_id: str) -> str:
    """Say how risky a refund of this order is."""
    await asyncio.sleep(0.45)
    return "Risk 0.03"


@tool(approval=True)
def refund(order_id: str, cents: int) -> str:
    """Refund an order."""
    if not cents:
        raise ValueError("Nothing to refund.")
    return "Refunded."


def app():
    support = Agent(
        "support",
        model=Endpoint("openai/gpt-5.4", api_base=os.environ["INSPECTED_MODEL"], api_key=""),
        instructions="You help the customers of a lighting shop. Check an order before you refund it.",
        tools=[find_order, read_fraud_score, refund],
    )
    return Server([support], database="sqlite://", record_prompts=True)
