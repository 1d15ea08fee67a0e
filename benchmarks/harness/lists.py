"""Times one list on two servers, so that their databases' sizes can be compared."""

import asyncio
import statistics
import time

from benchmarks.harness.client import Client
from benchmarks.harness.processes import Process

PAGE = 20


async def until_idle(server: Process) -> None:
    """A first start reviews every open approval under its rules, which would slow the lists meanwhile."""
    before = -1.0
    while server.cpu() - before > 0.015:
        before = server.cpu()
        await asyncio.sleep(0.3)


async def median_times(
    first: Process, second: Process, path: str, key: str, rounds: int
) -> tuple[float, float]:
    """Each server's seconds for a page. They take turns, so that other work on the machine slows both alike."""
    headers = {"Authorization": f"Bearer {key}"}
    async with Client(first.url, headers=headers) as one, Client(second.url, headers=headers) as other:
        pairs = [(await _time(one, path), await _time(other, path)) for _ in range(rounds)]
    before, after = (statistics.median(times) for times in zip(*pairs, strict=True))
    return before, after


async def _time(client: Client, path: str) -> float:
    began = time.perf_counter()
    async with client.http.get(f"{path}{'&' if '?' in path else '?'}limit={PAGE}") as response:
        if len((await response.json())["items"]) != PAGE:
            raise RuntimeError(f"{path} did not give a full page.")
    return time.perf_counter() - began
