"""Where a model's requests go, by which path, and with which key."""

import os
import re
from base64 import b64encode
from dataclasses import dataclass, field
from functools import cached_property
from typing import get_args
from urllib.parse import parse_qsl, unquote, urlsplit

from agui_server.core.agent import Api, Endpoint
from agui_server.core.base.errors import ConfigError, suggest
from agui_server.core.base.hosts import is_this_machine
from agui_server.core.base.text import Json, digest
from agui_server.models import catalog
from agui_server.models.families import NEWEST, version

_OPENAI_FORMAT = ("openai", "hosted_vllm", "azure")
_AZURE_HOST = re.compile(
    r"\.(openai|cognitiveservices|services\.ai|api\.cognitive)\.(azure|microsoft)\.(com|us|cn)$"
)
_OTHER_KEYS = {
    "anthropic": ("ANTHROPIC_AUTH_TOKEN",),
    "gemini": ("GOOGLE_API_KEY", "PALM_API_KEY"),
    "azure": ("AZURE_OPENAI_API_KEY",),
}
# With one of these variables and no key, LiteLLM signs in and renews the tokens.
_SIGN_INS = {"azure": ("AZURE_AD_TOKEN", "AZURE_CLIENT_ID"), "anthropic": ("ANTHROPIC_FEDERATION_RULE_ID",)}
_OWN_HOSTS = {
    "openai": "api.openai.com",
    "anthropic": "api.anthropic.com",
    "gemini": "generativelanguage.googleapis.com",
    "deepseek": "api.deepseek.com",
    "groq": "api.groq.com",
    "mistral": "api.mistral.ai",
    "openrouter": "openrouter.ai",
    "xai": "api.x.ai",
}
# These have no public address: the key in their variable is for the address that the developer gives.
_SELF_HOSTED = ("hosted_vllm", "azure", "azure_ai", "databricks", "litellm_proxy", "ollama", "ollama_chat")
# These sign in with the machine's cloud identity, which no variable need hold.
_CLOUD_IDENTITY = ("bedrock", "sagemaker", "vertex_ai")


@dataclass(frozen=True)
class Target:
    provider: str
    model: str
    name: str
    """The model's name in a request: `model` without a prefix that only chooses the route."""
    direct: bool
    api: str
    """The dialect that the provider is spoken to in, by this server or by LiteLLM."""
    api_is_settled: bool
    """False where `api` is a guess, which a refusal may correct."""
    api_base: str | None = field(repr=False)
    """Without its user name and password, which are in `headers`."""
    key: str | None = field(repr=False)
    """Empty for no key. None leaves it to LiteLLM to find the provider's own."""
    key_env: str | None
    headers: dict[str, str] = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)
    facts: Json = field(repr=False)
    prices: dict[str, float] = field(repr=False)
    unused_key: str | None
    """A variable whose key the developer may expect to be sent, though it is not."""

    @property
    def label(self) -> str:
        return f"{self.provider}/{self.model}"

    @cached_property
    def issuer(self) -> str:
        """A fingerprint of the model and its address. Signatures and call ids are good only where they came from."""
        return digest([self.label, urlsplit(self.api_base or "").netloc])

    @cached_property
    def binds_thinking(self) -> bool:
        """From version 5.1 on, Claude's thinking is valid only while all that came before it is unchanged."""
        if self.provider != "anthropic" and "claude" not in self.model.lower():
            return False
        return (version("claude", self.facts.get("alias_of", self.model)) or NEWEST) >= (5, 1)

    @cached_property
    def is_mistral(self) -> bool:
        """Mistral's models have rules of their own for call ids and turns, wherever they are served."""
        return bool(re.search("stral|mixtral", self.label, re.IGNORECASE))

    @cached_property
    def at_own_address(self) -> bool:
        return _is_own_address(self.provider, self.api_base)


def resolve(endpoint: Endpoint, first: Endpoint | None) -> Target:
    """`first` is the agent's first model, whose key a fallback at the same address shares."""
    provider, model = catalog.split_name(endpoint.model)
    address = _address(provider, endpoint.api_base)
    beside_first = first is not None and (first.api_base, catalog.split_name(first.model)[0]) == (
        endpoint.api_base,
        provider,
    )
    has_key = endpoint.api_key is not None or endpoint.api_key_env
    keyed = first if first and beside_first and not has_key else endpoint
    key_env = keyed.api_key_env
    if keyed.api_key is not None:
        key: str | None = _given_key(keyed)
    elif key_env:
        key = _read_key(key_env, endpoint.model)
    elif _default_key_applies(provider, endpoint.api_base, beside_first):
        key_env = _default_key_env(provider)
        key = _default_key(provider, model, address, key_env)
        if endpoint.via_litellm and key_env == "ANTHROPIC_AUTH_TOKEN":
            key = None  # Given to LiteLLM as a key, it would go in the wrong header.
    else:
        key = ""
    name = _name(provider, model, address)
    facts = catalog.facts(provider, name)
    direct = provider in catalog.DIRECT and not endpoint.via_litellm and key is not None
    chosen = "responses" if provider in _OPENAI_FORMAT and model.startswith("responses/") else endpoint.api
    if endpoint.api not in (None, *get_args(Api)):
        raise ConfigError(f"unknown api {endpoint.api!r}. {suggest(str(endpoint.api), get_args(Api))}")
    if endpoint.api and provider not in _OPENAI_FORMAT:
        raise ConfigError(f"`api` chooses between OpenAI's two APIs, which {endpoint.model!r} does not have.")
    if endpoint.api not in (None, chosen):
        raise ConfigError(f'the name {endpoint.model!r} asks for the Responses API, but `api` is "chat".')
    api = chosen or _default_api(provider, facts, address, direct=direct)
    if direct and api == "responses":
        # That API takes no recordings. It does take PDFs, also for a deployment whose name tells nothing.
        facts = {
            "supports_pdf_input": "litellm_provider" not in facts,
            **facts,
            "supports_audio_input": False,
        }
    api_base, headers, secrets = _take_credentials(address)
    return Target(
        provider=provider,
        model=model,
        name=name,
        direct=direct,
        api=api,
        api_is_settled=chosen is not None or provider not in _OPENAI_FORMAT,
        api_base=api_base,
        key=key,
        key_env=key_env,
        headers={} if key else headers,
        secrets=(key or "", *secrets),
        facts=facts,
        prices=_prices(endpoint, facts),
        unused_key=None if key_env or keyed.api_key is not None else _unused_key(provider, endpoint),
    )


def is_loopback(address: str | None) -> bool:
    return is_this_machine(urlsplit(address or "").hostname or "")


def azure_version(address: str | None) -> str | None:
    """The dated version of Azure's API that the developer has chosen, if any."""
    url = urlsplit(address or "")
    chosen = dict(parse_qsl(url.query)).get("api-version") or os.environ.get("AZURE_API_VERSION", "")
    return chosen if chosen[:1].isdigit() and "/openai/v1" not in url.path else None


def _deployment(address: str | None) -> str | None:
    found = re.search(r"/openai/deployments/([^/]+)", urlsplit(address or "").path)
    return unquote(found[1]) if found else None


def _name(provider: str, model: str, address: str | None) -> str:
    if provider == "azure":
        return _deployment(address) or re.sub(r"^(responses/|o_series/|gpt5_series/)+", "", model)
    return model.removeprefix("responses/") if provider in _OPENAI_FORMAT else model


def _default_api(provider: str, facts: Json, address: str | None, *, direct: bool) -> str:
    if provider not in _OPENAI_FORMAT:
        return provider if direct else "chat"
    if facts.get("mode") == "responses":
        return "responses"
    if not direct or facts.get("supports_audio_input"):
        return "chat"
    if provider == "azure":
        # An address or a version that was written for chat completions stays with them.
        own = _AZURE_HOST.search(urlsplit(address or "").hostname or "")
        return "responses" if own and not (azure_version(address) or _deployment(address)) else "chat"
    has_responses = "/v1/responses" in facts.get("supported_endpoints", ["/v1/responses"])
    return "responses" if has_responses and _is_own_address(provider, address) else "chat"


def _address_in_environment(provider: str) -> str | None:
    prefix = provider.removesuffix("_chat").upper()
    return os.environ.get(f"{prefix}_BASE_URL") or os.environ.get(f"{prefix}_API_BASE") or None


def _address(provider: str, api_base: str | None) -> str | None:
    address = api_base or _address_in_environment(provider)
    if address is None:
        if provider in ("hosted_vllm", "azure"):
            raise ConfigError(f"a {provider}/ model needs an `api_base`, or {provider.upper()}_API_BASE.")
        return "https://api.openai.com/v1" if provider == "openai" else None
    try:
        url = urlsplit(address.strip())
        if url.scheme in ("http", "https") and url.hostname and url.port != 0:
            return url.geturl()
    except ValueError:
        pass
    # The address is not quoted, since it may hold a password.
    raise ConfigError("`api_base` must be an http or https address, such as http://127.0.0.1:8080/v1.")


def _is_own_address(provider: str, address: str | None) -> bool:
    if address is None:
        return True
    url, own = urlsplit(address), _OWN_HOSTS.get(provider)
    return url.scheme == "https" and own is not None and f".{url.hostname}".endswith(f".{own}")


def _default_key_applies(provider: str, api_base: str | None, beside_first: bool) -> bool:
    """Whether the provider's usual key may be sent to this address.

    A key that the environment holds for one service is never offered to another.
    """
    if api_base is None or provider.startswith(_CLOUD_IDENTITY) or _is_own_address(provider, api_base):
        return True
    if api_base.rstrip("/") == (_address_in_environment(provider) or "").rstrip("/"):
        return True
    return provider in _SELF_HOSTED and beside_first


def _default_key_env(provider: str) -> str:
    names = (f"{provider.upper()}_API_KEY", *_OTHER_KEYS.get(provider, ()))
    return next((name for name in names if os.environ.get(name, "").strip()), names[0])


def _default_key(provider: str, model: str, address: str | None, name: str) -> str | None:
    if provider.startswith(_CLOUD_IDENTITY):
        return None
    if os.environ.get(name, "").strip():
        return _read_key(name, f"{provider}/{model}")
    if any(map(os.environ.get, _SIGN_INS.get(provider, ()))):
        return None
    own = _is_own_address(provider, address)
    if provider in catalog.DIRECT:
        return _read_key(name, f"{provider}/{model}") if own or provider == "azure" else ""
    missing = catalog.missing_keys(provider, model)
    if missing and own and provider not in _SELF_HOSTED:
        _read_key(name if name in missing else missing[0], f"{provider}/{model}")
    return "" if missing or provider in ("litellm_proxy", "ollama", "ollama_chat") else None


def _given_key(endpoint: Endpoint) -> str:
    if endpoint.api_key_env:
        raise ConfigError(f"the model {endpoint.model!r} has both `api_key` and `api_key_env`. Keep one.")
    if not isinstance(endpoint.api_key, str):
        raise ConfigError(f"`api_key` must be text, not {type(endpoint.api_key).__name__}.")
    key = endpoint.api_key.strip()
    if not (key.isascii() and key.isprintable()):
        raise ConfigError("`api_key` holds a character that no key has. Copy the key again.")
    return key


def _read_key(name: str, model: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w{0,63}", name, re.ASCII) or re.search(r"[a-z][A-Z\d]\w{20}", name):
        raise ConfigError("`api_key_env` takes the name of an environment variable, not the key itself.")
    key = os.environ.get(name, "").strip()
    if not key:
        raise ConfigError(f"the model {model!r} needs a key. Set {name} in the environment or in .env.")
    if not (key.isascii() and key.isprintable()):
        raise ConfigError(f"{name} holds a character that no key has. Copy the key again.")
    return key


def _unused_key(provider: str, endpoint: Endpoint) -> str | None:
    name = f"{provider.upper()}_API_KEY"
    return name if os.environ.get(name) and not is_loopback(endpoint.api_base) else None


def _take_credentials(address: str | None) -> tuple[str | None, dict[str, str], list[str]]:
    """Move a user name and password from the address, which libraries log, to a header."""
    if address is None:
        return None, {}, []
    url = urlsplit(address)
    secrets = [value for _, value in parse_qsl(url.query)]
    headers = {}
    if url.username or url.password:
        user, password = unquote(url.username or ""), unquote(url.password or "")
        token = b64encode(f"{user}:{password}".encode()).decode()
        headers["Authorization"] = f"Basic {token}"
        secrets += [password or user, token]
    url = url._replace(netloc=url.netloc.rpartition("@")[2], path=url.path.rstrip("/"))
    return url.geturl(), headers, secrets


def _prices(endpoint: Endpoint, facts: Json) -> dict[str, float]:
    """Dollars a token, under the names that LiteLLM's catalog uses."""
    if endpoint.input_price is None and endpoint.output_price is None:
        listed = "input_cost_per_token" in facts and "output_cost_per_token" in facts
        return {k: v for k, v in facts.items() if listed and "cost" in k and isinstance(v, int | float)}
    if endpoint.input_price is None or endpoint.output_price is None:
        raise ConfigError(f"the model {endpoint.model!r} needs both `input_price` and `output_price`.")
    if not (endpoint.input_price >= 0 and endpoint.output_price >= 0):
        raise ConfigError(f"the prices of the model {endpoint.model!r} must be 0 or more.")
    return {
        "input_cost_per_token": endpoint.input_price / 1e6,
        "output_cost_per_token": endpoint.output_price / 1e6,
    }
