"""Pydantic AI's AG-UI adapter. It keeps nothing: the client brings the history and the call back."""

from openai import AsyncOpenAI
from pydantic_ai import Agent, DeferredToolRequests
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.ui.ag_ui import AGUIAdapter
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route


def app(api_base: str) -> Starlette:
    openai = AsyncOpenAI(base_url=api_base, api_key="none", timeout=120)
    model = OpenAIChatModel("mock", provider=OpenAIProvider(openai_client=openai))
    agent = Agent(model, output_type=[str, DeferredToolRequests])

    @agent.tool_plain(requires_approval=True)
    async def pay(cents: int) -> str:
        """Pay an amount."""
        return f"Paid {cents}"

    async def run(request: Request) -> Response:
        return await AGUIAdapter.dispatch_request(request, agent=agent)

    return Starlette(routes=[Route("/agents/agent", run, methods=["POST"])])
