"""The agent's tools. Their hints and docstrings tell the model how to call them."""

from dataclasses import dataclass

from agui_server import Context, ToolError, tool


@dataclass
class Order:
    item: str
    cents: int
    status: str


ORDERS = {"A100": Order("Desk lamp", 4900, "delivered"), "A101": Order("Notebook", 650, "shipped")}


@tool(read_only=True)
def find_order(order_id: str) -> Order:
    """Look up an order.

    Args:
        order_id: The order's number, such as A100.
    """
    if order_id not in ORDERS:
        raise ToolError(f"There is no order {order_id}.")
    return ORDERS[order_id]


# agents.toml makes this tool wait for approval. `@tool(approval=True)` would do that too.
@tool
async def refund(ctx: Context, order_id: str) -> str:
    """Refund an order in full."""
    order = find_order(order_id)
    if order.status == "refunded":
        raise ToolError(f"Order {order_id} has been refunded already.")
    order.status = "refunded"  # A real payment service would get ctx.idempotency_key with the request.
    await ctx.notify("The refund is on its way.", "success")
    return f"Refunded ${order.cents / 100:.2f} for order {order_id}."
