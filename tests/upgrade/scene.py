"""The agents that wrote the recorded databases. A change here must still fit what they stored."""

from agui_server import Agent, Ask, Context, User, save_note, search_documents, tool
from agui_server.testing import ScriptedModel, call

PLAN = [
    {"id": "look", "agent": "clerk", "goal": "Find the bill"},
    {"id": "pay", "agent": "clerk", "goal": "Pay the water bill", "after": ["look"]},
    {"id": "file", "agent": "clerk", "goal": "File the receipt", "after": ["pay"]},
]
CALLS = {
    "Pay the rent": call("pay", payee="Landlord", cents=90_000),
    "Pay the water bill": call("pay", payee="Waterworks", cents=3_175),
    "Settle the bills": call("delegate", tasks=PLAN),
    "Read the invoice": call("read"),
    "Look up refunds": call("search_documents", query="refunds"),
    "Remember my desk": call("save_note", text="Sits at desk 7."),
    "Order paper": call("order", item="paper"),
}
GUS = User("gus", ["*"], tenant="globex", claims={"plan": "gold"})
"""From format 0003 on, he has a note, a rated answer, recorded prompts, a background approval and a direct call."""
PAGES = [
    "/threads",
    "/documents",
    "/interrupts",
    "/audit",
    "/threads/chat",
    "/threads/chat/branches",
    "/threads/chat/messages",
    "/threads/graph",
    "/threads/graph/messages",
    "/threads/graph/tasks",
]


def _answer(request):
    last = request.messages[-1]
    asked = [made for words, made in CALLS.items() if words in last.text]
    return asked[0] if asked and type(last).__name__ == "UserMessage" else "Done."


def agents(paid):
    """Each payment is added to `paid`."""

    @tool(approval=True)
    def pay(ctx: Context, payee: str, cents: int) -> str:
        """Pay someone."""
        paid.append((payee, cents))
        ctx.state["lastPayee"] = payee
        return "Paid."

    @tool(read_only=True)
    def read(ctx: Context) -> str:
        """Read the newest attachment."""
        return ctx.attachment().text

    @tool(approval=Ask(role=["buyer", "manager"], background=True))
    def order(ctx: Context, item: str) -> str:
        """Order something."""
        paid.append((item, ctx.user.tenant))
        return "Ordered."

    clerk = Agent("clerk", model=ScriptedModel(then=_answer), tools=[pay])
    tools = [pay, read, search_documents, save_note, order]
    return [
        Agent(
            "office",
            model=ScriptedModel(then=_answer),
            tools=tools,
            subagents=[clerk],
            direct_calls=True,
            callers_may_approve=True,
        )
    ]
