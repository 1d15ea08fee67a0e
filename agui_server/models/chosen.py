"""The models of an agent whose `model` is a function, built as that function names them."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncGenerator, Callable
from contextlib import AsyncExitStack
from dataclasses import replace

from agui_server.core.agent import Agent, Endpoint
from agui_server.core.base.errors import ConfigError
from agui_server.core.responders.model import Delta, Model, ModelRequest
from agui_server.models.fallbacks import Fallbacks
from agui_server.models.provider import ProviderModel, Transport
from agui_server.models.target import Target

KEPT_MODELS = 256
KEY_ONLY = (
    "anthropic",
    "deepseek",
    "gemini",
    "groq",
    "hosted_vllm",
    "litellm_proxy",
    "mistral",
    "ollama",
    "ollama_chat",
    "openai",
    "openrouter",
    "xai",
)
"""The providers to which LiteLLM sends only the key that it is given. Others may get a token of the server's too."""


class ChosenModels(Model):
    """Keeps the latest models, with what each has learnt about its provider.

    They share one pool of connections and hold nothing else, so one can be dropped while it is still answering.
    """

    def __init__(
        self, agent: Agent, build: Callable[[Agent, Transport], Model], transport: Transport
    ) -> None:
        self._agent = agent
        self._build = build
        self._transport = transport
        self._kept: OrderedDict[str | Endpoint, Model] = OrderedDict()
        self._started = AsyncExitStack()

    async def start(self) -> None:
        async with AsyncExitStack() as stack:
            stack.push_async_callback(self._transport.aclose)
            stack.callback(self._kept.clear)
            for fallback in self._agent.fallbacks:
                if isinstance(fallback, Model):
                    await fallback.start()
                    stack.push_async_callback(fallback.aclose)
            self._started = stack.pop_all()

    async def aclose(self) -> None:
        await self._started.aclose()

    def stream(self, request: ModelRequest) -> AsyncGenerator[Delta, None]:
        raise ConfigError(
            f"Agent {self._agent.name!r} chooses its model for each run, so only a run can ask it."
        )

    async def get(self, choice: object) -> Model:
        """The model for what the agent's function returned, with the agent's fallbacks."""
        if isinstance(choice, Model):
            return await self._make(choice)
        if not isinstance(choice, str | Endpoint):
            raise ConfigError(
                f"Agent {self._agent.name!r}: its `model` function must return a name or an Endpoint, "
                f"not {type(choice).__name__}."
            )
        model = self._kept.pop(choice, None) or await self._make(self._without_our_key(choice))
        self._kept[choice] = model
        if len(self._kept) > KEPT_MODELS:
            self._kept.popitem(last=False)
        return model

    def _without_our_key(self, choice: str | Endpoint) -> str | Endpoint:
        """The endpoint, kept from using the server's own key.

        An address may be a customer's, so it gets only a key that is named with it.
        """
        if isinstance(choice, str) or not self._has_address(choice):
            return choice
        return replace(choice, api_key="") if choice.api_key is None and not choice.api_key_env else choice

    def _has_address(self, choice: object) -> bool:
        return isinstance(choice, Endpoint) and choice.api_base not in (None, self._agent.api_base)

    def _check(self, choice: object, target: Target) -> None:
        """Refuse a choice for which LiteLLM could find credentials by itself, and send them to a customer."""
        if target.direct:
            return
        # Some of LiteLLM's providers take a model's name for an address.
        if "://" in target.model or (self._has_address(choice) and target.provider not in KEY_ONLY):
            raise ConfigError(
                f"Agent {self._agent.name!r}: its `model` function cannot choose an address for {target.provider}/, "
                "because LiteLLM could send the server's own credentials there. Use `openai/` with an `api_base`."
            )

    async def _make(self, choice: str | Endpoint | Model) -> Model:
        # Building one may read LiteLLM's catalog or import LiteLLM, which would hold up the event loop.
        model = await asyncio.to_thread(self._build, replace(self._agent, model=choice), self._transport)
        models = model.models if isinstance(model, Fallbacks) else [model]
        if isinstance(models[0], ProviderModel):
            self._check(choice, models[0].target)
        for each in models:
            if isinstance(each, ProviderModel):
                await each.start()
        return model
