"""Pydantic AI at /agent. It remembers nothing, and runs whichever call a resume names."""

import shop
from pydantic_ai import Agent, DeferredToolRequests, Tool
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.ui.ag_ui import AGUIAdapter
from starlette.applications import Starlette
from starlette.routing import Route

agent = Agent(
    OpenAIChatModel("mock", provider=OpenAIProvider(base_url=shop.MODEL_URL, api_key="none")),
    tools=[shop.look, Tool(shop.pay, requires_approval=True)],
    output_type=[str, DeferredToolRequests],
)


async def run(request):
    return await AGUIAdapter.dispatch_request(request, agent=agent)


shop.serve(Starlette(routes=[Route("/agent", run, methods=["POST"])]))
