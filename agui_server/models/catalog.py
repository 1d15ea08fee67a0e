"""What LiteLLM knows of providers and models, importing it only where there is no other way."""

import logging
import os
import warnings
from functools import cache
from typing import Any

from agui_server.core.base.errors import ConfigError, suggest
from agui_server.core.base.text import Json
from agui_server.models.families import with_family
from agui_server.models.litellm_internals import catalog_entry

DIRECT = ("openai", "hosted_vllm", "azure", "anthropic", "gemini")
"""The providers that are called without LiteLLM."""
EXAMPLE = "openai/gpt-6-luna"

_QUIET = {
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    "LITELLM_OFFLINE_MODE": "true",
    # In its default mode, importing LiteLLM loads whatever .env file it finds into the environment.
    "LITELLM_MODE": "PRODUCTION",
    "MAX_IMAGE_URL_DOWNLOAD_SIZE_MB": "0",
}


@cache
def load_litellm() -> Any:
    """Import LiteLLM, with its downloads, its token estimates and its logging off."""
    for name, value in _QUIET.items():
        os.environ.setdefault(name, value)
    # Pydantic's remarks on LiteLLM's own types, about which nobody here can do anything.
    warnings.filterwarnings("ignore", "Items? .* on TypedDict class .* `ReadOnly` qualifier", UserWarning)
    import litellm

    litellm.disable_token_counter = True
    litellm.suppress_debug_info = True
    # It would fail an answer that has the same chunk 100 times in a row, as a table of zeros does.
    litellm.REPEATED_STREAMING_CHUNK_LIMIT = 10_000  # type: ignore[attr-defined]
    if "LITELLM_LOG" not in os.environ:
        # It logs providers' errors as they come, and those may quote a key.
        logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
    return litellm


def split_name(name: str) -> tuple[str, str]:
    """The provider, and the model's name there."""
    prefix, slash, model = name.partition("/")
    if not name.strip() or name.endswith("/"):
        raise ConfigError(f"the model {name!r} has no name. Write provider/model, such as {EXAMPLE!r}.")
    if slash and prefix in DIRECT:
        return prefix, model
    if not slash and (provider := _entry(name).get("litellm_provider")) in ("openai", "anthropic"):
        return provider, name
    litellm = load_litellm()
    providers = [str(getattr(provider, "value", provider)) for provider in litellm.provider_list]
    if slash and prefix in providers:
        return prefix, model
    try:
        model, provider, _, _ = litellm.get_llm_provider(name)
    except Exception:
        hint = suggest(prefix, providers) if slash else ""
        raise ConfigError(
            f"the model {name!r} names no known provider. Write it as provider/model, such as "
            f"{EXAMPLE!r}. {hint if hint.startswith('Did') else ''}".strip()
        ) from None
    return provider, model


def missing_keys(provider: str, model: str) -> list[str]:
    """The variables in which LiteLLM looks for this provider's key, if it would find none."""
    missing = load_litellm().validate_environment(f"{provider}/{model}")["missing_keys"]
    usual = f"{provider.upper()}_API_KEY"
    if usual in os.environ:
        # LiteLLM takes an empty variable, as Compose passes for an unset one, to be a key.
        missing = [usual, *missing]
    return [name for name in missing if name.endswith(("_KEY", "_TOKEN")) and not os.environ.get(name)]


def facts(provider: str, model: str) -> Json:
    """A model's prices and abilities. It has the key `litellm_provider` only if the catalog lists the model."""
    if provider not in DIRECT:
        return _from_litellm(provider, model)
    name = ":".join(model.split(":")[:2]) if model.startswith("ft:") else model
    entry = _entry(name if provider in ("openai", "anthropic") else f"{provider}/{name}")
    listed = provider != "hosted_vllm" and entry.get("litellm_provider") == provider
    return with_family(provider, model, entry if listed else {})


def _entry(name: str) -> Json:
    entry = catalog_entry(name)
    return catalog_entry(entry["alias_of"]) | entry if "alias_of" in entry else entry


def _from_litellm(provider: str, model: str) -> Json:
    litellm = load_litellm()
    try:
        info = litellm.get_model_info(model, provider) if _is_listed(provider, model) else {}
    except Exception:
        return {}
    return {key: value for key, value in info.items() if value is not None}


def _is_listed(provider: str, model: str) -> bool:
    """Whether the catalog lists this model.

    For other models `get_model_info` may ask the provider, or make up a price of 0.
    """
    if provider.startswith(("ollama", "huggingface", "lemonade")):
        return False
    listed = load_litellm().model_cost
    return any(name in listed for name in (f"{provider}/{model}", model, model.rpartition("/")[2]))
