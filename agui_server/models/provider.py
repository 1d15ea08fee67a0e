"""A model at a provider: one request, its timeouts and its retries, over either transport."""

import asyncio
import logging
import random
import re
from asyncio import sleep
from collections.abc import AsyncGenerator
from contextlib import aclosing, closing
from typing import Protocol

from agui_server.core.agent import Agent
from agui_server.core.base.errors import ModelError
from agui_server.core.base.text import Json
from agui_server.core.responders.model import Delta, Model, ModelRequest
from agui_server.models.assemble import Assembler
from agui_server.models.deadline import Deadline
from agui_server.models.failures import Failure, explain
from agui_server.models.request import build_request
from agui_server.models.target import Target

log = logging.getLogger(__name__)

RETRIES = 2
BACKOFF_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 30
USAGE_WAIT_SECONDS = 5

# Fields that a request can do without, and how a provider that does not take one says so.
_OPTIONAL = (
    "stream_options",
    "temperature",
    "max_tokens",
    "tool_choice",
    "reasoning_effort",
    "reasoning_content",
    "reasoning",
)
_REFUSAL = re.compile(
    r"unsupported|not support|unrecognized|unknown|not permitted|deprecated|may (not|only) be", re.IGNORECASE
)
_ABOUT_MEDIA = re.compile(r"image|audio|multimodal|mmproj|vision|content.{0,12}type", re.IGNORECASE)


class Transport(Protocol):
    async def start(self) -> None: ...

    async def aclose(self) -> None: ...

    def chunks(self, body: Json) -> AsyncGenerator[Json, None]:
        """Send a chat-completion request and yield the answer's chunks, or raise `Failure`."""


class ProviderModel(Model):
    def __init__(self, target: Target, transport: Transport, agent: Agent) -> None:
        self.target = target
        self._transport = transport
        self._agent = agent
        self._refused: set[str] = {"max_tokens"} if target.direct and target.at_own_address else set()

    async def start(self) -> None:
        await self._transport.start()

    async def aclose(self) -> None:
        await self._transport.aclose()

    async def stream(self, request: ModelRequest) -> AsyncGenerator[Delta, None]:
        without, retries, answering = set(self._refused), 0, False
        while True:
            body = self._body(request, without)
            try:
                async with aclosing(self._attempt(body)) as deltas:
                    async for delta in deltas:
                        answering = True
                        yield delta
            except Failure as caught:
                failure = caught
            else:
                # Only an answer proves that leaving the field out was the cure.
                self._refused |= without - {"media"}
                return
            if not answering and (refused := _refused_part(failure, body)) and refused not in without:
                log.warning("%s refused a request's %s. Asking again without.", self.target.label, refused)
                without.add(refused)
                continue
            error = explain(failure, self.target, answering=answering, private=request.private)
            wait = failure.retry_after or BACKOFF_SECONDS * 2**retries * random.uniform(0.75, 1.25)
            if answering or not failure.transient or retries == RETRIES or wait > LONGEST_WAIT_SECONDS:
                raise error
            log.info("Asking again in %.1f s. %s", wait, error.message)
            retries += 1
            await sleep(wait)

    def _body(self, request: ModelRequest, without: set[str]) -> Json:
        body = build_request(request, self.target, without)
        if "stream_options" not in without:
            body["stream_options"] = {"include_usage": True}
        for name in ("temperature", "reasoning_effort"):
            if (value := getattr(self._agent, name)) is not None and name not in without:
                body[name] = value
        if self._agent.max_tokens is not None:
            name = "max_completion_tokens" if "max_tokens" in without else "max_tokens"
            body[name] = self._agent.max_tokens
        return body

    async def _attempt(self, body: Json) -> AsyncGenerator[Delta, None]:
        """One request. Only the answer's own content counts as progress: keep-alives do not."""
        limits, now = self._agent.limits, asyncio.get_running_loop().time
        assembler, answering = Assembler(self.target), False
        with closing(Deadline(limits.first_token_seconds)) as deadline:
            async with aclosing(self._transport.chunks(body)) as chunks:
                while True:
                    try:
                        with deadline:
                            chunk = await anext(chunks)
                    except StopAsyncIteration:
                        break
                    except (TimeoutError, Failure) as error:
                        if assembler.reason is not None:
                            break  # The answer is whole; only its usage is missing.
                        raise error if isinstance(error, Failure) else self._timeout(answering) from None
                    for delta in (deltas := _feed(assembler, chunk)):
                        yield delta
                    if assembler.reason is not None:
                        deadline.at = now() + min(limits.stall_seconds, USAGE_WAIT_SECONDS)
                    elif deltas:
                        answering, deadline.at = True, now() + limits.stall_seconds
        for delta in assembler.finish(body):
            yield delta

    def _timeout(self, answering: bool) -> ModelError:
        name = "stall_seconds" if answering else "first_token_seconds"
        return ModelError(
            f"The model {self.target.label} sent nothing for {getattr(self._agent.limits, name):g} s. "
            f"Try again, or raise `limits.{name}`.",
            code="model_stalled" if answering else "model_timeout",
        )


def _feed(assembler: Assembler, chunk: Json) -> list[Delta]:
    try:
        return assembler.feed(chunk)
    except (AttributeError, TypeError, LookupError):
        raise Failure(502, "A chunk of the answer was not in the chat-completion format.") from None


def _refused_part(failure: Failure, body: Json) -> str | None:
    """What to leave out, so that the provider takes a request that it has refused."""
    invalid = failure.status in (400, 413, 415, 422)
    if invalid and _REFUSAL.search(failure.text):
        sent = {*body, *(name for message in body["messages"] for name in message)}
        for name in _OPTIONAL:
            if name in sent and re.search(rf"\b{name}\b", failure.text):
                return name
    has_media = any(isinstance(message["content"], list) for message in body["messages"])
    too_many_tokens = failure.overflow and failure.status != 413
    # llama.cpp refuses an image with a 500.
    if has_media and not too_many_tokens and (invalid or _ABOUT_MEDIA.search(failure.text)):
        return "media"
    return None
