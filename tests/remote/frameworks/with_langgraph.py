"""LangGraph, with its checkpoints in memory. All its routes take a client's tools.

/agent asks through LangChain's middleware, with the adapter's default settings. /interrupt asks with `interrupt()`
inside the tool, and reports that as the run's outcome.
"""

import shop
from ag_ui_langgraph import LangGraphAgent, add_langgraph_fastapi_endpoint
from copilotkit import CopilotKitMiddleware
from fastapi import FastAPI
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain.tools import tool
from langchain_core.tools import ToolException
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import interrupt


@tool
async def pay(to: str, amount: int) -> str:
    """Pay someone."""
    args = {"to": to, "amount": amount}
    answer = interrupt({"tool": "pay", "args": args})
    if not answer["approved"]:
        return "Declined"
    try:
        return await shop.pay(**answer.get("editedArgs", args))
    except ValueError as error:
        raise ToolException(str(error)) from None


pay.handle_tool_error = True


def add(path, paying, *middleware, **options):
    model = ChatOpenAI(model="mock", base_url=shop.MODEL_URL, api_key="none")
    graph = create_agent(
        model,
        [tool(shop.look), paying],
        middleware=[CopilotKitMiddleware(), *middleware],
        checkpointer=InMemorySaver(),
    )
    add_langgraph_fastapi_endpoint(app, LangGraphAgent(name="agent", graph=graph, **options), path)


app = FastAPI()
add("/agent", tool(shop.pay), HumanInTheLoopMiddleware({"pay": True}))
add("/interrupt", pay, emit_interrupt_outcome=True)
shop.serve(app)
