"""From an agent's settings to the model that it runs on."""

from dataclasses import replace
from typing import cast

from agui_server.core.agent import Agent, Endpoint
from agui_server.core.base.errors import ConfigError
from agui_server.core.responders.model import Model
from agui_server.models.chosen import ChosenModels
from agui_server.models.fallbacks import Fallbacks
from agui_server.models.provider import ProviderModel, Transport
from agui_server.models.target import Target, resolve


def build_model(agent: Agent) -> Model:
    """The agent's model with its fallbacks. Makes no connection; raises `ConfigError` for a wrong set-up."""
    if agent.chooses_model:
        return ChosenModels(agent, _with_fallbacks, _direct_transport())
    return _with_fallbacks(agent, None)


def _with_fallbacks(agent: Agent, shared: Transport | None) -> Model:
    """Models that are called directly use `shared`, if it is given."""
    first = _first(agent)
    choices = [first, *(_fallback(choice, first) for choice in agent.fallbacks)]
    try:
        models = [_build(choice, first, agent, shared) for choice in choices]
    except ConfigError as error:
        raise ConfigError(f"Agent {agent.name!r}: {error.message}") from None
    return models[0] if len(models) == 1 else Fallbacks(models)


def model_warnings(model: Model) -> list[str]:
    """What a developer should know of a built model: settings that it cannot take, and its retirement."""
    models = model.models if isinstance(model, Fallbacks) else [model]
    return [
        warning for each in models if isinstance(each, ProviderModel) for warning in each.settings.warnings
    ]


def _first(agent: Agent) -> Endpoint | Model:
    if agent.model is None:
        raise ConfigError(f"Agent {agent.name!r} has no model.")
    endpoint = Endpoint(agent.model) if isinstance(agent.model, str) else agent.model
    if not isinstance(endpoint, Endpoint):
        return cast(Model, endpoint)  # `_build` refuses anything else.
    return replace(
        endpoint,
        api_base=endpoint.api_base or agent.api_base,
        api_key_env=endpoint.api_key_env or (agent.api_key_env if endpoint.api_key is None else None),
        api=endpoint.api or agent.api,
        via_litellm=endpoint.via_litellm or agent.via_litellm,
    )


def _fallback(choice: str | Endpoint | Model, first: Endpoint | Model) -> Endpoint | Model:
    """One fallback of an agent.

    A plain name with the first model's prefix uses that model's address, so that a private chat stays private.
    """
    if not isinstance(choice, str):
        return choice
    if isinstance(first, Endpoint) and choice.partition("/")[:2] == first.model.partition("/")[:2]:
        return replace(first, model=choice, input_price=None, output_price=None)
    return Endpoint(choice)


def _build(
    choice: Endpoint | Model, first: Endpoint | Model, agent: Agent, shared: Transport | None
) -> Model:
    if isinstance(choice, Model):
        return choice
    if not isinstance(choice, Endpoint):
        raise ConfigError(f"a model must be a name, an Endpoint or a Model, not {type(choice).__name__}.")
    target = resolve(choice, first if isinstance(first, Endpoint) else None)
    if agent.limits.cost is not None and not target.prices:
        raise ConfigError(
            f"`limits.cost` needs a price, and none is known for {target.label!r}. "
            "Give the model an `input_price` and an `output_price`, or limit `tokens`."
        )
    return ProviderModel(target, _transport(target, shared), agent)


def _direct_transport() -> Transport:
    from agui_server.models.direct import DirectTransport

    return DirectTransport()


def _transport(target: Target, shared: Transport | None) -> Transport:
    if target.direct:
        return shared or _direct_transport()
    from agui_server.models.via_litellm import LiteLLMTransport

    return LiteLLMTransport(target)
