"""A model at a provider: one request, its deadlines and its retries, in any dialect and over either transport."""

import asyncio
import logging
import random
from asyncio import sleep
from collections.abc import AsyncGenerator
from contextlib import aclosing, closing
from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import Protocol, cast

from agui_server.core.agent import Agent
from agui_server.core.base.errors import ModelError
from agui_server.core.base.text import Json, clean
from agui_server.core.responders import call_log
from agui_server.core.responders.model import (
    AssistantMessage,
    Delta,
    Finish,
    ModelRequest,
    Reasoning,
    Text,
)
from agui_server.core.responders.recorded import Format
from agui_server.models import usage
from agui_server.models.answer import Answer, damaged
from agui_server.models.deadline import Deadline
from agui_server.models.dialects import DIALECTS
from agui_server.models.dialects.base import Dialect
from agui_server.models.failures import Failure, explain
from agui_server.models.prompt import EARLIER_REASONING
from agui_server.models.recorded_body import recorded_body
from agui_server.models.refusals import Draft
from agui_server.models.settings import fit_settings
from agui_server.models.target import Target

log = logging.getLogger(__name__)

RETRIES = 2
BACKOFF_SECONDS = 0.5
LONGEST_WAIT_SECONDS = 30
USAGE_WAIT_SECONDS = 5
PATIENCE = 10
"""How many times its timeout a model may work without content, if it gives signs of life or has no way to."""

_SETTINGS = ("temperature", "reasoning_effort", "tools")
"""The optional parts of a request that the developer chose. Their loss is told in the chat too."""
_UNREADABLE = (AttributeError, TypeError, LookupError, ValueError, RecursionError)
_text_of = attrgetter("text")


class Transport(Protocol):
    async def start(self) -> None: ...

    async def aclose(self) -> None: ...

    def events(self, dialect: Dialect, body: Json) -> AsyncGenerator[list[Json], None]:
        """Send a request and yield the answer's events, those of one read together. Or raise `Failure`."""

    def arguments(self, dialect: Dialect, body: Json) -> Json:
        """What `events` sends for this body, without the address, the key and the headers."""


class ProviderModel(call_log.Logged):
    def __init__(self, target: Target, transport: Transport, agent: Agent) -> None:
        self._transport = transport
        self._limits = agent.limits
        self._name = agent.name
        self.settings = fit_settings(agent, target)
        self._dialect = self._dialect_for(target)
        cannot_force = target.facts.get("supports_forced_tool_use") is False
        self._refused = frozenset(["tool_choice"] if cannot_force else [])
        """The optional parts of a request that this provider is known not to take."""

    @property
    def target(self) -> Target:
        return self._dialect.target

    async def start(self) -> None:
        for warning in self.settings.warnings:
            log.warning("Agent %r: %s", self._name, warning)
        await self._transport.start()

    async def aclose(self) -> None:
        await self._transport.aclose()

    async def stream(self, request: ModelRequest) -> AsyncGenerator[Delta, None]:
        request = request.append_only()
        dialect, retries, answering = self._dialect, 0, False
        draft, rerouted_by = await self._draft(request, dialect), None
        calls = call_log.current.get() or call_log.CallLog()
        while True:
            form = cast(Format, dialect.target.api if dialect.target.direct else "litellm")
            await calls.sending(dialect.target.label, form, request, partial(self._recorded, dialect, draft))
            answer = dialect.new_answer(draft.prompt)
            try:
                async with aclosing(self._attempt(dialect, draft.body, answer)) as deltas:
                    async for delta in deltas:
                        answering = True
                        yield delta
                finish = self._finish(dialect, draft, answer)
                break
            except Failure as caught:
                failure = caught
            error = explain(failure, dialect.target, answering=answering, private=request.private)
            calls.failed(error)
            if not answering and (other := _other_api(failure, dialect.target)):
                dialect = self._dialect_for(other)
                draft, rerouted_by = await self._draft(request, dialect), failure
                continue
            if rerouted_by and failure.status in (404, 405):
                # The address does not serve the other API, so the first refusal is the cause.
                raise explain(rerouted_by, self.target, answering=answering, private=request.private)
            if not answering and await asyncio.to_thread(draft.cut_down, failure):
                continue
            wait = failure.retry_after or BACKOFF_SECONDS * 2**retries * random.uniform(0.75, 1.25)
            if answering or not failure.transient or retries == RETRIES or wait > LONGEST_WAIT_SECONDS:
                raise error
            log.info("Asking again in %.1f s. %s", wait, error.message)
            retries += 1
            await sleep(wait)
        for delta in answer.deltas:
            yield delta
        yield finish

    def _recorded(self, dialect: Dialect, draft: Draft, public: ModelRequest) -> str:
        body = self._transport.arguments(dialect, draft.body_for(public))
        return recorded_body(body, draft.prompt.files.values())

    async def _draft(self, request: ModelRequest, dialect: Dialect) -> Draft:
        """Make the request's draft, on a thread if it has files. Their digests are too slow for the event loop."""
        if any(not isinstance(message, AssistantMessage) and message.media for message in request.messages):
            return await asyncio.to_thread(Draft, request, dialect, self._refused)
        return Draft(request, dialect, self._refused)

    def _dialect_for(self, target: Target) -> Dialect:
        return DIALECTS[target.api if target.direct else "chat"](target, self.settings)

    async def _attempt(self, dialect: Dialect, body: Json, answer: Answer) -> AsyncGenerator[Delta, None]:
        """One request. Content is progress, and so for a while is any event in a part that has been begun."""
        now = asyncio.get_running_loop().time
        seconds, progress_at, answering = self._limits.first_token_seconds, now(), False
        with closing(Deadline(seconds)) as deadline:
            async with aclosing(self._transport.events(dialect, body)) as events:
                while True:
                    try:
                        with deadline:
                            arrived = await anext(events)
                    except StopAsyncIteration:
                        return
                    except (TimeoutError, Failure) as error:
                        if answer.reason is not None:
                            return  # The answer is whole; only its usage is missing.
                        if isinstance(error, Failure):
                            raise
                        raise self._timeout(answering, deadline.at - progress_at) from None
                    deltas, failure = _read(answer, arrived)
                    for delta in deltas:
                        yield delta
                    if failure:
                        raise failure
                    if deltas:
                        seconds, progress_at, answering = self._limits.stall_seconds, now(), True
                        deadline.at = progress_at + seconds
                    elif answer.working:
                        deadline.at = min(now() + seconds, progress_at + PATIENCE * seconds)
                    if answer.reason is not None:
                        deadline.at = now() + min(self._limits.stall_seconds, USAGE_WAIT_SECONDS)
                    elif answering and answer.may_be_silent:
                        deadline.at = progress_at + PATIENCE * seconds

    def _finish(self, dialect: Dialect, draft: Draft, answer: Answer) -> Finish:
        target = dialect.target
        try:
            reason = answer.close()
            counted = usage.token_usage(answer.counts(), target)
            kept = answer.kept() | {"calls": [call.issued for call in answer.calls]}
            replay = clean(
                {"issuer": target.issuer} | {k: v for k, v in kept.items() if v} | draft.prompt.marks
            )
        except _UNREADABLE:
            raise damaged("its end was not in the provider's format") from None
        cost = None
        if target.prices:
            cost = usage.cost(counted or usage.estimate(draft.prompt.length, answer.length), target.prices)
        return Finish(reason, counted, cost, replay, self._learn(dialect, draft))

    def _learn(self, dialect: Dialect, draft: Draft) -> tuple[str, ...]:
        """Keep the changes that got an answer, which alone proves them right. Returns notices for the chat."""
        label, notices = dialect.target.label, []
        if dialect.target.api != self.target.api and dialect.target.api_is_settled:
            log.warning(
                '%s needs another API. Set api = "%s" to ask it there first.', label, dialect.target.api
            )
            self._dialect = dialect
        for name in sorted(draft.without - self._refused):
            log.warning("%s does not take a request's %s, and was asked without.", label, name)
            if name in _SETTINGS:
                notices.append(f"The model {label} does not take the agent's `{name}`, and answers without.")
        self._refused |= draft.without - {EARLIER_REASONING}
        for each in draft.refused_files:
            file = f"the file {each.filename}" if each.filename else "a file"
            outcome = "it has only its text" if each.optional else "it was left out"
            notices.append(f"The model could not read {file}, so {outcome}.")
        for each in draft.prompt.not_taken:
            lost = "the scanned pages of " if each.pictures else ""
            notices.append(
                f"The model {label} cannot take {lost}{each.filename or 'a file'}, and answers without."
            )
        return tuple(notices)

    def _timeout(self, answering: bool, seconds: float) -> ModelError:
        name = "stall_seconds" if answering else "first_token_seconds"
        return ModelError(
            f"The model {self.target.label} sent nothing for {round(seconds, 2):g} s. "
            f"Try again, or raise `limits.{name}`.",
            code="model_stalled" if answering else "model_timeout",
        )


def _read(answer: Answer, events: list[Json]) -> tuple[list[Delta], Failure | None]:
    """The deltas of the events before the first that fails, with text that stands together joined, and that failure."""
    sound, failure = 0, None
    try:
        for event in events:
            answer.read(event)
            sound = len(answer.deltas)
    except Failure as caught:
        failure = caught
    except _UNREADABLE:
        failure = damaged("an event was not in the provider's format")
    deltas: list[Delta] = []
    for kind, run in groupby(answer.deltas[:sound], type):
        if kind is Text or kind is Reasoning:
            deltas.append(kind("".join(map(_text_of, run))))
        else:
            deltas += run
    answer.deltas.clear()
    return deltas, failure


def _other_api(failure: Failure, target: Target) -> Target | None:
    """The same model on OpenAI's other API, if this refusal shows that it needs that one.

    The name of a gateway's model or of a deployment does not tell.
    """
    if target.api_is_settled:
        return None
    if target.api == "chat" and failure.wants_responses:
        return replace(target, api="responses", api_is_settled=True)
    if target.api == "responses" and failure.wants_chat:
        return replace(target, api="chat", api_is_settled=True)
    return None
