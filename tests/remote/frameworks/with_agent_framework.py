"""Microsoft Agent Framework at /agent. It keeps its open approvals in memory."""

import shop
from agent_framework import Agent, tool
from agent_framework.ag_ui import add_agent_framework_fastapi_endpoint
from agent_framework.openai import OpenAIChatCompletionClient
from fastapi import FastAPI

agent = Agent(
    name="agent",
    client=OpenAIChatCompletionClient(model="mock", base_url=shop.MODEL_URL, api_key="none"),
    tools=[tool(shop.look), tool(shop.pay, approval_mode="always_require")],
)
app = FastAPI()
add_agent_framework_fastapi_endpoint(app, agent, "/agent", single_user=True)
shop.serve(app)
