"""The URL of a request. `api_base` means for each provider what it means to LiteLLM."""

import os
import re
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from agui_server.models.target import Target, azure_version

_AZURE_CHAT_VERSION = "2025-02-01-preview"
_AZURE_FIRST_RESPONSES_VERSION = "2025-03-01"


def openai_url(target: Target, route: str) -> str:
    """The URL of a request to an API like OpenAI's. `route` is "chat/completions" or "responses"."""
    url = urlsplit(target.api_base or "")
    path = re.sub(r"/(chat/completions|responses)$", "", url.path)
    if target.provider != "azure":
        return url._replace(path=f"{path}/{route}").geturl()
    query = [(name, value) for name, value in parse_qsl(url.query) if name != "api-version"]
    root = re.sub(r"/openai(/v1|/deployments/[^/]+)?$", "", path)
    version = azure_version(target.api_base)
    if route == "responses":
        dated = version is not None and version >= _AZURE_FIRST_RESPONSES_VERSION
        path, version = (f"{root}/openai", version) if dated else (f"{root}/openai/v1", None)
    elif path.endswith("/openai/v1") or (version is None and os.environ.get("AZURE_API_VERSION")):
        path = f"{root}/openai/v1"
    else:
        path = f"{root}/openai/deployments/{quote(target.name)}"
        version = version or _AZURE_CHAT_VERSION
    query += [("api-version", version)] if version else []
    return url._replace(path=f"{path}/{route}", query=urlencode(query)).geturl()


def openai_headers(target: Target) -> dict[str, str]:
    if not target.key:
        return {}
    return (
        {"api-key": target.key} if target.provider == "azure" else {"Authorization": f"Bearer {target.key}"}
    )


def anthropic_url(target: Target) -> str:
    if target.api_base and os.environ.get("LITELLM_ANTHROPIC_DISABLE_URL_SUFFIX", "").lower() == "true":
        return target.api_base
    url = urlsplit(target.api_base or "https://api.anthropic.com")
    return url._replace(path=re.sub(r"/v1(/messages)?$", "", url.path) + "/v1/messages").geturl()


def gemini_url(target: Target) -> str:
    url = urlsplit(target.api_base or "https://generativelanguage.googleapis.com/v1beta")
    path = f"{url.path}/models/{quote(target.name)}:streamGenerateContent"
    return url._replace(path=path, query=f"{url.query}&alt=sse".lstrip("&")).geturl()
