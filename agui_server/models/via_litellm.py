"""The path through LiteLLM, to every provider that it knows."""

from collections.abc import AsyncGenerator, Iterator
from typing import Any

import httpx

from agui_server.core.text import Json
from agui_server.models.catalog import load_litellm
from agui_server.models.failures import Failure, retry_after
from agui_server.models.target import Target

# Given no key, LiteLLM would look for one in the environment.
NO_KEY = "no-key"


class LiteLLMTransport:
    def __init__(self, target: Target) -> None:
        self._litellm = load_litellm()
        options = {
            "model": target.label,
            "api_base": target.api_base,
            "api_key": NO_KEY if target.key == "" else target.key,
            "extra_headers": target.headers or None,
        }
        self._options = {name: value for name, value in options.items() if value is not None}

    async def start(self) -> None:
        pass

    async def aclose(self) -> None:
        """LiteLLM's connections belong to the process, and the host application may be using them."""

    async def chunks(self, body: Json) -> AsyncGenerator[Json, None]:
        stream = None
        try:
            stream = await self._litellm.acompletion(
                **self._options, **body, stream=True, max_retries=0, num_retries=0, drop_params=True
            )
            async for chunk in stream:
                if chunk.choices:
                    yield {"choices": [{"delta": chunk.choices[0].delta.model_dump(exclude_none=True)}]}
        except Exception as error:
            raise _failure(error) from None
        finally:
            if stream is not None:
                await stream.aclose()
        # The chunks that LiteLLM yields last hold a "stop" and token counts whether or not the provider
        # sent any. What the provider did send is kept on the stream.
        for chunk in stream.chunks:
            if usage := getattr(chunk, "usage", None):
                yield {"usage": _reported(usage.model_dump(exclude_none=True))}
        reason = stream.received_finish_reason or stream.intermittent_finish_reason
        yield {"choices": [{"finish_reason": reason}]}


def _reported(usage: Json) -> Json:
    """LiteLLM writes 0 for a count that it was not given."""
    return {k: _reported(v) if isinstance(v, dict) else v for k, v in usage.items() if v}


def _causes(error: BaseException | None) -> Iterator[Any]:
    for _ in range(10):
        if error is None:
            return
        yield error
        error = getattr(error, "original_exception", None) or error.__cause__ or error.__context__


def _failure(error: Exception) -> Failure:
    causes = list(_causes(error))
    if any(isinstance(cause, httpx.TransportError | OSError) for cause in causes):
        return Failure(None, "the connection failed")
    source = getattr(error, "original_exception", None) or error
    headers = httpx.Headers(getattr(source, "litellm_response_headers", None))
    status = getattr(source, "status_code", None)
    text = str(getattr(source, "message", source)).partition("Traceback")[0]
    return Failure(status if isinstance(status, int) else 500, text, retry_after(headers))
