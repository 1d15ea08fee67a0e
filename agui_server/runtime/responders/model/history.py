"""What the model remembers: loads the end of the history, and summarises what no longer fits."""

import logging
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import partial

from agui_server.core.base.errors import ContextOverflow, ModelError
from agui_server.core.base.records import Node
from agui_server.core.base.text import clean_text
from agui_server.core.base.usage import add_usage
from agui_server.core.responders import call_log, memory, model
from agui_server.core.responders.memory import Memory, Window
from agui_server.core.runs.decide import limit_reached
from agui_server.runtime.base.journal import Journal
from agui_server.runtime.base.lease import Lease
from agui_server.runtime.responders.model import spans
from agui_server.store import messages
from agui_server.tools.invoke import off_loop

log = logging.getLogger(__name__)

SMALLEST_BUDGET = 1_000
FEWEST_WORDS = 50
"""A summary that must be shorter than this would lose too much to be worth storing."""
_NO_SUMMARY = "The model gave no summary of the earlier conversation."


class BudgetSpent(Exception):
    """Summarising has used up the run's budget."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


@dataclass(frozen=True, slots=True)
class Remembered:
    nodes: list[Node]
    summary: str | None = None

    @property
    def least_length(self) -> int:
        """A low estimate of its characters, for `off_loop`. It reads no message."""
        return 10 * len(self.nodes)


def load(j: Journal, kind: Memory) -> Remembered:
    if kind == "summary":
        nodes = messages.since_summary(j.tx, j.thread.id, j.thread.leaf)
        if nodes and nodes[0].summary is not None:
            return Remembered(nodes[1:], nodes[0].summary)
        return Remembered(nodes)
    count = 2 * kind.messages + 8 if isinstance(kind, Window) else 8
    while True:
        nodes = messages.last(j.tx, j.thread.id, j.thread.leaf, count)
        start = memory.window_start(nodes, kind, whole=len(nodes) < count)
        if start is not None:
            return Remembered(nodes[start:])
        count *= 4


async def fit(lease: Lease, summariser: model.Model, remembered: Remembered) -> Remembered:
    """Summarise older turns before they crowd the context. If that fails, the answer is tried without it."""
    budget = memory.SUMMARISE_ABOVE
    if lease.served.agent.memory != "summary":
        return remembered
    if await off_loop(remembered.least_length, partial(memory.size, remembered.nodes)) <= budget:
        return remembered
    try:
        return await shrink(lease, summariser, remembered, budget)
    except ModelError as error:
        log.warning("The history could not be summarised: %s", error.message)
        return remembered


async def shrink(lease: Lease, summariser: model.Model, remembered: Remembered, budget: int) -> Remembered:
    """Keep the recent turns. The others are summarised, or forgotten where the memory is a window."""
    # Even a short history is cut, since long instructions and tools may be what filled the context.
    start = memory.recent_start(remembered.nodes, min(budget, memory.size(remembered.nodes)) // 4)
    older, summary = remembered.nodes[:start], remembered.summary
    agent = lease.served.agent
    while older and agent.memory == "summary":
        request, count = memory.summary_request(summary, older, budget)
        if summary and any(tool.private for tool in lease.served.tools.values()):
            request = replace(request, quotes_private=True)  # The earlier summary may retell a result.
        try:
            summary, finish = await _whole_summary(lease, summariser, request)
        except ContextOverflow:
            if (budget := budget // 2) < SMALLEST_BUDGET:
                raise
            continue
        last, older = older[count - 1], older[count:]
        # A summary that ends inside a turn is used for the next step, but not stored: it could separate a call from
        # its result.
        at = last if not older or memory.may_open(older[0]) else None
        await _commit(lease, partial(_store, at, summary, finish, size_of(request) + len(summary)))
    return Remembered(remembered.nodes[start:], summary)


def size_of(request: model.ModelRequest) -> int:
    return len(request.instructions) + sum(len(message.text) for message in request.messages)


def spend(j: Journal, finish: model.Finish, characters: int) -> None:
    """Count a model call. Where the provider reports no usage, the token budget goes by an estimate."""
    usage = [finish.usage.model_dump(by_alias=True)] if finish.usage else []
    reported = finish.usage and (finish.usage.input_tokens or 0) + (finish.usage.output_tokens or 0)
    j.update_run(
        usage=add_usage(j.run.usage, usage),
        tokens=j.run.tokens + (reported or characters // memory.CHARACTERS_A_TOKEN),
        cost=j.run.cost + (finish.cost or 0),
        dollars=j.run.dollars + (finish.cost or 0),
        unpriced=j.run.unpriced + (finish.cost is None),
    )


async def _whole_summary(
    lease: Lease, summariser: model.Model, request: model.ModelRequest
) -> tuple[str, model.Finish]:
    """Ask for a summary. One that was cut off would lose its last facts for good, so then ask for a shorter one."""
    words = memory.SUMMARY_WORDS
    while True:
        summary, finish = await _summarise(lease, summariser, request)
        if summary and finish.reason == "stop":
            return summary, finish
        await _commit(lease, partial(spend, finish=finish, characters=size_of(request) + len(summary)))
        if finish.reason != "length":
            raise ModelError(_NO_SUMMARY)
        # By characters, since some languages put no spaces between words. A word has about six.
        words = min(words, len(summary) // 6) // 2
        if words < FEWEST_WORDS:
            raise ModelError("The summary of the earlier conversation was cut off. Raise `max_tokens`.")
        request = memory.with_fewer_words(request, words)


async def _commit(lease: Lease, count_call: Callable[[Journal], None]) -> None:
    await lease.commit(count_call)
    if reason := limit_reached(lease.run, lease.served.agent.limits):
        raise BudgetSpent(reason)


async def _summarise(
    lease: Lease, summariser: model.Model, request: model.ModelRequest
) -> tuple[str, model.Finish]:
    pieces: list[str] = []
    calls = call_log.current.get() or call_log.CallLog()
    calls.summarises = True
    with spans.model_span(lease, summariser, request, with_content=not request.private) as span, calls:
        await calls.asking(summariser, request)
        async with aclosing(summariser.stream(request)) as deltas:
            async for delta in deltas:
                if isinstance(delta, model.Finish):
                    calls.finished(delta)
                    text = clean_text("".join(pieces)).strip()
                    span.answered(delta, model.AssistantMessage(text))
                    return text, delta
                calls.first_token()
                if isinstance(delta, model.Text):
                    pieces.append(delta.text)
                elif isinstance(delta, model.Retraction):
                    pieces.clear()
        raise ModelError(_NO_SUMMARY)


def _store(last: Node | None, summary: str, finish: model.Finish, characters: int, j: Journal) -> None:
    if last is not None:
        messages.set_summary(j.tx, j.thread.id, last.key, summary)
    spend(j, finish, characters)
