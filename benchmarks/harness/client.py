"""A load client. An answer that is not whole fails the benchmark."""

import asyncio
import itertools
import json
import uuid
from collections.abc import Awaitable, Iterable, Sequence
from typing import Any, Self, TypeVar

import aiohttp

T = TypeVar("T")
Json = dict[str, Any]

_AMOUNTS = itertools.count(1)


def words(count: int, width: int = 0) -> list[str]:
    """What the mock model answers."""
    return [f"w{number} ".ljust(width) for number in range(count)]


def payment() -> tuple[Json, str]:
    """An order for the mock model to pay, and the result of that call.

    Each has an amount of its own. Equal payments by one user are possible repeats, which may be asked about twice.
    """
    cents = next(_AMOUNTS)
    return {"call": "pay", "args": {"cents": cents}}, f"Paid {cents}"


class Client:
    def __init__(self, url: str, agent: str = "agent", headers: dict[str, str] | None = None) -> None:
        self.agent = agent
        self.http = aiohttp.ClientSession(
            url,
            headers=headers,
            connector=aiohttp.TCPConnector(limit=0),
            timeout=aiohttp.ClientTimeout(total=300),
            raise_for_status=True,
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.http.close()

    async def stream(self, path: str, body: Json) -> list[Json]:
        """The events of a run that finished."""
        async with self.http.post(path, json=body) as response:
            lines = (await response.read()).split(b"\n")
        events = [json.loads(line[5:]) for line in lines if line.startswith(b"data:")]
        if not events or events[-1]["type"] != "RUN_FINISHED":
            raise RuntimeError(f"A run did not finish: {events[-1:]}")
        return events

    async def order(self, thread: str, order: Json, history: Sequence[Json] = ()) -> list[Json]:
        """Give the mock model an order, through the AG-UI endpoint."""
        message = {"id": uuid.uuid4().hex, "role": "user", "content": json.dumps(order)}
        ids = {"threadId": thread, "runId": uuid.uuid4().hex, "protocolVersion": "1.0"}
        return await self.stream(f"/agents/{self.agent}", {**ids, "messages": [*history, message]})

    async def chat(
        self, thread: str, *, tokens: int, rate: float | None = None, history: Sequence[Json] = ()
    ) -> list[Json]:
        """One turn, checked word for word."""
        events = await self.order(thread, {"tokens": tokens, "rate": rate}, history)
        text = "".join(event["delta"] for event in events if event["type"] == "TEXT_MESSAGE_CONTENT")
        if text != "".join(words(tokens)) or events[-1]["outcome"]["type"] != "success":
            raise RuntimeError(f"An answer is not whole: it ends {text[-40:]!r}, {events[-1]}")
        return events


async def at_most(count: int, jobs: Iterable[Awaitable[T]]) -> list[T]:
    """Await the jobs of a generator, `count` at a time. Results come in the order in which they end."""
    waiting, results = iter(jobs), []

    async def work() -> None:
        for job in waiting:
            results.append(await job)

    await asyncio.gather(*(work() for _ in range(count)))
    return results
