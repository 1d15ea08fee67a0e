"""agui-server. Only its rate limits differ from the defaults."""

from agui_server import Agent, Limits, Server, tool

UNLIMITED = Limits(runs_per_minute=10**9, agent_runs_per_minute=10**9)


@tool(approval=True)
async def pay(cents: int) -> str:
    """Pay an amount."""
    return f"Paid {cents}"


def app(api_base: str, *, via_litellm: bool = False) -> Server:
    agent = Agent(
        "agent",
        model="openai/mock",
        api_base=api_base,
        tools=[pay],
        limits=UNLIMITED,
        via_litellm=via_litellm,
    )
    return Server([agent])


def litellm_app(api_base: str) -> Server:
    return app(api_base, via_litellm=True)
