"""What LiteLLM knows of providers and models, importing it only where there is no other way."""

import json
import logging
import os
import re
import warnings
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from agui_server.core.base.errors import ConfigError, suggest
from agui_server.core.base.text import Json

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
    vars(litellm)["REPEATED_STREAMING_CHUNK_LIMIT"] = 10_000
    if "LITELLM_LOG" not in os.environ:
        # It logs providers' errors as they come, and those may quote a key.
        logging.getLogger("LiteLLM").setLevel(logging.CRITICAL)
    return litellm


def split_name(name: str) -> tuple[str, str]:
    """The provider, and the model's name there."""
    litellm = load_litellm()
    providers = [str(getattr(provider, "value", provider)) for provider in litellm.provider_list]
    prefix, slash, model = name.partition("/")
    if slash and prefix in providers:
        return prefix, model
    try:
        model, provider, _, _ = litellm.get_llm_provider(name)
    except Exception:
        hint = suggest(prefix, providers) if slash else ""
        raise ConfigError(
            f"the model {name!r} names no known provider. Write it as provider/model, such as "
            f"'openai/gpt-4o-mini'. {hint if hint.startswith('Did') else ''}".strip()
        ) from None
    return provider, model


def missing_keys(provider: str, model: str) -> list[str]:
    """The variables in which LiteLLM looks for this provider's key, if it would find none."""
    missing = load_litellm().validate_environment(f"{provider}/{model}")["missing_keys"]
    usual = f"{provider.upper()}_API_KEY"
    other = {"anthropic": "ANTHROPIC_AUTH_TOKEN", "gemini": "GOOGLE_API_KEY"}.get(provider, usual)
    if usual in os.environ and not os.environ.get(other):
        # LiteLLM takes an empty variable, as Compose passes for an unset one, to be a key.
        missing = [usual, *missing]
    return [name for name in missing if name.endswith(("_KEY", "_TOKEN")) and not os.environ.get(name)]


def facts(provider: str, model: str) -> Json:
    """A model's prices and abilities. Empty for a model that the catalog does not list."""
    if provider == "openai":
        return _openai_facts(model.removeprefix("responses/"))
    if provider == "hosted_vllm":
        return {}
    litellm = load_litellm()
    try:
        info = litellm.get_model_info(model, provider) if _is_listed(provider, model) else {}
    except Exception:
        return {}
    return {key: value for key, value in info.items() if value is not None}


def _is_listed(provider: str, model: str) -> bool:
    """For other models `get_model_info` may ask the provider, or make up a price of 0."""
    if provider.startswith(("ollama", "huggingface", "lemonade")):
        return False
    listed = load_litellm().model_cost
    return any(name in listed for name in (f"{provider}/{model}", model, model.rpartition("/")[2]))


@cache
def _openai_facts(model: str) -> Json:
    """Read one entry from LiteLLM's catalog file. Importing LiteLLM for it would cost about 100 MB."""
    spec = find_spec("litellm")
    path = Path(spec.origin if spec and spec.origin else "", "..").resolve()
    catalog = (path / "model_prices_and_context_window_backup.json").read_bytes()
    name = ":".join(model.split(":")[:2]) if model.startswith("ft:") else model
    if found := re.search(re.escape(json.dumps(name).encode()) + rb"\s*:\s*(?=\{)", catalog):
        entry: Json = json.JSONDecoder().raw_decode(catalog[found.end() :].decode())[0]
        if entry.get("litellm_provider") == "openai":
            return entry
    return {}
