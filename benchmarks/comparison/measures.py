"""The measures, each taken in the same way from every contender."""

import asyncio
import math
import statistics
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.comparison import load
from benchmarks.comparison.contenders import OURS, Contender
from benchmarks.comparison.load import RATE
from benchmarks.harness import Client, Process

DELAY_LIMIT = 0.25
OUTCLASSED = 1.5
"""Times the best peer's cost of a token."""
GENERATOR_LIMIT = 0.85
"""The share of their core above which the mock model and the client may be what delays tokens."""


@dataclass(frozen=True)
class Sizes:
    rounds: int = 3
    streams: int = 100
    tokens: int = 150
    batch_seconds: float = 1.5
    """Of runs, and of approvals. The clock of CPU time ticks 100 times a second."""
    people: int = 10
    chatter_seconds: float = 4.5
    trials: int = 5
    hold_seconds: float = 3


def p99(values: Sequence[float]) -> float:
    return sorted(values)[math.ceil(len(values) * 0.99) - 1]


class Entry:
    """A running contender, and its samples so far."""

    def __init__(self, contender: Contender, served: Process, model: Process, sizes: Sizes) -> None:
        self.contender = contender
        self.samples: defaultdict[str, list[float]] = defaultdict(list)
        self.first_tokens: list[float] = []
        self.held = 0
        self.too_many: int | None = None
        self.generator_bound = False
        """The generator ran out before the server was seen to, so `held` is a lower bound."""
        self.outclassed = False
        """Its tokens are far dearer than the best peer's, so no target rests on them and one round is enough."""
        self._served = served
        self._model = model
        self._sizes = sizes

    async def warm_up(self) -> None:
        """Idle memory is read after one run, so that it includes what a server imports late."""
        async with Client(self._served.url) as client:
            (await load.ask(client, tokens=20)).arrivals(20)
            if self.contender.tokens_only:
                await load.chatter(client, self._sizes.people, self._sizes.batch_seconds)
                return
            self.samples["memory"].append(self._served.megabytes())
            await load.chatter(client, self._sizes.people, self._sizes.batch_seconds)
            if self.contender.kind != "floor":
                await load.approve(client)

    async def round(self) -> None:
        async with Client(self._served.url) as client:
            if not self.contender.tokens_only:
                await self._runs(client)
                if self.contender.kind != "floor":
                    await self._approvals(client)
                await self._first_tokens(client)
            if not self.outclassed:
                await self._tokens(client)

    async def _runs(self, client: Client) -> None:
        cpu, until, count = self._served.cpu(), time.monotonic() + self._sizes.batch_seconds, 0
        while time.monotonic() < until:
            (await load.ask(client, tokens=20)).arrivals(20)
            count += 1
        self.samples["run"].append((self._served.cpu() - cpu) / count * 1e3)

    async def _approvals(self, client: Client) -> None:
        cpu, until, count = self._served.cpu(), time.monotonic() + self._sizes.batch_seconds, 0
        while time.monotonic() < until:
            await load.approve(client)
            count += 1
        self.samples["approval"].append((self._served.cpu() - cpu) / count * 1e3)

    async def _first_tokens(self, client: Client) -> None:
        """The mock model sends its first word at once, so the whole wait counts as added."""
        answers = await load.chatter(client, self._sizes.people, self._sizes.chatter_seconds)
        waits = [(answer.arrivals(20)[0] - answer.asked) * 1e3 for answer in answers]
        self.first_tokens += waits
        self.samples["first"].append(statistics.median(waits))
        self.samples["first_p99"].append(p99(waits))

    async def _tokens(self, client: Client) -> None:
        """Starting and ending the runs is included."""
        streams, tokens, cpu = self._sizes.streams, self._sizes.tokens, self._served.cpu()
        answers = await asyncio.gather(*(load.ask(client, tokens=tokens, rate=RATE) for _ in range(streams)))
        self.samples["token"].append((self._served.cpu() - cpu) / (streams * tokens) * 1e6)
        for answer in answers:
            answer.arrivals(tokens)

    async def trial(self) -> None:
        """One step of the search for how many streams the server holds."""
        if self.contender.tokens_only:
            return
        if self.too_many is None:
            expected = 1e6 / RATE / statistics.median(self.samples["token"])
            streams = max(round(self.held * 1.4) if self.held else round(expected), self.held + 1)
        else:
            streams = (self.held + self.too_many) // 2 if self.held else round(self.too_many / 1.4)
        if streams in (self.held, self.too_many):
            return
        delay, generator = await self._hold(streams)
        if delay < DELAY_LIMIT:
            self.held = streams
        else:
            self.too_many, self.generator_bound = streams, generator > GENERATOR_LIMIT

    async def _hold(self, streams: int) -> tuple[float, float]:
        """The p99 of the time from when a token was due to when it came, and how busy the generator was.

        The model waits until all streams are open. The first and last half second, in which runs begin their
        messages and end, are not counted.
        """
        edge, counted = RATE // 2, round(self._sizes.hold_seconds * RATE)
        start = time.monotonic() + 0.2 + streams * statistics.median(self.samples["run"]) / 1e3

        async def generator_share() -> float:
            await asyncio.sleep(start + edge / RATE - time.monotonic())
            before = self._model.cpu() + time.process_time()
            await asyncio.sleep(counted / RATE)
            return (self._model.cpu() + time.process_time() - before) / (counted / RATE)

        tokens = counted + 2 * edge
        async with Client(self._served.url) as client:
            answers, share = await asyncio.gather(
                load.paced(client, streams, tokens, start), generator_share()
            )
        delays = [
            at - (due + number / RATE)
            for due, answer in answers
            for number, at in enumerate(answer.arrivals(tokens)[edge:-edge], edge)
        ]
        return p99(delays), share

    def value(self, measure: str) -> float | None:
        if self.contender.tokens_only and measure != "token":
            return None
        if measure == "streams":
            return self.held
        if measure == "first_p99":
            # One round has too few for a p99.
            return p99(self.first_tokens)
        return statistics.median(self.samples[measure]) if self.samples[measure] else None


def mark_outclassed(entries: Sequence[Entry]) -> None:
    """The slowest servers take longest over the load of tokens, and repeating it would change no verdict."""
    best = min(
        (entry.value("token") or 0 for entry in entries if entry.contender.kind == "peer"), default=math.inf
    )
    for entry in entries:
        judged = entry.contender == OURS or entry.contender.tokens_only
        entry.outclassed = not judged and (entry.value("token") or 0) > OUTCLASSED * best
