"""The load on one contender. Bytes are only timed while they arrive, and checked word for word afterwards."""

import asyncio
import json
import random
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.harness import Client
from benchmarks.harness.client import Json, payment, words

RATE = 50


@dataclass(frozen=True)
class Answer:
    asked: float
    received: list[tuple[float, bytes]]

    def events(self) -> Iterator[tuple[float, Json]]:
        rest = b""
        for moment, data in self.received:
            *lines, rest = (rest + data).split(b"\n")
            yield from ((moment, json.loads(line[5:])) for line in lines if line.startswith(b"data:"))

    def arrivals(self, tokens: int) -> list[float]:
        """When each word came. Raises unless the answer is whole."""
        events = list(self.events())
        deltas = [(at, event["delta"]) for at, event in events if event["type"] == "TEXT_MESSAGE_CONTENT"]
        text, last = "".join(delta for _, delta in deltas), events[-1][1]
        outcome = (last.get("outcome") or {}).get("type", "success")
        if (text, last["type"], outcome) != ("".join(words(tokens)), "RUN_FINISHED", "success"):
            raise RuntimeError(f"An answer is not whole: it ends {text[-40:]!r}, {last}")
        return [at for at, delta in deltas for _ in range(delta.count(" "))]


def _user(order: Json) -> Json:
    return {"id": uuid.uuid4().hex, "role": "user", "content": json.dumps(order)}


async def _post(client: Client, thread: str, messages: list[Json], **more: object) -> Answer:
    empty: Json = {"state": {}, "tools": [], "context": [], "forwardedProps": {}}
    body = {"threadId": thread, "runId": uuid.uuid4().hex, "messages": messages, **empty, **more}
    asked = time.monotonic()
    async with client.http.post("/agents/agent", json=body) as response:
        return Answer(asked, [(time.monotonic(), data) async for data in response.content.iter_any()])


async def ask(client: Client, **order: float) -> Answer:
    """The first turn of a new thread."""
    return await _post(client, uuid.uuid4().hex, [_user(order)])


async def approve(client: Client) -> None:
    """A run that ends by asking, and the run that approves, executes the call and answers in 20 words."""
    order, paid = payment()
    thread, messages = uuid.uuid4().hex, [_user(order)]
    events = [event for _, event in (await _post(client, thread, messages)).events()]
    (interrupt,) = events[-1]["outcome"]["interrupts"]
    entry = {"interruptId": interrupt["id"], "status": "resolved", "payload": {"approved": True}}
    answer = await _post(client, thread, _history(messages, events), resume=[entry])
    answer.arrivals(20)
    results = [event["content"] for _, event in answer.events() if event["type"] == "TOOL_CALL_RESULT"]
    if results != [paid]:
        raise RuntimeError(f"An approved call gave {results}.")


def _history(sent: list[Json], events: list[Json]) -> list[Json]:
    """What a client holds after a run that made one call."""
    if snapshots := [event for event in events if event["type"] == "MESSAGES_SNAPSHOT"]:
        return list(snapshots[-1]["messages"])
    (start,) = (event for event in events if event["type"] == "TOOL_CALL_START")
    arguments = "".join(event["delta"] for event in events if event["type"] == "TOOL_CALL_ARGS")
    function = {"name": start["toolCallName"], "arguments": arguments}
    call = {"id": start["toolCallId"], "type": "function", "function": function}
    return [*sent, {"id": start["parentMessageId"], "role": "assistant", "toolCalls": [call]}]


async def chatter(client: Client, people: int, seconds: float) -> list[Answer]:
    """Each person asks for one paced 20-word answer after another, with a short pause before each."""
    answers, until, pauses = [], time.monotonic() + seconds, random.Random(0)

    async def person() -> None:
        await asyncio.sleep(pauses.uniform(0, 20 / RATE))
        while time.monotonic() < until:
            answers.append(await ask(client, tokens=20, rate=RATE))
            await asyncio.sleep(pauses.uniform(0, 0.1))

    await asyncio.gather(*(person() for _ in range(people)))
    return answers


async def paced(client: Client, streams: int, tokens: int, start: float) -> list[tuple[float, Answer]]:
    """Streams whose first words are due from `start` on, spread over one token's time, each with its due time."""
    due = [start + number / streams / RATE for number in range(streams)]
    answers = await asyncio.gather(*(ask(client, tokens=tokens, rate=RATE, at=at) for at in due))
    return list(zip(due, answers, strict=True))
