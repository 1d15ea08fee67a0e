"""Microsoft Agent Framework's AG-UI endpoint. It keeps open approvals in memory."""

from agent_framework import Agent, tool
from agent_framework.ag_ui import add_agent_framework_fastapi_endpoint
from agent_framework.openai import OpenAIChatCompletionClient
from fastapi import FastAPI
from openai import AsyncOpenAI


@tool(approval_mode="always_require")
async def pay(cents: int) -> str:
    """Pay an amount."""
    return f"Paid {cents}"


def app(api_base: str) -> FastAPI:
    openai = AsyncOpenAI(base_url=api_base, api_key="none", timeout=120)
    client = OpenAIChatCompletionClient(model="mock", async_client=openai)
    api = FastAPI()
    agent = Agent(name="agent", client=client, tools=[pay])
    add_agent_framework_fastapi_endpoint(api, agent, "/agents/agent", single_user=True)
    return api
