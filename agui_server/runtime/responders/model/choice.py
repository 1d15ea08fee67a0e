"""Calls an agent's `model` function, which chooses the model and the key for one run."""

import asyncio
import logging

from agui_server.core.agent import Agent
from agui_server.core.base.errors import ModelError
from agui_server.core.base.logs import log_failure
from agui_server.core.calls.context import Context
from agui_server.core.responders.model import Model
from agui_server.models.chosen import ChosenModels
from agui_server.runtime.base.runtime import Runtime
from agui_server.runtime.content.deps import with_deps
from agui_server.tools.invoke import invoke

log = logging.getLogger(__name__)

CHOICE_SECONDS = 60


async def choose(rt: Runtime, agent: Agent, models: ChosenModels, ctx: Context) -> Model:
    assert callable(agent.model)
    async with with_deps(rt.deps_factory, ctx) as ctx:
        try:
            async with asyncio.timeout(CHOICE_SECONDS):
                choice = await invoke(agent.model, ctx)
        except ModelError:
            raise
        except Exception as error:
            # The function handles keys, so the text of its errors is neither logged nor shown.
            log_failure(log, f"The `model` function of {agent.name} failed", error, private=True)
            message = f"No model could be chosen ({type(error).__name__}). Try again."
            raise ModelError(message, code="model_not_chosen") from None
    return await models.get(choice)
