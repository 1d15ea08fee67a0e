"""The path through LiteLLM, to every provider that it knows."""

import asyncio
import os
import re
from collections.abc import AsyncGenerator, Iterator
from contextlib import suppress
from typing import Any

import httpx

from agui_server.core.base.text import Json
from agui_server.models.catalog import EXAMPLE, load_litellm
from agui_server.models.dialects.base import Dialect
from agui_server.models.exact_json import Base64
from agui_server.models.failures import Failure, retry_after
from agui_server.models.litellm_internals import received_finish_reason, received_usage
from agui_server.models.target import Target

# Given no key, LiteLLM would look for one in the environment.
NO_KEY = "no-key"
_CACHE_MARKS = ({"location": "message", "role": "system"}, {"location": "message", "index": -1})
_FREE = {"input_cost_per_token": 0.0, "output_cost_per_token": 0.0}
_SOURCES = ("citations", "search_results")
_WRAPPING = re.compile(r"^(?:(?:litellm\.)?\w+(?:Error|Exception)(?::| -)? )+")


class LiteLLMTransport:
    _warm = False

    def __init__(self, target: Target) -> None:
        self._litellm = load_litellm()
        options: Json = {
            "api_base": target.api_base,
            "api_key": NO_KEY if target.key == "" else target.key,
            "extra_headers": target.headers or None,
        }
        if target.provider == "azure" and target.key is None:
            # LiteLLM documents this variable, but does not read it for a stream.
            options["azure_ad_token"] = os.environ.get("AZURE_AD_TOKEN") or None
        self._caching: Json = {}
        if "claude" in target.model and target.facts.get("supports_prompt_caching"):
            self._caching["cache_control_injection_points"] = [dict(mark) for mark in _CACHE_MARKS]
        if target.provider.startswith("ollama"):
            # About a model that it does not list, LiteLLM asks the Ollama server, and blocks the event loop.
            entry = {"litellm_provider": target.provider, "mode": "chat", "supports_function_calling": True}
            self._litellm.model_cost.setdefault(target.label, entry | _FREE)
        self._options = {name: value for name, value in options.items() if value is not None}

    async def start(self) -> None:
        """LiteLLM loads a second's worth of code on its first call. Make that call now, to no one."""
        if LiteLLMTransport._warm:
            return
        LiteLLMTransport._warm = True
        messages = [{"role": "user", "content": "Hello"}]
        stream = await self._litellm.acompletion(
            EXAMPLE, messages, api_key=NO_KEY, stream=True, mock_response="Hi"
        )
        async for _ in stream:
            pass

    async def aclose(self) -> None:
        """Close nothing. LiteLLM's connections belong to the process, and the host application may be using them."""

    def arguments(self, dialect: Dialect, body: Json) -> Json:
        target = dialect.target
        rerouted = target.api == "responses" and not target.model.startswith("responses/")
        model = f"{target.provider}/responses/{target.name}" if rerouted else target.label
        return self._caching | body | {"model": model}

    async def events(self, dialect: Dialect, body: Json) -> AsyncGenerator[list[Json], None]:
        stream = None
        arguments = await asyncio.to_thread(_plain_copy, self._options | self.arguments(dialect, body))
        try:
            # Without `drop_params`, LiteLLM refuses a setting that the model lacks, which is then left out openly.
            stream = await self._litellm.acompletion(
                **arguments,
                max_retries=0,
                num_retries=0,
                drop_params=False,
            )
            async for chunk in stream:
                for choice in chunk.choices:
                    delta = choice.delta.model_dump(exclude_none=True, warnings=False)
                    event = {"choices": [{"delta": delta, "finish_reason": _finish_reason(stream, choice)}]}
                    sources = {name: found for name in _SOURCES if (found := getattr(chunk, name, None))}
                    yield [event | sources]
        except Exception as error:
            raise _failure(error) from None
        finally:
            if stream is not None:
                await stream.aclose()
        for usage in received_usage(stream):
            yield [{"usage": _reported(usage.model_dump(exclude_none=True, warnings=False))}]


def _plain_copy(value: Any) -> Any:
    """A copy of the request in plain JSON values. LiteLLM changes what it is given, and takes a file only as text."""
    if isinstance(value, dict):
        return {key: _plain_copy(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain_copy(item) for item in value]
    return str(value) if isinstance(value, Base64) else value


def _finish_reason(stream: Any, choice: Any) -> str | None:
    """Why the provider ended the answer.

    LiteLLM says "stop" for reasons that it does not know, and at times where it was given none.
    """
    received = received_finish_reason(stream)
    if not (choice.finish_reason and received):
        return None
    native = (getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason")
    return str(native or received if choice.finish_reason in ("stop", "tool_calls") else choice.finish_reason)


def _reported(usage: Json) -> Json:
    """The token counts that the provider really gave. LiteLLM writes 0 for a count that it was not given."""
    return {k: _reported(v) if isinstance(v, dict) else v for k, v in usage.items() if v}


def _causes(error: BaseException | None) -> Iterator[Any]:
    for _ in range(10):
        if error is None:
            return
        yield error
        error = getattr(error, "original_exception", None) or error.__cause__ or error.__context__


def _failure(error: Exception) -> Failure:
    """Get back to what the provider said, from under LiteLLM's wrappers."""
    causes = list(_causes(error))
    if any(isinstance(cause, httpx.TransportError | OSError) for cause in causes):
        return Failure(None, "the connection failed")
    if re.search("before (a finish_reason|any terminal event)", str(error)):
        return Failure(None, "the stream ended early")
    source = getattr(error, "original_exception", None) or error
    wait = retry_after(httpx.Headers(getattr(source, "litellm_response_headers", None)))
    for cause in causes:
        if isinstance(cause, httpx.HTTPStatusError):
            with suppress(ValueError, httpx.StreamError):
                return Failure.of_body(cause.response.json(), cause.response.status_code, wait)
    status = getattr(source, "status_code", None)
    text = _WRAPPING.sub("", str(getattr(source, "message", source)).partition("Traceback")[0])
    return Failure(status if isinstance(status, int) else 500, text, wait)
