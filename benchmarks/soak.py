"""Twenty minutes of mixed use: memory, tasks, descriptors and the WAL must level off."""

import asyncio
import json
import random
import socket
import time
import uuid
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable

import aiohttp

from benchmarks.harness import Client, Figure, Process, mock_model, server
from benchmarks.harness.client import Json, payment, words

USERS = 12
# What each may gain between the second quarter of the soak and the last.
GROWTH = {
    "Memory": ("MB", 8),
    "Objects": ("", 3_000),
    "Tasks": ("", 0),
    "Descriptors": ("", 0),
    "WAL": ("MB", 4),
}


async def measure(quick: bool) -> AsyncIterator[Figure]:
    periods, seconds = (4, 1) if quick else (20, 58)
    done: Counter[str] = Counter()
    samples = []
    async with mock_model() as model, server(model) as served:
        began, cpu = time.monotonic(), served.cpu()
        for period in range(periods):
            until = time.monotonic() + seconds
            async with Client(served.url) as client, asyncio.TaskGroup() as users:
                for number in range(USERS):
                    users.create_task(_Visitor(client, served, period * USERS + number).act(until, done))
            samples.append(await _at_rest(served, model))
            if not quick:
                print(f"  {period + 1:>2}", *(f"{k} {v:,.1f}" for k, v in samples[-1].items()), flush=True)
        yield Figure("Share of a core", (served.cpu() - cpu) / (time.monotonic() - began) * 100, "%")
    for name, count in sorted(done.items()):
        yield Figure(f"Visits: {name.replace('_', ' ')}", count)
    quarter = periods // 4
    for name, (unit, limit) in GROWTH.items():
        early, late = (
            max(s[name] for s in part) for part in (samples[quarter : 2 * quarter], samples[-quarter:])
        )
        yield Figure(f"{name} at the end", late, unit)
        yield Figure(f"{name} gained since the second quarter", late - early, unit, limit)


async def _at_rest(served: Process, model: Process) -> dict[str, float]:
    """The pool of connections to the model is left out: it follows how many runs were live at once."""
    await asyncio.sleep(1)
    pooled = sum(
        model.url.endswith(f":{each.raddr[1]}") for each in served.os.net_connections() if each.raddr
    )
    descriptors, probed = served.os.num_fds() - pooled, await served.probe()
    return {
        "Memory": served.megabytes(),
        "Objects": probed["objects"],
        "Tasks": probed["tasks"],
        "Descriptors": descriptors,
        "WAL": (served.folder / "agui.db-wal").stat().st_size / 1e6,
    }


class _Visitor:
    """One person. Each visit is a new thread, and checks what it is told."""

    def __init__(self, client: Client, served: Process, seed: int) -> None:
        self.client = client
        self.served = served
        self.random = random.Random(seed)

    async def act(self, until: float, done: Counter[str]) -> None:
        visits: dict[Callable[[str], Awaitable[None]], float] = {
            self.conversation: 4,
            self.approval: 4,
            self.approval_left_open: 1,
            self.hang_up: 2,
            self.rejoin: 2,
            self.slow_reader: 0.3,
        }
        while time.monotonic() < until:
            (visit,) = self.random.choices(list(visits), list(visits.values()))
            await visit(uuid.uuid4().hex)
            done[visit.__name__] += 1
            await asyncio.sleep(self.random.uniform(0, 1.5))

    async def conversation(self, thread: str) -> None:
        for _ in range(self.random.randint(1, 3)):
            tokens = self.random.choice((10, 20, 60))
            events = await self.client.stream(f"/threads/{thread}/messages", _say(tokens=tokens, rate=50))
            _require(_text(events) == "".join(words(tokens)), "An answer is not whole.")
        await self._get(f"/threads/{thread}/messages")

    async def approval(self, thread: str) -> None:
        order, result = payment()
        (asked,) = (await self.client.order(thread, order))[-1]["outcome"]["interrupts"]
        approved = self.random.random() < 0.7
        answer = {"interruptId": asked["id"], "approved": approved}
        events = await self.client.stream(f"/threads/{thread}/resume", answer)
        paid = any(event.get("content") == result for event in events)
        _require(paid == approved, "A call did not follow its answer.")

    async def approval_left_open(self, thread: str) -> None:
        events = await self.client.order(thread, payment()[0])
        _require(events[-1]["outcome"]["type"] == "interrupt", "A call did not ask.")

    async def hang_up(self, thread: str) -> None:
        """On the AG-UI endpoint this cancels the run, which would otherwise take minutes."""
        message = {"id": "m", "role": "user", "content": json.dumps({"tokens": 10_000, "rate": 50})}
        await self._leave("/agents/agent", {"threadId": thread, "runId": "r", "messages": [message]})
        async with asyncio.timeout(60):
            while (await self._get(f"/threads/{thread}"))["status"] != "idle":  # noqa: ASYNC110
                await asyncio.sleep(0.1)

    async def rejoin(self, thread: str) -> None:
        """Elsewhere the run goes on, and the feed has all of it."""
        await self._leave(f"/threads/{thread}/messages", _say(tokens=40, rate=50))
        events: list[Json] = []
        async with self.client.http.get(f"/threads/{thread}/events?after=0") as feed:
            async for line in feed.content:
                if line.startswith(b"data:"):
                    events.append(json.loads(line[5:]))
                    if events[-1]["type"] == "RUN_FINISHED":
                        break
        _require(_text(events) == "".join(words(40)), "A rejoined answer is not whole.")

    async def slow_reader(self, thread: str) -> None:
        """Reads nothing until a megabyte of answer has ended, so the server has to go back to its log."""
        connector = aiohttp.TCPConnector(socket_factory=_narrow_socket)
        async with (
            aiohttp.ClientSession(self.served.url, connector=connector, read_bufsize=4096) as http,
            http.post(f"/threads/{thread}/messages", json=_say(tokens=200, width=5000, rate=100)) as response,
        ):
            await asyncio.sleep(3)
            lines = (await response.read()).split(b"\n")
        events = [json.loads(line[5:]) for line in lines if line.startswith(b"data:")]
        _require(_text(events) == "".join(words(200, 5000)), "A slow reader's answer is not whole.")
        (await self.client.http.delete(f"/threads/{thread}")).release()

    async def _leave(self, path: str, body: Json) -> None:
        async with self.client.http.post(path, json=body) as response:
            await response.content.readuntil(b"TEXT_MESSAGE_CONTENT")
            response.close()

    async def _get(self, path: str) -> Json:
        async with self.client.http.get(path) as response:
            return dict(await response.json())


def _say(**order: int) -> Json:
    return {"agent": "agent", "content": json.dumps(order)}


def _text(events: list[Json]) -> str:
    return "".join(event["delta"] for event in events if event["type"] == "TEXT_MESSAGE_CONTENT")


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise RuntimeError(fault)


def _narrow_socket(address: aiohttp.AddrInfoType) -> socket.socket:
    narrow = socket.socket(*address[:3])
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 8192)
    return narrow
