"""Where a model's requests go, by which path, and with which key."""

import logging
import os
import re
from base64 import b64encode
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import parse_qsl, unquote, urlsplit

from agui_server.core.agent import Endpoint
from agui_server.core.base.errors import ConfigError
from agui_server.core.base.text import Json, digest
from agui_server.models import catalog

log = logging.getLogger(__name__)

_DIRECT = ("openai", "hosted_vllm")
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


@dataclass(frozen=True, slots=True)
class Target:
    provider: str
    model: str
    direct: bool
    api_base: str | None = field(repr=False)
    """Without its user name and password, which are in `headers`."""
    key: str | None = field(repr=False)
    """Empty for no key. None leaves it to LiteLLM to find the provider's own."""
    key_env: str | None
    headers: dict[str, str] = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)
    facts: Json = field(repr=False)
    prices: dict[str, float] = field(repr=False)

    @property
    def label(self) -> str:
        return f"{self.provider}/{self.model}"

    @property
    def issuer(self) -> str:
        """Signatures and call ids are good only where they came from."""
        return digest([self.label, urlsplit(self.api_base or "").netloc])

    @property
    def at_own_address(self) -> bool:
        return _is_own_address(self.provider, self.api_base)


def resolve(endpoint: Endpoint, first: Endpoint | None) -> Target:
    """`first` is the agent's first model, whose key a fallback at the same address shares."""
    provider, model = _split(endpoint.model)
    address = _address(provider, endpoint.api_base)
    beside_first = first is not None and (first.api_base, _split(first.model)[0]) == (
        endpoint.api_base,
        provider,
    )
    key_env = endpoint.api_key_env or (first.api_key_env if first and beside_first else None)
    if key_env:
        key: str | None = _read_key(key_env, endpoint.model)
    elif _default_key_applies(provider, endpoint.api_base, beside_first):
        key_env, key = f"{provider.upper()}_API_KEY", _default_key(provider, model, address)
    else:
        key = ""
        _tell_of_unused_key(provider, endpoint)
    facts = catalog.facts(provider, model)
    direct = provider in _DIRECT and not endpoint.via_litellm and _chat_is_enough(model, facts, address)
    api_base, headers, secrets = _take_credentials(address)
    return Target(
        provider=provider,
        model=model,
        direct=direct,
        api_base=api_base,
        key=key,
        key_env=key_env,
        headers={} if key else headers,
        secrets=(key or "", *secrets),
        facts=facts,
        prices=_prices(endpoint, facts),
    )


def is_loopback(address: str | None) -> bool:
    host = urlsplit(address or "").hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _split(name: str) -> tuple[str, str]:
    prefix, _, model = name.partition("/")
    if not name.strip() or name.endswith("/"):
        raise ConfigError(f"the model {name!r} has no name. Write provider/model: 'openai/gpt-4o-mini'.")
    return (prefix, model) if prefix in _DIRECT and model else catalog.split_name(name)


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
    """A key that the environment holds for one service is never offered to another."""
    if api_base is None or provider.startswith(_CLOUD_IDENTITY) or _is_own_address(provider, api_base):
        return True
    if api_base.rstrip("/") == (_address_in_environment(provider) or "").rstrip("/"):
        return True
    return provider in _SELF_HOSTED and beside_first


def _default_key(provider: str, model: str, address: str | None) -> str | None:
    name = f"{provider.upper()}_API_KEY"
    if provider.startswith(_CLOUD_IDENTITY):
        return None
    if os.environ.get(name, "").strip():
        return _read_key(name, f"{provider}/{model}")
    if provider == "azure" and any(map(os.environ.get, ("AZURE_AD_TOKEN", "AZURE_CLIENT_ID"))):
        return None
    if provider == "azure":
        # Asked for by name: without it, LiteLLM would go on to offer OpenAI's key.
        return _read_key("AZURE_OPENAI_API_KEY" if "AZURE_OPENAI_API_KEY" in os.environ else name, model)
    own = _is_own_address(provider, address)
    if provider in _DIRECT:
        return _read_key(name, f"{provider}/{model}") if own else ""
    missing = catalog.missing_keys(provider, model)
    if missing and own and provider not in _SELF_HOSTED:
        _read_key(name if name in missing else missing[0], f"{provider}/{model}")
    return "" if missing or provider in ("litellm_proxy", "ollama", "ollama_chat") else None


def _read_key(name: str, model: str) -> str:
    if not re.fullmatch(r"[A-Za-z_]\w{0,63}", name, re.ASCII) or re.search(r"[a-z][A-Z\d]\w{20}", name):
        raise ConfigError("`api_key_env` takes the name of an environment variable, not the key itself.")
    key = os.environ.get(name, "").strip()
    if not key:
        raise ConfigError(f"the model {model!r} needs a key. Set the environment variable {name}.")
    if not (key.isascii() and key.isprintable()):
        raise ConfigError(f"{name} holds a character that no key has. Copy the key again.")
    return key


def _tell_of_unused_key(provider: str, endpoint: Endpoint) -> None:
    name = f"{provider.upper()}_API_KEY"
    if os.environ.get(name) and not is_loopback(endpoint.api_base):
        log.warning(
            '%s has an `api_base` of its own, so it gets no key. To send %s there, set api_key_env = "%s".',
            endpoint.model, name, name,
        )  # fmt: skip


def _chat_is_enough(model: str, facts: Json, address: str | None) -> bool:
    """OpenAI serves some models only by its Responses API, and from GPT-5.6 on, reasoning with tools."""
    if model.startswith("responses/") or facts.get("mode") == "responses":
        return False
    if not _is_own_address("openai", address):
        return True
    version = re.match(r"gpt-(\d+)(?:\.(\d+))?", model)
    return bool(facts) and not (version and (int(version[1]), int(version[2] or 0)) >= (5, 6))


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
