"""LangGraph behind its AG-UI integration, with checkpoints in SQLite."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ag_ui_langgraph import LangGraphAgent, add_langgraph_fastapi_endpoint
from fastapi import FastAPI
from langchain.agents import create_agent
from langchain.tools import tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.types import interrupt


@tool
async def pay(cents: int) -> str:
    """Pay an amount."""
    answer = interrupt({"tool": "pay", "cents": cents})
    return f"Paid {cents}" if answer.get("approved") is True else "Declined"


def app(api_base: str) -> FastAPI:
    @asynccontextmanager
    async def lifespan(api: FastAPI) -> AsyncIterator[None]:
        async with AsyncSqliteSaver.from_conn_string(os.environ["CHECKPOINTS"]) as saver:
            model = ChatOpenAI(model="mock", base_url=api_base, api_key="none", timeout=120)
            graph = create_agent(model, [pay], checkpointer=saver)
            agent = LangGraphAgent(name="agent", graph=graph, emit_interrupt_outcome=True)
            add_langgraph_fastapi_endpoint(api, agent, "/agents/agent")
            yield

    return FastAPI(lifespan=lifespan)
