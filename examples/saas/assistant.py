"""The support agent, and what joins it to the application: the login, the database, the people and the keys."""

import os
from collections.abc import Iterator

from shop import Member, Order, hash_cookie, new_session
from sqlalchemy import select, update
from sqlalchemy.orm import Session
from stand_in import StandIn
from starlette.requests import HTTPConnection

from agui_server import Agent, Ask, Context, Deny, Directory, Endpoint, Person, Server, ToolError, User, tool


def signed_in(request: HTTPConnection) -> User | None:
    cookie = hash_cookie(request.cookies.get("session", ""))
    with new_session() as db:
        member = db.scalar(select(Member).filter_by(cookie_hash=cookie))
    return member and User(member.name, [member.role], tenant=member.company)


def session(ctx: Context) -> Iterator[Session]:
    with new_session.begin() as db:
        yield db


@tool(read_only=True)
def find_order(ctx: Context[Session], order_id: str) -> str:
    """Look up one of the company's orders."""
    if not (order := ctx.deps.get(Order, (ctx.user.tenant, order_id))):
        raise ToolError(f"There is no order {order_id}.")
    return f"{order.item}, {order.price}, {'refunded' if order.refunded else 'paid'}."


def needs_manager(ctx: Context[Session], order_id: str) -> Ask | Deny:
    if not (ctx.user.has_role("support") or ctx.user.has_role("manager")):
        return Deny("Only support staff may ask for refunds.")
    if not (order := ctx.deps.get(Order, (ctx.user.tenant, order_id))):
        return Deny(f"There is no order {order_id}.")
    return Ask(f"Refund {order.price} for the {order.item}", role="manager")


@tool(approval=needs_manager)
def refund(ctx: Context[Session], order_id: str) -> str:
    """Refund an order in full."""
    unrefunded = update(Order).filter_by(company=ctx.user.tenant, id=order_id, refunded=False)
    if not (order := ctx.deps.scalar(unrefunded.values(refunded=True).returning(Order))):
        raise ToolError(f"Order {order_id} was refunded before.")
    return f"Refunded {order.price}."


class Members(Directory):
    def by_id(self, tenant: str | None, user: str) -> Person | None:
        with new_session() as db:
            member = db.get(Member, (tenant, user))
        return member and Person(member.name, [member.role], tenant=member.company)


def company_model(ctx: Context[Session]) -> Endpoint | StandIn:
    key = os.environ.get(f"{ctx.user.tenant}_OPENAI_KEY".upper())
    return Endpoint("openai/gpt-6-luna", api_key=key) if key else StandIn()


support = Agent(
    "support",
    model=company_model,
    instructions="You help a company's support staff with its orders. Be brief.",
    suggestions=["Show order A1", "Refund order A1"],
    tools=[find_order, refund],
)
server = Server([support], auth=signed_in, deps_factory=session, directory=Members())
